"""A user's own core, from Verilog or Amaranth, as the subject of a `Design`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from amaranth_src import ChoiceError
from flows import rtlil
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.own_rtl.reading import CORE, Reader, RtlilReader, VerilogReader, warnings_in
from flows.own_rtl.sources import Sources
from flows.own_rtl.wrapping import Wrapping
from flows.plan import FlowError, Plan, content_key
from flows.runner import Products

from ..design import AnyDesign
from ..measure.job import Job, StepsTo
from ..paths import expand_home
from . import values
from .values import Value

AnyPath = str | os.PathLike[str]
NOTHING: Mapping[str, Any] = MappingProxyType({})


class _UnknownSize(NamedTuple):
    state_bits: int = 0
    #: A generous guess, because the jobs' time limits follow from it.
    rough_cells: int = 16_000
    buffer_bytes: int = 0
    congested: bool = False


class Elaborated(NamedTuple):
    products: Products
    #: Yosys's warnings, with the user's own file names in them.
    warnings: list[str]


class OwnCore:
    """Made by `from_verilog` or `from_amaranth`, which read the design there and then.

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
        self._clocks = list(dict.fromkeys([clock] if isinstance(clock, str) else clock))
        self._ties = {port: values.tie(port, value) for port, value in sorted(ties.items())}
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
        files: AnyPath | Iterable[AnyPath] | Sources,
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
        sources = files if isinstance(files, Sources) else read_sources(files, include)
        literals = {
            values.identifier(key, "-P"): values.literal(key, value)
            for key, value in sorted(parameters.items())
        }
        macros = {values.identifier(key, "-D"): str(text) for key, text in sorted(defines.items())}
        if any(not text.isprintable() or text.endswith("\\") for text in macros.values()):
            raise ChoiceError("-D takes a macro of one line")
        reader = VerilogReader(sources, values.identifier(top, "--top"), literals, macros, slang)
        origin = {"files": list(sources.names.values()), "top": top, "defines": macros}
        return cls(
            reader,
            origin | {"digest": _digest(sources.files.values())},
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
        unaliased, family = self._reader.unaliased, FAMILIES.get(DEVICES[design.target].family)
        (outcome,) = yield [Job(self._reader.plan, design)]
        read = self._reader.accept(outcome)
        wrapping = Wrapping(read, self._clocks, self._ties, family)
        (outcome,) = yield [Job(wrapping.plan, design)]
        try:
            wrapped = wrapping.accept(outcome)
        except FlowError as error:
            raise type(error)(unaliased(str(error)), unaliased(error.log)) from None
        warnings = warnings_in(unaliased(read.log + wrapped.log))
        return Elaborated(wrapped, wrapping.warnings + warnings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnCore) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


def read_sources(files: AnyPath | Iterable[AnyPath], include: Iterable[AnyPath] = ()) -> Sources:
    listed = [files] if isinstance(files, str | os.PathLike) else files
    paths, folders = ([expand_home(path) for path in each] for each in (listed, include))
    for path in paths:
        if path.is_dir() or not path.exists():
            raise ChoiceError(
                f"{path} is {'a folder' if path.is_dir() else 'not found'}; name files"
            )
        if path.suffix.lower() in (".vhd", ".vhdl"):
            raise ChoiceError(
                f"{path} is VHDL, which is not read; give Verilog or SystemVerilog. Do not convert"
                " it with GHDL, whose Verilog can lose logic and so give a wrong area"
            )
    for folder in folders:
        if not folder.is_dir():
            raise ChoiceError(f"-I {folder} is not a folder")
    return Sources(paths, folders)


def _digest(contents: Iterable[bytes]) -> str:
    return content_key(*(hashlib.sha256(content).hexdigest() for content in contents))[:12]
