"""A key in flip-flops."""

from amaranth import Cat, Module, Signal
from amaranth.lib.wiring import Out

from ..parts.registers import delayed, named
from . import register_map
from .key_store import KeyStore


class KeyRegister(KeyStore):
    """A `KeyStore` that takes its bytes in any order, but those of the last word last.

    The write that completes the last word commits. Writing a byte that is already staged begins a
    new key, so that nobody can learn a staged byte by overwriting all the others.

    Parameters
    ----------
    key_bits : 64 or 128.

    Members
    -------
    key : Out(key_bits). The committed key.
    """

    def __init__(self, *, key_bits: int, address_bits: int) -> None:
        if key_bits not in (64, 128):
            raise ValueError(f"key_bits must be 64 or 128, not {key_bits!r}")
        super().__init__(address_bits, key=Out(key_bits))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        write, words = self.write, len(self.key) // 32
        staged = Signal(len(self.key))
        is_staged = Signal(4 * words)

        at_word = Cat(write.address[2:] == register_map.KEY // 4 + i for i in range(words))
        at_word = delayed(m, at_word, name="at_word")
        strobes = delayed(m, write.strobes, name="strobes")
        enables = Cat(write.decoding & at & strobe for at in at_word for strobe in strobes)
        enables = named(m, enables, "enables")
        stored = delayed(m, enables, name="stored", reset=True)
        for byte in range(4 * words):
            with m.If(enables[byte]):
                m.d.sync += staged.word_select(byte, 8).eq(write.data.word_select(byte % 4, 8))
            with m.If(stored[byte]):
                m.d.sync += is_staged[byte].eq(1)

        # `is_staged` rests between writes, so what it implies can be registered in advance.
        clashes = Cat((is_staged.word_select(i, 4) & write.strobes).any() for i in range(words))
        repeats = (delayed(m, clashes, name="clashes") & at_word).any()
        in_turn = delayed(m, is_staged[:-4].all(), name="only_last_missing") & ~repeats
        is_last, completes = enables[-4:].any(), (is_staged[-4:] | strobes).all()
        commit = Signal()
        refuse = Signal()
        m.d.sync += [commit.eq(is_last & in_turn & completes), refuse.eq(is_last & ~in_turn)]

        with m.If(write.decoding & repeats | commit | refuse | self.clear):
            m.d.sync += is_staged.eq(0)
        with m.If(commit):
            m.d.sync += [self.key.eq(staged), self.loaded.eq(1)]
        m.d.sync += self.error.eq(refuse | self.error & ~self.clear)
        return m
