"""The ports and registers of an exported variant."""

from typing import NamedTuple

from amaranth.lib.wiring import In

from amaranth_src import Variant
from amaranth_src.bus import register_map
from amaranth_src.ports import has_key_registers
from amaranth_src.top import core_signature

#: Each interface's bus definition in Vivado, by the start of its ports' names.
BUSES = {"s_axis": "axis", "m_axis": "axis", "s_axi": "aximm"}


class Port(NamedTuple):
    name: str
    is_input: bool
    bits: int

    @property
    def interface(self) -> str | None:
        start = self.name.rpartition("_")[0]
        return start if start in BUSES else None

    @property
    def signal(self) -> str:
        """Its name in the AXI specification."""
        return self.name.rpartition("_")[2].upper()

    @property
    def range(self) -> str:
        return f"[{self.bits - 1}:0] " if self.bits > 1 else ""


class Register(NamedTuple):
    name: str
    offset: int
    access: str
    meaning: str


def ports_of(variant: Variant) -> list[Port]:
    """One core's ports, those of an interface together."""
    members = core_signature(variant).members
    ports = [Port(name, member.flow == In, member.shape) for name, member in members.items()]
    return sorted(ports, key=lambda port: [*BUSES, None].index(port.interface))


def key_offsets(variant: Variant) -> list[int]:
    """Where the key's 32-bit words are written, if it is in registers."""
    key_bytes = variant.traits.key_bits // 8 if has_key_registers(variant) else 0
    first = register_map.key_offset(variant.traits)
    return list(range(first, first + key_bytes, 4))


def registers_of(variant: Variant) -> list[Register]:
    if variant.bus != "axi":
        return []
    keys = [
        Register(f"KEY{word}", offset, "write", f"Key bytes {4 * word} to {4 * word + 3}")
        for word, offset in enumerate(key_offsets(variant))
    ]
    digests = [
        Register(
            f"DIGEST{word}", offset, "read", f"Last digest, bytes {4 * word} to {4 * word + 3}"
        )
        for word, offset in enumerate(register_map.digest_offsets(variant.traits.digest_bits))
    ]
    status = "Bit 0: the error port" + (". Bit 1: the core waits for a key" if keys else "")
    control = [
        Register(
            "SOFT_RESET",
            register_map.SOFT_RESET,
            "read, write",
            "While bit 0 is 1, messages are dropped and the error is cleared",
        ),
        Register("COUNT", register_map.COUNT, "read", "Digests that have left, modulo 2^32"),
        Register("STATUS", register_map.STATUS, "read", status),
    ]
    return sorted(keys + digests + control, key=lambda register: register.offset)
