"""The streams between a core's bus wrapper and its engine, the same for every algorithm."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .algorithm import Traits


def word_layout(traits: Traits, tag_bits: int | None = None) -> data.StructLayout:
    """One word of a message.

    `size` counts the valid bytes, and is less than a word only with `last`; or, where the host
    pads, the bytes that are not padding. `key` and `id` count on a message's first word.
    """
    widths = {
        "data": 8 * traits.word_bytes,
        "size": traits.word_bytes.bit_length() if traits.has_keep or traits.counts_bytes else 0,
        "last": 1,
        "id": tag_bits or traits.id_bits,
        "key": traits.key_bits,
    }
    # Zero-width signals break Verilator, so an unused field is left out.
    return data.StructLayout({name: width for name, width in widths.items() if width})


def digest_layout(traits: Traits) -> data.StructLayout:
    """A digest, its first byte in the low bits."""
    return data.StructLayout({"data": traits.digest_bits, "id": traits.id_bits})


class Engine(wiring.Component):
    """The part of a core that hashes. Each subclass gives its own latency.

    Members
    -------
    words : In, a stream of `word_layout`. `ready` may depend on the id, not on `digests.ready`.
    digests : Out, a stream of `digest_layout`, one for each message. It never shows state.
    """

    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        super().__init__(
            {
                "words": In(stream.Signature(word_layout(traits))),
                "digests": Out(stream.Signature(digest_layout(traits))),
            }
        )

    def offer_digests(
        self, m: Module, *, claim: Value, message_id: Value, complete: Value
    ) -> Signal:
        """Drives all of `digests` but the data, and gives whether the output is occupied.

        `claim` occupies a free output for a message, and `complete` then offers the digest.
        """
        taken = Signal()
        held_id = Signal.like(message_id)
        m.d.comb += self.digests.payload.id.eq(held_id)
        with m.If(self.digests.valid & self.digests.ready):
            m.d.sync += [taken.eq(0), self.digests.valid.eq(0)]
        with m.If(~taken):
            m.d.sync += [taken.eq(claim), held_id.eq(message_id)]
        with m.If(complete):
            m.d.sync += self.digests.valid.eq(1)
        return taken
