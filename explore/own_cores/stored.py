"""Users' own cores as the database has them: with figures, and without their sources."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from db import Point

from ..design import AnyDesign, Design

UNVERIFIED = "Not verified: only its area and clock are measured. Cycles per byte are your claim."


@dataclass(frozen=True)
class StoredCore:
    """A core known only by its stored runs. It can be ranked, but not measured again."""

    name: str
    axes: dict[str, Any] = field(compare=False)
    cores = 1

    @property
    def single_core(self) -> Self:
        return self


def points_called(points: Iterable[Point], name: str) -> list[Point]:
    """The own cores' points whose row or `--name` has that name, in any letter case."""
    typed = name.strip().lower()
    return [p for p in points if p.is_own and typed in (p.variant.lower(), p.axes["algo"])]


def stored_designs(
    points: Iterable[Point], names: Container[str], places: Container[tuple[str, str]]
) -> list[AnyDesign]:
    designs: list[AnyDesign] = []
    for point in points:
        if point.is_own and point.axes["algo"] in names and (point.target, point.flow) in places:
            core: Any = StoredCore(point.variant, point.axes)
            designs.append(Design(core, point.target, point.flow))
    return designs


def provenance(point: Point) -> list[str]:
    """Lines that describe the sources and options with which an own core was measured."""
    source = point.axes["source"]
    ties, macros, presets = (
        " ".join(f"{name}={value}" for name, value in source.get(key, {}).items())
        for key in ("ties", "defines", "presets")
    )
    facts = {
        "top": source["top"],
        "files": ", ".join(source.get("files", ())),
        "digest of the sources": source["digest"],
        "parameters": point.axes.get("parameters"),
        "parameters from the core file": presets,
        "macros": macros,
        "read by": source.get("ghdl"),
        "clock": ", ".join(source["clock"]),
        "tied": ties,
    }
    return [f"{label}: {text}" for label, text in facts.items() if text]
