"""A design or a run in a few words, for progress lines and `show`."""

from db import Run

from ..design import AnyDesign, Design
from .flow import Flow


def describe_design(design: AnyDesign) -> str:
    flow = "" if design.flow == Design._field_defaults["flow"] else f" in {design.flow}"
    return f"{design.variant} on {design.target}{flow}"


def describe_run(run: Run, flow: type[Flow]) -> str:
    if run.status != "ok":
        found = f"{run.kind} {run.status}: {run.reason}"
    elif run.kind == "verification":
        found = f"verified in {run.details['simulator']}, {run.cycles_per_byte:.4g} cycles per byte"
    elif run.kind == "length":
        found = "{cycles:,.1f} cycles for each message of {bytes:,} bytes".format(**run.details)
    elif run.kind == "traffic":
        found = "holds {pace:.4g} bytes of link a cycle on {traffic}".format(**run.details)
    else:
        found = flow.describe(run)
    number = "" if run.seed is None else f"{flow.numbered} {run.seed}: "
    return number + found + ("" if run.seconds is None else f" ({run.seconds:.0f} s)")
