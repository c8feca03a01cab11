"""Logic whose LUTs synthesis must leave as they are."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor

from amaranth import Cat, Const, Instance, Module, Signal, Value

from .family import Primitives

LUT_INPUTS = 4
#: By level: the cell that joins two of the level before, with its select, low and high pins.
SLICE_MUXES = {1: ("PFUMX", "i_C0", "i_BLUT", "i_ALUT"), 2: ("L6MUX21", "i_SD", "i_D0", "i_D1")}


def truth_table(function: Callable[..., int], inputs: int = LUT_INPUTS) -> int:
    """A LUT's contents, the first argument on its first pin."""
    rows = range(2**LUT_INPUTS)
    return sum((function(*(row >> pin & 1 for pin in range(inputs))) & 1) << row for row in rows)


def lut_level(
    m: Module, platform: object, function: Callable[..., Value], *words: Value, name: str
) -> Signal:
    """A bitwise `function` of up to four words: LUT4 cells on ECP5, and elsewhere as written.

    Left to itself, ABC merges levels of XORs into LUTs of up to seven inputs, which on ECP5 take
    up to eight LUT4s each. A `keep` attribute does not stop it.
    """
    result = Signal(len(words[0]), name=name)
    if Primitives.of(platform).carry != "ecp5":
        m.d.comb += result.eq(function(*words))
        return result
    contents = Const(truth_table(function, len(words)), 2**LUT_INPUTS)
    for bit, output in enumerate(result):
        inputs = [word[bit] for word in words] + [Const(0)] * (LUT_INPUTS - len(words))
        pins = {f"i_{pin}": value for pin, value in zip("ABCD", inputs, strict=True)}
        m.submodules[f"{name}_lut_{bit}"] = Instance("LUT4", p_INIT=contents, o_Z=output, **pins)
    return result


def choose(select: Value, if_low: Value, if_high: Value) -> Value:
    """A multiplexer for each bit."""
    return ~select & if_low | select & if_high


def parity(*words: Value) -> Value:
    return reduce(xor, words)


def mux_tree(
    m: Module, platform: object, select: Value, words: Sequence[Value], *, name: str
) -> Value:
    """`words[select]`. On ECP5, a LUT for every two words, and the slices' own multiplexers."""
    for level, bit in enumerate(select):
        cell = SLICE_MUXES.get(level) if Primitives.of(platform).carry == "ecp5" else None
        low, high = Cat(words[::2]), Cat(words[1::2])
        if cell:
            kind, *pins = cell
            chosen = Signal(len(low), name=f"{name}_{level}")
            for index, output in enumerate(chosen):
                inputs = dict(zip(pins, (bit, low[index], high[index]), strict=True))
                m.submodules[f"{chosen.name}_mux_{index}"] = Instance(kind, o_Z=output, **inputs)
        else:
            selects = bit.replicate(len(low))
            chosen = lut_level(m, platform, choose, selects, low, high, name=f"{name}_{level}")
        words = [chosen.word_select(index, len(words[0])) for index in range(len(words) // 2)]
    return words[0]
