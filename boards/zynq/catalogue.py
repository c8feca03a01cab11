"""The Zynq boards. Each also has a Tcl template that sets up its processor."""

from dataclasses import dataclass

from .. import protocol
from .mmcm import Mmcm


@dataclass(frozen=True, kw_only=True)
class ZynqBoard:
    name: str
    target: str
    #: Vitis's name for the processor that runs the program.
    processor: str
    #: Where the processor's port into the fabric begins.
    fabric_address: int
    #: The limit of the processor's fabric clock and its ports.
    fastest_bus_mhz: int
    mmcm: Mmcm
    #: The UART that is wired to the board's USB bridge.
    uart_address: int
    uart_mhz: int
    baud: int

    @property
    def uart_dividers(self) -> tuple[int, int]:
        """The UART's clocks in a sample, and its samples in a bit."""
        per_bit = self.uart_mhz * 1e6 / self.baud
        pairs = ((round(per_bit / samples), samples) for samples in range(16, 4, -1))
        return min(pairs, key=lambda pair: abs(pair[0] * pair[1] - per_bit))


_BOARDS = (
    ZynqBoard(
        name="zedboard",
        target="xc7z020",
        processor="ps7_cortexa9_0",
        fabric_address=0x4040_0000,
        fastest_bus_mhz=250,
        mmcm=Mmcm(vco_mhz=(600, 1200), fastest_mhz=464, largest_multiplier=64),
        uart_address=0xE000_1000,
        uart_mhz=50,
        baud=115_200,  # the rate that its USB bridge is known to take
    ),
    ZynqBoard(
        name="zcu106",
        target="xczu7ev",
        processor="psu_cortexa53_0",
        fabric_address=0xA000_0000,
        fastest_bus_mhz=333,
        mmcm=Mmcm(vco_mhz=(800, 1600), fastest_mhz=775, largest_multiplier=128),
        uart_address=0xFF00_0000,
        uart_mhz=100,
        baud=protocol.BAUD,
    ),
)
ZYNQ_BOARDS = {board.name: board for board in _BOARDS}
