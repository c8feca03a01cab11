"""The FPGA families. A new one is a module here and a line in `FAMILIES`.

Importing this package does not import Amaranth.
"""

from . import ecp5, gowin, ice40, nexus, xilinx
from .family import Device, Family

__all__ = ["FAMILIES", "Device", "Family"]

#: By `Device.family`. The first device of the first family is the default target.
FAMILIES = {
    "ecp5": ecp5.FAMILY,
    "ice40": ice40.FAMILY,
    "gowin": gowin.FAMILY,
    "nexus": nexus.FAMILY,
    "xc7": xilinx.SERIES_7,
    "xcup": xilinx.ULTRASCALE,
}
