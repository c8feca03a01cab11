"""What a column's heading means."""

import re
from decimal import Decimal

#: Each field's other spellings, without case, spaces or punctuation.
SPELLINGS = {
    "label": "name design implementation variant core work",
    "algorithm": "algo hash function",
    "citation": "source reference ref paper",
    "device": "target fpga part platform technology board",
    "flow": "tool tools",
    "notes": "note comment comments remark remarks",
    "area": "",
    "area_unit": "unit",
    "luts": "lut arealuts arealut",
    "slices": "slice areaslices",
    "ge": "ges areage gateequivalents",
    "kge": "areakge",
    "ffs": "ff flipflops registers regs",
    "brams": "bram blockrams",
    "fmax_mhz": "mhz fmax clockmhz frequencymhz freqmhz maxfreqmhz maxfrequencymhz",
    "cycles_per_byte": "cyclesbyte cpb",
    "gbps": "throughputgbps",
    "mbps": "throughputmbps",
    "gbytes_per_s": "throughputgbytespers",
    "mbytes_per_s": "throughputmbytespers",
    "power_w": "w watts powerwatts totalpowerw",
    "power_mw": "mw totalpowermw",
    "power_uw": "uw totalpoweruw",
    "dynamic_power_w": "dynamicw",
    "dynamic_power_mw": "dynamicmw",
    "dynamic_power_uw": "dynamicuw",
}
FIELDS = {
    spelling: field
    for field, others in SPELLINGS.items()
    for spelling in (field.replace("_", ""), *others.split())
}
#: The columns of areas, each with its unit; the first that a row fills counts.
AREA_UNITS = {"luts": "LUTs", "slices": "slices", "ge": "GE", "kge": "kGE"}
WATTS = {"w": Decimal(1), "mw": Decimal("1e-3"), "uw": Decimal("1e-6")}
#: The figures that come in several units: each column, with the stored amount for one of its unit.
CONVERTED = {
    "gbps": {
        "gbps": Decimal(1),
        "mbps": Decimal("1e-3"),
        "gbytes_per_s": Decimal(8),
        "mbytes_per_s": Decimal("8e-3"),
    },
    **{
        f"{power}_w": {f"{power}_{unit}": watts for unit, watts in WATTS.items()}
        for power in ("power", "dynamic_power")
    },
}
#: Headings that mean a figure, but do not say in which unit.
NEEDS_UNIT = {
    **dict.fromkeys(("throughput", "rate"), "Gb/s"),
    **dict.fromkeys(("frequency", "clock"), "MHz"),
    **dict.fromkeys(("power", "totalpower", "dynamicpower"), "mW"),
}


def plain(heading: str) -> str:
    """Letter case matters only in units, where it tells MB/s from Mb/s."""
    text = re.sub(r"(?i)([gm])bytes?/s(ec)?", r"\1bytespers", heading)
    text = re.sub(r"([GM])B(/s(ec)?|ps)", r"\1bytespers", text)
    text = re.sub(r"([gm])b(its?)?/s(ec)?", r"\1bps", text.lower())
    return re.sub(r"[\W_]", "", re.sub("[\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]", "u", text))


def field_of(heading: str) -> str | None:
    return FIELDS.get(plain(heading))
