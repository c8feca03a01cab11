"""The datapath of `--tag append` and `--tag check`."""

from functools import partial

from amaranth import Module, Signal
from amaranth.lib import data, wiring
from amaranth.utils import exact_log2

from ..algorithm import VariantLike
from ..bus.register_map import Register
from ..datapath import Datapath, datapath_class
from ..parts.queues import BlockQueue, LongQueue
from .counters import COUNTERS
from .judge import Judge
from .layouts import frame_layout
from .sender import Sender
from .sizes import BEATS_PER_FRAME
from .splitter import Splitter

#: Three beats can still be written after a queue last had room, and it needs four places itself.
QUEUE_MARGIN = 8


class Tagger(Datapath):
    """A `Datapath` that stores each frame until its digest is known, and then passes or drops it.

    Members
    -------
    frames : Out, a stream of `frame_layout`, in the order of the input.
    good, bad : Out(1). One of them pulses for each frame, when it has been judged.
    """

    OUTPUT = "frames"

    @classmethod
    def output_layout(cls, variant: VariantLike) -> data.StructLayout:
        return frame_layout(variant)

    @classmethod
    def events(cls, variant: VariantLike) -> list[str]:
        return ["good", "bad"]

    @classmethod
    def registers(cls, variant: VariantLike) -> list[Register]:
        return list(COUNTERS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant = self.variant
        untagged = variant.replace(tag="none")
        m.submodules.splitter = splitter = Splitter(variant)
        m.submodules.hasher = hasher = datapath_class(untagged)(untagged)
        m.submodules.judge = judge = Judge(variant)
        m.submodules.sender = sender = Sender(variant)
        wiring.connect(m, wiring.flipped(self.beats), splitter.beats)
        wiring.connect(m, splitter.messages, hasher.beats)
        wiring.connect(m, hasher.digests, judge.digests)
        wiring.connect(m, sender.frames, wiring.flipped(self.frames))

        # The very beats that the hasher takes are stored, so nothing can pass without being hashed.
        message = splitter.messages.payload
        hashing = splitter.messages.valid & splitter.messages.ready
        beats = variant.traits.stored_beats
        m.submodules.frame_buffer = frame_buffer = BlockQueue(
            len(message.data), address_bits=exact_log2(beats), margin=QUEUE_MARGIN
        )
        frame_queue = partial(
            LongQueue, address_bits=exact_log2(beats // BEATS_PER_FRAME), margin=QUEUE_MARGIN
        )
        m.submodules.summaries = summaries = frame_queue(splitter.summary.shape())
        frame_buffer.write_if(m, hashing, message.data)
        summaries.write_if(m, hashing & message.last, splitter.summary)
        wiring.connect(m, summaries.entries, judge.summaries)
        m.d.comb += [
            frame_buffer.take.eq(sender.take),
            sender.stored.eq(frame_buffer.taken),
            self.error.eq(splitter.error),
        ]

        # Verdicts wait in a queue, or a long frame that is leaving would hold up the hasher.
        m.submodules.verdicts = verdicts = frame_queue(judge.verdicts.payload.shape())
        decided = judge.verdicts.valid & verdicts.room
        verdicts.write_if(m, decided, judge.verdicts.payload)
        m.d.comb += judge.verdicts.ready.eq(verdicts.room)
        wiring.connect(m, verdicts.entries, sender.verdicts)

        # A hasher may need time after a reset. No frame should begin only to wait for that.
        hasher_is_up = Signal()
        m.d.sync += [
            hasher_is_up.eq(hasher_is_up | hasher.beats.ready),
            splitter.enable.eq(hasher_is_up & frame_buffer.room & summaries.room),
            self.good.eq(decided & ~judge.verdicts.payload.bad),
            self.bad.eq(decided & judge.verdicts.payload.bad),
        ]
        return m
