"""A LiteX system with a VexRiscv, its memories and an exported core."""

from pathlib import Path

from litex.build.generic_platform import Pins
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSR, CSRStatus
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import ClockDomain, ClockSignal, Display, Finish, If, Instance, ResetSignal, Signal

#: In the processor's uncached half of memory.
CORE_ADDRESS = 0x8000_0000
CORE_BYTES = 64


class SipHash(LiteXModule):
    """An exported core with `--feed registers --bus wishbone`: the part to copy into your system.

    `core_clock` is for an export with `--clocks 2`.
    """

    def __init__(self, platform: SimPlatform, verilog: Path, core_clock: Signal | None) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.ev = EventManager()
        self.ev.digest = EventSourceLevel()
        self.ev.finalize()
        clocks = {"i_aclk": ClockSignal(), "i_aresetn": ~ResetSignal()}
        if core_clock is not None:
            clocks = {"i_bus_aclk": ClockSignal(), "i_bus_aresetn": ~ResetSignal()}
            clocks |= {"i_aclk": core_clock, "i_aresetn": 1}  # the bus's reset resets the core too
        platform.add_source(str(verilog))
        self.specials += Instance(
            verilog.stem,
            **clocks,
            i_wb_cyc=bus.cyc,
            i_wb_stb=bus.stb,
            i_wb_we=bus.we,
            i_wb_adr=bus.adr[:4],
            i_wb_sel=bus.sel,
            i_wb_dat_w=bus.dat_w,
            o_wb_dat_r=bus.dat_r,
            o_wb_ack=bus.ack,
            o_irq=self.ev.digest.trigger,
            o_error=Signal(),  # the status register shows it too
        )


class Host(LiteXModule):
    """What the firmware has from the simulator: a console, a count of cycles and an exit."""

    def __init__(self) -> None:
        self.character = CSR(8)
        self.cycles = CSRStatus(32)
        self.exit = CSR()
        self.sync += [
            If(self.character.re, Display("%0d", self.character.r)),
            self.cycles.status.eq(self.cycles.status + 1),
            If(self.exit.re, Finish()),
        ]


class System(SoCCore):
    def __init__(self, verilog: Path, *, clocks: int) -> None:
        pins = [(name, 0, Pins(1)) for name in ("clock", "reset", "core_clock")]
        platform = SimPlatform("SIM", pins)
        super().__init__(
            platform,
            clk_freq=50e6,
            cpu_type="vexriscv",
            cpu_variant="standard",
            integrated_rom_size=0x4000,
            integrated_sram_size=0x2000,
            with_uart=False,
            with_timer=False,
            with_ctrl=False,
        )
        self.cd_sys = ClockDomain()
        self.comb += [
            self.cd_sys.clk.eq(platform.request("clock")),
            self.cd_sys.rst.eq(platform.request("reset")),
        ]
        self.host = Host()
        core_clock = platform.request("core_clock")
        self.siphash = SipHash(platform, verilog, core_clock if clocks == 2 else None)
        region = SoCRegion(origin=CORE_ADDRESS, size=CORE_BYTES, cached=False)
        self.bus.add_slave("siphash", self.siphash.bus, region)
        self.irq.add("siphash")
