"""The SHA-256 engine: its block store and the control of its datapath."""

from amaranth import Cat, Module, Signal

from ..blocks.engine import BlockEngine
from ..blocks.loader import byte_swapped
from ..parts.ram import LutRam
from ..parts.registers import delayed, named
from ..parts.sha2 import ROUNDS, WORD_BITS
from .compressor import TURN, Compressor
from .scheduler import Scheduler


class Sha256(BlockEngine):
    """65 cycles for each block, and none between messages.

    The datapath cannot pause, so a block starts only when all of it is stored. While the output
    is taken, a finished digest waits as the intermediate hash.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        tuned = self.variant.adder == "tuned"
        loader = self.load_blocks(m)
        block = loader.block
        m.submodules.store = store = LutRam(WORD_BITS, len(loader.index))
        m.submodules.scheduler = scheduler = Scheduler(tuned=tuned)
        m.submodules.compressor = compressor = Compressor(tuned=tuned)

        count = Signal(range(ROUNDS))
        running = Signal()
        turn = Signal(TURN)
        store.write_if(m, loader.write, loader.index, byte_swapped(loader.word))
        m.d.comb += [
            store.read.addr.eq(count),
            block.ready.eq(delayed(m, count == loader.block_words - 1, name="read", reset=True)),
            scheduler.round.eq(count),
            scheduler.running.eq(running),
            scheduler.word.eq(store.read.data),
            compressor.turn.eq(turn),
            compressor.scheduled.eq(scheduler.scheduled),
            self.digests.payload.data.eq(Cat(byte_swapped(word) for word in compressor.digest)),
        ]

        # `owed`: the block that started last ends a message, whose digest has not been emitted.
        emit = Signal()
        owed = Signal()
        message_id = Signal.like(block.payload.id)
        emitted = delayed(m, emit, 3 + Compressor.LATENCY, name="emitted", reset=True)
        taken = self.offer_digests(m, claim=emit, message_id=message_id, complete=emitted)

        can_turn = Signal(init=1)
        blank = Signal(init=1)
        last_round = count == ROUNDS - 1
        ending = delayed(m, last_round, name="ending", reset=True)
        start = named(m, can_turn & block.valid & ~(owed & taken), "start")
        m.d.comb += emit.eq(can_turn & owed & ~taken)
        m.d.sync += [
            count.eq(count + running),
            running.eq(start | running & ~last_round),
            turn.phase.eq(turn.phase + turn.active),
        ]
        with m.If(can_turn):
            turning = ending | emit | start
            m.d.sync += [
                can_turn.eq(~turning),
                turn.active.eq(turning),
                turn.adds.eq(ending),
                turn.restarts.eq(emit | blank),
                turn.emits.eq(emit),
                owed.eq(owed & taken),
            ]
        with m.Else():
            m.d.sync += can_turn.eq(last_round | ~running & (turn.phase == 2))
            with m.If(turn.phase == 3):
                m.d.sync += turn.active.eq(0)
        with m.If(start):
            m.d.sync += [blank.eq(0), owed.eq(block.payload.last), message_id.eq(block.payload.id)]
        return m
