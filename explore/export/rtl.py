"""A variant as the files that an engineer drops into a design."""

import json
from functools import partial
from importlib import metadata
from math import ceil
from pathlib import Path
from typing import NamedTuple

from amaranth.hdl import Fragment

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.core import registers_of
from amaranth_src.parts.family import Primitives
from amaranth_src.ports import has_registers, prefixes
from db import Run
from flows import rtlil
from flows.devices import DEVICES
from flows.templates import render
from reports import summary

from ..design import Design
from ..measure.source import example_plan
from ..verification.example import Example
from ..workspace import Workspace
from . import interface
from .block_diagram import BlockDiagram
from .figures import stored_figures
from .folder import exporting, write_files
from .vectors import Action, steps_for
from .verified import verified
from .verilog import Source, source_of, write_verilog
from .waveform import Waveform

#: Each text file's template and purpose, by the end of its name.
TEXTS = {
    ".h": ("registers.h", "C header for the registers"),
    "_tb.v": ("testbench.v", "self-checking test bench"),
    "_tb.mem": ("vectors.mem", "its vectors"),
    ".core": ("fusesoc.core", "FuseSoC core file"),
}
#: The texts that a bus with a clock of its own adds.
CONSTRAINTS = {
    ".xdc": ("clocks.xdc", "timing constraints between the clocks, for Vivado"),
    ".sdc": ("clocks.sdc", "the same in SDC"),
}
DATASHEET = {
    ".md": ("datasheet.md", "datasheet"),
    "_blocks.svg": ("blocks.svg", "its block diagram"),
    "_waves.svg": ("waves.svg", "its waveform"),
}


class Form(NamedTuple):
    """The hardware, portable or with a `family`'s primitives. `module` names its file too."""

    module: str
    family: str | None
    rtlil: bytes


def export_rtl(design: Design, folder: Path, workspace: Workspace) -> dict[Path, str]:
    """Verify the design and write its files. Gives each file's path and what it is."""
    bundle = Bundle(design)
    with exporting(folder, bundle.module, bundle.purposes):
        verification = verified(design, workspace)
        files = bundle.sources() | bundle.datasheet(verification, workspace)
    write_files(folder, bundle.module, files)
    return {folder / name: purpose for name, purpose in bundle.purposes.items()}


class Bundle:
    """The files of an export. Every name in them begins with `module`, so that none can clash."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self.module = module = design.variant.name.replace("-", "_")
        self._forms = forms = _forms(design.variant, module, DEVICES[design.target].family)
        self.measured = forms[-1]
        self._texts = {
            module + ending: text
            for ending, text in (
                TEXTS | (CONSTRAINTS if design.variant.clocks == 2 else {})
            ).items()
            if ending != ".h" or has_registers(design.variant)
        }
        self.purposes = {f"{form.module}.v": _purpose(form, self.measured) for form in forms}
        self.purposes |= {name: purpose for name, (_, purpose) in self._texts.items()}
        self.purposes |= {module + ending: purpose for ending, (_, purpose) in DATASHEET.items()}

    def sources(self) -> dict[str, bytes]:
        """Every file but the datasheet."""
        variant = self._design.variant
        steps = steps_for(variant)
        widths = (8 * variant.beat_bytes, variant.traits.key_bits, variant.traits.digest_bits, 32)
        sizes = {"step_bits": max(widths), "keep_bits": 8 * ceil(variant.beat_bytes / 8)}
        files = {
            name: self.render(template, steps=steps, Action=Action, **sizes)
            for name, (template, _) in self._texts.items()
        }
        return files | {f"{form.module}.v": self.verilog(form) for form in self._forms}

    def verilog(self, form: Form) -> bytes:
        # No variant's name has two underscores together, so no other export has such a module.
        names = {"top": f"{form.module}_logic", "prefix": f"{form.module}__"}
        logic = write_verilog(form.rtlil.decode(), self._source(form), **names)
        return self.render("wrapper.v", form=form) + logic.encode()

    def _source(self, form: Form) -> Source:
        platform = Primitives(carry=form.family, ram=form.family)
        return source_of(Fragment.get(self._design.variant.create(), platform))

    def datasheet(self, verification: Run, workspace: Workspace) -> dict[str, bytes]:
        variant, target, flow = self._design
        axes = {**variant.axes, "target": target, "flow": flow, "route": "all"}
        options = [word for a, v in axes.items() if v is not None for word in (f"--{a}", v)]
        recording = workspace.runner().run(example_plan(variant.single_core.name))
        example: Example = json.loads(recording.read("report.json"))
        portable, ports = self._forms[0], interface.ports_of(variant)
        fill = partial(
            self.render,
            example=example,
            waveform=Waveform(ports, example["ports"]),
            diagram=BlockDiagram(portable.rtlil.decode(), self._source(portable), ports),
            target=target,
            flow=flow,
            device=DEVICES[target],
            verification=verification.details,
            figures=stored_figures(self._design, workspace),
            sweep_command=workspace.command("sweep", *options),
            summary=summary,
        )
        return {self.module + end: fill(template) for end, (template, _) in DATASHEET.items()}

    def render(self, template: str, **more: object) -> bytes:
        variant = self._design.variant
        return render(
            __package__,
            template,
            variant=variant,
            traits=variant.traits,
            module=self.module,
            forms=self._forms,
            purposes=self.purposes,
            version=metadata.version("siphash-explorer"),
            prefixes=prefixes(variant),
            bus_prefix="bus_" if variant.clocks == 2 else "",
            buses=interface.BUSES,
            ports={port.name: port for port in interface.ports_of(variant)},
            registers=registers_of(variant),
            register_map=register_map,
            key_words=len(register_map.key_offsets(variant)),
            **more,
        )


def _forms(variant: Variant, module: str, family: str) -> list[Form]:
    """The portable form, and after it the measured one if that differs."""
    portable = rtlil.convert(variant.create(), platform=Primitives())
    measured = rtlil.convert(variant.create(), platform=Primitives(carry=family, ram=family))
    forms = [Form(module, None, portable), Form(f"{module}_{family}", family, measured)]
    return forms[:1] if measured == portable else forms


def _purpose(form: Form, measured: Form) -> str:
    kind = f"Verilog with {form.family} primitives" if form.family else "portable Verilog"
    return kind + ("; figures are of this form" if form is measured else "; not the measured form")
