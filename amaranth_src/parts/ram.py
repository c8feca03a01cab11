"""Memories with one write port and one read port."""

from amaranth import Cat, ClockSignal, Const, Instance, Module, Value
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from .arguments import require_range
from .family import Primitives
from .registers import delayed

BLOCK_ATTRIBUTES = {"ram_style": "block", "no_rw_check": "1"}
ECP5_ADDRESS_BITS = 14
#: A DP16KD's data bits, by the low address bits that a word of that width leaves unused.
ECP5_WIDTHS = (1, 2, 4, 9, 18, 36)


def write_port(width: int, address_bits: int) -> wiring.Signature:
    return wiring.Signature({"en": Out(1), "addr": Out(address_bits), "data": Out(width)})


def read_port(width: int, address_bits: int) -> wiring.Signature:
    return wiring.Signature({"addr": Out(address_bits), "data": In(width)})


class Ram(wiring.Component):
    """A memory whose contents are unknown at power-up and survive a reset.

    Parameters
    ----------
    width : Bits of a word, 1 or more.
    address_bits : 1 to 14, which is the deepest that one ECP5 block can be.

    Members
    -------
    write : In(write_port(width, address_bits)). Stores at the clock edge.
    read : In(read_port(width, address_bits)). `data` follows `addr` by `LATENCY` cycles.
    """

    def __init__(self, width: int, address_bits: int) -> None:
        require_range(1, width=width)
        require_range(1, ECP5_ADDRESS_BITS, address_bits=address_bits)
        size = width, address_bits
        super().__init__({"write": In(write_port(*size)), "read": In(read_port(*size))})

    def write_if(self, m: Module, enable: Value, address: Value, data: Value) -> None:
        """Drives the write port from the module `m`."""
        write = self.write
        m.d.comb += [write.en.eq(enable), write.addr.eq(address), write.data.eq(data)]

    def _infer(self, m: Module, read_domain: str, attrs: dict[str, str]) -> Value:
        m.submodules.storage = storage = memory.Memory(
            shape=len(self.write.data), depth=2 ** len(self.write.addr), init=[], attrs=attrs
        )
        writer = storage.write_port()
        reader = storage.read_port(domain=read_domain)
        wiring.connect(m, wiring.flipped(self.write), writer)
        m.d.comb += reader.addr.eq(self.read.addr)
        return reader.data


class LutRam(Ram):
    """A small memory that is read combinationally."""

    LATENCY = 0

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # Yosys could otherwise absorb the address register and take a slow block RAM.
        attrs = {"ram_style": "distributed"} if Primitives.of(platform).ram == "ecp5" else {}
        m.d.comb += self.read.data.eq(self._infer(m, "comb", attrs))
        return m


class BlockRam(Ram):
    """A memory that is read in two cycles. Reading the word that is being written is undefined.

    The second cycle is the block's own output register. Yosys does not infer it on ECP5, where
    the read takes 5.8 ns without it, so there the blocks are instantiated.
    """

    LATENCY = 2

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if Primitives.of(platform).ram == "ecp5":
            unused = min(ECP5_ADDRESS_BITS - len(self.read.addr), len(ECP5_WIDTHS) - 1)
            for index, low in enumerate(range(0, len(self.read.data), ECP5_WIDTHS[unused])):
                part = slice(low, low + ECP5_WIDTHS[unused])
                m.submodules[f"block_{index}"] = self._ecp5_block(unused, part)
        elif Primitives.of(platform).ram == "ice40":
            # Yosys heeds `no_rw_check` only for a register that it merges into the read port
            # itself. Otherwise it defines a collision, with two more logic cells for each bit.
            word = self._infer(m, "comb", BLOCK_ATTRIBUTES)
            m.d.comb += self.read.data.eq(delayed(m, word, self.LATENCY, name="output"))
        else:
            word = self._infer(m, "sync", BLOCK_ATTRIBUTES)
            m.d.comb += self.read.data.eq(delayed(m, word, name="output"))
        return m

    def _ecp5_block(self, unused: int, part: slice) -> Instance:
        """Port A writes and port B reads; at 36 bits each borrows the other's data pins."""
        width = ECP5_WIDTHS[unused]
        byte_enables = Const((1 << width // 9) - 1 if width > 9 else 0, unused)
        inputs = {
            "ADA": (Cat(byte_enables, self.write.addr), ECP5_ADDRESS_BITS),
            "ADB": (Cat(Const(0, unused), self.read.addr), ECP5_ADDRESS_BITS),
            "DIA": (self.write.data[part][:18], 18),
            "DIB": (self.write.data[part][18:], 18),
            "CSA": (Cat(), 3),
            "CSB": (Cat(), 3),
        }
        pins = {
            f"i_{name}{bit}": value[bit] if bit < len(value) else Const(0)
            for name, (value, bits) in inputs.items()
            for bit in range(bits)
        }
        outputs = [f"o_DO{port}{bit}" for port in "AB"[width < 36 :] for bit in range(18)]
        pins |= dict(zip(outputs, self.read.data[part], strict=False))
        for port, enable in (("A", self.write.en), ("B", Const(1))):
            pins |= {
                f"p_DATA_WIDTH_{port}": width,
                f"p_REGMODE_{port}": "OUTREG",
                f"i_CLK{port}": ClockSignal(),
                f"i_CE{port}": enable,
                f"i_OCE{port}": Const(1),
                f"i_WE{port}": Const(port == "A", 1),
                f"i_RST{port}": Const(0),
            }
        return Instance("DP16KD", **pins)
