"""Ptab: looks up many table entries at once, and combines them."""

from collections.abc import Sequence
from functools import reduce
from operator import add, or_, xor

from amaranth import Array, Cat, Module, Value
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from ..parts.lut import LUT_INPUTS, lut_level, parity
from ..parts.registers import delayed

COMBINERS = {"xor": xor, "or": or_, "add": add}
#: Look-ups that one block RAM serves in a cycle.
PORTS = 2


class Ptab(wiring.Component):
    """Parallel table look-ups in block RAM, with a latency of one cycle for any data.

    Parameters
    ----------
    banks : `banks[b][t][e]` is entry e of table t in bank b, and has `entry_bits`.
    inputs, outputs : The look-ups in each cycle, and the runs of equal length that they fall into.
    combiners : Any of "xor", "or" and "add" (modulo 2^`entry_bits`).

    Members
    -------
    indices : In. Field i looks into table i, modulo the number of tables.
    bank, combiner : In, where there is a choice. They count in the cycle of `indices`.
    aux, result : In and Out, a cycle later. Each field of `result` combines a run with its `aux`.
    """

    def __init__(
        self,
        banks: Sequence[Sequence[Sequence[int]]],
        *,
        entry_bits: int,
        inputs: int,
        outputs: int,
        combiners: Sequence[str] = ("xor",),
    ) -> None:
        shapes = {(len(bank), len(table)) for bank in banks for table in bank}
        if len(shapes) != 1 or not all(banks):
            raise ValueError("banks must have equally many tables, all of one length")
        ((self._tables, entries),) = shapes
        if entries < 2 or entries & entries - 1:
            raise ValueError(f"a table's length must be a power of two from 2 up, not {entries}")
        if entry_bits < 1 or any(e >> entry_bits for bank in banks for t in bank for e in t):
            raise ValueError(f"entries must be unsigned, and fit into {entry_bits} bits")
        if not 1 <= outputs <= inputs or inputs % outputs or inputs % self._tables:
            raise ValueError(
                f"inputs must be a multiple of the {outputs} outputs and the {self._tables} tables"
            )
        if not combiners or not set(combiners) <= COMBINERS.keys():
            raise ValueError(f"combiners must be some of {', '.join(COMBINERS)}")
        self._banks = banks
        self._entry_bits = entry_bits
        self._index_bits = entries.bit_length() - 1
        self._inputs = inputs
        self._run = inputs // outputs
        self._combiners = combiners
        members = {
            "indices": In(inputs * self._index_bits),
            "aux": In(outputs * entry_bits),
            "result": Out(outputs * entry_bits),
        }
        for name, choices in (("bank", banks), ("combiner", combiners)):
            if len(choices) > 1:
                members[name] = In((len(choices) - 1).bit_length())
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        found = self._look_up(m)
        combiner = delayed(m, self.combiner, name="combiner") if self._combiners[1:] else 0
        for output, start in enumerate(range(0, self._inputs, self._run)):
            run = [found[number] for number in range(start, start + self._run)]
            aux = self.aux.word_select(output, self._entry_bits)
            combined = Array(
                reduce(COMBINERS[name], _shortened(m, platform, name, run, output), aux)
                for name in self._combiners
            )
            m.d.comb += self.result.word_select(output, self._entry_bits).eq(combined[combiner])
        return m

    def _look_up(self, m: Module) -> dict[int, Value]:
        """A table is copied until there is a port for each of its look-ups.

        The flows forget the contents of any memory in a module that writes one. This writes none.
        """
        found = {}
        for table in range(self._tables):
            contents = [entry for bank in self._banks for entry in bank[table]]
            readers = range(table, self._inputs, self._tables)
            for copy, start in enumerate(range(0, len(readers), PORTS)):
                rom = memory.Memory(
                    shape=self._entry_bits,
                    depth=len(contents),
                    init=contents,
                    attrs={"rom_style": "block"},
                )
                m.submodules[f"table_{table}_{copy}"] = rom
                for number in readers[start : start + PORTS]:
                    port = rom.read_port()
                    index = self.indices.word_select(number, self._index_bits)
                    m.d.comb += port.addr.eq(Cat(index, self.bank) if self._banks[1:] else index)
                    found[number] = port.data
        return found


def _shortened(
    m: Module, platform: object, name: str, run: list[Value], output: int
) -> list[Value]:
    """XORs of four entries as one LUT each, which synthesis would merge into far larger ones."""
    if name != "xor":
        return run
    return [
        lut_level(m, platform, parity, *four, name=f"parity_{output}_{start}")
        if len(four := run[start : start + LUT_INPUTS]) == LUT_INPUTS
        else parity(*four)
        for start in range(0, len(run), LUT_INPUTS)
    ]
