"""The estimated rows of one core on one device."""

import math
from collections.abc import Sequence

from flows.devices import Device

from ..run_figures import Row
from .calibration import Calibration, Clock

#: The share of a device's logic up to which an estimate fits. Above it, only a route can tell.
FULLEST = 0.75
UNCALIBRATED = (
    "uncalibrated: one core's area times the cores, at one core's clock, with no interval;"
    " --route all measures it"
)


class Scaling:
    """`measured` are the rows of the core's own runs, the single core first.

    `fill` is the share of the device's logic that the single core took when it was placed in
    the harness, or 0 if it never was.
    """

    def __init__(
        self, measured: Sequence[Row], fill: float, device: Device, calibration: Calibration | None
    ) -> None:
        self._single = single = measured[0]
        self._device = device
        self._several = [row for row in measured[1:] if row["luts"]]
        routed = [row for row in measured if row["basis"] == "routed"]
        calibration = calibration and calibration.of(single)
        self._clock = Clock(routed, calibration) if calibration and routed else None
        self._margin = calibration.area_margin if calibration else None
        self._fill = max(fill, (single["luts"] or 0) / device.luts, single["ffs"] / device.ffs)
        self._misfit = next((row for row in measured if row["status"] == "no-fit"), None)
        room = min(
            FULLEST / self._fill if self._fill else math.inf,
            device.brams / single["brams"] if single["brams"] else math.inf,
            self._misfit["cores"] - 1 if self._misfit else math.inf,
        )
        self._most_that_fit = max([room, *(row["cores"] for row in routed)])
        #: What all estimates have in common.
        self.fixed: Row = {"basis": "estimated", "status": single["status"]}
        self.fixed["reason"] = single["reason"] or (None if calibration else UNCALIBRATED)

    def fill_in(self, row: Row) -> None:
        cores, like = row["cores"], self._single
        if self._several:
            # Synthesis treats several cores more alike than one and several.
            like = min(self._several, key=lambda other: abs(other["cores"] - cores))
        scale = cores / like["cores"]
        row["ffs"], row["brams"] = round(like["ffs"] * scale), round(like["brams"] * scale)
        if like["luts"] is None:
            row["ge"] = round(like["ge"] * scale)
        else:
            luts = like["luts"] * scale
            row["luts"] = round(luts)
            if self._margin:
                margin = 1 if scale == 1 else self._margin  # 1: it was synthesized itself
                row["luts_low"], row["luts_high"] = int(luts / margin), math.ceil(luts * margin)
            if cores > self._most_that_fit:
                row["status"], row["reason"] = "no-fit", self._why_no_fit(row)
                return
        if self._clock:
            row["fmax_mhz"], row["fmax_low"], row["fmax_high"] = self._clock.at(cores)
        else:
            row["fmax_mhz"] = self._single["fmax_mhz"]

    def _why_no_fit(self, row: Row) -> str:
        fill, device, misfit = self._fill * row["cores"], self._device, self._misfit
        if reason := device.exceeded(luts=row["luts"], ffs=row["ffs"], brams=row["brams"]):
            return reason
        if misfit and misfit["cores"] <= row["cores"]:
            return f"{misfit['variant']} does not fit: {misfit['reason']}"
        doubt = "" if fill > 1 else f"; above {FULLEST:.0%} only --route all can tell if it routes"
        return f"would fill {fill:.0%} of the logic of {device.part}{doubt}"
