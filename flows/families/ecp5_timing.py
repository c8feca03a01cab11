"""What nextpnr's own timing of an ECP5 leaves out or gets wrong."""

from typing import NamedTuple

from .family import ClockLimit
from .sdf import Pin, TimingGraph


class Grade(NamedTuple):
    #: The fastest clocks, in MHz, that the primary clock tree and a block RAM are specified for.
    clock_tree_mhz: float
    block_ram_mhz: float
    #: The least and greatest ps from the carry into an adder cell's second half to its sum.
    second_sum_ps: tuple[int, int]


#: The clock tree's limits are the family data sheet's. The others follow from Project Trellis's
#: timing tables, which have a block RAM's least pulse width. The 5G parts are specified as grade 8.
GRADES = {
    "6": Grade(257, 1e6 / 4718, (295, 403)),
    "7": Grade(303, 1e6 / 3934, (251, 349)),
    "8": Grade(370, 1e6 / 3684, (207, 293)),
    "5G": Grade(370, 1e6 / 3684, (162, 230)),
}


def grade_of(part: str) -> Grade:
    series, _, speed = part.split("-")
    return GRADES["5G" if series.endswith("5G") else speed[0]]


def clock_limit(part: str, brams: float) -> ClockLimit:
    if brams:
        return ClockLimit(grade_of(part).block_ram_mhz, "block RAM")
    return ClockLimit(grade_of(part).clock_tree_mhz, "clock tree")


class Timing(TimingGraph):
    """The delays of a netlist that nextpnr has read back after packing it.

    nextpnr then no longer knows which LUTs are the second halves of adder cells, and gives them the
    first half's delays, so that a carry seems to ripple at half its speed.
    """

    def __init__(self, sdf: str, part: str) -> None:
        super().__init__(sdf)
        self._from_carry = {"F": grade_of(part).second_sum_ps, "FCO": (0, 0)}
        # A clock is known by what makes it, a pad or a PLL, and not by its buffer.
        for pin, (driver, _) in self.wires.items():
            if self.types[pin.cell] == "DCCA" and pin.name == "CLKI":
                self.types[pin.cell] = self.types[driver.cell]

    def time_output(self, pin: Pin, kind: str) -> None:
        carry = Pin(pin.cell, "FCI")
        if pin.cell.endswith("$CCU2_COMB1") and carry in self.arcs.get(pin, ()):
            self.fastest[carry, pin], self.arcs[pin][carry] = self._from_carry[pin.name]

    def time_input(self, pin: Pin, kind: str) -> bool:
        """A LUT's input may lead only to outputs that nothing uses. Pads and PLLs end no path."""
        return kind in ("TRELLIS_COMB", "TRELLIS_IO", "EHXPLLL")
