"""The board's side of the serial protocol: requests become orders, and results become replies."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, signed
from amaranth.lib import stream, wiring
from amaranth.lib.crc.catalog import CRC32_ISO_HDLC
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from amaranth_src import Variant

from .. import protocol
from ..protocol import Command, Status
from .orders import ORDER, WORDS_BYTES, Kind

#: The count of `Command.CLOCK` starts this many cycles after its last byte, once that is decoded.
GATE_OPENS = 8


class Bridge(wiring.Component):
    """The server of one request at a time, on the oscillator's clock of `clock_mhz`.

    Whatever goes wrong, it discards bytes until the line is silent and then refuses.

    Members
    -------
    received : In(stream), sent : Out(stream)
        The UART's bytes. `overrun : In(1)` says that one was lost.
    orders : Out(stream), results : In(stream).array(cores)
        One `ORDER` for all stations, and the bytes of each station's record.
    idle : Out(1)
        High between requests, one cycle late. It resets the stations and the cores.
    """

    def __init__(self, variant: Variant, clock_mhz: float) -> None:
        self._variant = variant
        self._silence = round(clock_mhz * 1e6 * protocol.SILENCE_SECONDS)
        self._gate = round(clock_mhz * 1e6 * protocol.GATE_SECONDS)
        super().__init__(
            {
                "received": In(stream.Signature(8)),
                "overrun": In(1),
                "sent": Out(stream.Signature(8)),
                "orders": Out(stream.Signature(ORDER)),
                "results": In(stream.Signature(8)).array(variant.cores),
                "idle": Out(1, init=1),
            }
        )
        self._command = Signal(8)
        self._length = Signal(8 * protocol.LENGTH_BYTES)
        self._refused = Signal()
        #: Counts the bytes of a field.
        self._index = Signal(range(max(len(protocol.identity(variant)), 65)))
        #: Counts the cycles since the last byte arrived, and then stops.
        self._quiet = Signal(range(self._silence + 1))
        self._silent = Signal()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.crc = self._crc = crc = CRC32_ISO_HDLC(data_width=8).create()
        taken = self.received.valid & self.received.ready
        m.d.comb += [
            crc.data.eq(Mux(self.sent.valid, self.sent.payload, self.received.payload)),
            crc.valid.eq(taken | self.sent.valid & self.sent.ready),
        ]
        with m.If(taken):
            m.d.sync += [self._quiet.eq(0), self._silent.eq(0)]
        with m.Elif(~self._silent):
            m.d.sync += [
                self._quiet.eq(self._quiet + 1),
                self._silent.eq(self._quiet == self._silence),
            ]
        with m.FSM() as fsm:
            self._read_header(m)
            self._read_payload(m)
            self._reply(m)
        m.d.sync += self.idle.eq(fsm.ongoing("command") | fsm.ongoing("discard"))
        return m

    def _read_header(self, m: Module) -> None:
        received, command, length = self.received, self._command, self._length
        with m.State("command"):
            m.d.comb += [received.ready.eq(1), self._crc.start.eq(1)]
            m.d.sync += [command.eq(received.payload), self._refused.eq(0)]
            with m.If(received.valid):
                m.next = "length"
        with m.State("length"):
            m.d.comb += received.ready.eq(1)
            with m.If(received.valid):
                m.d.sync += length.eq(Cat(length[8:], received.payload))
            self._count(m, received.valid, protocol.LENGTH_BYTES, "dispatch")
            self._abandon_if_broken(m)
        with m.State("dispatch"):
            traits = self._variant.traits
            if traits.fixed_bytes:
                takes = length == traits.fixed_bytes
            else:
                whole_words = (length != 0) & (length[: exact_log2(traits.word_bytes)] == 0)
                takes = Const(1) if traits.pads else whole_words
            repeats = (command == Command.REPEAT) & (length < protocol.REPEAT_LENGTH_LIMIT)
            with m.If((command == Command.IDENTIFY) & (length == 0)):
                m.next = "head"
            with m.Elif((command == Command.CLOCK) & (length == 0)):
                m.next = "gate"
            with m.Elif(((command == Command.HASH) | repeats) & takes):
                m.next = "key" if traits.key_bits else "shape"
            with m.Else():
                m.next = "discard"
        with m.State("gate"):
            with m.If(self._quiet == GATE_OPENS):
                self._order(m, Kind.START)
            with m.If(self._quiet == GATE_OPENS + self._gate):
                self._order(m, Kind.STOP)
                m.next = "head"
            self._abandon_if_interrupted(m)
        with m.State("discard"):
            m.d.comb += received.ready.eq(1)
            m.d.sync += [self._index.eq(0), self._refused.eq(1)]
            with m.If(self._silent & ~received.valid):
                m.next = "head"

    def _read_payload(self, m: Module) -> None:
        traits, length, index = self._variant.traits, self._length, self._index
        word_bytes = traits.word_bytes
        # The source takes a length as its words less two, and the bytes in its last word.
        words = Signal(signed(8 * WORDS_BYTES), init=-1)
        tail = Signal(8)
        if traits.key_bits:
            with m.State("key"):
                self._count(m, self._forward(m, Kind.KEY), traits.key_bits // 8, "shape")
                self._abandon_if_broken(m)
        with m.State("shape"):
            if not traits.fixed_bytes:
                low = length[: exact_log2(word_bytes)]
                m.d.sync += [
                    words.eq((length[: len(words)] - (word_bytes + 1)) >> len(low)),
                    tail.eq(Cat(low, (low == 0) & (length != 0))),
                ]
            with m.If(self._command == Command.REPEAT):
                m.d.sync += length.eq(word_bytes)
                m.next = "count"
            with m.Else():
                m.next = "data"
        with m.State("count"):
            self._count(m, self._forward(m, Kind.SHAPE), protocol.COUNT_BYTES, "words")
            self._abandon_if_broken(m)
        with m.State("words"):
            ordered = self._order(m, Kind.SHAPE, words.word_select(index[:2], 8))
            self._count(m, ordered, WORDS_BYTES, "data")
            self._abandon_if_broken(m)
        with m.State("data"):
            shifted = Signal()
            with m.If(length == 0):  # filler moves a short last word into place
                m.d.comb += shifted.eq(self._order(m, Kind.DATA))
            with m.Else():
                m.d.comb += shifted.eq(self._forward(m, Kind.DATA))
                with m.If(shifted):
                    m.d.sync += length.eq(length - 1)
            self._count(m, shifted, word_bytes, "word")
            self._abandon_if_broken(m)
        with m.State("word"):
            with m.If(length == 0):
                with m.If(self._order(m, Kind.FINISH, tail)):
                    m.next = "head"
            with m.Else():
                with m.If(self._order(m, Kind.SEND)):
                    m.next = "data"
            self._abandon_if_broken(m)

    def _reply(self, m: Module) -> None:
        variant, command = self._variant, self._command
        identity, record = protocol.identity(variant), protocol.record_bytes(variant)
        core = Signal(range(variant.cores + 1))
        with m.State("head"):
            m.d.sync += core.eq(0)
            for condition, status, size, body in (
                (m.If(self._refused), Status.REFUSED, 0, "crc"),
                (m.Elif(command == Command.IDENTIFY), Status.DONE, len(identity), "identity"),
                (m.Elif(command == Command.CLOCK), Status.DONE, protocol.CYCLES_BYTES, "cycles"),
                (m.Else(), Status.DONE, record * variant.cores, "record"),
            ):
                with condition:
                    head = bytes([status]) + size.to_bytes(protocol.BODY_LENGTH_BYTES, "little")
                    self._send(m, _constant(head), body)
            self._abandon_if_interrupted(m)
        with m.State("identity"):
            self._send(m, _constant(identity), "crc")
            self._abandon_if_interrupted(m)
        with m.State("cycles"):
            self._count(m, self._relay(m, core), protocol.CYCLES_BYTES, "crc")
            self._abandon_if_interrupted(m)
        with m.State("record"):
            self._count(m, self._relay(m, core), record, "next core")
            self._abandon_if_interrupted(m)
        with m.State("next core"):
            m.d.sync += core.eq(core + 1)
            m.next = "record"
            with m.If(core == variant.cores - 1):
                m.next = "crc"
        with m.State("crc"):
            m.d.comb += self._crc.valid.eq(0)
            self._send(m, self._crc.crc, "command")

    def _count(self, m: Module, step: Any, size: int, then: str) -> None:
        """Go to the state `then` after `size` steps."""
        with m.If(step):
            m.d.sync += self._index.eq(self._index + 1)
            with m.If(self._index == size - 1):
                m.d.sync += self._index.eq(0)
                m.next = then

    def _order(self, m: Module, kind: Kind, byte: Any = 0, valid: Any = 1) -> Any:
        """Offer an order, and give whether it is taken."""
        order = self.orders.payload
        m.d.comb += [order.kind.eq(kind), order.byte.eq(byte), self.orders.valid.eq(valid)]
        return self.orders.ready & valid

    def _forward(self, m: Module, kind: Kind) -> Any:
        m.d.comb += self.received.ready.eq(self.orders.ready)
        return self._order(m, kind, self.received.payload, self.received.valid)

    def _send(self, m: Module, field: Any, then: str) -> None:
        size = len(field) // 8
        byte = field.word_select(self._index[: (size - 1).bit_length()], 8)
        m.d.comb += [self.sent.valid.eq(1), self.sent.payload.eq(byte)]
        self._count(m, self.sent.ready, size, then)

    def _relay(self, m: Module, core: Signal) -> Any:
        for number, results in enumerate(self.results):
            with m.If(core == number):
                wiring.connect(m, wiring.flipped(results), wiring.flipped(self.sent))
        return self.sent.valid & self.sent.ready

    def _abandon_if_broken(self, m: Module) -> None:
        with m.If(self.overrun | self._silent):
            m.next = "discard"

    def _abandon_if_interrupted(self, m: Module) -> None:
        """A byte from the host ends a wait, so that no run or hung core holds the board."""
        with m.If(self.received.valid):
            m.next = "discard"


def _constant(content: bytes) -> Const:
    return Const(int.from_bytes(content, "little"), 8 * len(content))
