"""A board's clock and pins, read from its Amaranth platform."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

from amaranth.build import ResourceError
from amaranth.lib import io

from amaranth_src import ChoiceError

from . import protocol
from .catalogue import BOARDS, Entry
from .testbed.uart import MIN_CYCLES_PER_BIT
from .zynq import ZYNQ_BOARDS

#: A UART's receiver drifts by ten times this within a byte, and has half a bit to spare.
MAX_BAUD_ERROR = 0.02


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    #: The Amaranth platform, which names the FPGA.
    platform: Any
    oscillator_mhz: float
    #: The pin and the I/O attributes of each port of the board top.
    pins: dict[str, tuple[str, dict[str, Any]]]
    entry: Entry

    @classmethod
    def load(cls, name: str) -> Self:
        """A board of the catalogue, or a platform class as `module:class`."""
        listed = BOARDS.get(name.strip().lower())
        platform = _platform(listed.platform if listed else name)
        entry = listed or _inherited_entry(platform)
        try:
            oscillator = platform.request(platform.default_clk, dir="-")
            mhz = platform.default_clk_frequency / 1e6
            uart = platform.request("uart", 0, dir="-")
            ports = {"oscillator": oscillator, "rx": uart.rx, "tx": uart.tx}
            for resource, pin in entry.held_high:
                ports[f"{resource}_{pin}"] = getattr(platform.request(resource, dir="-"), pin)
        except (ResourceError, AttributeError) as error:
            raise ChoiceError(
                f"{name} needs a default clock on a pin, and a uart with rx and tx: {error}"
            ) from None
        if any(uart.rx.invert + uart.tx.invert):
            raise ChoiceError(f"{name} has inverted UART pins, which the test bed does not take")
        per_bit = mhz * 1e6 / protocol.BAUD
        if per_bit < MIN_CYCLES_PER_BIT or abs(round(per_bit) / per_bit - 1) > MAX_BAUD_ERROR:
            raise ChoiceError(f"{name}'s {mhz:g} MHz clock cannot make {protocol.BAUD:,} baud")
        pins = {port: _pin(ports[port]) for port in ports}
        # Only the last part of an import path is fit for the name of a file.
        short = name.strip().replace(":", ".").rpartition(".")[2].lower()
        return cls(name=short, platform=platform, oscillator_mhz=mhz, pins=pins, entry=entry)

    def load_command(self, bitstream: Path) -> str:
        options = ("-b", self.entry.loader, f"--write-{self.entry.memory}")
        return shlex.join(("openFPGALoader", *options, str(bitstream)))


def _inherited_entry(platform: Any) -> Entry:
    """The entry of the catalogue's board that a user's platform is derived from, if any."""
    bases = [f"{base.__module__}:{base.__name__}" for base in type(platform).__mro__]
    return next((entry for entry in BOARDS.values() if entry.platform in bases), Entry(bases[0]))


def _platform(path: str) -> Any:
    if ":" not in path and "." not in path:
        names = ", ".join(BOARDS | ZYNQ_BOARDS)
        raise ChoiceError(f"--board takes {names} or module:Class, not {path!r}")
    try:
        return resolve_name(path)()
    except Exception as error:  # the user's module may raise anything
        raise ChoiceError(
            f"cannot make a platform of {path} ({type(error).__name__}: {error});"
            " give module:Class, with the module's folder on PYTHONPATH"
        ) from None


def _pin(port: Any) -> tuple[str, dict[str, Any]]:
    # Of a differential pair only the positive pin is named; its I/O type claims the other.
    pin = (port.p if isinstance(port, io.DifferentialPort) else port.io).metadata[0]
    return pin.name, dict(pin.attrs)
