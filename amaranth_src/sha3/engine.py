"""The SHA-3 engine: a sponge round one state register."""

from amaranth import Cat, Module, Mux, Signal

from ..blocks.engine import BlockEngine
from ..parts.keccak import LANE_BITS, ROUND_CONSTANTS, ROUNDS, STATE_BITS
from ..parts.keccak_round import round_without_iota
from ..parts.registers import delayed, named, shift_register
from ..parts.table import looked_up

LEAD = 2


class Sha3(BlockEngine):
    """24 cycles for each block, and one more for each message.

    A block is absorbed with the last round of the one before it, which waits for it. The first is
    absorbed with a round of the cleared state, which without iota gives zero. The control runs
    two cycles ahead of the state, so that the signals that reach every bit come from registers.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        loader = self.load_blocks(m)
        block = loader.block
        with m.If(loader.write):
            stored = shift_register(m, loader.word, loader.block_words, "block")[::-1]

        count = Signal(range(ROUNDS))
        busy = Signal()
        last_round = Signal()
        current = Signal.like(block.payload)
        emit = Signal()
        emitting = delayed(m, emit, LEAD, name="emitting", reset=True)
        taken = self.offer_digests(m, claim=emit, message_id=current.id, complete=emitting)
        absorb = named(m, block.valid & block.ready, "absorb")
        m.d.comb += [
            block.ready.eq(~busy | last_round & ~current.last),
            emit.eq(last_round & current.last & ~taken),
        ]
        with m.If(absorb | emit):
            m.d.sync += [count.eq(0), last_round.eq(0), busy.eq(absorb), current.eq(block.payload)]
        with m.Elif(busy & ~last_round):
            m.d.sync += [count.eq(count + 1), last_round.eq(count == ROUNDS - 2)]

        # A second copy of the block that is zero in other cycles fits into chi's LUTs, where a
        # gate would take a LUT for each bit. It brings iota along.
        copying = delayed(m, absorb, name="copying")
        addends = [Mux(copying, word, 0) for word in stored]
        iota = Mux(busy, looked_up(ROUND_CONSTANTS, count, LANE_BITS), 0)
        addends[0] ^= delayed(m, iota, name="iota")
        state = [
            Signal(LANE_BITS, name=f"lane_{index}", reset_less=True)
            for index in range(STATE_BITS // LANE_BITS)
        ]
        after = round_without_iota(m, platform, state)
        for index, addend in enumerate(addends):
            addend = delayed(m, addend, name=f"addend_{index}")
            after[index] = named(m, after[index] ^ addend, f"after_{index}")

        with m.If(delayed(m, absorb | ~last_round, LEAD, name="stepping")):
            m.d.sync += [lane.eq(value) for lane, value in zip(state, after, strict=True)]
        with m.If(delayed(m, emit | ~busy & ~absorb, LEAD, name="clearing")):
            m.d.sync += [lane.eq(0) for lane in state]

        digest = Signal(self.traits.digest_bits, reset_less=True)
        with m.If(emitting):
            m.d.sync += digest.eq(Cat(after[: len(digest) // LANE_BITS]))
        m.d.comb += self.digests.payload.data.eq(digest)
        return m
