"""The datapath that spreads one stream over several engines."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..datapath import Datapath
from ..parts.queues import BlockQueue
from ..parts.registers import delayed
from ..parts.reset import with_own_reset
from .collector import Collector
from .dispatcher import Dispatcher
from .layouts import row_layout
from .sizes import DIGEST_MARGIN, Sizes
from .unpacker import Unpacker


class QueuedEngine(wiring.Component):
    """An ordinary core's engine, between a queue of rows and a queue of digests.

    Members
    -------
    row, write, room : In, In and Out, those of its `Unpacker`.
    available, take, taken : Out, In and Out, those of its `BlockQueue` of digests.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        rows = {"row": In(row_layout(variant)), "write": In(1), "room": Out(1)}
        digests = {"available": Out(1), "take": In(1), "taken": Out(variant.traits.digest_bits)}
        super().__init__(rows | digests)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant, traits = self._variant, self._variant.traits
        ordinary = variant.replace(width=8 * traits.word_bytes, cores=1, streams="separate")
        m.submodules.unpacker = unpacker = Unpacker(variant)
        m.submodules.engine = engine = ordinary.algorithm.engine(ordinary)
        m.submodules.digests = digests = BlockQueue(
            traits.digest_bits, address_bits=Sizes(variant).digest_bits, margin=DIGEST_MARGIN
        )
        wiring.connect(m, unpacker.words, engine.words)
        digests.write_if(m, engine.digests.valid & digests.room, engine.digests.payload.data)
        m.d.comb += [
            unpacker.row.eq(self.row),
            unpacker.write.eq(self.write),
            self.room.eq(unpacker.room),
            engine.digests.ready.eq(digests.room),
            self.available.eq(digests.available),
            digests.take.eq(self.take),
            self.taken.eq(digests.taken),
        ]
        return m


class WideHasher(Datapath):
    """A `Datapath` of several engines, which gives its digests in the order of its messages.

    The rows pass from engine to engine through a register for each, and the reset goes with them,
    so that no wide or heavily loaded net spans the die.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant = self.variant
        m.submodules.dispatcher = dispatcher = Dispatcher(variant)
        m.submodules.collector = collector = Collector(variant)
        wiring.connect(m, wiring.flipped(self.beats), dispatcher.beats)
        wiring.connect(m, collector.digests, wiring.flipped(self.digests))
        m.d.comb += [
            self.error.eq(dispatcher.error),
            collector.ticket.eq(dispatcher.ticket),
            collector.issued.eq(dispatcher.issued),
            dispatcher.key_retired.eq(collector.key_retired),
        ]

        row = dispatcher.row
        resetting = Signal(init=1)
        m.d.sync += resetting.eq(0)
        rooms = [collector.room]
        for index in range(variant.cores):
            core, name = QueuedEngine(variant), f"core{index}"
            m.submodules[name] = with_own_reset(m, platform, core, resetting, name=name)
            m.d.comb += [
                core.row.eq(row),
                core.write.eq(row.core[index]),
                collector.available[index].eq(core.available),
                core.take.eq(collector.take[index]),
                collector.taken[index].eq(core.taken),
            ]
            rooms.append(core.room)
            row = delayed(m, row, name=f"{name}_row")
            resetting = delayed(m, resetting, name=f"{name}_resetting")
        m.d.comb += dispatcher.room.eq(delayed(m, Cat(rooms), name="rooms").all())
        return m
