"""The flip-flops of Welte and Zambreno's core and of ours, part by part."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from amaranth_src import Variant
from db.published import Cells, welte
from reports.breakdown import Blocks
from reports.table import Column, Table

from ..results.breakdown import breakdown
from .comparison import TARGETS, Comparison
from .counterparts import Counterpart, Reader

NAME = "welte-2-ffs"
#: The paper's core, with its registers where the authors have them.
REPRODUCTION = "{algorithm}-welte-w64-x1"
ALGORITHMS = ("siphash-2-4", "siphash-1-3")
#: The first of these that has been synthesized gives our side.
OUR_TARGETS = (TARGETS[welte.ZEDBOARD], Counterpart._field_defaults["target"])
#: Each block, by the start of its name in `explore show`. The first that matches takes it.
BLOCKS = {"queue": "hasher.engine.queue", "engine": "hasher", "key": "key_store", "bus": ""}
WORD, STATE, KEY, BUS_WORD = 64, 256, 128, 32
#: The count of digests, the last digest, and the data of a read.
READABLE = BUS_WORD + WORD + BUS_WORD

#: A count of flip-flops, given the rounds of finalization.
Count = Callable[[int], int]


class Part(NamedTuple):
    block: str
    name: str
    theirs: Count
    #: With none, it is what the block's other parts leave of its measured flip-flops.
    ours: Count | None
    cures: str = ""
    why: str = ""


def _bits(count: int) -> Count:
    return lambda d: count


#: Theirs are counted in SipHash_x_y.vhd and SipHash_X_Y_v1_0_S00_AXI.vhd.
PARTS = (
    Part("engine", "State", _bits(STATE), _bits(STATE)),
    Part("engine", "Stages of finalization", lambda d: STATE * (d - 1), lambda d: STATE * (d - 1)),
    Part(
        "engine",
        "Control, and TID",
        lambda d: d + 2,
        None,
        "wrong digest of back-to-back messages; TLAST counts without TVALID",
        "Theirs takes a digest a cycle late, so a message that another follows at once gets a wrong"
        " one. It also gives a digest for a TLAST that comes with TVALID low.",
    ),
    Part(
        "queue",
        "Digest register or queue",
        _bits(WORD + 1),
        None,
        "a waiting digest is overwritten",
        "Our digests wait in LUT RAM, which counts as LUTs, and a full queue stops the input.",
    ),
    Part("key", "Key", _bits(KEY), _bits(KEY)),
    Part(
        "key",
        "Staged key, and its checks",
        _bits(0),
        None,
        "a partly written key is used",
        "Theirs hashes under each word of a key as it is written, so a master that can write one"
        " part can search for the rest. Theirs can also be read back; curing that costs nothing.",
    ),
    Part("bus", "Count, digest and read data", _bits(READABLE), _bits(READABLE)),
    Part(
        "bus",
        "Latched half of the digest",
        _bits(0),
        _bits(BUS_WORD),
        "two reads can mix two digests",
    ),
    Part(
        "bus",
        "Handshakes and resets",
        _bits(BUS_WORD + 12),
        None,
        "none",
        "Their soft reset is one bit of a register of 32.",
    ),
)


class WithRegisters(Comparison):
    """Table II, with the account of its flip-flops below it."""

    def __call__(self, reader: Reader) -> Table:
        return replace(super().__call__(reader), annexes=[registers_table(reader)])


def registers_table(reader: Reader) -> Table:
    rows: list[Cells] = [
        {"label": part.name, "block": part.block, "cures": part.cures}
        | {"remarks": [part.why] * bool(part.why)}
        for part in PARTS
    ]
    total: Cells = {"label": "All", "remarks": []}
    columns, notes = [Column("label", "Part"), Column("block", "Block")], []
    for algorithm in ALGORITHMS:
        variant = Variant.parse(REPRODUCTION.format(algorithm=algorithm))
        ours, source = _ours(reader, variant)
        counts = {"theirs": [part.theirs(variant.d) for part in PARTS]}
        if ours:
            counts["ours"] = ours
            counts["more"] = [a - b for a, b in zip(ours, counts["theirs"], strict=True)]
        for side, spec in {"theirs": ",.0f", "ours": ",.0f", "more": "+,.0f"}.items():
            key = f"{side}_{variant.c}_{variant.d}"
            columns.append(Column(key, f"{variant.c}-{variant.d} {side}", spec))
            if side in counts:
                for row, count in zip(
                    [*rows, total], [*counts[side], sum(counts[side])], strict=True
                ):
                    row[key] = count
        notes.append(f"{algorithm}: {source}")
    return Table(
        name=NAME,
        title="Flip-flops of the paper's SipHash core and of ours, by part",
        columns=[*columns, Column("cures", "Fault of theirs that it cures")],
        rows=[*rows, total],
        notes=[
            "Theirs are counted in the authors' source, bwelte99/SipHash-FPGA-Accelerator at"
            " 73f3667, and add up to within 3 of each row of the paper's Table II. Ours are"
            " measured for each block, and divided within it by the widths of its registers.",
            *notes,
        ],
        lists_designs=False,
    )


def _ours(reader: Reader, variant: Variant) -> tuple[list[int] | None, str]:
    """Our count for each part, and where it comes from or why there is none."""
    places = (Counterpart(variant.name, target) for target in OUR_TARGETS)
    for place in sorted(places, key=lambda place: place in reader.results.stale):
        point = reader.results.measured.get(place)
        _, blocks = breakdown(reader.results.runs(point) if point else [])
        # The blocks of an earlier design need not hold today's parts.
        if blocks and min(counts := list(_counts(blocks, variant.d))) >= 0:
            advice = f" {reader.advice('welte-2', stale=True)}" * (place in reader.results.stale)
            return counts, f"ours is {variant} on {place.target}, by Yosys.{advice}"
    return None, reader.advice("welte-2")


def _counts(blocks: Blocks, d: int) -> Iterator[int]:
    rest = dict.fromkeys(BLOCKS, 0)
    for name, amounts in blocks.items():
        rest[next(b for b, start in BLOCKS.items() if name.startswith(start))] += amounts["ffs"]
    for part in PARTS:
        rest[part.block] -= part.ours(d) if part.ours else 0
    return (part.ours(d) if part.ours else rest[part.block] for part in PARTS)
