"""Reads Vivado's reports. One that is cut off or of another kind raises `FlowError`."""

import math
import re
from typing import NamedTuple

from ..plan import FlowError

VERDICTS = {
    "All user specified timing constraints are met.": True,
    "Timing constraints are not met.": False,
    "There are no user specified timing constraints.": None,
}


class Resources(NamedTuple):
    luts: int
    ffs: int
    #: Of 36 Kb, so a RAMB18 is half of one.
    bram_tiles: float
    dsps: int


class Utilization(NamedTuple):
    used: Resources
    #: The LUTs among those that are RAM or shift registers.
    memory_luts: int
    #: Blocks of UltraRAM. A part that has none has no such row.
    urams: int
    #: The hierarchical layout does not give this.
    available: Resources | None


class Clock(NamedTuple):
    period_ns: float
    wns_ns: float | None


class Timing(NamedTuple):
    """A slack is `None` where nothing of its kind was timed, and `met` with no constraints."""

    wns_ns: float | None
    whs_ns: float | None
    wpws_ns: float | None
    met: bool | None
    clocks: dict[str, Clock]

    @property
    def slacks_ns(self) -> dict[str, float | None]:
        return {"setup": self.wns_ns, "hold": self.whs_ns, "pulse width": self.wpws_ns}


class RouteStatus(NamedTuple):
    routable_nets: int
    fully_routed_nets: int
    nets_with_routing_errors: int


class Power(NamedTuple):
    total_w: float
    dynamic_w: float
    confidence: str


def missed_checks(timing: Timing, routing: RouteStatus) -> list[str]:
    """What keeps a routed design from having closed."""
    missed = [name for name, slack in timing.slacks_ns.items() if slack is None or slack < 0]
    if not missed and not timing.met:  # a slack of -0.000
        missed.append("timing")
    unrouted = routing.fully_routed_nets != routing.routable_nets
    return ["routing", *missed] if unrouted or routing.nets_with_routing_errors else missed


def header(report: str, field: str) -> str:
    """A field of a report's head, such as `Tool Version` or `Device`."""
    return _find(rf"^\| {field} *: (.*\S)", report, f"its {field}")[1]


def read_utilization(report: str) -> Utilization:
    rows = _boxed_rows(report, "Utilization Design Information")
    if "Instance" in rows:
        top = next((cells for cells in rows.values() if cells[:1] == ["(top)"]), [])
        columns = dict(zip(rows["Instance"], top, strict=False))

        def total(*names: str) -> int:
            return int(_number(next((columns[n] for n in names if n in columns), ""), names[0]))

        tiles = total("RAMB36") + total("RAMB18") / 2
        used = Resources(
            total("Total LUTs"), total("FFs"), tiles, total("DSP Blocks", "DSP48 Blocks")
        )
        urams = total("URAM") if "URAM" in columns else 0
        return Utilization(used, total("LUTRAMs") + total("SRLs"), urams, None)

    def cell(column: str, *names: str) -> float:
        cells = next((rows[name] for name in names if name in rows), [])
        values = dict(zip(rows.get("Site Type", ()), cells, strict=False))
        return _number(values.get(column, ""), names[0])

    def resources(column: str) -> Resources:
        return Resources(
            luts=int(cell(column, "Slice LUTs", "CLB LUTs")),
            ffs=int(cell(column, "Slice Registers", "CLB Registers")),
            bram_tiles=cell(column, "Block RAM Tile"),
            dsps=int(cell(column, "DSPs")),
        )

    urams = int(cell("Used", "URAM")) if "URAM" in rows else 0
    return Utilization(
        resources("Used"), int(cell("Used", "LUT as Memory")), urams, resources("Available")
    )


def read_power(report: str) -> Power:
    rows = _boxed_rows(report, "Power Report")

    def first_word(name: str) -> str:
        return rows.get(name, [""])[0].partition(" ")[0]

    total, dynamic = (_number(first_word(n), n) for n in ("Total On-Chip Power (W)", "Dynamic (W)"))
    return Power(total, dynamic, first_word("Confidence Level"))


def read_route_status(report: str) -> RouteStatus:
    _find(r"^Design Route Status", report, "the title Design Route Status")
    _find(r"\d :\s+-+ : -+ :\s*\Z", report, "its end")
    counts = {name: int(n) for name, n in re.findall(r"# of ([a-z ]+)\.+ : +(\d+) :", report)}
    for name in ("routable nets", "nets with routing errors"):
        if name not in counts:
            raise _unreadable(f"the number of {name}")
    # With no net routed, Vivado leaves that row out.
    routed = counts.get("fully routed nets", 0)
    return RouteStatus(counts["routable nets"], routed, counts["nets with routing errors"])


def read_timing(report: str) -> Timing:
    _find(r"^Timing Summary Report", report, "the title Timing Summary Report")
    _find(r"^\| Timing Details[\s\S]*\n\r?\n\Z", report, "its end")
    summary = _section(report, "Design Timing Summary")
    if len(summary) < 4 or summary[3].strip() not in VERDICTS:
        raise _unreadable("a verdict on the constraints")
    wns, whs, wpws = (
        _slack(summary, summary[2], column) for column in ("WNS(ns)", "WHS(ns)", "WPWS(ns)")
    )
    within = _section(report, "Intra Clock Table")
    slacks = {line.split()[0]: _slack(within, line, "WNS(ns)") for line in within[2:]}
    clocks = {}
    for line in _section(report, "Clock Summary")[2:]:
        name, period = _find(r"(\S+) +\{.*\} +(\S+)", line, "a clock's period").groups()
        clocks[name] = Clock(_number(period, "a clock's period"), slacks.get(name))
    return Timing(wns, whs, wpws, VERDICTS[summary[3].strip()], clocks)


def _section(report: str, title: str) -> list[str]:
    """The lines under a title of the timing report, without the blank ones."""
    pattern = rf"^\| {title}\s+\| -+\s+-+\s*?\n([\s\S]*?)^-+\s+\| "
    return [line for line in _find(pattern, report, title)[1].splitlines() if line.strip()]


def _slack(table: list[str], line: str, column: str) -> float | None:
    """Cells may be blank, so a cell is the word that ends where its heading does."""
    end = _find(re.escape(column), table[0], column).end()
    word = line.ljust(end)[:end].rpartition(" ")[2]
    if line[end : end + 1].strip():
        raise _unreadable(f"{column} under its heading")
    return None if word in ("", "NA", "inf") else _number(word, column)


def _boxed_rows(report: str, title: str) -> dict[str, list[str]]:
    """The first row of each name in the report's tables, once all its sections are there."""
    _find(rf"^{title}", report, f"the title {title}")
    contents = _find(r"^Table of Contents\s+-+\s+((?:\d.*\n)+)", report, "its contents")
    last = re.escape(contents[1].splitlines()[-1].strip())
    ending = rf"^{last}\s+-+\s[\s\S]*^\+[-+]+\+\r?\n(?:\*.*\n)*\r?\n\s*\Z"
    _find(ending, report[contents.end() :], "its end")
    rows: dict[str, list[str]] = {}
    for line in re.findall(r"^\|(.*)\|\s*$", report, re.MULTILINE):
        name, *cells = (cell.strip() for cell in line.split("|"))
        rows.setdefault(name.rstrip("*"), cells)
    return rows


def _number(text: str, what: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise _unreadable(what) from None
    if not math.isfinite(number):
        raise _unreadable(what)
    return number


def _find(pattern: str, text: str, what: str) -> re.Match[str]:
    if match := re.search(pattern, text, re.MULTILINE):
        return match
    raise _unreadable(what)


def _unreadable(what: str) -> FlowError:
    return FlowError(f"a report of Vivado's is cut off or of an unknown kind: it lacks {what}")
