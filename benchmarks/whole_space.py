"""Routes every one-core SipHash-2-4 design of the ordinary interface, and tests `pick` against it.

    python benchmarks/whole_space.py [WORKSPACE] [--write-survey]

It goes on where it stopped. `--write-survey` stores the figures, with those of a few cores of
easier interfaces, as the survey from which `pick` forecasts. The table is for docs/pick.md.

Each question starts with an empty database but shares the job folders, so that no route runs
twice. Its time is what its jobs took when they did run, and the CPU time of `pick` itself.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from db import Run
from explore import Design, Space, Variant, Workspace
from explore.measure.job import Job
from explore.results.rows import Results
from explore.run.scheduler import Observer
from explore.search.pick import forecast

ORDINARY = Space(
    arch="serial,iterative,unrolled,interleaved", depth="all", final="all", adder="all", cores=1
)
EASIER = (
    "interleaved-lanes",
    "interleaved-lanes-depth2",
    "pipeline",
    "serial-depth32-host",
    "iterative-host",
    "unrolled-shared-host",
    "interleaved-depth4-host",
)
QUESTIONS: tuple[dict[str, Any], ...] = (
    {"minimize": "luts"},
    {"maximize": "gbps"},
    {"maximize": "mbps_per_lut"},
    {"where": ["gbps_single>=3.5"], "minimize": "luts"},
    {"where": ["luts<=1200"], "maximize": "gbps"},
    {"where": ["brams=0"], "maximize": "mpps", "message_bytes": 8},
    {"minimize": "latency_ns", "message_bytes": 64},
    {"where": ["gbps>=2"], "minimize": "luts", "clock": 125},
)


class Clock(Observer):
    """Adds up the time of each distinct job."""

    def __init__(self, workspace: Workspace) -> None:
        self._runner = workspace.runner()
        self.seconds: dict[str, float] = {}
        self.routes = 0

    def finished(self, job: Job, run: Run | None) -> None:
        self.seconds[job.plan.key] = self._runner.run(job.plan).seconds
        self.routes += job.plan.kind == "route"


def empty_workspace(folder: str, routed: Workspace) -> Workspace:
    (routed.path / "jobs").mkdir(parents=True, exist_ok=True)
    Path(folder, "jobs").symlink_to((routed.path / "jobs").resolve())
    return Workspace(folder)


def write_survey(workspace: Workspace, designs: list[Design]) -> None:
    with workspace.store() as store:
        results = Results(store)
    entries = []
    for row in workspace.rows_of(designs):
        if row.basis == "routed":
            point = results.measured[row.identity]
            figures = {name: row[name] for name in ("luts", "ffs", "brams", "dsps", "fmax_mhz")}
            entry = dict(zip(("variant", "target", "flow"), row.identity, strict=True))
            more = {
                "figures": figures,
                "cycles": results.cycle_counts(point),
                "recipe": point.recipe,
            }
            entries.append(json.dumps(entry | more))
    forecast.SURVEY.write_text("[\n" + ",\n".join(entries) + "\n]\n")


def print_answers(routed: Workspace, whole_seconds: float) -> None:
    print("\n| Question | Winner | From the optimum | Routes | Time | Of the whole |")
    print("|---|---|--:|--:|--:|--:|")
    for question in QUESTIONS:
        print(ask(question, routed, whole_seconds), flush=True)


def ask(question: dict[str, Any], routed: Workspace, whole_seconds: float) -> str:
    best = routed.pick(ORDINARY, budget=0, **question)
    with tempfile.TemporaryDirectory() as folder:
        workspace, started = empty_workspace(folder, routed), time.process_time()
        clock = Clock(workspace)
        pick = workspace.pick(Space(cores=1), budget=1e6, observer=clock, **question)
    seconds = sum(clock.seconds.values()) + time.process_time() - started
    found, optimum = (each.ranking[0][best.goal.field] for each in (pick, best))
    asked = ", ".join(f"{name} {value}".replace("'", "") for name, value in question.items())
    return (
        f"| {asked} | `{pick.ranking[0].variant}` | {abs(found / optimum - 1):.1%} |"
        f" {clock.routes} | {seconds:.0f} s | {seconds / whole_seconds:.1%} |"
    )


def main(workspace: Workspace, writes_survey: bool) -> None:
    designs = ORDINARY.designs()[0]
    workspace.sweep(designs)
    if writes_survey:
        easier = [Design(Variant.parse(f"siphash-{name}")) for name in EASIER]
        workspace.sweep(easier)
        write_survey(workspace, designs + easier)
    with tempfile.TemporaryDirectory() as folder:
        clock = Clock(workspace)
        empty_workspace(folder, workspace).sweep(designs, observer=clock)
    whole_seconds = sum(clock.seconds.values())
    print(f"The whole space, {len(designs)} cores: {whole_seconds:.0f} s")
    print_answers(workspace, whole_seconds)
    # The survey holds these very routes, so the questions are asked again without trusting it.
    print("\nAs after an edit to the generators:")
    for sample in forecast.survey():
        sample.point.recipe = None
    print_answers(workspace, whole_seconds)


if __name__ == "__main__":
    folders = [word for word in sys.argv[1:] if word != "--write-survey"]
    main(Workspace(*folders), "--write-survey" in sys.argv)
