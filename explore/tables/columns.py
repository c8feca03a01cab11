"""The columns of tables, by key: the fields of a row, and the figures that only papers have."""

from collections.abc import Iterable

from db import FIELDS
from reports.table import Column

#: Their unit alone would not tell these fields from `gbps`.
OTHER_RATES = ("gbps_single", "gbps_mixed")
POWERS = ("power_w", "dynamic_power_w")
SPEEDUP_KILOBYTES = (10, 100, 500, 1000, 5000)

COLUMNS = {
    column.key: column
    for column in (
        *(Column(n, f.unit or f.label, f.format or None) for n, f in FIELDS.items()),
        *(Column(n, f"{FIELDS[n].label} Gb/s", FIELDS[n].format) for n in OTHER_RATES),
        *(Column(n, f"{FIELDS[n].label} W", FIELDS[n].format) for n in POWERS),
        Column("label", "Design"),
        Column("algorithm", "Algorithm"),
        Column("citation", "Citation"),
        Column("device", "Device"),
        Column("flow", "Flow"),
        Column("cores", "Cores", ".0f"),
        Column("message_bytes", "Bytes", ",.0f"),
        Column("area", "Area", ",.0f"),
        Column("area_unit", "Unit"),
        Column("luts_percent", "% of LUTs", ".2f"),
        Column("ffs_percent", "% of FFs", ".2f"),
        Column("slices", "Slices", ",.0f"),
        Column("board_mhz", "Board MHz", ".1f"),
        Column("second_board_mhz", "Board 2 MHz", ".1f"),
        Column("mean_mhz", "Mean MHz", ".1f"),
        Column("deviation_mhz", "Std. dev. MHz", ".1f"),
        Column("bus_bits", "Bus bits", ".0f"),
        Column("block_bits", "Block bits", ",.0f"),
        Column("hash_cycles", "Cycles for N blocks"),
        Column("cycles_per_block", "cycles/block", ".4g"),
        Column("formula_gbps", "Formula Gb/s", ".3f"),
        Column("board_gbps", "Timed Gb/s", ".3f"),
        Column("mbps", "Mb/s", ",.0f"),
        Column("mbytes_per_s", "MB/s", ",.0f"),
        Column("mbps_per_slice", "Mb/s/slice", ".2f"),
        Column("speedup", "Speed-up", ".2f"),
        Column("software_gbps", "Software Gb/s", ".2f"),
        Column("modelled_gbps", "Modelled Gb/s", ".2f"),
        Column("modelled_gbps_per_core", "Modelled Gb/s per core", ".2f"),
        Column("modelled_speedup", "Modelled speed-up", ".2f"),
        Column("published_gbps", "Published Gb/s", ".2f"),
        Column("error_percent", "Error %", "+z.1f"),
        Column("limit", "Limit"),
        *(Column(f"speedup_{size}kb", f"{size:,} kB", ",.0f") for size in SPEEDUP_KILOBYTES),
    )
}


def columns(keys: Iterable[str]) -> list[Column]:
    """`luts_ratio` and the like are ours over the published figure."""
    return [
        COLUMNS.get(key)
        or Column(key, f"{COLUMNS[key.removesuffix('_ratio')].heading} ratio", ".2f")
        for key in keys
    ]
