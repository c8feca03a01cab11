"""Vivado's jobs for another machine, and the import of the results that come back."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from amaranth_src import ChoiceError, Variant
from db import Row, Store
from flows.plan import FlowError
from flows.vivado import batch

from ..design import Design
from ..measure.flow import Effort
from ..measure.job import Steps
from ..measure.measurement import Measurement
from ..measure.vivado_flow import Sources, VivadoFlow, sources_of
from ..run.scheduler import Observer, run_all
from ..search.sweep import Route, default_jobs, measured_designs
from ..space import Space
from ..workspace import Workspace

MANIFEST = "jobs.json"


def check(designs: Sequence[Design], folder: Path) -> None:
    """Raises `ChoiceError` if the designs cannot be emitted there."""
    if any(design.flow != "vivado" for design in designs):
        raise ChoiceError("--emit writes jobs for Vivado; give --flow vivado and no other")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ChoiceError(f"{folder} is in use; --emit takes a new or empty folder")


def emit(
    designs: Sequence[Design],
    folder: Path,
    workspace: Workspace,
    *,
    route: Route,
    trials: int,
    jobs: int | None = None,
    observer: Observer,
) -> None:
    """Verifies the designs that need measuring, and writes their jobs only if all of them pass."""
    check(designs, folder)
    measured = measured_designs(designs, route)
    with workspace.store(create=True) as store:
        # Nothing that is stored here depends on the release of the Vivado that will run them.
        measurements = _measurements(dict.fromkeys(measured, "unknown"), store, trials)
        sources = _verified_sources(measurements, workspace, jobs, observer)
    manifest = {
        "trials": trials,
        "points": [design.identity for design in designs],
        "jobs": [design.identity for design in measured],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for design, files in sources.items():
        (folder / _name(design)).mkdir()
        for name, content in files.items():
            (folder / _name(design) / name).write_bytes(content)
    (folder / MANIFEST).write_text(json.dumps(manifest) + "\n")
    names = [_name(design) for design in measured]
    (folder / batch.DRIVER).write_bytes(batch.driver(names, trials))


def bring_back(
    folder: Path, workspace: Workspace, observer: Observer
) -> tuple[list[Row], list[Design]]:
    """Imports an emitted folder. Gives its rows, and the designs whose jobs have not run.

    Nothing is stored if any job ran on other sources than this version generates.
    """
    points, jobs, budget = _read_manifest(folder)
    returned = {d: runs for d in jobs if (runs := list(batch.returned(folder / _name(d))))}
    if not returned:
        raise ChoiceError(
            f"{folder} has no results yet; there, run: vivado -mode batch -source {batch.DRIVER}"
        )
    releases = {design: _release(runs) for design, runs in returned.items()}
    trials = {design: [run.trial for run in runs[1:]] for design, runs in returned.items()}
    with workspace.store(create=True) as store:
        measurements = _measurements(releases, store, budget)
        sources = _verified_sources(measurements, workspace, None, observer)
        for design, runs in returned.items():
            if foreign := [run for run in runs if not run.ran_on(sources[design])]:
                raise ChoiceError(
                    f"{foreign[0].folder} ran on other sources than this version generates, so"
                    " nothing is imported; emit the jobs again, or import with the version that did"
                )
        store.add_points(design.point for design in points + list(returned))
        for design, runs in returned.items():
            flow = cast(VivadoFlow, measurements[design].flow)
            done = [flow.first_job(sources[design])]
            done += [
                flow.trial_job(sources[design], *each) for each in enumerate(trials[design], 1)
            ]
            for job, run in zip(done, runs, strict=True):
                observer.started(job)
                observer.finished(job, stored := job.finish(run.outcome))
                if stored and stored.status != "ok":
                    break
    return workspace.rows_of(points + jobs), [d for d in jobs if d not in returned]


def _name(design: Design) -> str:
    return f"{design.variant.name}_{design.target}"


def _measurements(
    releases: Mapping[Design, str], store: Store, trials: int
) -> dict[Design, Measurement]:
    """A measurement of each design, for a release of Vivado that this machine may lack."""
    effort = Effort(seeds=1, trials=trials)
    return {d: Measurement(d, store, effort, release=release) for d, release in releases.items()}


def _verified_sources(
    measurements: Mapping[Design, Measurement],
    workspace: Workspace,
    jobs: int | None,
    observer: Observer,
) -> dict[Design, Sources]:
    sources: dict[Design, Sources] = {}

    def steps(measurement: Measurement) -> Steps:
        design, ledger = measurement.design, measurement.flow.ledger
        generated = yield from measurement.generate()
        if files := generated and (yield from sources_of(ledger, generated)):
            sources[design] = files
        else:
            run = ledger.store.run(ledger.point.synthesis or ledger.point.verification)
            raise FlowError(f"{design.variant} cannot go to Vivado: {run and run.reason}")

    all_steps = map(steps, measurements.values())
    run_all(all_steps, workspace.runner(), workers=jobs or default_jobs(), observer=observer)
    return sources


def _release(runs: Sequence[batch.Returned]) -> str:
    releases = {release for run in runs if (release := run.release)}
    if len(releases) != 1:
        job = runs[0].folder.parent
        raise ChoiceError(f"{job} was not run by one release of Vivado, so nothing is imported")
    return releases.pop()


def _read_manifest(folder: Path) -> tuple[list[Design], list[Design], int]:
    def design(variant: str, target: str, flow: str) -> Design:
        (place,) = Space(target=target, flow="vivado").places()[0]
        return Design(Variant.parse(variant), *place)

    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        points, jobs = ([design(*item) for item in manifest[part]] for part in ("points", "jobs"))
        return points, jobs, int(manifest["trials"])
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        raise ChoiceError(
            f"{folder} has no readable {MANIFEST}; import a folder that explore sweep --emit wrote,"
            " or a CSV file"
        ) from None
