"""Frames on a link: every mix of a range of sizes, or a sample of a user's own."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import ceil

from amaranth_src import Variant

#: Ethernet's preamble, start delimiter and least gap between frames; and its FCS.
GAP_BYTES, FCS_BYTES = 20, 4


@dataclass(frozen=True)
class Traffic:
    """Frames of `shortest` to `longest` bytes, back to back. The default is untagged Ethernet."""

    shortest: int = 64
    longest: int = 1518
    #: The time between two frames, in bytes of the link.
    gap_bytes: int = GAP_BYTES
    #: The bytes of each frame that never reach the core.
    unhashed_bytes: int = FCS_BYTES
    #: Frame sizes from a file, in their order. With none, any mix of the range may come.
    sample: tuple[int, ...] = ()
    #: The frames in that file.
    frames: int = 0

    @cached_property
    def name(self) -> str:
        """What users are told, and what the database knows it by."""
        sizes = "..".join(map(str, dict.fromkeys((self.shortest, self.longest))))
        text = f"frames of {sizes} bytes"
        if self.sample:
            part = f"{len(self.sample):,} of " * (len(self.sample) < self.frames)
            digest = sha256(repr(self.sample).encode()).hexdigest()[:12]
            text = f"{part}{self.frames:,} listed {text} ({digest})"
        if (self.gap_bytes, self.unhashed_bytes) != (GAP_BYTES, FCS_BYTES):
            text += f" with a gap of {self.gap_bytes} and {self.unhashed_bytes} not hashed"
        return text

    def hashed(self, frame_bytes: int) -> int:
        return frame_bytes - self.unhashed_bytes

    def on_link(self, frame_bytes: int) -> int:
        return frame_bytes + self.gap_bytes

    def beats(self, frame_bytes: int, beat_bytes: int) -> int:
        return ceil(self.hashed(frame_bytes) / beat_bytes)

    def suits(self, variant: Variant) -> bool:
        """Whether the design takes each of the frames just as a MAC gives it."""
        lengths = variant.traits.lengths
        takes_all = all(self.hashed(size) in lengths for size in (self.shortest, self.longest))
        return bool(variant.feed == "packets" and variant.traits.pads and takes_all)

    def costly_sizes(self, variant: Variant) -> list[int]:
        """The sizes among which is the one that takes the most cycles for its time on the link.

        Cycles rise in steps: with a byte that begins a beat or a word, and with a last word that is
        full and so needs another for its padding. From one such step to the next of its kind, the
        ratio only rises or only falls, so the first and the last of each kind suffice.
        """
        word, beat = variant.traits.word_bytes, variant.beat_bytes
        sizes = {self.shortest}
        for period, remainder in ((word, 0), (word, 1), (beat, 1)):
            first = self.shortest + (remainder - self.hashed(self.shortest)) % period
            if steps := range(first, self.longest + 1, period):
                sizes |= {steps[0], steps[-1]}
        return sorted(sizes)

    def bus_limit(self, variant: Variant) -> float:
        """The most bytes of link for each cycle that the input port can carry."""
        beat = variant.beat_bytes
        sizes = set(self.sample) or self.costly_sizes(variant)
        return min(beat, *(self.on_link(size) / self.beats(size, beat) for size in sizes))


ETHERNET = Traffic()
