"""The queue of wide rows in front of an engine."""

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import VariantLike
from ..parts.queues import LongQueue, ShortQueue
from ..parts.ram import BlockRam, LutRam
from ..parts.registers import delayed, named
from ..streams import word_layout
from .layouts import KEY_SLOT_BITS, label_layout, row_layout
from .sizes import ROW_MARGIN, Sizes


class Unpacker(wiring.Component):
    """A queue that takes a row in each cycle, and gives a word in each, with none between rows.

    A row's label has a queue of its own, and so is known before the row is read. The row is read
    once for each of its words, and nothing as wide as a row ever has to stop.

    Members
    -------
    row, write : In(row_layout) and In(1). The row is stored if `write` is high, a new key always.
    room : Out(1). While it is high, 40 more rows will fit.
    words : Out, a stream of `word_layout`. Its ids are 0.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(
            {
                "row": In(row_layout(variant)),
                "write": In(1),
                "room": Out(1),
                "words": Out(stream.Signature(word_layout(variant.traits))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        variant, row, word = self._variant, self.row, self.words.payload
        sizes, word_bits = Sizes(variant), len(word.data)
        m.submodules.rows = rows = BlockRam(len(row.data), sizes.row_bits)
        m.submodules.labels = labels = LongQueue(
            label_layout(variant), address_bits=sizes.row_bits, margin=ROW_MARGIN
        )
        m.submodules.keys = keys = LutRam(len(row.key), KEY_SLOT_BITS)
        fields = {"size": len(word.size), "last": 1, "key_slot": KEY_SLOT_BITS}
        m.submodules.output = output = ShortQueue(data.StructLayout({"data": word_bits} | fields))

        # The same bit of every word lies in one block, so that each multiplexer stays beside it.
        head = Signal(sizes.row_bits)
        tail = Signal(sizes.row_bits)
        rows.write_if(m, self.write, tail, Cat(row.data[b::word_bits] for b in range(word_bits)))
        stored_words = Array(rows.read.data[i :: sizes.row_words] for i in range(sizes.row_words))
        with m.If(self.write):
            m.d.sync += tail.eq(tail + 1)
        labels.write_if(m, self.write, row.label)
        keys.write_if(m, row.new_key, row.label.key_slot, row.key)

        # The label of the row that is being read loses a bit of `present` with each word.
        label = Signal(label_layout(variant))
        index = Signal(max(1, (sizes.row_words - 1).bit_length()))
        has_more = label.present[1:2].any()
        reading = named(m, label.present[0] & output.room, "reading")
        m.d.comb += [self.room.eq(labels.room), labels.entries.ready.eq(output.room & ~has_more)]
        with m.If(labels.entries.ready):
            m.d.sync += [
                label.eq(labels.entries.payload),
                label.present.eq(Mux(labels.entries.valid, labels.entries.payload.present, 0)),
                index.eq(0),
            ]
        with m.Elif(output.room):
            m.d.sync += [label.present.eq(label.present[1:]), index.eq(index + 1)]
        with m.If(reading & ~has_more):
            m.d.sync += head.eq(head + 1)

        # The address and the chosen word each have a register, beside the RAM's own two.
        m.d.comb += rows.read.addr.eq(delayed(m, head, name="address"))
        latency = BlockRam.LATENCY + 2
        chosen = stored_words[delayed(m, index, latency - 1, name="index")]
        size = Mux(has_more, word_bits // 8, label.size)[: len(word.size)]
        about = Cat(size, label.last & ~has_more, label.key_slot)
        output.write_if(
            m,
            delayed(m, reading, latency, name="arrives", reset=True),
            Cat(delayed(m, chosen, name="word"), delayed(m, about, latency, name="about")),
        )

        # The key joins its word in one more register, since an engine may compare it at once.
        entry, offered = output.entries.payload, Signal.like(word, name="offered", reset_less=True)
        m.d.comb += [
            keys.read.addr.eq(entry.key_slot),
            output.entries.ready.eq(~self.words.valid | self.words.ready),
            word.eq(offered),
        ]
        with m.If(output.entries.ready):
            m.d.sync += [
                self.words.valid.eq(output.entries.valid),
                *(offered[name].eq(entry[name]) for name in ("data", "size", "last")),
                offered.key.eq(keys.read.data),
                offered.id.eq(0),
            ]
        return m
