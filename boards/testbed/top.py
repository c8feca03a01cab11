"""The test bed: a UART and the bridge on one clock, and the cores on another."""

from typing import Any

from amaranth import Cat, ClockDomain, ClockSignal, DomainRenamer, Module, ResetSignal, Signal
from amaranth.lib import cdc, fifo, wiring
from amaranth.lib.wiring import In, Out

from amaranth_src import Variant
from amaranth_src.ports import prefixes

from .. import protocol
from .bridge import Bridge
from .orders import ORDER
from .station import Station
from .uart import Receiver, Transmitter

#: Deeper ones count on carry chains, which would limit the core's clock.
FIFO_DEPTH = 4


class Testbed(wiring.Component):
    """The test bed round `cores`, which has the members of `variant.create()`.

    Members
    -------
    oscillator, core_clock : In(1)
        The clocks of the UART and of the cores. Only FIFOs and resets cross between them.
    locked : In(1)
        Everything is in reset while this is low, and the cores also between requests.
    rx : In(1), tx : Out(1)
        The serial line, at `protocol.BAUD`.
    """

    PORTS = wiring.Signature(
        {"oscillator": In(1), "core_clock": In(1), "locked": In(1), "rx": In(1), "tx": Out(1)}
    )

    def __init__(self, variant: Variant, cores: wiring.Component, *, oscillator_mhz: float) -> None:
        protocol.check_served(variant)
        super().__init__(self.PORTS)
        self._variant = variant
        self._cores = cores
        self._oscillator_mhz = oscillator_mhz

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        on_link, on_core = DomainRenamer("link"), DomainRenamer("core")
        cycles_per_bit = round(self._oscillator_mhz * 1e6 / protocol.BAUD)
        m.submodules.receiver = receiver = on_link(Receiver(cycles_per_bit))
        m.submodules.transmitter = transmitter = on_link(Transmitter(cycles_per_bit))
        m.submodules.bridge = bridge = on_link(Bridge(self._variant, self._oscillator_mhz))
        m.submodules.cores = DomainRenamer("cores")(self._cores)
        wiring.connect(m, receiver.received, bridge.received)
        wiring.connect(m, bridge.sent, transmitter.sent)
        m.d.comb += [
            receiver.line.eq(self.rx),
            self.tx.eq(transmitter.line),
            bridge.overrun.eq(receiver.overrun),
        ]
        self._clock_and_reset(m, bridge.idle)

        # Each core has FIFOs of its own, so that no signal on the fast clock spans the device.
        room = []
        for number, prefix in enumerate(prefixes(self._variant)):
            ports = {
                name.removeprefix(prefix): getattr(self._cores, name)
                for name in self._cores.signature.members
                if name.startswith(prefix)
            }
            station = m.submodules[f"station{number}"] = on_core(Station(self._variant, ports))
            orders = m.submodules[f"orders{number}"] = fifo.AsyncFIFO(
                width=ORDER.size, depth=FIFO_DEPTH, w_domain="request", r_domain="core"
            )
            results = m.submodules[f"results{number}"] = fifo.AsyncFIFO(
                width=8, depth=FIFO_DEPTH, w_domain="core", r_domain="request"
            )
            room.append(orders.w_rdy)
            m.d.comb += [
                orders.w_data.eq(bridge.orders.payload),
                orders.w_en.eq(bridge.orders.valid & bridge.orders.ready),
                station.orders.payload.eq(orders.r_data),
                station.orders.valid.eq(orders.r_rdy),
                orders.r_en.eq(station.orders.ready),
            ]
            wiring.connect(m, station.results, results.w_stream)
            wiring.connect(m, results.r_stream, bridge.results[number])
        m.d.comb += bridge.orders.ready.eq(Cat(room).all())
        return m

    def _clock_and_reset(self, m: Module, idle: Signal) -> None:
        """Two clocks, each with two resets.

        `request` is the domain of the bridge's ends of the FIFOs. `cores` repeats the reset of
        `core` in a register that can be placed among the cores.
        """
        clocks = dict.fromkeys(("link", "request"), self.oscillator)
        clocks |= dict.fromkeys(("core", "cores"), self.core_clock)
        for name, clock in clocks.items():
            m.domains += ClockDomain(name, local=True)
            m.d.comb += ClockSignal(name).eq(clock)
        m.submodules.link_reset = cdc.ResetSynchronizer(~self.locked, domain="link")
        m.submodules.core_reset = cdc.ResetSynchronizer(idle, domain="core")
        cores_reset = Signal(init=1, reset_less=True)
        m.d.core += cores_reset.eq(ResetSignal("core"))
        m.d.comb += [ResetSignal("request").eq(idle), ResetSignal("cores").eq(cores_reset)]
