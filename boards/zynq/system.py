"""A variant on a Zynq board: its limits, clocks and addresses."""

from dataclasses import dataclass

from amaranth_src import ChoiceError, Variant

from . import mmcm
from .catalogue import ZynqBoard

DEFAULT_MHZ = 100.0
#: Below this, the driver would time out on the slowest core.
SLOWEST_MHZ = 25
HP_PORTS = 4
#: The width of an HP port, and so of the widest stream that a DMA on it sends.
HP_BYTES = 8
#: The width of a DMA's length register. A transfer ends its message, so this bounds a message.
LENGTH_BITS = 26
ADDRESS_STEP = 0x1_0000
#: The processor counts the cores' clock through a divider of this many bits.
PROBE_BITS = 12
#: Why a system cannot serve a variant, by the axis and value at fault.
UNSERVED = {
    ("arch", "pipeline"): "a DMA sends a stream of bytes, not a message in each beat",
    ("feed", "lanes"): "a DMA sends whole messages and no lane ids",
    ("streams", "one"): "each core has a DMA of its own",
    ("bus", "bare"): "the processor reaches the key and the digest through AXI4-Lite",
    ("bus", "wishbone"): "the processor's ports are AXI",
    ("clocks", 2): "the system has a clock converter of its own",
    ("feed", "registers"): "its DMAs need the streams",
    ("tag", "append"): "the system reads digests, and has no DMA for frames that leave",
    ("tag", "check"): "the system reads digests, and has no DMA for frames that leave",
    ("keying", "message"): "a DMA sends no key beside a message",
}


@dataclass(frozen=True)
class System:
    """Welte's system, or with `testbed` Farahmand's, in which software sets the cores' clock."""

    variant: Variant
    board: ZynqBoard
    clock_mhz: float = DEFAULT_MHZ
    testbed: bool = False

    def __post_init__(self) -> None:
        self.variant.require_hash(self.board.name)
        for (axis, value), reason in UNSERVED.items():
            if self.variant.axes[axis] == value:
                raise ChoiceError(
                    f"{self.board.name} cannot serve --{axis} {value}: {reason};"
                    f" choose another --{axis}, or export with --rtl"
                )
        if self.variant.beat_bytes > HP_BYTES:
            raise ChoiceError(
                f"{self.board.name}'s DMAs send at most {8 * HP_BYTES} bits a beat, and"
                f" {self.variant} takes {8 * self.variant.beat_bytes}; export with --rtl"
            )
        fastest = self.board.mmcm.fastest_mhz if self.testbed else self.board.fastest_bus_mhz
        if not SLOWEST_MHZ <= self.clock_mhz <= fastest:
            raise ChoiceError(
                f"--clock takes {SLOWEST_MHZ} to {fastest} MHz on {self.board.name},"
                f" not {self.clock_mhz:g}"
            )

    @property
    def name(self) -> str:
        return f"{self.variant}-{self.board.name}{'-testbed' if self.testbed else ''}"

    @property
    def bus_mhz(self) -> float:
        """The clock that the processor is asked to give the DMAs and the timer."""
        return mmcm.INPUT_MHZ if self.testbed else self.clock_mhz

    @property
    def dividers(self) -> mmcm.Dividers:
        """The test bed's clock setting, as it is built."""
        return self.board.mmcm.nearest(self.clock_mhz)

    @property
    def longest_message(self) -> int:
        return int(2**LENGTH_BITS - 1)

    @property
    def memory_ports(self) -> list[range]:
        """The cores whose DMAs share each HP port that is used."""
        cores = self.variant.cores
        return [range(port, cores, HP_PORTS) for port in range(min(cores, HP_PORTS))]

    @property
    def addresses(self) -> dict[str, int]:
        """The base address of each block of registers."""
        names = ["timer", "gpio", "wizard"] if self.testbed else ["timer", "gpio"]
        names += [f"{kind}{n}" for kind in ("dma", "core") for n in range(self.variant.cores)]
        return {name: self.board.fabric_address + n * ADDRESS_STEP for n, name in enumerate(names)}
