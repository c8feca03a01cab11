"""What a run of Vivado found, once its reports agree with what was asked of it."""

import re
from dataclasses import dataclass
from typing import Any

from ..fmax_search import Result, Trial
from ..open_flow import DoesNotFit
from ..plan import FlowError
from ..runner import Products
from . import reports
from .plans import STRATEGIES, SYNTHESIS_PERIOD
from .release import release_in

#: A LUT that serves as RAM or as a shift register holds up to this many bits.
LUT_BITS = 64


@dataclass(frozen=True)
class Reader:
    """A reader of runs on one part and release. It gives a run's fields, or raises `FlowError`."""

    part: str
    release: str
    state_bits: int

    def synthesis(self, products: Products) -> dict[str, Any]:
        utilization = self._utilization(products)
        timing = self._timing(products, SYNTHESIS_PERIOD)
        if utilization.available is None:
            raise FlowError("Vivado's utilization report does not give the size of the part")
        details = {
            "delay_ps": _delay(timing, SYNTHESIS_PERIOD),
            "capacity": _size(utilization.available),
        }
        return _fields(utilization, details)

    def trial(self, products: Products, trial: Trial) -> dict[str, Any]:
        """Only a trial that closed has an Fmax, which is the clock that it was given."""
        timing = self._timing(products, trial.period)
        routing = reports.read_route_status(_text(products, "route.rpt"))
        missed = reports.missed_checks(timing, routing)
        details = {
            "period_ps": trial.period,
            "strategy": list(STRATEGIES)[trial.strategy],
            "delay_ps": _delay(timing, trial.period),
            "slacks_ns": timing.slacks_ns,
            "missed": missed,
            "power": reports.read_power(self._report(products, "power.rpt"))._asdict(),
        }
        fmax = None if missed else 1e6 / trial.period
        return _fields(self._utilization(products), details) | {"fmax_mhz": fmax}

    def _utilization(self, products: Products) -> reports.Utilization:
        found = reports.read_utilization(self._report(products, "utilization.rpt"))
        if (bits := found.used.ffs + LUT_BITS * found.memory_luts) < self.state_bits:
            raise FlowError(f"Vivado left storage for {bits} of {self.state_bits} bits of state")
        return found

    def _timing(self, products: Products, period: int) -> reports.Timing:
        timing = reports.read_timing(self._report(products, "timing.rpt"))
        if [round(1000 * clock.period_ns) for clock in timing.clocks.values()] != [period]:
            raise FlowError(f"Vivado's timing report is not of one clock of {period / 1000} ns")
        return timing

    def _report(self, products: Products, name: str) -> str:
        text = _text(products, name)
        tool, device = (reports.header(text, field) for field in ("Tool Version", "Device"))
        if release_in(tool) != self.release:
            raise FlowError(f"{name} is from {tool}, not {self.release}")
        # Each kind of report spells a part its own way: xc7z020clg484-1, 7z020-clg484.
        if re.sub("^xc|-", "", device.lower()) not in self.part.lower().replace("-", ""):
            raise FlowError(f"{name} is of {device}, not {self.part}")
        return text


def result_of(details: dict[str, Any]) -> Result:
    """A stored trial as a result of the search."""
    trial = Trial(details["period_ps"], list(STRATEGIES).index(details["strategy"]))
    return Result(trial, details["delay_ps"], not details["missed"])


def explain(failure: FlowError) -> FlowError:
    """The first cause of a failure. Vivado's last error only says that a command failed."""
    errors = re.findall(r"^ERROR: (.*\S)", failure.log, re.MULTILINE)
    if licence := re.search(
        r"\[Common 17-34[58]\].*?(feature '.*?'(?: and\S* device '.*?')?)", failure.log
    ):
        reason = f"Vivado has no licence for {licence[1]}; check XILINXD_LICENSE_FILE"
        return FlowError(reason, failure.log)
    for error in errors:
        if excess := re.search(r"([\w/ ]+) over-utilized", error):
            return DoesNotFit(f"too many {excess[1].strip()} with the harness", failure.log)
    return FlowError(f"vivado failed: {errors[0]}", failure.log) if errors else failure


def _delay(timing: reports.Timing, period: int) -> int:
    if timing.wns_ns is None or timing.wpws_ns is None:
        raise FlowError("Vivado gave no slack: it found no path between registers")
    return period - round(1000 * min(timing.wns_ns, timing.wpws_ns))


def _fields(utilization: reports.Utilization, details: dict[str, Any]) -> dict[str, Any]:
    """A run's area. A hard block is either counted or named in the `reason`."""
    figures = {"dsps": utilization.used.dsps}
    fields = _size(utilization.used) | {"details": details | {"figures": figures}}
    if utilization.urams:
        fields["reason"] = f"it also takes {utilization.urams} URAM, which no figure counts"
    return fields


def _size(resources: reports.Resources) -> dict[str, Any]:
    """Block RAM is counted in blocks of 18 Kb, two to a tile."""
    return {"luts": resources.luts, "ffs": resources.ffs, "brams": round(2 * resources.bram_tiles)}


def _text(products: Products, name: str) -> str:
    try:
        return products.read(name).decode(errors="replace")
    except FileNotFoundError:
        raise FlowError(f"Vivado left no {name}") from None
