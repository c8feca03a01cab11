"""A user's own core, from Verilog, VHDL or Amaranth, as the subject of a `Design`."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from amaranth_src import ChoiceError
from flows import rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.own_rtl.reading import CORE, Reader, RtlilReader, warnings_in
from flows.own_rtl.verilog import VerilogReader
from flows.own_rtl.vhdl import VhdlReader
from flows.own_rtl.wrapping import Wrapping
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products
from flows.tools import TOOLS

from ..design import AnyDesign
from ..measure.job import Job, Outcome, StepsTo
from . import values
from .project import AnyPath, Project
from .values import Value

NOTHING: Mapping[str, Any] = MappingProxyType({})


class _UnknownSize(NamedTuple):
    state_bits: int = 0
    #: A generous guess, because the jobs' time limits follow from it.
    rough_cells: int = 16_000
    buffer_bytes: int = 0
    congested: bool = False


class Elaborated(NamedTuple):
    products: Products
    #: The tools' warnings, with the user's own file names in them.
    warnings: list[str]


class OwnCore:
    """Made by `from_verilog`, `from_vhdl` or `from_amaranth`, which take a copy of the design.

    `clock` names the ports that the harness's one clock drives, and `ties` holds inputs at
    constants. `cycles_per_byte` is the user's claim, from which the rates follow.
    """

    cores = 1
    traits = _UnknownSize()

    def __init__(
        self,
        reader: Reader,
        origin: Mapping[str, Any],
        *,
        name: str,
        clock: str | Iterable[str],
        parameters: Mapping[str, Value],
        ties: Mapping[str, Value],
        cycles_per_byte: Value | None,
    ) -> None:
        self._reader = reader
        clocks = [clock] if isinstance(clock, str) else clock
        self._clocks = list(dict.fromkeys(map(reader.port, clocks)))
        self._ties = {reader.port(port): values.tie(port, ties[port]) for port in sorted(ties)}
        algo = values.own_name(name)
        self.name = values.row_name(algo, parameters)
        tied = {port: f"{value:#x}" for port, value in self._ties.items()}  # too wide for JSON
        source = {**origin, "clock": self._clocks, "ties": tied}
        self.axes: dict[str, Any] = {"algo": algo, "cores": 1, "source": source}
        if parameters:
            self.axes["parameters"] = " ".join(f"{k}={v}" for k, v in sorted(parameters.items()))
        if cycles_per_byte is not None:
            self.axes["cycles_per_byte"] = values.claim(cycles_per_byte, parameters)

    @classmethod
    def from_verilog(
        cls,
        files: AnyPath | Iterable[AnyPath] | Project,
        *,
        top: str,
        clock: str | Iterable[str],
        name: str,
        parameters: Mapping[str, Value] = NOTHING,
        ties: Mapping[str, Value] = NOTHING,
        cycles_per_byte: Value | None = None,
        include: Iterable[AnyPath] = (),
        defines: Mapping[str, Value] = NOTHING,
        slang: bool = False,
    ) -> Self:
        """The module `top`. A parameter is a number, or text as Verilog spells it."""
        project = files if isinstance(files, Project) else Project.read(files, include)
        project.refuse_vhdl_under_verilog(values.identifier(top, "--top"))
        literals = values.literals(parameters, values.verilog_literal)
        presets = values.literals(project.presets_of(top), values.verilog_literal)
        macros = values.macros({**project.defines, **defines})
        return cls(
            VerilogReader(project.sources, top, presets | literals, macros, slang),
            _origin(project, top, macros, presets),
            name=name,
            clock=clock,
            parameters=literals,
            ties=ties,
            cycles_per_byte=cycles_per_byte,
        )

    @classmethod
    def from_vhdl(
        cls,
        files: AnyPath | Iterable[AnyPath] | Project,
        *,
        top: str,
        clock: str | Iterable[str],
        name: str,
        parameters: Mapping[str, Value] = NOTHING,
        ties: Mapping[str, Value] = NOTHING,
        cycles_per_byte: Value | None = None,
        include: Iterable[AnyPath] = (),
        defines: Mapping[str, Value] = NOTHING,
    ) -> Self:
        """The entity `top`. A generic is a number, a `bool`, or text as VHDL spells it."""
        project = files if isinstance(files, Project) else Project.read(files, include)
        literals = values.literals(parameters, values.vhdl_literal)
        if len(set(map(str.lower, literals))) < len(literals):
            raise ChoiceError("-P gives a generic twice; VHDL ignores the case of names")
        presets = values.literals(project.presets_of(top), values.vhdl_literal)
        macros = values.macros({**project.defines, **defines})
        generics = presets | literals
        return cls(
            VhdlReader(project.sources, values.identifier(top, "--top"), generics, macros),
            _origin(project, top, macros, presets) | {"ghdl": TOOLS["ghdl"].version},
            name=name,
            clock=clock,
            parameters=literals,
            ties=ties,
            cycles_per_byte=cycles_per_byte,
        )

    @classmethod
    def from_amaranth(
        cls,
        component: Any,
        *,
        name: str,
        clock: str | Iterable[str] = "clk",
        parameters: Mapping[str, Value] = NOTHING,
        ties: Mapping[str, Value] = NOTHING,
        cycles_per_byte: Value | None = None,
        platform: object = None,
    ) -> Self:
        """A `wiring.Component`. Here `parameters` only tell the rows of one name apart."""
        if not hasattr(component, "signature") or isinstance(component, type):
            raise ChoiceError(f"{component!r} is not an instance of a wiring.Component")
        design = rtlil.convert(component, name=CORE, platform=platform)
        return cls(
            RtlilReader(design),
            {"top": type(component).__name__, "digest": _digest([design])},
            name=name,
            clock=clock,
            parameters=parameters,
            ties=ties,
            cycles_per_byte=cycles_per_byte,
        )

    @property
    def single_core(self) -> Self:
        return self

    @cached_property
    def fingerprint(self) -> str:
        return content_key(self._reader.plan.key, self.axes)

    @property
    def reading(self) -> Plan:
        return self._reader.plan

    def generate(self, design: AnyDesign) -> StepsTo[Products]:
        return (yield from self.elaborate(design)).products

    def elaborate(self, design: AnyDesign) -> StepsTo[Elaborated]:
        """Reads and wraps the core, and stores nothing. Raises `FlowError` if it is unusable."""

        def run(plan: Plan) -> StepsTo[Outcome]:
            (outcome,) = yield [Job(plan, design)]
            return outcome

        unaliased, family = self._reader.unaliased, FAMILIES.get(DEVICES[design.target].family)
        read = yield from self._reader.read(run, family)
        wrapping = Wrapping(read.products, self._clocks, self._ties, family)
        outcome = yield from run(wrapping.plan)
        try:
            wrapped = wrapping.accept(outcome)
        except FlowError as error:
            raise type(error)(unaliased(str(error)), unaliased(error.log)) from None
        warnings = read.warnings + warnings_in(unaliased(wrapped.log))
        return Elaborated(wrapped, wrapping.warnings + warnings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnCore) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


def _origin(
    project: Project, top: str, macros: Mapping[str, str], presets: Mapping[str, str]
) -> dict[str, Any]:
    """What a row records of the sources."""
    sources = project.sources
    origin = {"files": list(sources.names.values()), "top": top, "defines": macros}
    origin |= {"digest": _digest(sources.files.values())}
    return origin | ({"presets": presets} if presets else {})


def _digest(contents: Iterable[bytes]) -> str:
    return content_key(*(hashlib.sha256(content).hexdigest() for content in contents))[:12]
