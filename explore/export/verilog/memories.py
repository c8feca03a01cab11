"""Memories and their ports, in the forms from which synthesizers infer RAMs and ROMs."""

from collections.abc import Iterator
from itertools import groupby

from .expressions import Expressions
from .netlist import MEMORY_WRITE, Bits, Block, Cell, Memory, constant_bits
from .text import INDENT, Text, attribute_lines, infix, literal, wrapped


def memory_declaration(memory: Memory, *, is_rom: bool) -> list[str]:
    """A RAM starts unknown, like every register."""
    name, width = memory.name, memory.width
    array = f"reg  [{width - 1}:0] {name} [0:{memory.depth - 1}];"
    lines = [INDENT + line for line in (*attribute_lines(memory.attributes), array)]
    if not is_rom:
        return lines
    lines.append(f"{INDENT}initial begin")
    for row in range(memory.depth):
        word = literal(memory.contents[row * width : (row + 1) * width])
        lines += wrapped(f"{name}[{row}] = ", word, ";", 2 * INDENT)
    return [*lines, f"{INDENT}end"]


def write_port(port: Cell, memory: Memory, expressions: Expressions) -> list[str]:
    lines = []
    for enable, part, data in _lanes(port):
        word = _word(port, memory, expressions).flat + part
        lines += _assignment(_unless_high(enable, expressions), word, expressions.of(data))
    return _clocked(port, lines, expressions)


def read_port(port: Cell, memory: Memory, block: Block, expressions: Expressions) -> list[str]:
    target, word = expressions.target(port.output).flat, _word(port, memory, expressions)
    if not port.flag("CLK_ENABLE"):
        return wrapped(f"assign {target} = ", word, ";")
    reading = _unless_high(port.inputs["EN"], expressions)
    lines = _assignment(reading, target, word)
    # A transparent port gives the word that is being written.
    transparent = constant_bits(port.parameters["TRANSPARENCY_MASK"])
    for writer in block.cells:
        is_ours = writer.kind == MEMORY_WRITE and writer.name == port.name
        if is_ours and transparent[int(writer.parameters["PORTID"])]:
            same = infix("==", [_address(cell, expressions) for cell in (port, writer)])
            done = 0
            for enable, _, data in _lanes(writer):
                conditions = [*reading, *_unless_high(enable, expressions), same]
                lane = expressions.target(port.output[done : (done := done + len(data))]).flat
                lines += _assignment(conditions, lane, expressions.of(data))
    return _clocked(port, lines, expressions)


def _lanes(port: Cell) -> Iterator[tuple[Bits, str, Bits]]:
    """Each enable of a write port, with the part-select of its bits and their data."""
    enables, data = port.inputs["EN"], port.inputs["DATA"]
    for enable, run in groupby(range(len(data)), enables.__getitem__):
        places = list(run)
        part = f"[{places[-1]}:{places[0]}]" if len(places) < len(data) else ""
        yield (enable,), part, data[places[0] : places[-1] + 1]


def _address(port: Cell, expressions: Expressions) -> Text:
    return Text(expressions.wire_of(port.inputs["ADDR"] or (0,), "address").name)


def _word(port: Cell, memory: Memory, expressions: Expressions) -> Text:
    return Text(f"{memory.name}[{_address(port, expressions).flat}]")


def _unless_high(enable: Bits, expressions: Expressions) -> list[Text]:
    return [] if enable == (1,) else [expressions.of(enable)]


def _assignment(conditions: list[Text], target: str, value: Text) -> list[str]:
    if not conditions:
        return wrapped(f"{target} <= ", value, ";", 2 * INDENT)
    condition = infix("&", conditions) if len(conditions) > 1 else conditions[0]
    lines = wrapped("if (", condition, ") begin", 2 * INDENT)
    return [*lines, *wrapped(f"{target} <= ", value, ";", 3 * INDENT), f"{2 * INDENT}end"]


def _clocked(port: Cell, lines: list[str], expressions: Expressions) -> list[str]:
    return [f"{INDENT}always @({expressions.edge(port)}) begin", *lines, f"{INDENT}end"]
