"""One core: a datapath, with the ports and the registers that it declares."""

from amaranth import Cat, Elaboratable, Module, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .algorithm import VariantLike
from .bus import readouts, register_map
from .bus.key_ram import KeyRam
from .bus.key_register import KeyRegister
from .bus.message_feed import MessageFeed
from .bus.port import bus_members, connect_bus
from .bus.register_map import Register, address_bits
from .bus.registers import Registers
from .datapath import Datapath, datapath_class
from .parts.registers import delayed
from .parts.reset import with_own_reset
from .ports import has_key_registers, has_registers, has_streams


def registers_of(variant: VariantLike) -> list[Register]:
    """The one description of a core's registers, for its hardware, its header and its datasheet."""
    if not has_registers(variant):
        return []
    registers = register_map.control_registers(variant)
    if has_streams(variant):
        registers += datapath_class(variant).registers(variant)
    else:
        registers += register_map.feed_registers(variant.traits)
    return sorted(registers, key=lambda register: register.offset)


def input_fields(variant: VariantLike) -> dict[str, str]:
    """The field of an input beat that each port drives."""
    layout = datapath_class(variant).input_layout(variant).members
    fields = {f"s_axis_t{name}": name for name in layout if name not in ("size", "key")}
    if variant.traits.fixed_bytes:
        del fields["s_axis_tlast"]
    if "size" in layout:
        fields["s_axis_tuser"] = "size"
    if "key" in layout and not has_key_registers(variant):
        fields["s_axis_tuser" if variant.keying == "message" else "key"] = "key"
    return fields


def core_signature(variant: VariantLike) -> wiring.Signature:
    """One core's ports, by their flat names."""
    members = _stream_members(variant) if has_streams(variant) else {"irq": Out(1)}
    members["error"] = Out(1)
    if has_registers(variant):
        members |= bus_members(variant)
    else:
        members |= {event: Out(1) for event in datapath_class(variant).events(variant)}
    return wiring.Signature(members)


def _stream_members(variant: VariantLike) -> dict[str, wiring.Member]:
    datapath = datapath_class(variant)
    beat, result = datapath.input_layout(variant), datapath.output_layout(variant)
    members = {"s_axis_tvalid": In(1)}
    members |= {port: In(beat[field].width) for port, field in input_fields(variant).items()}
    members |= {"m_axis_tready": In(1), "s_axis_tready": Out(1), "m_axis_tvalid": Out(1)}
    members |= {"m_axis_tdata": Out(result["data"].width), "m_axis_tlast": Out(1)}
    return members | {f"m_axis_t{name}": Out(field.width) for name, field in result}


class Core(wiring.Component):
    """A datapath for one stream, with its key and its registers. It adds no latency.

    Members
    -------
    Those of `core_signature(variant)`.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._variant = variant
        super().__init__(core_signature(variant))

    def elaborate(self, platform: object) -> Elaboratable:
        m = Module()
        variant = self._variant
        hasher = datapath_class(variant)(variant)
        if has_streams(variant):
            self._connect_streams(m, hasher)
        m.d.comb += self.error.eq(hasher.error)
        if not has_registers(variant):
            m.submodules.hasher = hasher
            m.d.comb += [getattr(self, e).eq(getattr(hasher, e)) for e in hasher.events(variant)]
            return m

        m.submodules.registers = registers = Registers(
            registers_of(variant), address_bits=address_bits(variant.traits)
        )
        # Either reset reaches the engine a cycle late, from one flip-flop. So does the lack of a
        # key, which thus adds no logic to the streams.
        resetting = Signal(init=1)
        needs_key = Signal()
        m.d.sync += resetting.eq(registers.soft_reset | needs_key)
        m.submodules.hasher = with_own_reset(m, platform, hasher, resetting)
        with m.If(resetting):
            m.d.comb += self.error.eq(0)
        if has_key_registers(variant):
            m.d.comb += needs_key.eq(~self._add_key_store(m, registers, hasher))
        m.d.comb += registers.values.status.eq(Cat(self.error, needs_key))

        irq = None
        if has_streams(variant):
            with m.If(resetting):
                m.d.comb += [self.s_axis_tready.eq(0), self.m_axis_tvalid.eq(0)]
            self._add_readouts(m, registers, hasher, resetting)
        else:
            irq = self._add_feed(m, registers, hasher, resetting)
        bus_reset = connect_bus(m, variant, self, registers, irq)
        return m if bus_reset is None else ResetInserter(bus_reset)(m)

    def _connect_streams(self, m: Module, hasher: Datapath) -> None:
        beats, results = hasher.beats, hasher.output
        m.d.comb += [beats.payload.last.eq(1), self.m_axis_tlast.eq(1)]  # unless a field says so
        for port, field in input_fields(self._variant).items():
            m.d.comb += beats.payload[field].eq(getattr(self, port))
        for field in results.payload.shape().members:
            m.d.comb += getattr(self, f"m_axis_t{field}").eq(results.payload[field])
        m.d.comb += [
            beats.valid.eq(self.s_axis_tvalid),
            self.s_axis_tready.eq(beats.ready),
            self.m_axis_tvalid.eq(results.valid),
            results.ready.eq(self.m_axis_tready),
        ]

    def _add_key_store(self, m: Module, registers: Registers, hasher: Datapath) -> Value:
        """Gives whether a key has been committed."""
        traits = self._variant.traits
        m.submodules.key_store = store = (KeyRam if traits.key_in_ram else KeyRegister)(
            key_bits=traits.key_bits, address_bits=address_bits(traits)
        )
        wiring.connect(m, registers.write, store.write)
        m.d.comb += store.clear.eq(registers.clear)
        with m.If(store.error):
            m.d.comb += self.error.eq(1)
        if traits.key_in_ram:
            wiring.connect(m, store.reader, hasher.keys)
        else:
            m.d.comb += hasher.beats.payload.key.eq(store.key)
        return store.loaded

    def _add_readouts(
        self, m: Module, registers: Registers, hasher: Datapath, resetting: Signal
    ) -> None:
        events = {name: getattr(hasher, name) & ~resetting for name in hasher.events(self._variant)}
        events[register_map.DELIVERED] = self.m_axis_tvalid & self.m_axis_tready & self.m_axis_tlast
        happened = readouts.count(m, registers, events)
        if "digest0" in registers.values.signature.members:
            digest, delivered = self.m_axis_tdata, events[register_map.DELIVERED]
            if self._variant.traits.registers_digest:
                digest = delayed(m, digest, name="digest")
                delivered = happened[register_map.DELIVERED]
            readouts.mirror_digest(m, registers, digest, delivered)

    def _add_feed(
        self, m: Module, registers: Registers, hasher: Datapath, resetting: Signal
    ) -> Value:
        """Gives the interrupt."""
        m.submodules.feed = feed = MessageFeed(self._variant.traits)
        for field in feed.beats.payload.shape().members:
            m.d.comb += hasher.beats.payload[field].eq(feed.beats.payload[field])
        wiring.connect(m, hasher.output, feed.digests)
        wiring.connect(m, registers.write, feed.write)
        words = range(len(feed.digest) // 32)
        m.d.comb += [
            hasher.beats.valid.eq(feed.beats.valid),
            feed.beats.ready.eq(hasher.beats.ready),
            feed.stopped.eq(resetting),
            feed.clear.eq(registers.clear),
            feed.failed.eq(self.error),
            feed.digest_read.eq(registers.reading.digest0),
            registers.hold.eq(feed.hold),
            registers.values.status[2:].eq(Cat(feed.done, feed.busy)),
            Cat(getattr(registers.values, f"digest{word}") for word in words).eq(feed.digest),
        ]
        with m.If(feed.error):
            m.d.comb += self.error.eq(1)
        return feed.irq
