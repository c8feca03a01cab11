"""The steps from a variant and a board to a routed design that meets its clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from amaranth_src import ChoiceError, Variant
from amaranth_src.parts.family import Primitives
from boards.board import Board
from boards.driver import Driver
from boards.protocol import check_served
from boards.testbed.top import Testbed
from boards.top import BoardTop
from flows import bitstream, netlist, open_flow, rtlil
from flows.bitstream import Timing
from flows.black_box import BlackBox
from flows.clock_source import ClockSource
from flows.devices import DEVICES, target_named
from flows.families import FAMILIES
from flows.families.family import BITSTREAM, LAYOUT, Clock, ClockLimit
from flows.families.pll import Setting
from flows.plan import FlowError, Plan
from flows.runner import Products, Runner
from flows.tools import TOOLS

from ..bench.transports import simulated_line
from ..design import Design
from ..run.durations import default_time_limit

SEED = 1
#: The clock of synthesis, and of the first route where the fastest is sought.
TRIAL_MHZ = 60
#: Lets 133.33 name the PLL's 133.333... MHz.
ROUNDING_MHZ = 0.005
#: In the netlist's simulation, the core's clock over the oscillator: no whole number.
SIMULATED_CLOCK_RATIO = 2.15


class Layout(NamedTuple):
    clock: Setting
    #: Of the `core` and the `link` clock.
    timings: dict[str, Timing]
    products: Products


class BoardBuild:
    """A build in the open flow."""

    def __init__(self, variant: Variant, board: Board, runner: Runner) -> None:
        check_served(variant)
        self.variant = variant
        self.board = board
        try:
            pin = board.pins["oscillator"][0]
            self.chip = bitstream.chip_on(board.platform, pin, board.oscillator_mhz)
        except ValueError as error:
            raise ChoiceError(f"cannot build for {board.name}: {error}") from None
        #: The version of every tool that has had a part.
        self.versions: dict[str, str] = {}
        self._runner = runner
        self._family = FAMILIES[self.chip.family]
        self._format = bitstream.FORMATS[self.chip.family]
        for tool in (str(self._family.router), self._format.packer[0]):
            TOOLS[tool].require()
        self._settings = self.chip.pll.settings(board.oscillator_mhz)

    def clock_for(self, mhz: float) -> Setting:
        """The fastest that the PLL makes up to `mhz`."""
        slowest, fastest = self._settings[0].mhz, self._settings[-1].mhz
        if not slowest - ROUNDING_MHZ <= mhz <= fastest + ROUNDING_MHZ:
            raise ChoiceError(
                f"--clock takes {slowest:g} to {fastest:g} MHz on {self.board.name}, not {mhz:g}"
            )
        return self._at_most(mhz + ROUNDING_MHZ)

    @cached_property
    def synthesized(self) -> Products:
        """The cores are mapped alone, as a sweep maps them, and then set in the board top."""
        cores, family = self.variant.create(), self.chip.family
        design = rtlil.convert(cores, platform=Primitives(carry=family, ram=family))
        stand_in = BlackBox("top", cores.signature)
        clocks = ClockSource(self.chip.pll, self._at_most(TRIAL_MHZ), self.board.oscillator_mhz)
        top = BoardTop(self.board, clocks, self.variant, stand_in)
        harness = rtlil.convert(top, name=netlist.TOP)
        plan = open_flow.synthesis_plan(self._family, design, harness, apart="*.bridge")
        return self._run(plan, "synthesis")

    def area(self) -> open_flow.Area:
        """Of the cores alone."""
        state_bits = self.variant.traits.state_bits * self.variant.cores
        return open_flow.read_area(self._family, self.synthesized, state_bits=state_bits)

    def route(self, clock: Setting) -> Layout:
        board, design = self.board, self._netlist
        if not self._format.blind_to_pll:
            design = netlist.with_parameters(design, self.chip.pll.cell, clock.dividers)
        if (limit := self._clock_limit) and clock.mhz > limit.mhz:
            raise ChoiceError(
                f"the {limit.cause} of {self.chip.part} is specified for {limit.mhz:.1f} MHz;"
                " lower --clock or leave it out"
            )
        pins = bitstream.constraints(
            self.chip.family, board.pins, "oscillator", board.oscillator_mhz
        )
        try:
            self._check_capacity()
            products, found = self._lay_out(design, pins)
        except FlowError as error:
            if isinstance(explained := open_flow.explain(error), open_flow.DoesNotFit):
                reason = f"{self.variant} does not fit {board.name}: it {explained}"
                raise open_flow.DoesNotFit(reason, error.log) from None
            raise
        clocks = {"core": clock.mhz, "link": board.oscillator_mhz}
        return Layout(
            clock, bitstream.name_clocks(self.chip, found, clocks, products.log), products
        )

    def _lay_out(self, design: bytes, pins: bytes) -> tuple[Products, list[Clock]]:
        """Places and routes a netlist, and gives the products with `LAYOUT` and the clocks."""
        congested = self.variant.traits.congested
        plan = bitstream.layout_plan(self.chip, design, pins, SEED, congested=congested)
        products = self._run(plan, "route")
        return products, open_flow.read_clocks(self._family, products)

    def trial_route(self) -> Layout:
        """The first route of an export that seeks the fastest clock. Raises `DoesNotFit`."""
        return self.route(self._at_most(TRIAL_MHZ))

    def route_fastest(self) -> Layout:
        """At the fastest clock of the PLL that is met with the family's margin, or the slowest.

        A trial gives the Fmax. The layout that counts is routed again with the PLL set to suit,
        and so is checked at the very clock that it will have.
        """
        layout = self.trial_route()
        while True:
            safe_mhz = (1 - self._format.clock_margin) * layout.timings["core"].fmax_mhz
            if limit := self._clock_limit:
                safe_mhz = min(safe_mhz, limit.mhz)
            layout = self.route(self._at_most(safe_mhz))
            if layout.timings["core"].slack_ns >= 0 or layout.clock == self._settings[0]:
                return layout

    def pack(self, layout: Layout) -> bytes:
        """The bitstream of a layout that meets its clocks."""
        for name, timing in layout.timings.items():
            if timing.slack_ns < 0:
                slower = name == "core" and timing.fmax_mhz >= self._settings[0].mhz
                raise FlowError(
                    f"{self.variant} misses timing on {self.board.name}: its {name} clock reaches"
                    f" {timing.fmax_mhz:.2f} MHz, not {timing.mhz:g};"
                    f" {'lower --clock or leave it out' if slower else 'choose another variant'}"
                )
        routed = layout.products.read(LAYOUT)
        if self._format.blind_to_pll:
            dividers = layout.clock.dividers
            routed = netlist.with_parameters(routed, self.chip.pll.cell, dividers, module="top")
        plan = bitstream.pack_plan(self.chip.family, routed)
        return self._run(plan, "synthesis").read(BITSTREAM)

    @contextmanager
    def simulated_netlist(self) -> Iterator[Driver]:
        """A driver for the netlist that is routed, less its PLL, in Verilator."""
        pll, mhz = self.chip.pll, self.board.oscillator_mhz
        plan = netlist.gates_plan(self._family, self._netlist, pll.cell, pll.outputs)
        gates = self._runner.run(plan).read(netlist.GATES)
        testbed = BlackBox(netlist.TOP, Testbed.PORTS, clocked=False)
        with simulated_line(testbed, self._runner, SIMULATED_CLOCK_RATIO * mhz, mhz, gates) as line:
            yield Driver(line, self.variant)

    def _check_capacity(self) -> None:
        """nextpnr alone would fill an ECP5-12F as if it were a 25F."""
        device = DEVICES.get(target_named(self.chip.part.lower()) or "")
        if device and (reason := device.exceeded(**self._size)):
            raise open_flow.DoesNotFit(reason)

    @cached_property
    def _size(self) -> dict[str, int]:
        """Of the cores with their test bed."""
        return open_flow.count(self._family, netlist.cell_counts(self._netlist))

    @property
    def _clock_limit(self) -> ClockLimit | None:
        return self._family.clock_limit(self.chip.part, self._size["brams"])

    @property
    def _netlist(self) -> bytes:
        return self.synthesized.read(open_flow.NETLIST)

    def _at_most(self, mhz: float) -> Setting:
        """Or the slowest, if all are faster."""
        return next((s for s in reversed(self._settings) if s.mhz <= mhz), self._settings[0])

    def _run(self, plan: Plan, lasts_like: str) -> Products:
        self.versions |= plan.versions
        return self._runner.run(plan, default_time_limit(lasts_like, Design(self.variant)))
