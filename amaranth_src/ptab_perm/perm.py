"""Perm: reorders the subwords of its input."""

from collections.abc import Sequence

from amaranth import Array, Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.lut import choose, lut_level
from ..parts.registers import delayed, named
from ..parts.table import looked_up
from .permutations import check, control_bits, control_word, stage_distances


class Perm(wiring.Component):
    """A permutation of subwords, chosen in each cycle. `source` to `result` is combinational.

    Parameters
    ----------
    items, subword_bits : The number of subwords, a power of two, and the width of each.
    words : Control words stored for a Beneš network, which makes any permutation; 0 for none.
    check : Whether to add the check datapath: `check.1`, `check.2`, up to a quarter of the items.
    pre_muxes : Whether `source` is two inputs wide.

    Members
    -------
    source, result : In and Out. The subwords, the first lowest.
    select : In. Numbers the stored words and then the checks, and takes effect a cycle later.
    load, load_bits : In(1) and In(words). Shift a bit into each word, lowest first; no reset.
    halves : In(4), with `pre_muxes`. Which of the four halves of `source` go low and high.
    """

    def __init__(
        self,
        *,
        items: int,
        subword_bits: int,
        words: int = 0,
        check: bool = False,
        pre_muxes: bool = False,
    ) -> None:
        self._distances = stage_distances(items)
        if subword_bits < 1 or words < 0:
            raise ValueError("subword_bits must be 1 or more, and words 0 or more")
        if check and items < 4:
            raise ValueError(f"the check datapath needs 4 items or more, not {items}")
        if not words and not check:
            raise ValueError("a Perm needs a Beneš network (words above 0) or the check datapath")
        self.items = items
        self.words = words
        self._subword_bits = subword_bits
        self._pre_muxes = pre_muxes
        self._groups = [1 << bit for bit in range(items.bit_length() - 2) if check]
        members = {
            "source": In(items * subword_bits * (2 if pre_muxes else 1)),
            "result": Out(items * subword_bits),
            "select": In(max(1, (words + len(self._groups) - 1).bit_length())),
        }
        if words:
            members |= {"load": In(1), "load_bits": In(words)}
        if pre_muxes:
            members["halves"] = In(4)
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source = self.source
        if self._pre_muxes:
            half = len(self.result) // 2
            halves = (source.word_select(self.halves.word_select(n, 2), half) for n in range(2))
            source = named(m, Cat(halves), "chosen")
        items = [source.word_select(item, self._subword_bits) for item in range(self.items)]
        if self.words:
            m.d.comb += self.result.eq(Cat(self._network(m, platform, items)))
        for number, group in enumerate(self._groups, self.words):
            with m.If(delayed(m, self.select == number, name=f"check_{group}")):
                m.d.comb += self.result.eq(Cat(items[item] for item in check(self.items, group)))
        return m

    def _network(self, m: Module, platform: object, items: list[Value]) -> list[Value]:
        switches = iter(self._control(m))
        for stage, distance in enumerate(self._distances):
            crossed = {low: next(switches) for low in range(self.items) if not low & distance}
            items = [
                lut_level(
                    m,
                    platform,
                    choose,
                    crossed[item & ~distance].replicate(self._subword_bits),
                    items[item],
                    items[item ^ distance],
                    name=f"stage_{stage}_{item}",
                )
                for item in range(self.items)
            ]
        return items

    def _control(self, m: Module) -> Value:
        # Bit by bit through a shift register, so that synthesis can know none of it.
        stored = [
            Signal(control_bits(self.items), name=f"word_{word}", reset_less=True)
            for word in range(self.words)
        ]
        with m.If(self.load):
            for word, bit in zip(stored, self.load_bits, strict=True):
                m.d.sync += word.eq(Cat(word[1:], bit))
        if self.words == 1:
            return stored[0]
        return delayed(m, Value.cast(Array(stored)[self.select]), name="control")


def load_after_reset(m: Module, contents: Sequence[tuple[Perm, Sequence[Sequence[int]]]]) -> Signal:
    """Loads Perms of one size, each with a permutation for each word. Gives whether that is done.

    It takes a cycle for each bit of a control word.
    """
    (bits,) = {control_bits(perm.items) for perm, _ in contents}
    count = Signal(range(bits + 1), name="loading")
    loaded = Signal()
    with m.If(~loaded):
        m.d.sync += [count.eq(count + 1), loaded.eq(count == bits - 1)]
    for perm, permutations in contents:
        if [len(sources) for sources in permutations] != [perm.items] * perm.words:
            raise ValueError(f"this Perm takes {perm.words} permutations of {perm.items} items")
        words = ([control_word(p) >> bit & 1 for bit in range(bits)] for p in permutations)
        m.d.comb += [
            perm.load.eq(~loaded),
            perm.load_bits.eq(Cat(looked_up(word, count, 1) for word in words)),
        ]
    return loaded
