"""The sources of a Zynq system: Verilog, Tcl and the processor's program."""

import hashlib
import json

from boards import driver, protocol
from boards.zynq import System, mmcm
from boards.zynq import system as limits
from flows.devices import DEVICES

from ..design import Design
from .rtl import Bundle

#: Each file's template, by the end of its name.
TEXTS = {
    "-glue.v": "glue.v",
    ".tcl": "build.tcl",
    "-load.tcl": "load.tcl",
    "-compile.py": "compile.py",
}


class Project:
    """The files of a system. Each name begins with the system's, so exports can share a folder."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._bundle = Bundle(Design(system.variant, system.board.target))
        self._texts = TEXTS | ({".xdc": "clocks.xdc"} if system.testbed else {})
        self.addresses = {block: f"0x{at:08X}" for block, at in system.addresses.items()}
        self.names = [system.name + ending for ending in (".v", ".h", ".c", *self._texts)]

    def files(self) -> dict[str, bytes]:
        name, bundle = self._system.name, self._bundle
        files = {name + ending: self._render(text) for ending, text in self._texts.items()}
        files[f"{name}.v"] = bundle.verilog(bundle.measured)
        return files | self.program(hashlib.sha256(b"".join(files.values())).hexdigest()[:12])

    def program(self, build: str) -> dict[str, bytes]:
        """The C and its header. `build` is a digest of the hardware's sources."""
        system = self._system

        def identity(simulated: bool) -> str:
            """The reply to `IDENTIFY`, as a C string. C escapes ASCII almost as JSON does."""
            about = protocol.Processor(
                board=system.board.name,
                build=build,
                built_mhz=system.clock_mhz,
                longest_message=system.longest_message,
                sets_clock=system.testbed,
                simulated=simulated,
            )
            text = protocol.identity(system.variant, about).decode()
            return json.dumps(text).replace("\\u000", "\\00")

        return {
            f"{system.name}.h": self._bundle.render("registers.h"),
            f"{system.name}.c": self._render("program.c", identity=identity),
        }

    def _render(self, template: str, **more: object) -> bytes:
        system = self._system
        return self._bundle.render(
            f"zynq/{template}",
            system=system,
            board=system.board,
            part=DEVICES[system.board.target].part,
            top=self._bundle.measured.module,
            address=self.addresses,
            protocol=protocol,
            driver=driver,
            mmcm=mmcm,
            limits=limits,
            **more,
        )
