"""The place in the source that each cell of a synthesized netlist comes from.

Yosys names a mapped cell after any net that touches it, so that name says little. The names of
registers do survive, and the design before synthesis tells which block drives each of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import orjson

from ..families import Family
from ..open_flow import SYNTHESIZED
from ..plan import Plan
from ..rtlil import script

#: The module `top` as it was counted, and as it was before synthesis.
COUNTED, SOURCE = "counted.json", "source.json"
#: One instance in the name of a flattened cell, as in `$flatten\core0.\engine.$12`.
INSTANCE = re.compile(r"(?:^\$flatten|(?<=\.))\\([^\\]+?)\.(?=[\\$])")
#: What Yosys adds to a memory's name for one of its RAM cells, or for one of its words.
MEMORY_PART = re.compile(r"(.+?)(?:(?:\.\d+){2,}|\[\d+\])")
#: What the adapter puts before the name of each port of a user's core.
PORT_NUMBER = re.compile(r"^p\d+_")
#: What Amaranth appends to tell equal names apart.
AMARANTH_NUMBER = re.compile(r"\$\d+")

#: The names of the instances from the top down.
Block = tuple[str, ...]
Json = dict[str, Any]


def with_origins(plan: Plan, family: Family) -> Plan:
    """A synthesis plan that also leaves `COUNTED` and `SOURCE`, after its own work is done."""
    steps = script(
        f"design -load {SYNTHESIZED}",
        *family.pairing,
        f"json -o {COUNTED} top",
        # The vendor's cells stay loaded, so that the directions of their pins are known.
        "delete top",
        "read_rtlil -overwrite design.il",
        "hierarchy -top top",
        "proc -noopt -norom",
        "flatten -noscopeinfo",
        "opt_clean",
        f"json -o {SOURCE} top",
    )
    files = {**plan.files, "synthesis.ys": plan.files["synthesis.ys"] + steps}
    return replace(plan, files=files, products=(*plan.products, COUNTED, SOURCE))


@lru_cache(maxsize=4)  # All the rows of a tiled layout ask for the same.
def read_origins(synthesis: Path, file: str, module: str, prefix: str = "") -> "Origins":
    """Traces a module of a netlist in the folder of a synthesis."""
    source, netlist = (orjson.loads((synthesis / name).read_bytes()) for name in (SOURCE, file))
    return Origins(source["modules"]["top"], netlist["modules"][module], prefix)


def nets(cell: Json, direction: str) -> Iterator[int]:
    """The nets at a cell's inputs or outputs, without constants."""
    for pin, bits in cell["connections"].items():
        if cell.get("port_directions", {}).get(pin) == direction:
            yield from (bit for bit in bits if isinstance(bit, int))


class Origins:
    """Traces `netlist` to `source`. `prefix` begins the netlist's names for what is in `top`."""

    def __init__(self, source: Json, netlist: Json, prefix: str = "") -> None:
        self.cells: dict[str, Json] = netlist["cells"]
        self._source, self._netlist, self._prefix = source, netlist, prefix
        self._memories = {
            name: _path(name, memory)
            for name, memory in (source.get("memories", {}) | source["cells"]).items()
            if "size" in memory or memory["type"] == "$mem_v2"
        }
        #: For each bit of the source, the block that drives it.
        self._drivers: dict[int, Block] = {}
        #: For each bit of the source's registers, the bit that it loads.
        self._loads: dict[int, int] = {}
        #: For each output bit of the source's multiplexers, its two choices.
        self._choices: dict[int, list[int | str]] = {}
        for name, cell in source["cells"].items():
            self._drivers |= dict.fromkeys(nets(cell, "output"), _path(name, cell)[:-1])
            pins = cell["connections"]
            self._loads |= zip(pins.get("Q", ()), pins.get("D", ()), strict=False)
            if cell["type"] == "$mux":
                self._choices |= {y: ab for y, *ab in zip(*map(pins.get, "YAB"), strict=True)}
        #: For each net, the bits of the source whose names it still has.
        self._bits: dict[int, list[int]] = defaultdict(list)
        for name, wire in source["netnames"].items():
            if not name.startswith("$"):
                for net, bit in zip(self._nets_named(name), wire["bits"], strict=False):
                    if bit in self._drivers:
                        self._bits[net].append(bit)

    def name(self, cell: str) -> str | None:
        """The register bit or the memory of the source that a cell holds, with its block."""
        if memory := self._memory(cell):
            return ".".join(memory)
        named = (bit for bit in self._driven(cell) if bit in self._names)
        return next((".".join((*self._drivers[bit], self._names[bit])) for bit in named), None)

    def block(self, cell: str) -> Block:
        return self._blocks.get(cell, ())

    def port(self, wanted: Iterable[int], direction: str) -> str | None:
        """The input or output of `top` that is one of these nets."""
        wanted = set(wanted)
        for name, port in self._source["ports"].items():
            for index, net in enumerate(self._nets_named(name)):
                if net in wanted and port["direction"] == direction:
                    return _indexed(PORT_NUMBER.sub("", name), port, index)
        return None

    def _nets_named(self, name: str) -> Sequence[int]:
        wire = self._netlist["netnames"].get(self._prefix + name)
        return wire["bits"] if wire else ()

    def _driven(self, cell: str) -> list[int]:
        """The bits of the source that a cell drives."""
        return [bit for net in nets(self.cells[cell], "output") for bit in self._bits[net]]

    def _memory(self, cell: str) -> Block | None:
        """The path of a RAM cell's memory, or of the one for which synthesis added a flip-flop."""
        is_added = "Q" in self.cells[cell]["connections"] and not self._driven(cell)
        matches = MEMORY_PART.match if is_added else MEMORY_PART.fullmatch
        match = matches(cell.removeprefix(self._prefix))
        return self._memories.get(match[1]) if match else None

    @cached_property
    def _names(self) -> dict[int, str]:
        """Each bit's name in the block that drives it."""
        names = {}
        for name, wire in sorted(self._source["netnames"].items(), key=_preference):
            *block, own_name = _path(name, wire)
            for index, bit in enumerate(wire["bits"]):
                if not own_name.startswith("$") and self._drivers.get(bit) == tuple(block):
                    names[bit] = _indexed(AMARANTH_NUMBER.sub("", own_name), wire, index)
        return names

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        """A cell is in the block that drives its output in the source, or else goes with all that
        it feeds. Where those are in several blocks, it is in the nearest one that holds them all.
        """
        blocks = {}
        for name in self.cells:
            if memory := self._memory(name):
                blocks[name] = memory[:-1]
            elif bits := self._driven(name):
                blocks[name] = _common(self._drivers[bit] for bit in bits)
        untraced = {
            net: name
            for name, cell in self.cells.items()
            if name not in blocks
            for net in nets(cell, "output")
        }
        waiting = list(blocks)
        while waiting:
            fed = waiting.pop()
            for net, block in self._inputs(fed, blocks[fed]):
                if driver := untraced.get(net):
                    shared = _common([block, blocks.get(driver, block)])
                    if blocks.get(driver) != shared:
                        blocks[driver] = shared
                        waiting.append(driver)
        return blocks

    def _inputs(self, name: str, block: Block) -> Iterator[tuple[int, Block]]:
        """A cell's input nets, each with its block. A register's data may come from another."""
        pins = self.cells[name]["connections"]
        loaded = [self._data(bit) for bit in self._driven(name) if bit in self._loads]
        data = pins.get("D") or pins.get("DI") if "Q" in pins and loaded else ()
        for net in nets(self.cells[name], "input"):
            yield net, self._drivers.get(loaded[0], block) if net in data else block

    def _data(self, register: int) -> int:
        """The bit that a register loads, ahead of the multiplexers of its enable and its reset."""
        bit = self._loads[register]
        for _ in self._choices:  # a bound, in case they form a loop
            choices = [
                c for c in self._choices.get(bit, ()) if isinstance(c, int) and c != register
            ]
            if len(choices) != 1:
                break
            (bit,) = choices
        return bit


def _common(blocks: Iterable[Block]) -> Block:
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*blocks, strict=False))
    return tuple(names[0] for names in levels)


def _path(name: str, item: Json) -> Block:
    """The instances above a wire, a cell or a memory of the source, and then its own name."""
    if path := item["attributes"].get("hdlname"):
        return tuple(path.split())
    return *INSTANCE.findall(name), name


def _preference(named: tuple[str, Json]) -> tuple[bool, int, int]:
    """Of a bit's names, the best is that of the register itself, which has its initial value."""
    name, wire = named
    return "init" in wire["attributes"], len(wire["bits"]), -len(name)


def _indexed(name: str, wire: Json, index: int) -> str:
    if (width := len(wire["bits"])) == 1:
        return name
    return f"{name}[{wire.get('offset', 0) + (width - 1 - index if wire.get('upto') else index)}]"
