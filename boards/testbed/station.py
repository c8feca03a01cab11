"""One core's part of the test bed, in the core's clock domain."""

from collections.abc import Mapping
from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.parts.registers import delayed

from .. import protocol
from .orders import ORDER, Kind
from .recorder import Recorder
from .source import Source, take_turns

#: Cycles from taking an order until what it starts shows as busy.
ORDER_CYCLES = 5


class Station(wiring.Component):
    """The key loader, source and recorder of the core that has the `ports`.

    Only the source and the recorder keep up with the core. It needs a reset before each request.

    Members
    -------
    orders : In(stream)
        It takes an `ORDER` at most every `ORDER_CYCLES` + 2 cycles, and none while it is busy.
    results : Out(stream)
        The bytes of the recorder's record.
    """

    def __init__(self, variant: Variant, ports: Mapping[str, Any]) -> None:
        super().__init__(
            {"orders": In(stream.Signature(ORDER)), "results": Out(stream.Signature(8))}
        )
        self._variant = variant
        self._ports = ports

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        variant, ports, orders = self._variant, self._ports, self.orders
        m.submodules.source = source = Source(variant)
        m.submodules.recorder = recorder = Recorder(variant)
        wiring.connect(m, recorder.record, wiring.flipped(self.results))

        order = delayed(m, orders.payload, name="order")
        recent = Signal(ORDER_CYCLES)
        byte = delayed(m, order.byte, name="byte")
        ordered = {
            kind: delayed(m, recent[0] & (order.kind == kind), name=kind.name.lower(), reset=True)
            for kind in Kind
        }
        busy = delayed(m, source.busy | self._load_key(m, ordered[Kind.KEY], byte), name="busy")
        m.d.sync += [
            recent.eq(Cat(orders.ready, recent)),
            orders.ready.eq(orders.valid & ~(orders.ready | recent.any() | busy)),
        ]

        # Without `SHAPE` orders, the traffic is one message.
        count = Signal(8 * protocol.COUNT_BYTES, init=1)
        words = Signal.like(source.words, init=-1)
        word = Signal(8 * variant.traits.word_bytes, reset_less=True)
        _shift_in(m, Cat(count, words), ordered[Kind.SHAPE], byte)
        _shift_in(m, word, ordered[Kind.DATA], byte)
        with m.If(ordered[Kind.FINISH]):
            m.d.sync += source.tail.eq(byte)
        rounds = delayed(m, count - 2, name="rounds")

        beat, bits = source.beats.payload, 8 * variant.beat_bytes
        stream_inputs = {
            "s_axis_tvalid": source.beats.valid,
            "s_axis_tdata": Mux(beat.upper, word[-bits:], word[:bits]),
            "s_axis_tkeep": beat.keep,
            "s_axis_tlast": beat.last,
            "s_axis_tid": beat.id,
            "m_axis_tready": 1,
        }
        m.d.comb += [
            ports[name].eq(value) for name, value in stream_inputs.items() if name in ports
        ]
        m.d.comb += [
            source.send.eq(ordered[Kind.SEND]),
            source.finish.eq(delayed(m, ordered[Kind.FINISH], name="finish", reset=True)),
            source.rounds.eq(rounds),
            source.words.eq(words),
            source.beats.ready.eq(ports["s_axis_tready"]),
            recorder.start.eq(ordered[Kind.START] | source.beats.valid & source.beats.ready),
            recorder.stop.eq(ordered[Kind.STOP]),
            recorder.rounds.eq(rounds),
            recorder.leaving.eq(ports["m_axis_tvalid"]),
            recorder.digest.eq(ports["m_axis_tdata"]),
            recorder.error.eq(ports["error"]),
        ]
        return m

    def _load_key(self, m: Module, shift: Signal, byte: Signal) -> Any:
        """Give the core its key by whichever way it takes one. Gives whether that is under way."""
        ports, key_bits = self._ports, self._variant.traits.key_bits
        if not key_bits:
            return 0
        for name in ("key", "s_axis_tuser"):
            if name in ports:
                key = Signal(key_bits)
                _shift_in(m, key, shift, byte)
                m.d.comb += ports[name].eq(key)
                return 0

        word = Signal(32)
        offered = Signal()
        writing = Signal()
        _shift_in(m, word, shift, byte)
        _, word_is_whole = take_turns(m, shift, 4)
        number, _ = take_turns(m, ports["s_axi_bvalid"], key_bits // 32)
        with m.If(ports["s_axi_awready"]):  # the registers take both channels together
            m.d.sync += offered.eq(0)
        with m.If(ports["s_axi_bvalid"]):
            m.d.sync += writing.eq(0)
        with m.If(shift & word_is_whole):
            m.d.sync += [offered.eq(1), writing.eq(1)]
        m.d.comb += [
            ports["s_axi_awaddr"].eq(register_map.KEY + 4 * number),
            ports["s_axi_awvalid"].eq(offered),
            ports["s_axi_wdata"].eq(word),
            ports["s_axi_wstrb"].eq(0b1111),
            ports["s_axi_wvalid"].eq(offered),
            ports["s_axi_bready"].eq(1),
        ]
        return writing


def _shift_in(m: Module, register: Any, shift: Signal, byte: Signal) -> None:
    """The first byte ends up lowest."""
    with m.If(shift):
        m.d.sync += register.eq(Cat(register[8:], byte))
