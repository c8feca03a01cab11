"""A writer of Verilog-2005 for people to read, from the RTLIL that the flows measure.

Yosys's writer gives each operator a numbered wire and each instance a module, and leaves changes of
width to Verilog's silent rules. This one keeps the source's names, and restructures no logic.

`reader` makes a `netlist`, and `usage` finds the nets that matter. For each block, `scope` chooses
ports and wires, and `module` writes them with `expressions`, `procedures` and `memories`.
"""

import textwrap

from .module import ModuleWriter
from .netlist import Block
from .reader import read
from .scope import Scope
from .sources import Source, source_of
from .text import LINE_LENGTH, Namespace, unnumbered
from .usage import Usage

__all__ = ["Source", "source_of", "write_verilog"]


def write_verilog(rtlil: str, source: Source, *, top: str, prefix: str) -> str:
    """The module `top`, and a module named `prefix` and its class for each distinct block in it."""
    design = read(rtlil)
    usage = Usage(design)
    namespace = Namespace(top)
    names: dict[tuple[str, str], str] = {}
    modules = []

    def write(block: Block, source: Source) -> tuple[Scope, str]:
        useful = [child for child in block.children if usage.outputs[child]]
        children = [write(child, source.child(child.name)) for child in useful]
        scope = Scope(block, source, usage, [s for s, _ in children], is_top=block is design)
        text = ModuleWriter(scope, [name for _, name in children]).text()
        kind = source.kind or unnumbered(block.name)
        if (kind, text) not in names:
            name = names[kind, text] = top if block is design else namespace.claim(prefix + kind)
            comment = textwrap.wrap(source.summary, LINE_LENGTH - len("// "))
            modules.append("".join(f"// {line}\n" for line in comment) + f"module {name} {text}")
        return scope, names[kind, text]

    write(design, source)
    return "\n".join(reversed(modules))
