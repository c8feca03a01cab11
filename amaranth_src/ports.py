"""The names and widths of a variant's stream ports."""

from .algorithm import VariantLike


def prefixes(variant: VariantLike) -> list[str]:
    """What each core's port names begin with."""
    return [f"core{index}_" for index in range(variant.cores)] if variant.cores > 1 else [""]


def has_key_registers(variant: VariantLike) -> bool:
    """Whether the key is written over AXI4-Lite."""
    return bool(variant.bus == "axi" and variant.keying == "register")


def core_ports(variant: VariantLike) -> dict[str, tuple[bool, int]]:
    """Whether each port of one core is an input, and its width. AXI4-Lite is not listed."""
    traits = variant.traits
    inputs = {
        "s_axis_tvalid": 1,
        "s_axis_tdata": 8 * variant.beat_bytes,
        "s_axis_tkeep": variant.beat_bytes * traits.has_keep,
        "s_axis_tlast": int(traits.fixed_bytes is None),
        "s_axis_tid": traits.id_bits,
        "s_axis_tuser": traits.key_bits * (variant.keying == "message") + traits.count_bits,
        "key": traits.key_bits * (variant.keying == "register" and variant.bus == "bare"),
        "m_axis_tready": 1,
    }
    outputs = {
        "s_axis_tready": 1,
        "m_axis_tvalid": 1,
        "m_axis_tdata": traits.digest_bits,
        "m_axis_tlast": 1,
        "m_axis_tid": traits.id_bits,
        "error": 1,
    }
    return {name: (name in inputs, bits) for name, bits in (inputs | outputs).items() if bits}
