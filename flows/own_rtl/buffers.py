"""The vendors' clock and pad buffers. They hold no logic, so on every target they become wires."""

from collections.abc import Iterable
from typing import NamedTuple


class Buffer(NamedTuple):
    #: In the vendor's order, with spaces between them.
    pins: str
    output: str = "O"
    #: The output in Verilog. A clock with an enable is gated, and refused, unless that is constant.
    function: str = "I"


BUFFERS = {
    # AMD. Gowin has the first three too.
    **dict.fromkeys(("BUFG", "IBUF", "OBUF", "BUFH", "BUFIO", "BUFMR", "IBUFG"), Buffer("O I")),
    **dict.fromkeys(("BUFGCE", "BUFHCE"), Buffer("O CE I", function="I & CE")),
    # AMD's and Gowin's differential inputs.
    **dict.fromkeys(("IBUFDS", "IBUFGDS", "TLVDS_IBUF", "ELVDS_IBUF"), Buffer("O I IB")),
    # Lattice.
    **dict.fromkeys(("IB", "IBPD", "IBPU", "OB"), Buffer("I O")),
    "DCCA": Buffer("CLKI CE CLKO", "CLKO", "CLKI & CE"),
    "DCC": Buffer("CE CLKI CLKO", "CLKO", "CLKI & CE"),
    "SB_GB": Buffer(
        "USER_SIGNAL_TO_GLOBAL_BUFFER GLOBAL_BUFFER_OUTPUT",
        "GLOBAL_BUFFER_OUTPUT",
        "USER_SIGNAL_TO_GLOBAL_BUFFER",
    ),
}
#: The settings that any buffer takes and ignores, each with a VHDL type and default.
SETTINGS = {
    **dict.fromkeys(("IOSTANDARD", "SLEW", "CAPACITANCE", "DQS_BIAS"), 'string := ""'),
    **dict.fromkeys(("IBUF_DELAY_VALUE", "IFD_DELAY_VALUE"), 'string := ""'),
    **dict.fromkeys(("CE_TYPE", "SIM_DEVICE", "DCCEN"), 'string := ""'),
    **dict.fromkeys(("IBUF_LOW_PWR", "DIFF_TERM"), "boolean := false"),
    **dict.fromkeys(("DRIVE", "INIT_OUT"), "integer := 0"),
}
#: The vendors' names for the VHDL package that declares their cells.
VENDOR_PACKAGES = ("vcomponents", "components")


def verilog_models(names: Iterable[str]) -> str:
    settings = ", ".join(f"{setting} = 0" for setting in SETTINGS)
    text = ""
    for name in sorted(names):
        pins, output, function = BUFFERS[name]
        ports = (f"{'output' if pin == output else 'input'} wire {pin}" for pin in pins.split())
        text += f"module {name} #(parameter {settings}) ({', '.join(ports)});\n"
        text += f"  assign {output} = {function};\nendmodule\n"
    return text


def vhdl_package(package: str) -> str:
    """A stand-in for one of `VENDOR_PACKAGES`, which declares only the buffers."""
    generics = "; ".join(f"{setting} : {kind}" for setting, kind in SETTINGS.items())
    text = f"library ieee; use ieee.std_logic_1164.all;\npackage {package} is\n"
    for name, (pins, output, _) in BUFFERS.items():
        ports = (f"{pin} : {'out' if pin == output else 'in'} std_ulogic" for pin in pins.split())
        text += (
            f"component {name} generic ({generics}); port ({'; '.join(ports)}); end component;\n"
        )
    return text + "end;\n"
