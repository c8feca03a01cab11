"""Welte and Zambreno's SipHash core on two Zynq boards."""

from collections.abc import Sequence

from .record import Cells, Derived, Paper, PublishedTable

PAPER = Paper(
    key="welte-siphash",
    authors=("Benjamin Welte", "Joseph Zambreno"),
    title="An FPGA Implementation of SipHash",
    details={"booktitle": "Reconfigurable Architectures Workshop (RAW)", "year": "2023"},
)
ZEDBOARD, ZCU106 = "Zedboard (XC7Z020)", "ZCU106 (XCZU7EV)"
#: The parts' capacities, which the paper's percentages refer to.
CAPACITY = {
    ZEDBOARD: {"device_luts": 53_200, "device_ffs": 106_400},
    ZCU106: {"device_luts": 230_400, "device_ffs": 460_800},
}
SOFTWARE_TOLERANCE = 0.05
DMA_CLOCK = "On the ZCU106, 214.3 MHz is the limit of the test bench's DMAs, not of the core."


def _share(resource: str, plural: str) -> Derived:
    return Derived(
        f"{resource}_percent",
        f"The percentage of the part's {plural}",
        (resource, f"device_{resource}"),
        lambda used, available: 100 * used / available,
    )


def single_core(row: Cells, table: Sequence[Cells]) -> Cells:
    """The first row of the same board and algorithm."""
    return next(r for r in table if all(r[name] == row[name] for name in ("device", "algorithm")))


def _same_software(row: Cells, table: Sequence[Cells]) -> str | None:
    rate, single = row["software_gbps"], single_core(row, table)["software_gbps"]
    if abs(rate / single - 1) <= SOFTWARE_TOLERANCE:
        return None
    return (
        f"The speed-up implies software at {rate:.2f} Gb/s, and the single core's at {single:.2f}."
    )


UTILIZATION = PublishedTable(
    name="welte-2",
    paper=PAPER,
    place="Table II",
    title="Area and clock of a SipHash core",
    common={"flow": "vivado"},
    # Section IV: the core takes a 64-bit word in every cycle.
    extend=lambda row: CAPACITY[row["device"]] | {"cycles_per_byte": 1 / 8},
    checks=(_share("luts", "LUTs"), _share("ffs", "registers")),
    notes=(DMA_CLOCK, "The paper's areas are after synthesis, and include its bus wrapper."),
)
THROUGHPUT = PublishedTable(
    name="welte-3",
    paper=PAPER,
    place="Table III",
    title="SipHash throughput from DRAM, and speed-up over software",
    common={"flow": "vivado"},
    extend=lambda row: {"software_gbps": float(row["gbps"] / row["speedup"])},
    checks=(_same_software,),
    notes=(
        "A published row's software rate is its throughput over its speed-up; it is not printed.",
        "The text gives 13.7 Gb/s for one core on the ZCU106, which is 64 bits times the clock,"
        " 111 Gb/s for 14 cores, and for software on an Alder Lake i7 11.08 Gb/s (SipHash-2-4)"
        " and 13.04 Gb/s (SipHash-1-3).",
    ),
)
RELATED_WORK = PublishedTable(
    name="welte-4",
    paper=PAPER,
    place="Table IV",
    title="SipHash implementations compared",
    extend=lambda row: {"flow": "vivado"} if row["device"] == ZCU106 else {},
    notes=(DMA_CLOCK, "The rows of other authors are as Welte and Zambreno quote them."),
)
TABLES = (UTILIZATION, THROUGHPUT, RELATED_WORK)
