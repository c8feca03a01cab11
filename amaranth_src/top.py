"""A variant's top level: its cores side by side, with flat AXI port names."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .algorithm import VariantLike
from .bus.ingress import Ingress
from .bus.key_ram import KeyRam
from .bus.key_register import KeyRegister
from .bus.register_map import address_bits
from .bus.registers import Registers, axi_lite
from .parts.reset import with_own_reset
from .ports import has_key_registers, prefixes


def core_signature(variant: VariantLike) -> wiring.Signature:
    """One core's ports, by their flat AXI names."""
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
    members = {name: In(bits) for name, bits in inputs.items() if bits}
    members |= {name: Out(bits) for name, bits in outputs.items()}
    if variant.bus == "axi":
        lite = axi_lite(address_bits(variant.traits))
        members |= {f"s_axi_{name}": member for name, member in lite.members.items()}
    return wiring.Signature(members)


class Top(wiring.Component):
    """Independent cores on one clock and reset. The top level adds no latency to theirs.

    Members
    -------
    Those of `core_signature(variant)`, once for each of `prefixes(variant)`.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        self._members = members = core_signature(variant).members
        super().__init__(
            {prefix + name: members[name] for prefix in prefixes(variant) for name in members}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for index, prefix in enumerate(prefixes(self._variant)):
            ports = {name: getattr(self, prefix + name) for name in self._members}
            m.submodules[f"core{index}"] = _core(self._variant, ports, platform)
        return m


def _core(variant: VariantLike, ports: dict[str, Signal], platform: object) -> Module:
    m = Module()
    traits = variant.traits
    hasher = Module()
    hasher.submodules.ingress = ingress = Ingress(traits, variant.beat_bytes)
    hasher.submodules.engine = engine = variant.algorithm.engine(variant)
    wiring.connect(m, ingress.words, engine.words)

    beat, digests = ingress.beats.payload, engine.digests
    for field in ("data", "keep", "id"):
        if f"s_axis_t{field}" in ports:
            m.d.comb += beat[field].eq(ports[f"s_axis_t{field}"])
    m.d.comb += [
        beat.last.eq(ports.get("s_axis_tlast", 1)),
        ingress.beats.valid.eq(ports["s_axis_tvalid"]),
        ports["s_axis_tready"].eq(ingress.beats.ready),
        ports["m_axis_tdata"].eq(digests.payload.data),
        ports["m_axis_tid"].eq(digests.payload.id),
        ports["m_axis_tlast"].eq(1),
        ports["m_axis_tvalid"].eq(digests.valid),
        digests.ready.eq(ports["m_axis_tready"]),
        ports["error"].eq(ingress.error),
    ]
    for name in ("key", "s_axis_tuser"):
        if name in ports:
            m.d.comb += beat["size" if traits.counts_bytes else "key"].eq(ports[name])

    if variant.bus != "axi":
        m.submodules.hasher = hasher
        return m

    m.submodules.registers = registers = Registers(
        digest_bits=traits.digest_bits, address_bits=address_bits(traits)
    )
    for name, member in registers.bus.signature.members.items():
        inner, outer = getattr(registers.bus, name), ports[f"s_axi_{name}"]
        m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
    m.d.comb += [
        registers.delivered.eq(ports["m_axis_tvalid"] & digests.ready),
        registers.digest.eq(digests.payload.data),
        registers.error.eq(ports["error"]),
    ]

    # Either reset reaches the engine a cycle late, from one flip-flop. So does the lack of a key,
    # which thus adds no logic to the streams.
    resetting = Signal(init=1)
    m.d.sync += resetting.eq(registers.soft_reset | registers.needs_key)
    m.submodules.hasher = with_own_reset(m, platform, hasher, resetting)
    with m.If(resetting):
        m.d.comb += [ports[name].eq(0) for name in ("s_axis_tready", "m_axis_tvalid", "error")]

    if has_key_registers(variant):
        m.submodules.key_store = store = (KeyRam if traits.key_in_ram else KeyRegister)(
            key_bits=traits.key_bits, address_bits=address_bits(traits)
        )
        wiring.connect(m, registers.write, store.write)
        m.d.comb += [store.clear.eq(registers.clear), registers.needs_key.eq(~store.loaded)]
        with m.If(store.error):
            m.d.comb += ports["error"].eq(1)
        if traits.key_in_ram:
            wiring.connect(m, store.reader, engine.keys)
        else:
            m.d.comb += beat.key.eq(store.key)
    return m
