"""The entries of SipHash and HalfSipHash in the catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from ..algorithm import Traits, VariantLike
from ..axes import BAD_FRAME_FATES, TAG_MODES, WIDE_WIDTHS, Choice, stream_count
from ..tags.sizes import frame_buffer_beats, frame_lengths
from .axes import ARCHITECTURES, FRAME_BYTES, ROUNDS
from .buffers import Buffers, buffers_for
from .model import SipHash

#: The deepest buffer that ECP5's blocks make without an output multiplexer.
MAX_BUFFER_WORDS = 16384


@dataclass(frozen=True)
class SipHashAlgorithm:
    word_bits: int

    def allowed(self, axis: str, earlier: Mapping[str, Any]) -> Sequence[Choice]:
        if axis in ("c", "d"):
            default = 2 if axis == "c" else 4
            return (default, *(rounds for rounds in ROUNDS if rounds != default))
        if axis == "arch":
            return tuple(ARCHITECTURES)
        arch = ARCHITECTURES[earlier["arch"]]
        match axis:
            case "width" | "streams" if arch.length:
                return ()
            case "width":
                return [bits for bits in (64, 32) if bits <= self.word_bits] + [*WIDE_WIDTHS]
            case "streams":
                return ("separate", "one") if earlier["width"] >= self.word_bits else ("separate",)
            case "digest":
                return self.word_bits, 2 * self.word_bits
            case "keying":
                return "register", "message"
            case "final" if self._second_word_starts_mid_pass(earlier):
                return ("pipelined",)
            case "depth" if earlier["feed"] == "lanes":
                return 4, 2, 8  # with no front end to wait for, split adders are the fastest
            case "tag":
                return "none", *TAG_MODES
            case "bad" if earlier["tag"] == "check":
                return BAD_FRAME_FATES
            case "frame" if _has_front_end(earlier) or earlier["tag"] in TAG_MODES:
                usual, *others = FRAME_BYTES
                return usual, *(size for size in others if self._buffers_fit(earlier, size))
        values: Sequence[Choice] = getattr(arch, axis, ())
        return values

    def _second_word_starts_mid_pass(self, axes: Mapping[str, Any]) -> bool:
        """A loop of c rounds can mark the state for a second digest word only between passes."""
        whole_passes = axes["arch"] in ("unrolled", "interleaved")
        return bool(whole_passes and axes["digest"] > self.word_bits and axes["d"] % axes["c"])

    def _buffers_fit(self, axes: Mapping[str, Any], frame_bytes: int) -> bool:
        depths = self._buffers(axes, frame_bytes).words, self._stored_beats(axes, frame_bytes)
        return max(depths) <= MAX_BUFFER_WORDS

    def _stored_beats(self, axes: Mapping[str, Any], frame_bytes: int) -> int:
        """The depth of the buffer in which frames wait for their tags."""
        if axes["tag"] not in TAG_MODES:
            return 0
        return frame_buffer_beats(
            frame_bytes,
            lanes=_lanes(axes) * axes["cores"] // stream_count(axes),
            word_bytes=self.word_bits // 8,
            beat_bytes=axes["width"] // 8,
        )

    def _buffers(self, axes: Mapping[str, Any], frame_bytes: int) -> Buffers:
        if not _has_front_end(axes):
            return Buffers(0, 0)
        digest_words, is_shared = axes["digest"] // self.word_bits, axes["final"] == "shared"
        return buffers_for(
            frame_bytes,
            word_bytes=self.word_bits // 8,
            lanes=_lanes(axes),
            final_turns=self._final_turns(axes),
            final_cycles=0 if is_shared else digest_words * (1 + axes["d"] * axes["depth"]),
        )

    def model(self, variant: VariantLike) -> SipHash:
        return SipHash(
            c=variant.c,
            d=variant.d,
            word_bits=self.word_bits,
            digest_words=variant.digest // self.word_bits,
        )

    def traits(self, variant: VariantLike) -> Traits:
        word_bytes = self.word_bits // 8
        lanes = _lanes(variant.axes)
        buffers = self._buffers(variant.axes, variant.frame)
        return Traits(
            word_bytes=variant.length or word_bytes,
            block_bytes=word_bytes,
            key_bits=2 * self.word_bits,
            digest_bits=variant.digest,
            state_bits=4 * self.word_bits * lanes,
            pads=variant.padding != "host",
            rough_cells=self._rough_cells(variant),
            # With several cores of so many flip-flops, the default placer scatters some of them.
            congested=lanes > 1 and variant.depth >= 4 and variant.cores > 1,
            uses_carry_cells=variant.adder == "tuned",
            fixed_bytes=variant.length if variant.feed == "fixed" else None,
            beat_is_message=variant.length is not None,
            queue_words=self._queue_words(variant) if variant.feed == "registers" else 0,
            final_turns=self._final_turns(variant.axes),
            lanes=lanes,
            source_interleaves=variant.feed == "lanes",
            registers_digest=ARCHITECTURES[variant.arch].registers_digest,
            queues_digests=lanes > 1 or variant.final == "pipelined",
            buffer_bytes=min(buffers.words, MAX_BUFFER_WORDS) * word_bytes,
            open_messages=buffers.messages,
            stored_beats=min(self._stored_beats(variant.axes, variant.frame), MAX_BUFFER_WORDS),
            frame_lengths=frame_lengths(variant),
        )

    def _queue_words(self, variant: VariantLike) -> int:
        """The bus brings a byte a cycle. An engine that is no faster gets room for a frame."""
        keeps_up = variant.c * (variant.depth or 1) < self.word_bits // 8
        return 16 if keeps_up else 512

    def _final_turns(self, axes: Mapping[str, Any]) -> int:
        passes: int = axes["digest"] // self.word_bits * -(-axes["d"] // axes["c"])
        return passes if axes["final"] == "shared" else 0

    def _rough_cells(self, variant: VariantLike) -> int:
        words = variant.length // (self.word_bits // 8) + 1 if variant.length else 1
        rounds = {"serial": 0, "iterative": 1}.get(variant.arch, variant.c * words)
        if variant.final == "pipelined":
            rounds += variant.d * variant.digest // self.word_bits
        return self.word_bits * (20 + rounds * (8 + 5 * (variant.depth or 1)))

    def engine(self, variant: VariantLike) -> Any:
        engine = resolve_name(f"{__package__}.{ARCHITECTURES[variant.arch].engine}")
        return engine(variant, self.model(variant))


def _has_front_end(axes: Mapping[str, Any]) -> bool:
    return bool(axes["arch"] == "interleaved" and axes["feed"] == "packets")


def _lanes(axes: Mapping[str, Any]) -> int:
    """The ring has a stage for each cycle of its rounds, and one where words enter."""
    return int(axes["c"] * axes["depth"] + 1) if axes["arch"] == "interleaved" else 1


SIPHASH = SipHashAlgorithm(word_bits=64)
HALFSIPHASH = SipHashAlgorithm(word_bits=32)
