"""The AES engine: a loop through one Perm and one Ptab."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring

from ..algorithm import Traits
from ..bus.key_ram import HANDLE, KEY_READER, KeyRam
from ..parts.digest_queue import DigestQueue
from ..parts.registers import delayed, delayed_fields, named
from ..ptab_perm.perm import Perm, load_after_reset
from ..ptab_perm.ptab import Ptab
from ..streams import Engine, digest_layout
from .model import BLOCK_BYTES, DIRECTIONS, ROUNDS


class Aes(Engine):
    """A block makes 11 passes, one for each round key, and a pass takes `depth` cycles.

    At depth 2 a register separates Ptab from Perm, and two blocks share the loop. Either way one
    block is done in every 11 cycles. The loop cannot pause, so a block enters only when its result
    has a place in the queue.
    """

    def __init__(self, traits: Traits, *, depth: int) -> None:
        super().__init__(traits)
        self.keys = KEY_READER.create()
        self._depth = depth

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.perm = perm = Perm(items=BLOCK_BYTES, subword_bits=8, words=len(DIRECTIONS))
        m.submodules.ptab = ptab = Ptab(
            [way.tables(last_round=last) for way in DIRECTIONS for last in (False, True)],
            entry_bits=32,
            inputs=BLOCK_BYTES,
            outputs=4,
        )
        m.submodules.queue = queue = DigestQueue(digest_layout(self.traits), in_flight=self._depth)
        wiring.connect(m, queue.digests, wiring.flipped(self.digests))
        loaded = load_after_reset(m, [(perm, [way.shift_rows for way in DIRECTIONS])])

        slot = self._schedule(m, allowed=loaded & queue.room)
        block = Signal(8 * BLOCK_BYTES, reset_less=True)
        with m.If(self.words.ready):
            m.d.sync += block.eq(self.words.payload.data)

        # The control runs ahead of the data by the time that a round key takes to arrive.
        keyed = KeyRam.LATENCY
        permuted = keyed + self._depth - 1
        first = delayed(m, slot.step == 0, keyed, name="first")
        state = named(m, Mux(first, block ^ self.keys.row, ptab.result), "state")
        bank = Cat(slot.step == ROUNDS - 1, slot.key.mode)
        done = slot.valid & (slot.step == ROUNDS)
        m.d.comb += [
            self.keys.handle.eq(slot.key),
            self.keys.index.eq(slot.step),
            perm.select.eq(delayed(m, slot.key.mode, permuted - 1, name="direction")),
            perm.source.eq(delayed(m, state, self._depth - 1, name="between")),
            ptab.bank.eq(delayed(m, bank, permuted, name="bank")),
            ptab.indices.eq(perm.result),
            ptab.aux.eq(self.keys.row),
            queue.reserve.eq(self.words.valid & self.words.ready),
            queue.write.eq(delayed(m, done, keyed, name="done", reset=True)),
            queue.arrival.data.eq(state),
            queue.arrival.id.eq(delayed(m, slot.id, keyed, name="id")),
        ]
        return m

    def _schedule(self, m: Module, *, allowed: Value) -> data.View:
        """Drives `words.ready`. Gives the slot of the loop whose round key is to be read now."""
        fields = {"valid": 1, "step": range(ROUNDS + 1), "key": HANDLE, "id": self.traits.id_bits}
        slot = Signal(data.StructLayout(fields))
        back = delayed_fields(m, slot, self._depth - 1, name="back", reset={"valid"})
        free = named(m, ~back.valid | (back.step == ROUNDS), "free")
        # A block waits in the one input register for its first round key.
        waiting = Signal(KeyRam.LATENCY)
        accepted = self.words.valid & self.words.ready
        m.d.comb += self.words.ready.eq(allowed & free & ~waiting.any())
        m.d.sync += waiting.eq(Cat(accepted, waiting))
        with m.If(free):
            m.d.sync += [
                slot.valid.eq(accepted),
                slot.step.eq(0),
                slot.key.eq(self.keys.current),
                slot.id.eq(self.words.payload.id),
            ]
        with m.Else():
            m.d.sync += [slot.eq(back), slot.step.eq(back.step + 1)]
        return slot
