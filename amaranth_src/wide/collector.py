"""The collector, which takes the cores' digests in the order in which the messages were dealt."""

from functools import reduce
from operator import or_

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..parts.queues import BlockQueue, LongQueue, ShortQueue
from ..parts.registers import delayed
from ..streams import digest_layout
from .layouts import ticket_layout
from .sizes import ORDER_MARGIN, Sizes


class Collector(wiring.Component):
    """A queue of tickets, by which it follows the dispatcher from core to core.

    It gives a digest in every second cycle at most.

    Members
    -------
    ticket, issued, key_retired : In, In and Out, as the `Dispatcher` has them.
    room : Out(1). While it is high, 12 more tickets will fit.
    available, take, taken : In, Out and In. For each core, those of a `BlockQueue` of its digests.
    digests : Out, a stream of `digest_layout`.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(
            {
                "ticket": In(ticket_layout(variant)),
                "issued": In(1),
                "key_retired": Out(1),
                "room": Out(1),
                "available": In(variant.cores),
                "take": Out(variant.cores),
                "taken": In(variant.traits.digest_bits).array(variant.cores),
                "digests": Out(stream.Signature(digest_layout(variant.traits))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant = self._variant
        m.submodules.tickets = tickets = LongQueue(
            ticket_layout(variant), address_bits=Sizes(variant).order_bits, margin=ORDER_MARGIN
        )
        m.submodules.output = output = ShortQueue(digest_layout(variant.traits))
        tickets.write_if(m, self.issued, self.ticket)
        wiring.connect(m, output.entries, wiring.flipped(self.digests))

        # One cycle decides to take a digest. The next takes it, and uses up its ticket.
        ticket = tickets.entries.payload
        core = Signal(variant.cores, init=1)
        taking = Signal()
        wanted = Mux(tickets.entries.valid & output.room & ~taking, core & self.available, 0)
        m.d.comb += [self.room.eq(tickets.room), tickets.entries.ready.eq(taking)]
        m.d.sync += [
            self.take.eq(wanted),
            taking.eq(wanted.any()),
            self.key_retired.eq(taking & ticket.new_key),
        ]
        with m.If(taking & ticket.ends_share):
            m.d.sync += core.eq(core.rotate_left(1))

        source = delayed(m, self.take, BlockQueue.LATENCY, name="source")
        digest = reduce(or_, (Mux(bit, d, 0) for bit, d in zip(source, self.taken, strict=True)))
        latency = BlockQueue.LATENCY + 1
        output.write_if(
            m,
            delayed(m, taking, latency, name="arrives", reset=True),
            Cat(delayed(m, digest, name="digest"), delayed(m, ticket.id, latency, name="id")),
        )
        return m
