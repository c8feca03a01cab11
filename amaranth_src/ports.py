"""Facts about a variant's ports that need no Amaranth."""

from .algorithm import VariantLike


def prefixes(variant: VariantLike) -> list[str]:
    """What each stream's port names begin with."""
    count = variant.stream_count
    return [f"core{index}_" for index in range(count)] if count > 1 else [""]


def has_registers(variant: VariantLike) -> bool:
    return bool(variant.bus != "bare")


def has_key_registers(variant: VariantLike) -> bool:
    """Whether the key is written over the bus."""
    return has_registers(variant) and bool(variant.keying == "register")


def has_streams(variant: VariantLike) -> bool:
    """Whether messages and digests have ports of their own, and do not go through the registers."""
    return bool(variant.feed != "registers")
