"""A reader for the RTLIL that Amaranth writes, in which each module has exactly one instance."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count

from .netlist import (
    BITWISE,
    PROCESS,
    Assign,
    Bits,
    Block,
    Case,
    Cell,
    Memory,
    Signal,
    Statement,
    Switch,
    constant_bits,
    is_constant,
    value_of,
)

CHUNK = re.compile(r"(\d+'[01x]*)|([\\$]\S+)(?: \[(\d+)(?::(\d+))?\])?")
#: RTLIL has no directions for a vendor's pins, but Amaranth gives an index with every wire that
#: such a cell reads, and with none that it drives.
WHOLE_WIRE = re.compile(r"[\\$]\S+")
#: Attributes that mean nothing to the next tool. Without `init`, nothing relies on initial values.
NOTES = re.compile(r"init|src|enum_.*|.*\W.*")
#: Outputs of vendors' cells that a generator may leave out, and that a linter wants to see.
OPTIONAL_OUTPUTS = {"DP16KD": [f"DO{port}{bit}" for port in "AB" for bit in range(18)]}


@dataclass
class _Item:
    """A module, wire, memory, cell or process: its first line's words, and the lines within."""

    words: list[str]
    attributes: dict[str, str]
    lines: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.words[-1].removeprefix("\\")

    def number(self, option: str) -> int:
        return int(self.words[self.words.index(option) + 1])

    def entries(self, keyword: str) -> dict[str, str]:
        """A cell's parameters or connections, by name."""
        lines = (line.partition("\\")[2] for line in self.lines if line.startswith(keyword))
        return dict(line.split(" ", 1) for line in lines)


def read(rtlil: str) -> Block:
    """The first module, with those below it."""
    return _Reader(rtlil).top()


class _Reader:
    def __init__(self, rtlil: str) -> None:
        self._modules = _items_by_module(rtlil)
        self._fresh = count(2)
        self._wires = {
            (module, item.words[-1]): tuple(next(self._fresh) for _ in range(item.number("width")))
            for module in self._modules
            for item in self._each(module, "wire")
        }
        #: For each net that only repeats another, that other.
        self._sources: dict[int, int] = {}
        for module in self._modules:
            for copy, source in self._connections(module):
                self._sources.update(zip(copy, source, strict=True))
        for module in self._modules:
            self._drop_needless_cells(module)

    def top(self) -> Block:
        return self._block(next(iter(self._modules)), "top")

    def _each(self, module: str, keyword: str) -> Iterator[_Item]:
        return (item for item in self._modules[module] if item.words[0] == keyword)

    def _connections(self, module: str) -> Iterator[tuple[Bits, Bits]]:
        for item in self._each(module, "connect"):
            yield self._nets(module, item.words[1]), self._nets(module, " ".join(item.words[2:]))
        for item in self._each(module, "cell"):
            if (kind := item.words[1]) in self._modules:
                pins = {pin: self._nets(module, to) for pin, to in item.entries("connect").items()}
                for port in self._each(kind, "wire"):
                    inner = self._wires[kind, port.words[-1]]
                    if "input" in port.words:
                        yield inner, pins[port.name]
                    elif "output" in port.words:
                        yield pins[port.name], inner

    def _drop_needless_cells(self, module: str) -> None:
        """Those that are only wiring, and repeats: Amaranth builds an expression for each use."""
        results: dict[Hashable, Bits] = {}
        for item in self._each(module, "cell"):
            cell = self._cell(module, item) if item.words[1].startswith("$") else None
            if cell and "Y" in cell.outputs:
                operation = cell.kind, *cell.parameters.items(), *cell.inputs.items()
                result = _as_wiring(cell) or results.setdefault(operation, cell.output)
                if result != cell.output:
                    self._sources.update(zip(cell.output, result, strict=True))

    def _nets(self, module: str, text: str) -> Bits:
        nets: list[int] = []
        for constant, wire, high, low in reversed(CHUNK.findall(text)):
            bits = constant_bits(constant) if constant else self._wires[module, wire]
            nets += bits[int(low or high) : int(high) + 1] if high else bits
        return tuple(nets)

    def _bits(self, module: str, text: str) -> Bits:
        return tuple(map(self._source, self._nets(module, text)))

    def _source(self, net: int) -> int:
        while net in self._sources:
            net = self._sources[net]
        return net

    def _block(self, module: str, name: str) -> Block:
        block = Block(name, [], [], [], [])
        contents = {}
        for item in self._modules[module]:
            keyword, kind = item.words[:2]
            if keyword == "wire" and item.words[-1].startswith("\\"):
                direction = next((word for word in item.words if word in ("input", "output")), None)
                bits = self._bits(module, item.words[-1])
                block.signals.append(Signal(item.name, bits, item.attributes, direction))
            elif keyword == "process":
                body = self._statements(module, iter(item.lines))
                assert isinstance(body[0], Assign)  # it gives every bit its default
                block.cells.append(Cell(PROCESS, "", outputs={"Y": body[0].target}, body=body))
            elif keyword == "cell" and kind in self._modules:
                block.children.append(self._block(kind, item.name))
            elif kind == "$meminit_v2":
                data = self._bits(module, item.entries("connect")["DATA"])
                contents[_memory_name(item.entries("parameter")["MEMID"])] = data
            elif keyword == "cell" and (cell := self._cell(module, item)):
                block.cells.append(cell)
        block.memories = [
            Memory(m.name, m.number("width"), m.number("size"), m.attributes, contents[m.name])
            for m in self._each(module, "memory")
        ]
        return block

    def _cell(self, module: str, item: _Item) -> Cell | None:
        """The cell, unless it has been dropped."""
        kind = item.words[1].removeprefix("\\")
        cell = Cell(kind, item.name, item.entries("parameter"), item.attributes)
        if "MEMID" in cell.parameters:
            cell.name = _memory_name(cell.parameters["MEMID"])
        for pin, text in item.entries("connect").items():
            may_drive = cell.is_vendors or pin in ("Y", "Q", "DATA")
            is_output = may_drive and WHOLE_WIRE.fullmatch(text)
            if is_output and self._nets(module, text) != self._bits(module, text):
                return None
            (cell.outputs if is_output else cell.inputs)[pin] = self._bits(module, text)
        for pin in OPTIONAL_OUTPUTS.get(kind, ()):
            cell.outputs.setdefault(pin, (next(self._fresh),))
        return cell

    def _statements(self, module: str, lines: Iterator[str]) -> list[Statement]:
        outermost: list[Statement] = []
        open_switches: list[Switch] = []
        for line in lines:
            keyword, _, rest = line.partition(" ")
            if keyword == "case":
                patterns = tuple(digits[::-1] for digits in re.findall(r"'([01-]*)", rest))
                open_switches[-1].cases.append(Case(patterns, []))
            elif keyword == "end":
                open_switches.pop()
            else:
                body = open_switches[-1].cases[-1].body if open_switches else outermost
                if keyword == "switch":
                    open_switches.append(Switch(self._bits(module, rest), []))
                    body.append(open_switches[-1])
                else:
                    both = self._bits(module, rest)  # the target is first, and so the upper half
                    body.append(Assign(both[len(both) // 2 :], both[: len(both) // 2]))
        return outermost


def _items_by_module(rtlil: str) -> dict[str, list[_Item]]:
    """Amaranth indents a module's items by two spaces, and what is within them by more."""
    modules: dict[str, list[_Item]] = {}
    items: list[_Item] = []
    attributes: dict[str, str] = {}
    for line in rtlil.splitlines():
        text = line.strip()
        if line.startswith("   "):
            items[-1].lines.append(text)
        elif text.startswith("attribute"):
            name, value = text.partition("\\")[2].split(" ", 1)
            if not NOTES.fullmatch(name):
                attributes[name] = value
        elif text.startswith("module"):
            items = modules[text.split()[1]] = []
            attributes = {}
        elif text not in ("", "end"):
            items.append(_Item(text.split(), attributes))
            attributes = {}
    return modules


def _as_wiring(cell: Cell) -> Bits | None:
    """The result of a cell that computes nothing, such as `x | 0` or a shift by a constant."""
    kind, width = cell.kind, len(cell.output)
    if kind.startswith("$reduce_") and len(cell.inputs["A"]) < 2:
        return cell.inputs["A"] or (int(kind == "$reduce_and"),)
    if kind in ("$shl", "$shr", "$sshr") and is_constant(cell.inputs["B"]):
        distance = value_of(cell.inputs["B"])
        word = cell.operand("A", width + distance)
        return ((0,) * distance + word)[:width] if kind == "$shl" else word[distance:]
    if kind not in BITWISE:
        return None
    a = cell.operand("A", width)
    if kind == "$not":
        return tuple(1 - bit for bit in a) if is_constant(a) else None
    b = cell.operand("B", width)
    if kind == "$mux":
        select = cell.inputs["S"]
        if (a, b) == ((0,), (1,)):
            return select
        return b if a == b or select == (1,) else a if select == (0,) else None
    neutral = (int(kind == "$and"),) * width
    return a if b == neutral else b if a == neutral else None


def _memory_name(memory_id: str) -> str:
    return memory_id.strip('"').lstrip("\\")
