"""What the parts of a tagging datapath tell each other about a frame."""

from amaranth.lib import data

from ..algorithm import VariantLike


def _struct(**widths: int) -> data.StructLayout:
    return data.StructLayout({name: width for name, width in widths.items() if width})


def _index_bits(variant: VariantLike) -> int:
    return int(variant.frame // variant.beat_bytes).bit_length()


def summary_layout(variant: VariantLike) -> data.StructLayout:
    """A frame that has come in. Its message is the part of it that is hashed and stored.

    `last_index` is one less than the message's beats, and `size` the bytes in its last beat.
    A `malformed` frame is too short or too long, or came after a breach of the stream's rules.
    `tag` is the one that came with it. Each byte is still in the lane in which it came, so it is
    rotated: left by `size` bytes, and right by a beat.
    """
    return _struct(
        last_index=_index_bits(variant),
        size=variant.beat_bytes.bit_length(),
        malformed=1,
        tag=variant.traits.digest_bits * (variant.tag == "check"),
    )


def verdict_layout(variant: VariantLike) -> data.StructLayout:
    """What to do with the oldest stored message. A `tag` to append is rotated like a summary's."""
    return _struct(
        last_index=_index_bits(variant),
        keep=variant.beat_bytes,
        id=variant.traits.id_bits,
        bad=1,
        drop=1,
        tag=variant.traits.digest_bits * (variant.tag == "append"),
    )


def frame_layout(variant: VariantLike) -> data.StructLayout:
    """A beat of the output. `user` is high on every beat of a frame whose tag was wrong."""
    return _struct(
        data=8 * variant.beat_bytes,
        keep=variant.beat_bytes,
        last=1,
        id=variant.traits.id_bits,
        user=int(variant.bad == "mark"),
    )


def tag_beats(variant: VariantLike) -> int:
    return int(variant.traits.digest_bits // (8 * variant.beat_bytes))
