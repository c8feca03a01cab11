"""The datasheet's block diagram, from a core's real hierarchy and the nets between its blocks.

The path of messages runs down the left column, and the control is in the right. An arrow between
neighbours is straight, and every other has a lane of its own between the columns.
"""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from amaranth_src.datapath import Datapath

from .interface import Port
from .verilog.netlist import Block
from .verilog.reader import read
from .verilog.sources import Source
from .verilog.text import unnumbered
from .verilog.usage import Usage

#: Fewer wires than this between two blocks are handshakes and flags, which are not drawn.
FEWEST_WIRES = 8
#: In pixels, and in characters for the text in a box.
BOX_WIDTH, BOX_GAP, LINE_HEIGHT, LANE_WIDTH, MARGIN, TEXT_WIDTH = 300, 34, 16, 16, 12, 41
INTERFACES = {
    "s_axis": "Input, AXI4-Stream",
    "m_axis": "Output, AXI4-Stream",
    "s_axi": "Registers, AXI4-Lite",
    "wb": "Registers, Wishbone",
    "key": "The key",
}


@dataclass(eq=False)
class Box:
    """A block, several like it, or an interface of the core."""

    title: str
    lines: list[str]
    on_message_path: bool
    is_interface: bool = False
    count: int = 1
    inputs: set[int] = field(default_factory=set)
    outputs: set[int] = field(default_factory=set)
    x: int = 0
    y: int = 0
    height: int = 0


class Arrow(NamedTuple):
    points: list[tuple[int, int]]
    wires: int
    label_at: tuple[int, int]


class BlockDiagram:
    box_width, line_height = BOX_WIDTH, LINE_HEIGHT

    def __init__(self, rtlil: str, source: Source, ports: Sequence[Port]) -> None:
        top = read(rtlil)
        self._usage = Usage(top)
        core = top.children[0]
        self.boxes = [*_interfaces(core, ports), *self._blocks(core, source.child(core.name))]
        links = self._links()
        columns = [
            _in_order([box for box in self.boxes if box.on_message_path == is_left], links)
            for is_left in (True, False)
        ]
        neighbours = {frozenset(pair) for column in columns for pair in pairwise(column)}
        routed = [link for link in links if frozenset(link) not in neighbours]
        self._place(columns, routed)
        straight = [link for link in links if link not in routed]
        self.arrows = [_straight(*link, links[link]) for link in straight]
        self.arrows += self._in_lanes({link: links[link] for link in routed})
        self.width = MARGIN + max(box.x + BOX_WIDTH for box in self.boxes)
        self.width = max(self.width, *(MARGIN + x for a in self.arrows for x, _ in a.points))
        self.height = MARGIN + max(box.y + box.height for box in self.boxes)

    def _blocks(self, core: Block, source: Source) -> list[Box]:
        boxes: dict[tuple[str, str], Box] = {}
        for block, origin, is_within_datapath in _parts(core, source, False):
            if (key := (origin.kind, unnumbered(block.name))) in boxes:
                boxes[key].count += 1
                boxes[key].title = unnumbered(block.name)
            else:
                boxes[key] = Box(block.name, _description(block, origin), is_within_datapath)
            boxes[key].inputs |= self._usage.inputs[block]
            boxes[key].outputs |= self._usage.outputs[block]
        return list(boxes.values())

    def _links(self) -> dict[tuple[Box, Box], int]:
        """The wires from each box to each other, through any logic that is in neither."""
        owners = {net: box for box in self.boxes for net in box.outputs}
        links: Counter[tuple[Box, Box]] = Counter()
        for box in self.boxes:
            seen, waiting = set(box.inputs), sorted(box.inputs)
            while waiting:
                if (net := waiting.pop()) in owners:
                    links[owners[net], box] += 1
                else:
                    waiting += sorted(earlier := self._usage.sources(net) - seen)
                    seen |= earlier
        return {(a, b): n for (a, b), n in links.items() if n >= FEWEST_WIRES and a is not b}

    def _place(self, columns: list[list[Box]], routed: list[tuple[Box, Box]]) -> None:
        ends = Counter(box for link in routed for box in link)
        right = MARGIN + BOX_WIDTH + 2 * BOX_GAP + LANE_WIDTH * len(routed)
        # The columns are half a line apart, so that no arrows from the two can overlap.
        for column, x, y in zip(columns, (MARGIN, right), (0, LINE_HEIGHT // 2), strict=True):
            for box in column:
                box.x, box.y = x, MARGIN + y
                box.height = LINE_HEIGHT * max(len(box.lines) + 2, ends[box] + 1)
                y += box.height + 2 * LINE_HEIGHT

    def _in_lanes(self, links: dict[tuple[Box, Box], int]) -> Iterator[Arrow]:
        taken: dict[Box, int] = defaultdict(int)

        def edge(box: Box) -> tuple[int, int]:
            taken[box] += 1
            return box.x + BOX_WIDTH * box.on_message_path, box.y + LINE_HEIGHT * taken[box]

        # The shortest get the innermost lanes, and so cross the fewest others.
        for index, link in enumerate(sorted(links, key=lambda link: abs(link[0].y - link[1].y))):
            (x0, y0), (x1, y1) = map(edge, link)
            lane = MARGIN + BOX_WIDTH + BOX_GAP + LANE_WIDTH * index + LANE_WIDTH // 2
            label_at = x0 + (4 if link[0].on_message_path else -28), y0 - 3
            yield Arrow([(x0, y0), (lane, y0), (lane, y1), (x1, y1)], links[link], label_at)


def _interfaces(core: Block, ports: Sequence[Port]) -> Iterator[Box]:
    nets = {signal.name: signal.bits for signal in core.signals}
    for name, meaning in INTERFACES.items():
        if members := [port for port in ports if name in (port.interface, port.name)]:
            box = Box(name, [meaning], name.endswith("axis"), is_interface=True)
            for port in members:
                (box.outputs if port.is_input else box.inputs).update(nets.get(port.name, ()))
            yield box


def _parts(block: Block, source: Source, is_within: bool) -> Iterator[tuple[Block, Source, bool]]:
    """The blocks in `block`, with a datapath's own in its place, and whether they are those."""
    for child in block.children:
        origin = source.child(child.name)
        if isinstance(origin.origin, Datapath):
            yield from _parts(child, origin, True)
        else:
            yield child, origin, is_within


def _description(block: Block, source: Source) -> list[str]:
    sentence = source.summary.replace("`", "").partition(". ")[0].removesuffix(".")
    parts = Counter(unnumbered(child.name) for child in block.children)
    listed = ", ".join(name + f" ({count})" * (count > 1) for name, count in parts.items())
    paragraphs = (sentence, listed and f"Contains {listed}")
    return [line for text in paragraphs if text for line in textwrap.wrap(f"{text}.", TEXT_WIDTH)]


def _in_order(boxes: list[Box], links: dict[tuple[Box, Box], int]) -> list[Box]:
    """Inputs first and the output last. Between them, each box follows those that feed it."""
    ordered: list[Box] = []

    def rank(box: Box) -> tuple[bool, bool, bool, int]:
        is_fed = any((earlier, box) in links for earlier in ordered)
        awaited = sum((later, box) in links for later in boxes)
        return box.title == "m_axis", not box.is_interface, not is_fed, awaited

    while boxes:
        ordered.append(min(boxes, key=rank))
        boxes.remove(ordered[-1])
    return ordered


def _straight(source: Box, sink: Box, wires: int) -> Arrow:
    is_downward = source.y < sink.y
    x = source.x + BOX_WIDTH // 2 + (0 if is_downward else 2 * BOX_GAP)
    y0, y1 = source.y + source.height * is_downward, sink.y + sink.height * (not is_downward)
    return Arrow([(x, y0), (x, y1)], wires, (x + 7, (y0 + y1) // 2 + 3))
