"""Mixes of frame sizes that are hard on a core's lanes, its buffer and its reordering."""

from collections.abc import Iterator
from math import ceil
from random import Random
from typing import NamedTuple

from ..traffic import Traffic

#: The most rounds that are spent on building up a backlog.
MOST_ROUNDS = 30


class Burst(NamedTuple):
    """Frames of one size in a row."""

    frames: int
    size: int

    def __str__(self) -> str:
        return f"{self.frames:,} of {self.size:,}"


class Mix(NamedTuple):
    """A `pattern` that comes `repeats` times, and then an `ending`."""

    pattern: tuple[Burst, ...]
    repeats: int = 1
    ending: tuple[Burst, ...] = ()

    def sizes(self) -> Iterator[int]:
        for frames, size in self.pattern * self.repeats + self.ending:
            yield from [size] * frames

    def __str__(self) -> str:
        text = f"{', '.join(map(str, self.pattern))} bytes"
        if self.repeats > 1:
            text += f", {self.repeats} times over"
        return text + (f", then {', '.join(map(str, self.ending))}" if self.ending else "")


class Mixer:
    """Makes mixes for `lanes` messages side by side. `costly` sizes are preferred."""

    def __init__(self, traffic: Traffic, costly: list[int], lanes: int, seed: int = 1) -> None:
        self._traffic, self._costly, self._lanes = traffic, costly, lanes
        self._random = Random(seed)

    def short_behind_long(self) -> Mix:
        """One long frame, and the short ones that arrive before its digest can leave."""
        traffic = self._traffic
        return Mix((Burst(1, traffic.longest), self._lasting(self._lanes, traffic.shortest)), 2)

    def growing_backlog(self, short: int, long: int) -> Mix:
        """The mix that approaches the longest wait for a lane, which `siphash.buffers` derives.

        Long frames take all lanes but one, which idles. Short frames then spread the backlog over
        all lanes, so each round starts further behind. In the end a long frame is overtaken by as
        many short ones as can arrive.
        """
        lanes, traffic = self._lanes, self._traffic
        pattern = Burst(max(1, lanes - 1), long), self._lasting(1, short)
        ending = Burst(1, traffic.longest), self._lasting(2 * lanes, traffic.shortest)
        return Mix(pattern, min(3 * lanes, MOST_ROUNDS), ending)

    def random(self) -> Mix:
        return self._repeated([self._burst() for _ in range(self._random.randint(2, 4))])

    def near(self, mix: Mix) -> Mix:
        """The mix with one burst of its pattern made up to twice as short or long."""
        pattern = list(mix.pattern)
        frames, size = pattern[index := self._random.randrange(len(pattern))]
        pattern[index] = Burst(self._random.randint(ceil(frames / 2), 2 * frames), size)
        return mix._replace(pattern=tuple(pattern))

    def _burst(self) -> Burst:
        random, traffic = self._random, self._traffic
        size = random.choice([*self._costly, random.randint(traffic.shortest, traffic.longest)])
        return Burst(random.randint(1, self._lasting(self._lanes, size).frames), size)

    def _lasting(self, long_frames: int, size: int) -> Burst:
        """The burst that is on the link for as long as so many of the longest frames."""
        on_link = self._traffic.on_link
        return Burst(ceil(long_frames * on_link(self._traffic.longest) / on_link(size)), size)

    def _repeated(self, pattern: list[Burst]) -> Mix:
        """For as long as four longest frames would take in one lane."""
        on_link = self._traffic.on_link
        wanted = 4 * self._lanes * on_link(self._traffic.longest)
        return Mix(tuple(pattern), ceil(wanted / sum(n * on_link(size) for n, size in pattern)))
