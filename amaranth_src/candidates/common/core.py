"""The control that every candidate's core has."""

from abc import ABC, abstractmethod
from typing import ClassVar

from amaranth import Module, Mux, Signal, Value

from ...algorithm import Traits
from ...streams import Engine


class Core(Engine, ABC):
    """Runs the handshakes and counts the cycles; a subclass adds the `datapath`.

    A block takes `cycles`, of which the first is the one that accepts it. A message's last block
    is followed by `closing_cycles`. The digest is then offered straight from the datapath, which
    must hold it while `busy` and `restart` are low. So, back to back, a message of n blocks takes
    `n * cycles + closing_cycles + 2`.

    The datapath may read:

    - `restart`: load the initial value. It is high for one cycle after a reset and after each
      digest has left, and never with `take` or `busy`.
    - `take`: `block` is accepted. In other cycles `block` holds junk.
    - `block`: `data`, its first byte in the low bits; `last`; and, if the candidate
      `counts_bytes`, `size`: how many of its bytes are message.
    - `count`: 0 while waiting and with `take`, then 1 to `cycles - 1`, and on through the
      closing cycles.
    - `busy`: `count` is not 0.
    - `opened`, `closed`: the message's first, or last, block was taken in an earlier cycle.
    """

    cycles: ClassVar[int]
    closing_cycles: ClassVar[int] = 0

    def __init__(self, traits: Traits) -> None:
        super().__init__(traits)
        self.block = self.words.payload
        self.restart = Signal(init=1)
        self.take = Signal()
        self.count = Signal(range(max(2, self.cycles + self.closing_cycles)))
        self.busy = Signal()
        self.opened = Signal()
        self.closed = Signal()

    @abstractmethod
    def datapath(self, m: Module, platform: object) -> Value:
        """Adds the algorithm to `m`, and gives the digest, its first byte in the low bits."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        running = Signal()
        closing = Signal()
        block_ends = Signal()
        complete = Signal()
        last_count = self.cycles + self.closing_cycles - 1
        m.d.comb += [
            self.words.ready.eq(~(self.busy | self.closed | self.restart)),
            self.take.eq(self.words.valid & self.words.ready),
            running.eq(self.take | self.busy),
            closing.eq(self.closed | self.take & self.block.last),
            block_ends.eq(~closing & (self.count == self.cycles - 1)),
            complete.eq(running & closing & (self.count == last_count)),
        ]
        m.d.sync += self.closed.eq(closing & ~self.restart)
        with m.If(block_ends | complete):
            m.d.sync += [self.count.eq(0), self.busy.eq(0)]
        with m.Elif(running):
            m.d.sync += [self.count.eq(self.count + 1), self.busy.eq(1)]

        taken = self.offer_digests(m, claim=self.take, message_id=self.block.id, complete=complete)
        m.d.comb += self.opened.eq(taken)
        m.d.sync += self.restart.eq(self.digests.valid & self.digests.ready)
        # At other times the datapath's output is its state.
        digest = self.datapath(m, platform)
        m.d.comb += self.digests.payload.data.eq(Mux(self.digests.valid, digest, 0))
        return m
