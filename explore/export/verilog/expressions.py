"""Nets as Verilog expressions in which every operand has the width of its result."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from flows.plan import FlowError

from .netlist import ARITHMETIC, BITWISE, MEMORY_READ, Bits, Cell, is_constant, resized, value_of
from .scope import Rank, Scope, Wire
from .text import Text, bracketed, concatenation, group, infix, literal, prefix, sequence
from .usage import operands

BINARY = {"$and": "&", "$or": "|", "$xor": "^", "$add": "+", "$sub": "-", "$mul": "*"}
UNARY = {"$not": "~", "$neg": "-"}
REDUCTIONS = {"$reduce_or": "|", "$reduce_bool": "|", "$reduce_and": "&", "$reduce_xor": "^"}
COMPARISONS = {"$eq": "==", "$ne": "!=", "$lt": "<", "$le": "<=", "$gt": ">", "$ge": ">="}
SHIFTS = {"$shl": "<<", "$shr": ">>", "$sshr": ">>>", "$shift": ">>"}
OPERATORS = {*BINARY, *UNARY, *REDUCTIONS, *COMPARISONS, *SHIFTS, "$mux"}
#: What a wire for an unnamed result is called, after the signal that first needs it.
RESULTS = {"$add": "sum", "$sub": "difference", "$mul": "product", "$shift": "part"}
RESULTS |= {"$and": "and", "$or": "or", "$xor": "xor", "$mux": "mux", "$process": "choice"}
RESULTS |= {MEMORY_READ: "word"}
#: Operators nest this deep in one expression.
MOST_DEPTH = 8
#: An unnamed result of up to so many operators is written out wherever it is used.
MOST_REPEATED = 4


class Expressions:
    """The expressions of one module. It declares wires as they turn out to be needed."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._drivers = scope.usage.drivers
        self._reads = scope.usage.reads[scope.block] | scope.usage.outputs[scope.block]
        self._reads.update(*(scope.usage.inputs[child.block] for child in scope.children))
        #: The name of the signal that is being written.
        self.subject = ""
        #: What still needs a statement, each with its subject: cells, and wires that copy nets.
        self.waiting: deque[tuple[Cell | Wire, str]] = deque()
        self._housed: set[Cell] = set()

        taken = {id(wire.origin) for wire in scope.wires}
        spare = [n for n in scope.names if n.rank <= Rank.LOCAL and id(n) not in taken]
        self._aliases = {n.bits: n.text for n in reversed(spare) if not is_constant(n.bits)}
        self._containing = {net: name for name in reversed(spare) for net in name.bits}
        self._copies: dict[Bits, Wire] = {}
        #: For each cell, the parts of its output that are read, once for each reader.
        self._uses: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
        words = [
            bits for cell in scope.block.cells if self.is_live(cell) for bits in operands(cell)
        ]
        words += [port.bits for port in scope.ports if port.direction == "output"]
        words += [p.bits for child in scope.children for p in child.ports if p.direction == "input"]
        for bits in words:
            for owner, start, stop, _ in self._pieces(bits):
                if isinstance(owner, Cell):
                    self._uses[owner].append((start, stop))

    def is_live(self, cell: Cell) -> bool:
        return not cell.outputs or not self._scope.usage.live.isdisjoint(cell.output)

    def is_private(self, cell: Cell) -> bool:
        """Whether a cell's result has no name and just one reader."""
        return len(self._uses[cell]) == 1 and self._scope.homes.keys().isdisjoint(cell.output)

    def of(self, bits: Bits, depth: int = 0) -> Text:
        """An expression for `bits`: by the source's name for just these, if there is one."""
        if bits in self._aliases:
            return Text(self.wire_of(bits, "").name)
        return self.spelt_out(bits, depth)

    def spelt_out(self, bits: Bits, depth: int = 0) -> Text:
        for owner, start, stop, _ in list(self._pieces(bits)):
            if not isinstance(owner, Cell):
                continue
            if depth >= MOST_DEPTH or not self._can_inline(owner, start, stop):
                self.house(owner)
        pieces = []
        for owner, start, stop, times in self._pieces(bits):
            if isinstance(owner, Wire):
                owner.read.update(range(start, stop))
                text = Text(owner.select(start, stop))
            elif isinstance(owner, tuple):
                text = literal(owner)
            else:
                text = self.operation(owner, start, stop, depth + 1)
            pieces.append(text if times == 1 else group(f"{{{times}{{", [text], "}}"))
        return concatenation(pieces)

    def wire_of(self, bits: Bits, role: str) -> Wire:
        """A wire that is exactly `bits`, where Verilog takes no expression. It counts as read."""
        wire, _ = self._scope.homes.get(bits[0], (None, 0))
        if wire is None or wire.bits != bits or (role and wire.low):
            if bits not in self._copies:
                wish = self._aliases.get(bits, f"{self.subject}_{role}")
                self._copies[bits] = self._scope.declare(wish, bits)
                self.waiting.append((self._copies[bits], self._aliases.get(bits, self.subject)))
            wire = self._copies[bits]
        wire.read.update(range(len(bits)))
        return wire

    def target(self, bits: Bits) -> Text:
        """The wires that hold a cell's `bits`, as the left side of an assignment."""
        pieces = self._pieces(bits)
        return concatenation([Text(w.select(a, b)) for w, a, b, _ in pieces if isinstance(w, Wire)])

    def computed(self, cell: Cell) -> Bits:
        """The part of a cell's output that its statement gives."""
        output, scope = cell.output, self._scope
        places = [
            i for i, net in enumerate(output) if net in scope.usage.live or net in scope.homes
        ]
        if cell.kind in ARITHMETIC:
            return output[: places[-1] + 1]
        is_whole = cell.is_vendors or cell.kind in {*SHIFTS, MEMORY_READ}
        return output if is_whole else tuple(output[index] for index in places)

    def house(self, cell: Cell) -> None:
        """Gives a wire to each part of a cell's result that has none, and asks for a statement."""
        if cell in self._housed:
            return
        self._housed.add(cell)
        scope = self._scope
        computed = set(self.computed(cell))
        for is_homeless, run in groupby(
            cell.output, lambda n: n in computed and n not in scope.homes
        ):
            if is_homeless:
                bits = tuple(run)
                scope.settle(scope.declare(self._wish(cell, bits), bits))
        self.waiting.append((cell, self.subject))

    def _wish(self, cell: Cell, bits: Bits) -> str:
        if name := self._containing.get(bits[0]):
            start = name.bits.index(bits[0])
            if name.bits[start : start + len(bits)] == bits:
                ends = dict.fromkeys((start + len(bits) - 1, start))
                return "_".join((name.text, *map(str, ends if name.bits != bits else ())))
        if cell.is_vendors:
            return f"{cell.name}_out".replace("$", "_")
        return f"{self.subject}_{RESULTS.get(cell.kind, 'term')}"

    def _pieces(self, bits: Bits) -> Iterator[tuple[Wire | Cell | Bits, int, int, int]]:
        """Runs of one wire, one cell or constants, each with its start, stop and repetitions."""
        homes = self._scope.homes
        # A net that nothing here needs can only be filling a gap, where any value will do.
        places = [
            homes.get(net) or (self._drivers[net] if net > 1 and net in self._reads else None)
            for net in bits
        ]
        first = 0
        while first < len(bits):
            place, last = places[first], first + 1
            if place is None:
                while last < len(bits) and places[last] is None:
                    last += 1
                yield tuple(int(net == 1) for net in bits[first:last]), 0, 0, 1
            else:
                owner, start = place
                while last < len(bits) and places[last] == place:
                    last += 1
                if (times := last - first) == 1:
                    while last < len(bits) and places[last] == (owner, start + last - first):
                        last += 1
                yield owner, start, start + (last - first) // times, times
            first = last

    def _can_inline(self, cell: Cell, start: int, stop: int) -> bool:
        if cell.kind not in OPERATORS or cell in self._housed:
            return False
        is_separable = cell.kind in BITWISE or (cell.kind in ARITHMETIC and start == 0)
        if not is_separable and stop - start < len(cell.output):
            return False
        if len(self._uses[cell]) <= 1:
            return True
        is_cheap = len(cell.output) == 1 or cell.kind == "$not"
        return is_cheap and self._operators(cell, MOST_REPEATED) <= MOST_REPEATED

    def _operators(self, cell: Cell, most: int) -> int:
        """How many operators the cell's expression has, counted until they are more than `most`."""
        total = 1
        for bits in cell.inputs.values():
            for owner, *_ in self._pieces(bits):
                if total <= most and isinstance(owner, Cell):
                    total += self._operators(owner, most - total)
        return total

    def operation(self, cell: Cell, start: int, stop: int, depth: int = 0) -> Text:
        """The bits `start` to `stop` of an operator's result."""

        def operand(port: str) -> Text:
            return self.of(cell.operand(port, stop)[start:], depth)

        kind = cell.kind
        if kind in BINARY:
            return self._chain(cell, start, stop, depth)
        if kind in UNARY:
            return prefix(UNARY[kind], operand("A"))
        if kind in REDUCTIONS:
            return prefix(REDUCTIONS[kind], self.of(cell.inputs["A"], depth))
        if kind in COMPARISONS:
            return self._comparison(cell, depth)
        if kind in SHIFTS:
            return self._shift(cell, depth)
        if kind != "$mux":
            raise FlowError(f"the export cannot write a cell of the type {kind} as Verilog")
        select, chosen, other = self.of(cell.inputs["S"], depth), operand("B"), operand("A")
        rest = other.parts if other.operator == "?" else [(bracketed(other), "")]
        parts = [(bracketed(select), " ?"), (bracketed(chosen), " :"), *rest]
        return sequence(parts)._replace(operator="?")

    def _chain(self, cell: Cell, start: int, stop: int, depth: int) -> Text:
        """`a ^ b ^ c` for `(a ^ b) ^ c`, which Verilog groups in the same way."""
        words = []
        while True:
            words.append(cell.operand("B", stop)[start:])
            left = cell.operand("A", stop)[start:]
            (inner, low, high, times), *others = self._pieces(left)
            continues = isinstance(inner, Cell) and inner.kind == cell.kind and times == 1
            if others or left in self._aliases or not continues:
                break
            assert isinstance(inner, Cell)
            if not self._can_inline(inner, low, high):
                break
            cell, start, stop = inner, low, high
        return infix(BINARY[cell.kind], [self.of(w, depth) for w in (left, *reversed(words))])

    def _comparison(self, cell: Cell, depth: int) -> Text:
        width = max(1, *map(len, cell.inputs.values()))
        sides = [self.of(cell.operand(port, width), depth) for port in "AB"]
        if cell.flag("A_SIGNED") and cell.kind not in ("$eq", "$ne"):
            sides = [group("$signed(", [side], ")") for side in sides]
        return infix(COMPARISONS[cell.kind], sides)

    def _shift(self, cell: Cell, depth: int) -> Text:
        width, word, distance = len(cell.output), cell.inputs["A"], cell.inputs["B"] or (0,)
        if cell.kind == "$shift":
            return self._part(cell, depth)
        operator = SHIFTS[cell.kind]
        sides = [self.of(cell.operand("A", width), depth), self.of(distance, depth)]
        assert len(word) <= width
        if cell.kind != "$sshr":
            return infix(operator, sides)
        signed = infix(operator, [group("$signed(", sides[:1], ")"), sides[1]])
        return group("$unsigned(", [signed], ")")

    def _part(self, cell: Cell, depth: int) -> Text:
        """An indexed part-select, of a word that is first extended to hold every part."""
        width, offset = len(cell.output), cell.inputs["B"] or (0,)
        farthest = 2 ** len(offset) - 1
        scaling, _ = self._drivers.get(offset[0], (None, 0))
        if scaling and scaling.kind == "$mul" and scaling.output == offset:
            index, stride = scaling.inputs["A"], scaling.inputs["B"]
            if is_constant(stride) and not scaling.flag("A_SIGNED"):
                farthest = (2 ** len(index) - 1) * value_of(stride)
        word = cell.operand("A", max(width, len(cell.inputs["A"])))
        word = resized(word, max(len(word), farthest + width, 2))
        wire = self.wire_of(word, "table" if is_constant(word) else "parts")
        start = self.of(resized(offset, (len(word) - 1).bit_length()), depth)
        return group(f"{wire.name}[", [start], "]" if width == 1 else f" +: {width}]")

    def edge(self, cell: Cell) -> str:
        """The event that clocks a cell."""
        clock = self.wire_of(cell.inputs["CLK"], "clock")
        return f"{'posedge' if cell.flag('CLK_POLARITY') else 'negedge'} {clock.name}"
