"""The fastest link that a core holds, and the mix of frames that sets it.

A *pace* is the bytes of link time that pass in a clock cycle. A core holds a pace if it sustains
it, and also takes each beat before the next is due, so that its source needs no FIFO.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import ceil, log2
from random import Random
from typing import Any

from amaranth_src import AXES, Variant

from ..traffic import ETHERNET, Traffic
from .beats import Beat, Message, beats_of
from .bench import Bench
from .cycle_counts import checked_results, count_at_length
from .mixes import Burst, Mix, Mixer

#: Random mixes, and changes to the worst so far, that are tried after the argued ones.
TRIALS = 8
#: A pace that causes a stall is lowered to within this share of the highest that causes none.
RESOLUTION = 1 / 128
#: The error of a rate that is sustained over a sample, from the frames at its two ends.
SAMPLE_ERROR = 0.001
#: It keeps a rounding error from bringing a beat forward by a cycle.
ROUNDING = 1e-6


class Overrun(Exception):
    """A beat was still waiting when the next one was due."""


def usual_line_rates(bench: Bench) -> list[dict[str, Any]]:
    """On Ethernet, and on the frames that the design is built for if those are others."""
    variant, traffics = bench.variant, [ETHERNET]
    if variant.frame not in (None, AXES["frame"].values[0]):
        traffics.append(Traffic(longest=variant.frame))
    return [line_rate(bench, traffic) for traffic in traffics if traffic.suits(variant)]


def line_rate(bench: Bench, traffic: Traffic) -> dict[str, Any]:
    """The `pace` that is held; with the `worst_mix` of a range, or a sample's `cycles_per_byte`."""
    link = Link(bench, traffic)
    return {"traffic": traffic.name} | (link.replay() if traffic.sample else link.search())


class Link:
    """A source that cannot wait, in front of a core whose output is always ready."""

    def __init__(self, bench: Bench, traffic: Traffic) -> None:
        self._bench, self._variant, self._traffic = bench, bench.variant, traffic
        self._frame = cache(self._beats_of_frame)

    def search(self) -> dict[str, Any]:
        """Starts from the size that is sustained most slowly, and looks for mixes that stall."""
        bench, variant, traffic = self._bench, self._variant, self._traffic
        costly = traffic.costly_sizes(variant)
        short = [size for size in costly if size < costly[0] + max(8, variant.beat_bytes)]
        # Without a memory, a core cannot hide its rate on long frames from a source that is paced.
        sustained = {
            size: traffic.on_link(size) / count_at_length(bench, traffic.hashed(size))["cycles"]
            for size in (costly if _memory_bytes(variant) else short)
        }
        slowest = min(sustained, key=sustained.__getitem__)
        pace = min(sustained[slowest], traffic.bus_limit(variant))
        worst: Mix | None = None

        def attempt(mix: Mix) -> None:
            nonlocal pace, worst
            if (held := self.highest_pace(list(mix.sizes()), pace)) < pace:
                pace, worst = held, mix

        if _memory_bytes(variant):
            mixer = Mixer(traffic, costly, variant.traits.lanes * variant.single_core.cores)
            long = [size for size in costly if size not in short] or short
            hardest = (min(sizes, key=sustained.__getitem__) for sizes in (short, long))
            attempt(mixer.growing_backlog(*hardest))
            attempt(mixer.short_behind_long())
            for trial in range(TRIALS):
                attempt(mixer.near(worst) if worst and trial % 2 else mixer.random())
        else:
            pairs = tuple(Burst(2, size) for size in short)
            attempt(Mix((Burst(1, traffic.longest), *pairs)))
        return {"pace": pace, "worst_mix": str(worst or f"frames of {slowest:,} bytes only")}

    def replay(self) -> dict[str, Any]:
        """The sample in its own order, and repeated if it is too short to fill the core."""
        traffic, memory = self._traffic, _memory_bytes(self._variant)
        sizes = traffic.sample * ceil(max(1, 16 * memory) / sum(traffic.sample))
        # The sample's end goes before and is not counted, so that the core is as full at both ends.
        lead: list[int] = []
        held = 0
        while held <= 2 * memory:
            lead.insert(0, size := sizes[-1 - len(lead)])
            held += size
        beats = (beat for size in (*lead, *sizes) for beat in self._frame(size))
        finished = [result.finished for result in checked_results(self._bench, beats)]
        cycles = finished[-1] - finished[len(lead) - 1]
        sustained = sum(map(traffic.on_link, sizes)) / cycles
        most = traffic.bus_limit(self._variant)
        pace = most if sustained > most * (1 - SAMPLE_ERROR) else sustained
        return {
            "pace": self.highest_pace(sizes, pace),
            "cycles_per_byte": cycles / sum(map(traffic.hashed, sizes)),
        }

    def highest_pace(self, sizes: Sequence[int], most: float) -> float:
        """`most` if the frames pass at that pace, and else the highest at which they do."""
        if self.keeps_up(sizes, most):
            return most
        # Halving from a power of two meets the paces of the usual links and clocks exactly.
        low, high = 0.0, 2.0 ** ceil(log2(most))
        while high - low > RESOLUTION * low:
            middle = (low + high) / 2
            passes = middle < most and self.keeps_up(sizes, middle)
            low, high = (middle, high) if passes else (low, middle)
        return low

    def keeps_up(self, sizes: Iterable[int], pace: float) -> bool:
        try:
            for _ in checked_results(self._bench, self._paced(sizes, pace)):
                pass
        except Overrun:
            return False
        return True

    def _paced(self, sizes: Iterable[int], pace: float) -> Iterator[Beat]:
        """Each beat is asked for in the cycle in which the core takes the one before it."""
        bench, start, elapsed = self._bench, self._bench.cycle + 1, 0
        for size in sizes:
            beats, on_link = self._frame(size), self._traffic.on_link(size)
            # A last beat that is almost empty can leave less time than full beats would take.
            spacing = min(self._variant.beat_bytes, on_link / len(beats))
            for index, beat in enumerate(beats):
                due = start + int((elapsed + index * spacing) / pace + ROUNDING)
                if bench.cycle >= due:
                    raise Overrun
                yield beat._replace(due=due)
            elapsed += on_link

    def _beats_of_frame(self, size: int) -> list[Beat]:
        content = Random(size).randbytes(self._traffic.hashed(size))
        return list(beats_of(self._variant, Message(content)))


def _memory_bytes(variant: Variant) -> int:
    """The bytes of input that the design can hold back."""
    stored = variant.traits.stored_beats * variant.beat_bytes
    return int(variant.held_bytes * variant.single_core.cores + stored)
