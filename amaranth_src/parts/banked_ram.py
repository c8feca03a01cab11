"""A block RAM of so many blocks that no one register could drive all their addresses in time."""

from amaranth import Cat, Const, Module, Value

from .ram import BlockRam, Ram
from .registers import delayed


class BankedRam(Ram):
    """Four banks side by side, each with its own address registers.

    A write takes effect a cycle later than in a `BlockRam`. It has no enable, which would be one
    more net to every block: `write.addr` must always be a place that is free.
    """

    LATENCY = BlockRam.LATENCY + 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        written = delayed(m, self.write.data, name="written")
        addresses = list(zip(_codes(self.write.addr), _codes(self.read.addr), strict=True))
        bits, read = -(-len(written) // len(addresses)), []
        for index, (write_address, read_address) in enumerate(addresses):
            part = written[index * bits :][:bits]
            m.submodules[f"bank{index}"] = bank = BlockRam(len(part), len(read_address))
            bank.write_if(m, Const(1), delayed(m, write_address, name=f"writing{index}"), part)
            m.d.comb += bank.read.addr.eq(delayed(m, read_address, name=f"reading{index}"))
            read.append(bank.read.data)
        m.d.comb += self.read.data.eq(Cat(read))
        return m


def _codes(address: Value) -> list[Value]:
    """Four one-to-one codes of an address. Synthesis would merge registers that held the same."""
    gray = address ^ address[1:]
    return [address, ~address, gray, ~gray]
