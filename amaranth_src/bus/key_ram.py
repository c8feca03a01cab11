"""A key that is too long for registers: a cipher's round keys, and a word for its mode."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..parts.ram import BlockRam
from ..parts.registers import delayed, named
from . import register_map
from .key_store import KeyStore

ROW_WORDS = 4
INDEX_BITS = 4
#: Names a committed key.
HANDLE = data.StructLayout({"page": 1, "mode": 1})
#: An engine notes the `current` key when a message begins, and reads that key row by row.
KEY_READER = wiring.Signature(
    {
        "current": In(HANDLE),
        "handle": Out(HANDLE),
        "index": Out(INDEX_BITS),
        "row": In(32 * ROW_WORDS),
    }
)


class KeyRam(KeyStore):
    """A `KeyStore` that takes its words whole and in order; the first may begin anew at any time.

    Bit 0 of the last word is the key's `mode`. A key is staged in the page that holds the key
    before the current one. That takes 16 cycles a row or more, so it cannot catch up with an engine
    that is still reading there.

    Parameters
    ----------
    key_bits : 1 to 15 rows of 128 bits, and the last word.

    Members
    -------
    reader : In(KEY_READER). Its `row` follows `handle` and `index` by `LATENCY` cycles.
    """

    LATENCY = BlockRam.LATENCY + 1

    def __init__(self, *, key_bits: int, address_bits: int) -> None:
        rows, rest = divmod(key_bits, 32 * ROW_WORDS)
        if rest != 32 or not 1 <= rows < 2**INDEX_BITS:
            raise ValueError(f"key_bits must be 32 more than 1 to 15 times 128, not {key_bits!r}")
        self._words = key_bits // 32
        super().__init__(address_bits, reader=In(KEY_READER))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        write, reader, current = self.write, self.reader, self.reader.current
        word = (write.address[2:] - register_map.LONG_KEY // 4)[: len(write.address) - 2]
        word = delayed(m, word, name="word")
        expected = Signal(len(word))
        is_key = delayed(m, word < self._words, name="is_key")
        is_last = delayed(m, word == self._words - 1, name="is_last")
        in_turn = ((word == 0) | (word == expected)) & write.strobes.all()
        in_turn = delayed(m, in_turn, name="in_turn")

        storing = named(m, write.accepting & is_key & in_turn & ~is_last, "storing")
        commit = named(m, write.accepting & in_turn & is_last, "commit")
        with m.If(write.accepting & is_key):
            m.d.sync += expected.eq(Mux(storing, expected + 1, 0))
            with m.If(~in_turn):
                m.d.sync += self.error.eq(1)
        with m.If(commit):
            m.d.sync += [
                current.page.eq(~current.page),
                current.mode.eq(write.data[0]),
                self.loaded.eq(1),
            ]
        with m.If(write.decoding & (word == 0) | self.clear):
            m.d.sync += expected.eq(0)
        with m.If(self.clear):
            m.d.sync += self.error.eq(0)

        row = []
        for column in range(ROW_WORDS):
            m.submodules[f"column_{column}"] = ram = BlockRam(32, INDEX_BITS + 1)
            ram.write_if(
                m,
                storing & (expected[:2] == column),
                Cat(expected[2:][:INDEX_BITS], ~current.page),
                write.data,
            )
            m.d.comb += ram.read.addr.eq(Cat(reader.index, reader.handle.page))
            row.append(ram.read.data)
        m.d.comb += reader.row.eq(delayed(m, Cat(row), name="row"))
        return m
