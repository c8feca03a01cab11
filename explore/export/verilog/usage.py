"""Which nets a design needs, and which of them cross the edge of each block."""

from collections import defaultdict
from collections.abc import Iterator

from .netlist import (
    ARITHMETIC,
    BITWISE,
    FLIP_FLOPS,
    MEMORY_READ,
    MEMORY_WRITE,
    PROCESS,
    Assign,
    Bits,
    Block,
    Cell,
    Statement,
)


class Usage:
    """A net is live if an output of the design or a signal with the attribute `keep` needs it."""

    def __init__(self, top: Block) -> None:
        #: Each net's cell, and its place in that cell's output.
        self.drivers: dict[int, tuple[Cell, int]] = {}
        self.live: set[int] = set()
        #: By block: the nets that its own cells need, and those driven in it or below it.
        self.reads: dict[Block, set[int]] = defaultdict(set)
        self.inside: dict[Block, set[int]] = defaultdict(set)
        self.inputs: dict[Block, set[int]] = {}
        self.outputs: dict[Block, set[int]] = {}

        self._sources: dict[Cell, tuple[list[int], list[list[int]]]] = {}
        self._blocks = {cell: block for block in top.walk() for cell in block.cells}
        for cell, block in self._blocks.items():
            self.drivers |= {net: (cell, index) for index, net in enumerate(cell.output)}
            self.inside[block].update(cell.output)
        self.outputs[top] = {n for s in top.signals if s.direction == "output" for n in s.bits}
        for block in top.walk():
            kept = (signal for signal in block.signals if "keep" in signal.attributes)
            self.reads[block].update(net for signal in kept for net in signal.bits)
        self._trace(self.outputs[top].union(*self.reads.values()))
        self._find_crossings(top)

    def sources(self, net: int) -> set[int]:
        """The nets from which a live net's cell computes it."""
        if net not in self.drivers:
            return set()
        cell, index = self.drivers[net]
        shared, each = self._sources[cell]
        return {*shared, *each[index]}

    def _trace(self, roots: set[int]) -> None:
        waiting = list(roots)
        while waiting:
            if (net := waiting.pop()) in self.live:
                continue
            self.live.add(net)
            if net not in self.drivers:
                continue
            cell, index = self.drivers[net]
            block = self._blocks[cell]
            if is_first := cell not in self._sources:
                self._sources[cell] = _sources(cell, block)
            shared, each = self._sources[cell]
            needed = shared + each[index] if is_first else each[index]
            self.reads[block].update(needed)
            waiting += needed

    def _find_crossings(self, top: Block) -> None:
        wanted = {}
        for block in top.walk():
            self.inside[block].update(*(self.inside[child] for child in block.children))
            wanted[block] = self.reads[block].union(*(self.inputs[c] for c in block.children))
            self.inputs[block] = wanted[block] - self.inside[block] - {0, 1}
        for block in reversed(list(top.walk())):
            needed = wanted[block] | self.outputs[block]
            for child in block.children:
                self.outputs[child] = self.inside[child] & needed


def _sources(cell: Cell, block: Block) -> tuple[list[int], list[list[int]]]:
    """The nets that every bit of the cell's output needs, and those that each bit needs besides."""
    width = len(cell.output)
    each: list[list[int]] = [[] for _ in range(width)]
    if cell.kind == PROCESS:
        places = {net: index for index, net in enumerate(cell.output)}
        for assign, conditions in _assignments(cell.body, ()):
            for target, value in zip(*assign, strict=True):
                each[places[target]] += (value, *conditions)
        return [], each

    shared: list[int] = []
    is_sliced = cell.kind in BITWISE | FLIP_FLOPS | ARITHMETIC
    for port, bits in cell.inputs.items():
        if is_sliced and port in ("A", "B", "D"):
            operand = cell.operand(port, width)
            for index in range(width):
                each[index] += operand[0 if cell.kind in ARITHMETIC else index : index + 1]
        else:
            shared += bits
    if cell.kind == MEMORY_READ:
        writers = (c for c in block.cells if c.kind == MEMORY_WRITE and c.name == cell.name)
        shared += (net for writer in writers for bits in writer.inputs.values() for net in bits)
    return shared, each


def _assignments(body: list[Statement], conditions: Bits) -> Iterator[tuple[Assign, Bits]]:
    for statement in body:
        if isinstance(statement, Assign):
            yield statement, conditions
        else:
            for case in statement.cases:
                yield from _assignments(case.body, conditions + statement.value)


def operands(cell: Cell) -> Iterator[Bits]:
    """Every word that a cell reads."""

    def words(body: list[Statement]) -> Iterator[Bits]:
        for statement in body:
            yield statement.value
            if not isinstance(statement, Assign):
                for case in statement.cases:
                    yield from words(case.body)

    yield from cell.inputs.values()
    yield from words(cell.body)
