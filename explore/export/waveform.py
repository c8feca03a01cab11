"""The datasheet's timing diagram, from the recorded values of a core's ports."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from ..verification.example import MARGIN
from .interface import Port

#: Many more cycles than this would be too wide for a page.
MOST_COLUMNS = 36
#: The cycles that are shown at each end of a stretch in which no single-bit port changes.
STRETCH_ENDS = 3
#: A column has room for two hexadecimal digits. A larger value gets a symbol.
LARGEST_SHOWN = 0xFF
#: The levels at which Wishbone's data are valid.
WISHBONE_DATA = {"wb_dat_r": {"wb_ack": 1, "wb_we": 0}, "wb_dat_w": {"wb_stb": 1, "wb_we": 1}}


class Span(NamedTuple):
    """Columns in which a port keeps one value. A bus that is not valid has no `text`."""

    start: int
    stop: int
    text: str


class Row(NamedTuple):
    port: Port
    spans: list[Span]


class Waveform:
    def __init__(self, ports: Sequence[Port], values: Mapping[str, Sequence[int]]) -> None:
        has_streams = any(port.interface == "s_axis" for port in ports)
        interfaces = ("s_axis", "m_axis") if has_streams else ("s_axi", "wb")
        shown = [port for port in ports if port.interface in interfaces or port.name == "irq"]
        levels = list(zip(*(values[port.name] for port in shown if port.bits == 1), strict=True))
        cycles = _cycles_to_show(levels)
        #: Each column's cycle, of which the message's first is 0.
        self.cycles = [cycle - MARGIN for cycle in cycles]
        #: The columns before which cycles are left out.
        self.gaps = [i for i in range(1, len(cycles)) if cycles[i] != cycles[i - 1] + 1]
        #: The port and the value for which each symbol stands.
        self.symbols: dict[str, tuple[str, str]] = {}
        self.rows = []
        for port in sorted(shown, key=lambda port: _place(port, shown)):
            needs = _conditions(port, shown).items()
            is_valid = {c: all(values[name][c] == level for name, level in needs) for c in cycles}
            series = [values[port.name][c] if is_valid[c] else None for c in cycles]
            self.rows.append(Row(port, self._spans(port, series)))

    def _spans(self, port: Port, series: list[int | None]) -> list[Span]:
        large = dict.fromkeys(value for value in series if value and value > LARGEST_SHOWN)
        letter = ascii_uppercase[6 + len({name for name, _ in self.symbols.values()})]  # no digit
        symbols = {value: f"{letter}{index}" for index, value in enumerate(large)}
        self.symbols |= {s: (port.name, f"0x{v:0{port.bits // 4}x}") for v, s in symbols.items()}
        spans, start = [], 0
        for value, run in groupby(series):
            text = "" if value is None else symbols.get(value, f"{value:x}")
            spans.append(Span(start, start := start + len(list(run)), text))
        return spans


def _cycles_to_show(levels: list[tuple[int, ...]]) -> list[int]:
    cycles = list(range(len(levels)))
    if len(cycles) > MOST_COLUMNS:
        stretches = [list(run) for _, run in groupby(cycles, levels.__getitem__)]
        cycles = [cycle for run in stretches for cycle in _ends(run, STRETCH_ENDS)]
    return _ends(cycles, MOST_COLUMNS // 2)


def _ends(cycles: list[int], count: int) -> list[int]:
    """The first and the last `count`, unless that saves too few to be worth a gap."""
    return cycles if len(cycles) <= 2 * count + 2 else cycles[:count] + cycles[-count:]


def _conditions(port: Port, ports: Sequence[Port]) -> dict[str, int]:
    """The levels of other ports at which this one's value counts. A single bit's always does."""
    if port.bits == 1:
        return {}
    if port.interface == "wb":
        return WISHBONE_DATA.get(port.name, {"wb_stb": 1})
    return {_channel_valid(port, ports): 1}


def _channel_valid(port: Port, ports: Sequence[Port]) -> str:
    """The `valid` of a port's AXI channel, if it has one: `s_axi_awvalid` for `s_axi_awaddr`."""
    valids = (other.name for other in ports if other.name.endswith("valid"))
    return next((name for name in valids if port.name.startswith(name.removesuffix("valid"))), "")


def _place(port: Port, ports: list[Port]) -> tuple[int, bool, bool]:
    """A key that keeps each channel's ports together, with its handshake first."""
    names = [other.name for other in ports]
    if not (valid := _channel_valid(port, ports)):
        return names.index(port.name), False, False
    return names.index(valid), port.name != valid, not port.name.endswith("ready")
