"""What a tagging core does with a frame, in software."""

from typing import NamedTuple

from ..algorithm import VariantLike


class Outcome(NamedTuple):
    #: The frame that leaves, or `None` if it is dropped.
    content: bytes | None
    bad: bool


def tagged(variant: VariantLike, key: bytes, message: bytes) -> bytes:
    digest: bytes = variant.compute(key, message)
    return message + digest


def outcome(variant: VariantLike, key: bytes, frame: bytes) -> Outcome:
    if len(frame) not in variant.traits.lengths:
        return Outcome(None, bad=True)
    if variant.tag == "append":
        return Outcome(tagged(variant, key, frame), bad=False)
    message = frame[: -variant.traits.digest_bits // 8]
    bad = frame != tagged(variant, key, message)
    return Outcome(None if bad and variant.bad == "drop" else message, bad)
