"""The area of each block of a design's hierarchy."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from ..families import Family
from ..open_flow import count
from ..runner import Products
from .origins import COUNTED, Block, read_origins

#: The resources that are given for each block, in this order.
BY_BLOCK = ("luts", "ffs", "brams")


def read_blocks(family: Family, synthesized: Products, copies: int = 1) -> dict[str, list[int]]:
    """The `BY_BLOCK` of each block without the blocks inside it. The top's name is empty."""
    origins = read_origins(synthesized.folder, COUNTED, "top")
    names = _folded({origins.block(cell) for cell in origins.cells})
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for name, cell in origins.cells.items():
        cells[names[origins.block(name)]][cell["type"]] += copies
    areas = {name: count(family, types) for name, types in sorted(cells.items())}
    blocks = {name: [area[each] for each in BY_BLOCK] for name, area in areas.items()}
    return {name: amounts for name, amounts in blocks.items() if any(amounts)}


def _folded(blocks: Collection[Block]) -> dict[Block, str]:
    """A name for each block. Siblings that differ only in a number share one, such as `add*`.

    A first level with only one name is left out, so that one core reads the same as several.
    """
    siblings = defaultdict(set)
    for block in blocks:
        for depth in range(len(block)):
            siblings[_starred(block[: depth + 1])].add(block[depth])

    def fold(block: Block) -> Block:
        starred = _starred(block)
        return tuple(
            starred[depth] if len(siblings[starred[: depth + 1]]) > 1 else name
            for depth, name in enumerate(block)
        )

    folded = {block: fold(block) for block in blocks}
    skipped = int(len({block[0] for block in folded.values() if block}) == 1)
    return {block: ".".join(names[skipped:]) for block, names in folded.items()}


def _starred(block: Block) -> Block:
    return tuple(re.sub(r"\d+(_\d+)*", "*", name) for name in block)
