"""The keys of the messages that wait for a lane."""

from amaranth import Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..algorithm import Traits
from ..parts.comparison import differed
from ..parts.ram import BlockRam, LutRam
from ..parts.registers import delayed

#: A key that seldom changes has this many bits of slot, which is the depth of a LUT RAM.
SHARED_SLOT_BITS = 4


class WaitingKeys(wiring.Component):
    """A ring of slots, each with the key of one message or of several in a row.

    Parameters
    ----------
    shared : Whether messages share a slot until the key changes. Otherwise each has its own, which
        takes block RAM.

    Members
    -------
    key, first : In. `first` is high in the cycle after the `key` of a message.
    slot : Out. That message's slot, in the cycle after `first`.
    read_slot, read_key : In and Out. The key follows its slot by `latency` cycles.
    reading : In(1). High when a message starts with `read_slot`, which frees all earlier slots.
    nearly_full : Out(1). Up to seven more messages may still come.
    """

    def __init__(self, traits: Traits, *, shared: bool) -> None:
        self._shared = shared
        self._ram = LutRam if shared else BlockRam
        self.latency: int = self._ram.LATENCY
        slot_bits = SHARED_SLOT_BITS if shared else traits.open_messages.bit_length() - 1
        super().__init__(
            {
                "key": In(traits.key_bits),
                "first": In(1),
                "slot": Out(slot_bits),
                "read_slot": In(slot_bits),
                "read_key": Out(traits.key_bits),
                "reading": In(1),
                "nearly_full": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = ram = self._ram(len(self.key), len(self.slot))
        m.d.comb += [ram.read.addr.eq(self.read_slot), self.read_key.eq(ram.read.data)]

        # Every key is written to the free slot, and stays there only if it is a new one.
        key = delayed(m, self.key, name="key")
        free = Signal.like(self.slot)
        ram.write_if(m, self.first, free, key)
        is_new = Const(1)
        if self._shared:
            has_changed = Signal(init=1)
            is_new = has_changed | differed(m, self.key, key, group_bits=8, name="flips")
            m.d.sync += has_changed.eq(is_new & ~self.first)
            oldest = Signal.like(self.slot)
            with m.If(self.reading):
                m.d.sync += oldest.eq(self.read_slot)
            m.d.comb += self.nearly_full.eq((free - oldest)[len(free) - 1])
        with m.If(self.first & is_new):
            m.d.sync += [self.slot.eq(free), free.eq(free + 1)]
        return m
