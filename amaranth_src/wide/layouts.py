"""What the dispatcher tells the cores and the collector."""

from amaranth.lib import data

from ..algorithm import VariantLike

#: Each core keeps the last 16 keys, and a row names its key by a slot of this many bits.
KEY_SLOT_BITS = 4


def label_layout(variant: VariantLike) -> data.StructLayout:
    """What a core must know of a row to make words of it.

    `present` has a bit for each word, and `size` counts the bytes of the last of those.
    """
    word_bytes = variant.traits.word_bytes
    widths = {"present": variant.beat_bytes // word_bytes, "size": word_bytes.bit_length()}
    return data.StructLayout(widths | {"last": 1, "key_slot": KEY_SLOT_BITS})


def row_layout(variant: VariantLike) -> data.StructLayout:
    """A beat on its way to the cores.

    `core` has a bit for the one that gets it, or none. With `new_key`, every core stores `key`.
    """
    return data.StructLayout(
        {"core": variant.cores, "data": 8 * variant.beat_bytes, "label": label_layout(variant)}
        | {"new_key": 1, "key": variant.traits.key_bits}
    )


def ticket_layout(variant: VariantLike) -> data.StructLayout:
    """A message's id, whether it is the first with its key, and the last of its core's share."""
    return data.StructLayout({"id": variant.traits.id_bits, "new_key": 1, "ends_share": 1})
