"""The dispatcher, which deals whole messages to the cores by surplus round robin."""

from dataclasses import replace

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..bus.ingress import Ingress, beat_layout
from ..parts.comparison import differed
from ..parts.registers import delayed, named
from .layouts import KEY_SLOT_BITS, row_layout, ticket_layout
from .sizes import Sizes


class Dispatcher(wiring.Component):
    """A pipeline of three cycles that takes a beat in each, and chooses its core.

    A core gets messages until it has had its share of turns. What it gets beyond that is taken off
    its next share. The choice needs no word from the cores, so no loop crosses the die.

    Members
    -------
    beats, error : In and Out, as for a `Datapath`.
    room : In(1). `beats.ready` falls a cycle after it does.
    row : Out(row_layout).
    ticket, issued : Out(ticket_layout) and Out(1). One with each message's last row.
    key_retired : In(1). A pulse when the first digest with a new key leaves, which frees a slot.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(
            {
                "beats": In(stream.Signature(beat_layout(variant.traits, variant.beat_bytes))),
                "error": Out(1),
                "room": In(1),
                "row": Out(row_layout(variant)),
                "ticket": Out(ticket_layout(variant)),
                "issued": Out(1),
                "key_retired": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant, traits = self._variant, self._variant.traits
        # To the checks of the stream, a beat is one long word.
        long_words = replace(traits, word_bytes=variant.beat_bytes)
        m.submodules.ingress = ingress = Ingress(long_words, variant.beat_bytes)
        wiring.connect(m, wiring.flipped(self.beats), ingress.beats)
        m.d.comb += self.error.eq(ingress.error)

        accepted = ingress.words.valid & ingress.words.ready
        early = delayed(m, ingress.words.payload, name="early")
        beat = delayed(m, early, name="beat")
        present = delayed(m, self.beats.payload.keep[:: traits.word_bytes], 2, name="present")
        valid = delayed(m, accepted, 2, name="valid", reset=True)
        first = Signal(init=1)
        with m.If(valid):
            m.d.sync += first.eq(beat.last)
        starts, ends = named(m, valid & first, "starts"), named(m, valid & beat.last, "ends")

        byte_bits = traits.word_bytes.bit_length() - 1
        turns = early.size[byte_bits:] + Mux(early.last, Sizes(variant).turns(0), 0)
        core, ends_share = self._deal(m, delayed(m, turns, name="turns"), valid, ends)
        new_key = named(m, starts & self._key_has_changed(m, early, starts), "new_key")

        row, label, odd_bytes = self.row, self.row.label, beat.size[:byte_bits]
        key_slot = Signal(KEY_SLOT_BITS)
        m.d.sync += key_slot.eq(key_slot + new_key)
        size = Cat(odd_bytes, present[0] & ~odd_bytes.any())
        m.d.comb += [
            row.core.eq(delayed(m, Mux(valid, core, 0), name="core", reset=True)),
            row.data.eq(delayed(m, beat.data, name="data")),
            row.new_key.eq(delayed(m, new_key, name="new_key", reset=True)),
            row.key.eq(delayed(m, beat.key, name="key")),
            # Even an empty beat is a word, since it ends a message.
            label.present.eq(delayed(m, present | 1, name="words")),
            label.size.eq(delayed(m, size, name="size")),
            label.last.eq(delayed(m, beat.last, name="last")),
            label.key_slot.eq(key_slot),
        ]
        m.d.sync += [self.issued.eq(ends), self.ticket.ends_share.eq(ends_share)]
        with m.If(first):
            m.d.sync += [self.ticket.id.eq(beat.id), self.ticket.new_key.eq(new_key)]

        # The input stops when half the slots are taken, since more keys may be on their way.
        keys_waiting = Signal(KEY_SLOT_BITS)
        m.d.sync += [
            keys_waiting.eq(keys_waiting + row.new_key - self.key_retired),
            ingress.words.ready.eq(self.room & ~keys_waiting[-1]),
        ]
        return m

    def _deal(self, m: Module, turns: Value, valid: Value, ends: Value) -> tuple[Value, Value]:
        """Gives a bit for each core, set for this beat's; and whether the beat ends its share."""
        variant = self._variant
        core = Signal(variant.cores, init=1)
        overdrawn = Signal(variant.cores)
        for index in range(variant.cores):
            used = Signal(Sizes(variant).share_bits, name=f"used_{index}")
            total = named(m, used + turns, f"total_{index}")
            with m.If(valid & core[index]):
                m.d.sync += [used.eq(total), overdrawn[index].eq(overdrawn[index] | total[-1])]
        ends_share = named(m, ends & overdrawn.any(), "ends_share")
        with m.If(ends_share):
            m.d.sync += [core.eq(core.rotate_left(1)), overdrawn.eq(0)]
        return core, ends_share

    def _key_has_changed(self, m: Module, early: data.View, starts: Value) -> Value:
        """Whether the key of two cycles ago may differ from that of the message before."""
        flips = differed(m, self.beats.payload.key, early.key, group_bits=8, name="key_flips")
        changes = delayed(m, flips, name="key_changes")
        changed = Signal(init=1)
        m.d.sync += changed.eq((changed | changes) & ~starts)
        return changed | changes
