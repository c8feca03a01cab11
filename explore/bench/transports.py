"""The ways to reach a test bed: a serial port, or its UART pins in Verilator."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

import serial
from amaranth.lib import wiring

from amaranth_src import ChoiceError, Variant
from boards import protocol
from boards.driver import PATIENCE_SECONDS, Driver, LinkError, Transport
from boards.testbed.top import Testbed
from flows import rtlil
from flows.progress import step
from flows.runner import Runner
from flows.simulation import best_simulator, verilator
from flows.simulation.packed import Packed
from flows.simulation.serial_line import SerialLine, TwoClocks
from flows.tools import ToolError

SIM_UART = "sim-uart"
#: The slowest clocks that work, because simulated time is spent on waiting for the UART.
SIMULATED_OSCILLATOR_MHZ = 8.0
SIMULATED_CORE_MHZ = 17.3
CHUNK_BYTES = 4096


@contextmanager
def connect(
    variant: Variant, on: str, runner: Runner, core_mhz: float = SIMULATED_CORE_MHZ
) -> Iterator[Driver]:
    """A driver for the board on the port `on`, or for a simulated one with a `core_mhz` clock."""
    protocol.check_served(variant)
    simulated = on.lower() == SIM_UART
    link = simulated_board(variant, runner, core_mhz) if simulated else closing(SerialPort(on))
    with link as transport:
        yield Driver(transport, variant)


def simulated_board(
    variant: Variant, runner: Runner, core_mhz: float = SIMULATED_CORE_MHZ
) -> AbstractContextManager[Transport]:
    if best_simulator() != "verilator":
        raise ToolError(f"--on {SIM_UART} needs Verilator and a C++ compiler; see explore doctor")
    testbed = Testbed(variant, variant.create(), oscillator_mhz=SIMULATED_OSCILLATOR_MHZ)
    return simulated_line(testbed, runner, core_mhz, SIMULATED_OSCILLATOR_MHZ)


@contextmanager
def simulated_line(
    testbed: wiring.Component,
    runner: Runner,
    core_mhz: float,
    oscillator_mhz: float,
    gates: bytes = b"",
) -> Iterator[Transport]:
    """The UART pins of a test bed in Verilator. If it is a black box, `gates` is its RTLIL."""
    with step("building the test bed for verilator"):
        packed = Packed(TwoClocks(testbed))
        library = verilator.build(runner, gates + rtlil.convert(packed), brief=bool(gates))
    with closing(verilator.VerilatorSimulator(library, packed.ports)) as simulator:
        yield SerialLine(
            simulator,
            name=SIM_UART,
            baud=protocol.BAUD,
            core_mhz=core_mhz,
            oscillator_mhz=oscillator_mhz,
        )


class SerialPort:
    """A real board's port. `name` may end in `@BAUD`, for another rate than the protocol's."""

    def __init__(self, name: str) -> None:
        self.name = name
        match = re.fullmatch(r"(.+)@([1-9][0-9]{0,7})", name)
        device, baud = (match[1], int(match[2])) if match else (name, protocol.BAUD)
        try:
            self._port = serial.Serial(device, baud, write_timeout=PATIENCE_SECONDS, exclusive=True)
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            cause = os.strerror(number) if number else "not a serial port"
            raise ChoiceError(
                f"cannot open {name}: {cause}; --on takes a free serial port, or {SIM_UART}"
            ) from None
        # An interrupted host may have left the board in a run or in the middle of a request.
        # A zero byte and then silence make it refuse that request, and the refusal is dropped.
        self.write(bytes(1))
        time.sleep(1.5 * protocol.SILENCE_SECONDS)
        self._port.reset_input_buffer()

    def write(self, data: bytes) -> None:
        try:
            for start in range(0, len(data), CHUNK_BYTES):
                self._port.write(data[start : start + CHUNK_BYTES])
        except serial.SerialTimeoutException:
            raise LinkError(f"{self.name} timed out: it takes no more bytes") from None

    def read(self, count: int, seconds: float) -> bytes:
        self._port.timeout = seconds
        return bytes(self._port.read(count))

    def now(self) -> float:
        return time.perf_counter()

    def close(self) -> None:
        self._port.close()
