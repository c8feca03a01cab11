"""Welte's Table III and Figures 5 and 6, which depend on the system around the cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from amaranth_src import Variant
from db.published import Cells, welte
from db.software import software_rates
from reports.table import Table

from ..bench import software_rate
from ..bench.software_rate import LONG_MESSAGE_BYTES
from .columns import columns
from .comparison import Comparison
from .counterparts import Reader
from .system_model import MEMORIES, PORTS, START_CYCLES, WORD_BITS, System

MODEL = (
    "Modelled figures are computed and not measured: a DMA for each core, four shared memory ports"
    " and one DRAM, at the paper's clocks. The parameters come from AMD's manuals, the authors'"
    " Vivado projects and the single-core rows, and none from a row with more cores."
)
SINGLE_CORE_ROWS = [row for row in welte.THROUGHPUT.rows if row["cores"] == 1]


def system_of(row: Cells) -> System:
    """The model of a published row's board and algorithm."""
    return System(
        memory=MEMORIES[row["device"]],
        core_mhz=float(welte.single_core(row, welte.UTILIZATION.rows)["fmax_mhz"]),
        final_rounds=Variant.parse(row["algorithm"]).d,
    ).calibrated(float(welte.single_core(row, SINGLE_CORE_ROWS)["gbps"]))


def _modelled(row: Cells, cores: int, published_gbps: float | None) -> Cells:
    gbps, limit = system_of(row).rate(cores)
    error = 100 * (gbps / float(published_gbps) - 1) if published_gbps else None
    return {"modelled_gbps": gbps, "limit": limit, "error_percent": error}


class SystemThroughput(Comparison):
    """Table III, with the model's figure in each published row, and this host's software."""

    def __call__(self, reader: Reader) -> Table:
        table = super().__call__(reader)
        rows = [row if row.get("counterpart") else self._with_model(row) for row in table.rows]
        software = list(self._software(reader))
        timed = any(row.get("basis") for row in software)
        return replace(
            table,
            rows=rows + software,
            notes=(*table.notes, MODEL, _errors(rows)),
            method=f"{table.method} {software_rate.METHOD * timed}".strip(),
        )

    def _with_model(self, row: Cells) -> Cells:
        remarks = ["The model is calibrated on this row, so its error proves nothing."]
        modelled = _modelled(row, int(row["cores"]), row["gbps"])
        return row | modelled | {"remarks": remarks if row["cores"] == 1 else []}

    def _software(self, reader: Reader) -> Iterator[Cells]:
        stored, advice = software_rates(reader.store), reader.advice(self.published.name)
        for algorithm in software_rate.FUNCTIONS:
            row: Cells = {"label": f"{algorithm} in software", "counterpart": True}
            rates = [rate for rate in stored if rate.algorithm == algorithm]
            if not rates:
                yield row | {"device": "this host", "remarks": [advice]}
            for rate in rates:
                spread = f"The trials gave {rate.gbps_low:.2f} to {rate.gbps_high:.2f} Gb/s."
                yield row | {
                    "device": rate.cpu,
                    "flow": rate.library,
                    "basis": "timed",
                    "software_gbps": rate.gbps,
                    "remarks": [spread],
                }


def _errors(rows: list[Cells]) -> str:
    modelled = [row for row in rows if "modelled_gbps" in row]
    unshared = [abs(row["error_percent"]) for row in modelled if row["cores"] <= PORTS]
    shared = [row["error_percent"] for row in modelled if row["cores"] > PORTS]
    return (
        f"The model is within {max(unshared):.1f}% up to {PORTS} cores. In the {len(shared)} rows"
        f" with more it is off by {min(shared):+.1f}% to {max(shared):+.1f}%: it has no loss from"
        " contention for a port."
    )


@dataclass(frozen=True, kw_only=True)
class ModelledPlot:
    """The model's counterpart of one of the paper's plots, as rows."""

    name: str
    place: str
    title: str
    figures: tuple[str, ...]
    #: The points of the curve of one board and algorithm, given its single-core row.
    curve: Callable[[Cells], Iterator[Cells]]
    note: str

    def __call__(self, reader: Reader) -> Table:
        return Table(
            name=self.name,
            title=self.title,
            columns=columns(("label", "device", "basis", *self.figures)),
            rows=[
                {"label": row["label"], "device": row["device"], "basis": "modelled"} | point
                for row in SINGLE_CORE_ROWS
                for point in self.curve(row)
            ],
            notes=(MODEL, self.note),
            paper=welte.PAPER,
            place=self.place,
            lists_designs=False,
        )


def _by_size(single: Cells) -> Iterator[Cells]:
    variant, system = Variant.parse(single["algorithm"]), system_of(single)
    word_bytes = WORD_BITS // 8
    for size in (2**n for n in range(3, LONG_MESSAGE_BYTES.bit_length())):
        gbps, limit = system.rate(1, size)
        compression = variant.c * size / word_bytes
        software = single["software_gbps"] * compression / (compression + variant.d)
        yield {
            "message_bytes": size,
            "modelled_gbps": gbps,
            "modelled_speedup": gbps / software,
            "limit": limit,
        }


def _by_cores(single: Cells) -> Iterator[Cells]:
    published = {
        row["cores"]: row["gbps"]
        for row in welte.THROUGHPUT.rows
        if welte.single_core(row, SINGLE_CORE_ROWS) is single
    }
    for cores in range(1, int(max(published)) + 1):
        point = _modelled(single, cores, published.get(cores))
        yield point | {
            "cores": cores,
            "modelled_gbps_per_core": point["modelled_gbps"] / cores,
            "published_gbps": published.get(cores),
        }


PLOTS = (
    ModelledPlot(
        name="welte-fig5",
        place="Figure 5",
        title="Modelled throughput and speed-up of one SipHash core, by message size",
        figures=("message_bytes", "modelled_gbps", "modelled_speedup", "limit"),
        curve=_by_size,
        note=f"Short messages' rates are optimistic: start-up is the DMA's {START_CYCLES} cycles,"
        " without the processor's share. Software takes time in proportion to its rounds, at the"
        " rate that Table III implies. The plot's own points are not transcribed, so there is no"
        " error to give.",
    ),
    ModelledPlot(
        name="welte-fig6",
        place="Figure 6",
        title="Modelled total and average SipHash throughput, by number of cores",
        figures=(
            *("cores", "modelled_gbps", "modelled_gbps_per_core", "limit"),
            *("published_gbps", "error_percent"),
        ),
        curve=_by_cores,
        note="Published rates are those of Table III. The paper's text adds a peak of 111 Gb/s,"
        " with 14 cores on the ZCU106.",
    ),
)
