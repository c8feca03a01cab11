"""The registers through which a processor writes a message and reads its digest."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.registers import delayed, named
from ..streams import digest_layout
from . import register_map
from .registers import write_port
from .word_queue import WordQueue

BEAT = data.StructLayout({"data": 32, "keep": 4, "last": 1})
#: A write to the message's registers. `size` counts only with `last`.
WRITTEN = data.StructLayout({"data": 32, "size": 2, "last": 1})
#: More messages than any engine that takes this feed has inside it.
MESSAGES_IN_ENGINE = 64


class MessageFeed(wiring.Component):
    """A source of beats from register writes, and a sink that keeps only the latest digest.

    That digest stays in the engine's own output until the next message begins. Earlier ones are
    dropped as they come.

    Members
    -------
    write : In(write_port). Every write to the registers.
    hold : Out(1). The write must wait: the queue is full, or it is to the key while words are
        queued. So a message keeps the key that stood at its first write.
    beats, digests : Out and In, streams of `BEAT` and `digest_layout`.
    stopped : In(1). The engine is in reset. This drops every message.
    error : Out(1). High from a write that is partial or comes while `stopped`, until `clear`.
    clear, failed : In(1). A soft reset, and any error of the core, which withholds the digest.
    done, busy : Out(1). The latest message has its digest, or has begun and has none yet. Both
        follow a write in two cycles.
    digest : Out(digest_bits). Zero unless `done`.
    irq : Out(1). High while `failed`, and from `done` until `digest_read`, an In(1).
    """

    def __init__(self, traits: Traits) -> None:
        self._depth = traits.queue_words
        members = {
            "write": In(write_port(register_map.address_bits(traits))),
            "beats": Out(stream.Signature(BEAT)),
            "digests": In(stream.Signature(digest_layout(traits))),
            "digest": Out(traits.digest_bits),
        }
        members |= {name: In(1) for name in ("stopped", "clear", "failed", "digest_read")}
        members |= {name: Out(1) for name in ("hold", "error", "done", "busy", "irq")}
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        write = self.write
        at_message = delayed(m, write.address[2:] == register_map.MESSAGE // 4, name="at_message")
        at_last = delayed(m, write.address[4:] == register_map.LAST // 16, name="at_last")
        writing = delayed(m, write.decoding & (at_message | at_last), name="writing", reset=True)
        with m.If(writing & (self.stopped | ~write.strobes.all())):
            m.d.sync += self.error.eq(1)
        with m.If(self.clear):
            m.d.sync += self.error.eq(0)
        self._queue(m, writing, at_last)
        self._keep_latest_digest(m, writing, at_last)
        return m

    def _queue(self, m: Module, writing: Value, at_last: Value) -> None:
        m.submodules.queue = queue = ResetInserter(self.stopped)(WordQueue(WRITTEN, self._depth))
        write, head, beat = self.write, queue.words.payload, self.beats.payload
        at_key = write.address[4:] == register_map.KEY // 16
        m.d.comb += [
            queue.write.eq(writing),
            queue.word.data.eq(write.data),
            queue.word.size.eq(write.address[2:4]),
            queue.word.last.eq(at_last),
            self.hold.eq(queue.full | at_key & ~queue.empty & ~self.stopped),
            beat.data.eq(head.data),
            beat.keep.eq(Cat(~head.last | head.size.matches(*range(n, 4)) for n in range(1, 5))),
            beat.last.eq(head.last),
            self.beats.valid.eq(queue.words.valid),
            queue.words.ready.eq(self.beats.ready),
        ]

    def _keep_latest_digest(self, m: Module, writing: Value, at_last: Value) -> None:
        digests = self.digests
        is_open = Signal()
        # The messages that have ended and whose digests have not been dropped.
        ended = Signal(range(self._depth + MESSAGES_IN_ENGINE))
        was_read = Signal()
        with m.If(writing):
            m.d.sync += is_open.eq(~at_last)
        with m.If((writing & at_last) != digests.ready):
            m.d.sync += ended.eq(ended + Mux(digests.ready, -1, 1))

        is_latest = named(m, (ended == 1) & ~is_open, "is_latest")
        finished = digests.valid & is_latest
        m.d.sync += [
            digests.ready.eq(digests.valid & ~digests.ready & ~is_latest),
            self.done.eq(finished & ~self.failed),
            self.busy.eq((is_open | ended.any()) & ~finished & ~self.failed),
            was_read.eq(self.done & (was_read | self.digest_read)),
            self.irq.eq(self.done & ~was_read | self.failed),
        ]
        m.d.comb += self.digest.eq(Mux(self.done, digests.payload.data, 0))
        with m.If(self.stopped):
            m.d.sync += Cat(is_open, ended, digests.ready, self.done, self.busy).eq(0)
