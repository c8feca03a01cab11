"""Words in software and in hardware, so that one round function serves the model and the core."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from amaranth import Cat, Module, Signal, Value
from amaranth.hdl import ValueLike

from ...blocks.loader import byte_swapped
from ...parts.registers import named

#: An integer in a model, and an Amaranth value in a core.
Word: TypeAlias = ValueLike


class Words:
    """Words of `bits` as integers. Python's `+ - ^ & | ~` work on them, and a call cuts the result.

    Every other method takes words that have been cut.
    """

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self._mask = 2**bits - 1

    def __call__(self, value: Word, name: str = "word") -> Word:
        return value & self._mask

    def rotl(self, word: Word, distance: int) -> Word:
        return (word << distance | word >> self.bits - distance) & self._mask

    def rotr(self, word: Word, distance: int) -> Word:
        return self.rotl(word, self.bits - distance)

    def shl(self, word: Word, distance: int) -> Word:
        return word << distance & self._mask

    def shr(self, word: Word, distance: int) -> Word:
        return word >> distance

    def swapped(self, word: Word) -> Word:
        """With its bytes in the other order."""
        return int.from_bytes(word.to_bytes(self.bits // 8, "little"), "big")

    def split(self, value: Word, count: int) -> list[Word]:
        """The low word first."""
        return [value >> self.bits * index & self._mask for index in range(count)]

    def join(self, words: Iterable[Word]) -> Word:
        return sum(word << self.bits * index for index, word in enumerate(words))


class Wires(Words):
    """The same in the module `m`. A call also names its result, so that it is built only once."""

    def __init__(self, m: Module, bits: int) -> None:
        super().__init__(bits)
        self._m = m

    def __call__(self, value: Word, name: str = "word") -> Signal:
        return named(self._m, self._cut(value), name)

    def rotl(self, word: Word, distance: int) -> Value:
        return self._cut(word).rotate_left(distance)

    def shl(self, word: Word, distance: int) -> Value:
        return self._cut(self._cut(word).shift_left(distance))

    def shr(self, word: Word, distance: int) -> Value:
        return self._cut(self._cut(word).shift_right(distance))

    def swapped(self, word: Word) -> Value:
        return byte_swapped(self._cut(word))

    def split(self, value: Word, count: int) -> list[Word]:
        return [value.word_select(index, self.bits) for index in range(count)]

    def join(self, words: Iterable[Word]) -> Value:
        return Cat(self._cut(word) for word in words)

    def registers(self, name: str, count: int) -> list[Signal]:
        return [Signal(self.bits, name=f"{name}_{i}", reset_less=True) for i in range(count)]

    def store(self, registers: Sequence[Signal], words: Iterable[Word]) -> None:
        """At the next clock edge, under the module's current condition."""
        self._m.d.sync += [to.eq(word) for to, word in zip(registers, words, strict=True)]

    def _cut(self, value: Word) -> Value:
        word = Value.cast(value)
        if len(word) == self.bits and not word.shape().signed:
            return word
        extension = word[-1] if word.shape().signed else Value.cast(0)
        return Cat(word[: self.bits], extension.replicate(max(0, self.bits - len(word))))
