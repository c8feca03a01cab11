"""One block as the text of a Verilog module."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

from .expressions import Expressions
from .memories import memory_declaration, read_port, write_port
from .netlist import (
    BITWISE,
    FLIP_FLOPS,
    MEMORY_READ,
    MEMORY_WRITE,
    PROCESS,
    Assign,
    Case,
    Cell,
    Statement,
    Switch,
    constant_bits,
)
from .procedures import Procedure, by_priority, merged, restricted, skeleton
from .scope import Scope, Wire
from .text import INDENT, LINE_LENGTH, Text, attribute_lines, group, identifier, setting, wrapped


class ModuleWriter:
    """Everything of a module after its name. `child_modules` are the names of its children's."""

    def __init__(self, scope: Scope, child_modules: list[str]) -> None:
        self._scope = scope
        self._child_modules = child_modules
        self._expressions = Expressions(scope)
        self._memories = {
            memory.name: memory._replace(name=scope.namespace.claim(identifier(memory.name)))
            for memory in scope.block.memories
        }
        self._assignments: list[str] = []
        self._vendor_cells: list[str] = []
        self._procedures: list[list[str]] = []

    def text(self) -> str:
        scope, expressions = self._scope, self._expressions
        cells = [cell for cell in scope.block.cells if expressions.is_live(cell)]
        read = {cell.name for cell in cells if cell.kind == MEMORY_READ}
        cells = [cell for cell in cells if cell.kind != MEMORY_WRITE or cell.name in read]
        # A cell with a named result or with state gets a statement. Others are written where used.
        for cell in cells:
            homes = [scope.homes[net][0] for net in cell.output if net in scope.homes]
            if homes or cell.is_vendors or cell.kind in {*FLIP_FLOPS, MEMORY_READ, MEMORY_WRITE}:
                expressions.subject = homes[0].name if homes else identifier(cell.name) or "state"
                expressions.house(cell)
        self._keep_attributes()
        self._write_waiting()
        self._write_registers([cell for cell in cells if cell.kind in FLIP_FLOPS])
        instances = list(map(self._instance, scope.children, scope.instances, self._child_modules))
        driven = {wire for wire, _ in scope.homes.values()} | set(scope.driven_by.values())
        for port in scope.ports:
            if port.direction == "output" and port not in driven:
                expressions.subject = port.name
                self._assign(port.name, expressions.of(port.bits))
        self._write_waiting()

        inner = sorted((wire for wire in scope.wires if not wire.direction), key=_alphabetical)
        wires = [line for wire in inner for line in _declare(wire, ";")]
        written = {cell.name for cell in cells if cell.kind == MEMORY_WRITE}
        memories = [
            memory_declaration(memory, is_rom=name not in written)
            for name, memory in self._memories.items()
            if name in read
        ]
        logic = [self._assignments, *instances, self._vendor_cells, *self._procedures]
        sections = filter(None, [wires, *memories, *logic, self._unused()])
        *others, last = scope.ports
        ports = [line for port in others for line in _declare(port, ",")] + _declare(last, "")
        body = "\n\n".join("\n".join(section) for section in sections)
        return "\n".join(["(", *ports, ");", body, "endmodule\n"])

    def _keep_attributes(self) -> None:
        """Puts each signal's attributes on a wire with its nets."""
        scope = self._scope
        for name in scope.names:
            live = tuple(net for net in name.bits if net in scope.usage.live)
            if not name.signal.attributes or not live:
                continue
            self._expressions.subject = name.text
            wire = next((wire for wire in scope.wires if wire.bits == live), None)
            if wire is None and "keep" in name.signal.attributes:
                wire = self._expressions.wire_of(live, "kept")
                wire.read.clear()
            if wire:
                wire.attributes |= name.signal.attributes

    def _write_waiting(self) -> None:
        expressions = self._expressions
        while expressions.waiting:
            item, expressions.subject = expressions.waiting.popleft()
            if isinstance(item, Wire):
                self._assign(item.name, expressions.spelt_out(item.bits))
            elif item.is_vendors:
                self._vendor_cells += self._vendor_cell(item)
            elif item.kind == PROCESS:
                self._write_process(item)
            elif item.kind == MEMORY_WRITE:
                self._procedures.append(write_port(item, self._memories[item.name], expressions))
            elif item.kind == MEMORY_READ:
                self._write_memory_read(item)
            elif item.kind not in FLIP_FLOPS:
                self._write_operator(item)

    def _assign(self, target: str, value: Text) -> None:
        self._assignments += wrapped(f"assign {target} = ", value, ";")

    def _by_wire(self, cell: Cell) -> Iterator[tuple[Wire, int, int]]:
        """Each run of a cell's output that is a run of one wire too, with its start and stop."""
        homes = self._scope.homes
        places = [(i, *homes[net]) for i, net in enumerate(cell.output) if net in homes]
        for (wire, _), run in groupby(places, lambda place: (place[1], place[2] - place[0])):
            indices = [index for index, *_ in run]
            yield wire, indices[0], indices[-1] + 1

    def _write_operator(self, cell: Cell) -> None:
        expressions, output = self._expressions, cell.output
        if cell.kind in BITWISE:
            spans = [(start, stop) for _, start, stop in self._by_wire(cell)]
        else:
            spans = [(0, len(expressions.computed(cell)))]
        for start, stop in spans:
            value = expressions.operation(cell, start, stop)
            self._assign(expressions.target(output[start:stop]).flat, value)

    def _write_process(self, cell: Cell) -> None:
        for wire, start, stop in self._by_wire(cell):
            bits = cell.output[start:stop]
            body = by_priority(restricted(cell.body, {net: net for net in bits}), bits)
            plain = [statement for statement in body if isinstance(statement, Assign)]
            if plain == body:
                # An `always @*` that reads only constants would never run.
                values = dict(pair for assign in plain for pair in zip(*assign, strict=True))
                self._assign(wire.name, self._expressions.of(tuple(values[net] for net in bits)))
            else:
                wire.is_reg = True
                self._always("*", body, "=")

    def _write_memory_read(self, cell: Cell) -> None:
        is_clocked = cell.flag("CLK_ENABLE")
        for wire, *_ in self._by_wire(cell):
            wire.is_reg = is_clocked
        lines = read_port(cell, self._memories[cell.name], self._scope.block, self._expressions)
        self._procedures.append(lines)

    def _write_registers(self, flip_flops: list[Cell]) -> None:
        """Registers with the same clock and conditions share an `always` block."""
        alike: dict[tuple[str, Hashable], list[list[Statement]]] = defaultdict(list)
        for cell in flip_flops:
            for wire, start, stop in self._by_wire(cell):
                wire.is_reg = True
                self._expressions.subject = wire.name
                events, body = self._expressions.edge(cell), self._next_value(cell, start, stop)
                if reset := cell.inputs.get("ARST"):
                    events += f" or posedge {self._expressions.wire_of(reset, 'reset').name}"
                    value = constant_bits(cell.parameters["ARST_VALUE"])[start:stop]
                    body = [
                        Switch(reset, [Case(("1",), [Assign(wire.bits, value)]), Case((), body)])
                    ]
                alike[events, skeleton(body)].append(body)
        for (events, _), bodies in alike.items():
            self._always(f"({events})", merged(bodies), "<=")

    def _next_value(self, cell: Cell, start: int, stop: int) -> list[Statement]:
        register, value = cell.output[start:stop], cell.inputs["D"][start:stop]
        process, _ = self._scope.usage.drivers.get(value[0], (None, 0))
        is_own = process and process.kind == PROCESS and process.output == cell.inputs["D"]
        if not (process and is_own and self._expressions.is_private(process)):
            return [Assign(register, value)]
        body = restricted(process.body, dict(zip(value, register, strict=True)))
        holds = body[0] == Assign(register, register) and len(body) > 1
        return by_priority(body[holds:], register)

    def _always(self, events: str, body: list[Statement], operator: str) -> None:
        lines = Procedure(self._expressions, operator).lines(body, 2 * INDENT)
        self._procedures.append([f"{INDENT}always @{events} begin", *lines, f"{INDENT}end"])

    def _instance(self, child: Scope, name: str, module: str) -> list[str]:
        lines = [f"{INDENT}{module} {name} ("]
        if len(lines[0]) > LINE_LENGTH:
            lines = [f"{INDENT}{module}", f"{INDENT}{name} ("]
        for port in child.ports:
            self._expressions.subject = f"{name}_{port.name}"
            wire = self._scope.driven_by.get(port)
            value = Text(wire.name) if wire else self._expressions.of(port.bits)
            ending = ")" if port is child.ports[-1] else "),"
            lines += wrapped(f".{port.name}(", value, ending, 2 * INDENT)
        return [*lines, f"{INDENT});"]

    def _vendor_cell(self, cell: Cell) -> list[str]:
        def listed(values: dict[str, Text]) -> Text:
            return group("(", (group(f".{pin}(", [v], ")") for pin, v in values.items()), ")")

        pins = {pin: self._expressions.of(bits) for pin, bits in cell.inputs.items()}
        pins |= {pin: self._expressions.target(bits) for pin, bits in cell.outputs.items()}
        lines = [INDENT + line for line in attribute_lines(cell.attributes)]
        name = self._scope.namespace.claim(identifier(cell.name))
        head = f"{cell.kind} {name} ("
        if cell.parameters:
            parameters = {key: setting(value) for key, value in cell.parameters.items()}
            *first, head = wrapped(f"{cell.kind} #", listed(parameters), f" {name} (")
            lines += first
        return lines + wrapped(head.strip().removesuffix("("), listed(pins), ";")

    def _unused(self) -> list[str]:
        """The bits that nothing reads, gathered in a wire that linters exempt by its name."""
        parts = []
        for wire in self._scope.wires:
            for is_read, run in groupby(range(len(wire.bits)), wire.read.__contains__):
                if not is_read and wire.direction != "output":
                    places = list(run)
                    parts.append(Text(wire.select(places[0], places[-1] + 1)))
        gathered = group("&{", [Text("1'b0"), *parts], "}")
        return wrapped("wire unused = ", gathered, ";") if parts else []


def _alphabetical(wire: Wire) -> str:
    """A key that puts `v2` before `v10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(6), wire.name)


def _declare(wire: Wire, ending: str) -> list[str]:
    is_scalar = len(wire.bits) == 1 and not wire.low
    words = [
        f"{wire.direction:6}" if wire.direction else "",
        "reg " if wire.is_reg else "wire",
        "" if is_scalar else f"[{wire.low + len(wire.bits) - 1}:{wire.low}]",
        wire.name + ending,
    ]
    lines = [*attribute_lines(wire.attributes), " ".join(filter(None, words))]
    return [INDENT + line for line in lines]
