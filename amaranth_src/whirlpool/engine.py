"""The Whirlpool engine: 24 Perms and one Ptab, which the key schedule and the state share."""

from amaranth import Cat, Const, Module, Mux, Signal, Value

from ..blocks.engine import BlockEngine
from ..parts.registers import delayed, named, shift_register
from ..parts.table import looked_up
from ..ptab_perm.perm import Perm, load_after_reset
from ..ptab_perm.permutations import check
from ..ptab_perm.ptab import Ptab
from .model import BLOCK_BYTES, ROUND_CONSTANTS, ROUNDS, SIDE, tables

ROW_BITS = 8 * SIDE
STEPS = 2 * ROUNDS + 2
LEAD = 2


class WhirlpoolEngine(BlockEngine):
    """22 cycles for each block, and none between messages.

    The loop has two places: `held`, ahead of the Perms, and the tables' output. The round key and
    the state chase each other through them. In step 0 `held` is the chaining value, which is the
    first key, and takes in the block. Each odd step then makes a key, and each even step a state,
    with the key that is in `held` just then. Step 21 feeds forward.

    The control runs two cycles ahead, so that the signals that reach every bit come from registers.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        loader = self.load_blocks(m)
        block = loader.block
        with m.If(loader.write):
            stored = Cat(shift_register(m, loader.word, loader.block_words, "block")[::-1])
        held, forward, digest = (
            Signal(8 * BLOCK_BYTES, name=name, reset_less=True)
            for name in ("held", "forward", "digest")
        )
        shifted, loaded = self._shift_columns(m, held)
        with m.If(~loaded):
            m.d.comb += [self.words.ready.eq(0), loader.words.valid.eq(0)]

        def ahead(condition: Value, name: str) -> Value:
            return delayed(m, condition, LEAD, name=name, reset=True)

        step = Signal(range(STEPS))
        current = Signal.like(block.payload)
        between = Signal(init=1)
        idle, closing = named(m, step == 0, "idle"), named(m, step == STEPS - 1, "closing")
        emit = Signal()
        emitting = ahead(emit, "emitting")
        taken = self.offer_digests(m, claim=emit, message_id=current.id, complete=emitting)
        start = named(m, block.valid & idle, "start")
        close = named(m, closing & ~(current.last & taken), "close")
        m.d.comb += [block.ready.eq(idle), emit.eq(close & current.last)]
        with m.If(start):
            m.d.sync += [step.eq(1), current.eq(block.payload), between.eq(0)]
        with m.Elif(close):
            m.d.sync += [step.eq(0), between.eq(current.last)]
        with m.Elif(~idle & ~closing):
            m.d.sync += step.eq(step + 1)

        in_round = ~idle & ~closing
        keying = in_round & step[0]
        starting = ahead(start, "starting")
        constant = delayed(m, looked_up(ROUND_CONSTANTS, step[1:], ROW_BITS), name="constant")
        constant = delayed(m, Mux(delayed(m, keying, name="keying"), constant, 0), name="added")
        addend = Mux(starting, stored, 0) | Mux(ahead(close, "feeding"), forward, 0)
        aux = named(m, Mux(ahead(~keying, "keeping"), held, 0) ^ addend ^ constant, "aux")

        m.submodules.ptab = ptab = Ptab(
            [tables()], entry_bits=ROW_BITS, inputs=BLOCK_BYTES, outputs=SIDE
        )
        m.d.comb += [
            ptab.indices.eq(shifted),
            ptab.aux.eq(aux),
            self.digests.payload.data.eq(digest),
        ]
        m.d.sync += held.eq(Mux(ahead(in_round, "in_round"), ptab.result, aux))
        with m.If(ahead(emit | between & ~start, "clearing")):
            m.d.sync += held.eq(0)
        with m.If(starting):
            m.d.sync += forward.eq(aux)
        with m.If(emitting):
            m.d.sync += digest.eq(aux)
        return m

    def _shift_columns(self, m: Module, state: Value) -> tuple[Value, Value]:
        """Column c moves down c rows: by 1, 2 and 4 in three levels, each a check of two rows.

        Also gives whether the Perms are ready.
        """
        benes = self.variant.perm == "benes"
        rows = [state.word_select(row, ROW_BITS) for row in range(SIDE)]
        contents = []
        for level, group in enumerate((1, 2, 4)):
            perms = [
                Perm(items=2 * SIDE, subword_bits=8, words=int(benes), check=not benes)
                for _ in rows
            ]
            for row, perm in enumerate(perms):
                m.submodules[f"perm_{level}_{row}"] = perm
                m.d.comb += [
                    perm.source.eq(Cat(rows[row], rows[row - group])),
                    perm.select.eq(0 if benes else level),
                ]
                contents.append((perm, [check(2 * SIDE, group)]))
            rows = [perm.result[:ROW_BITS] for perm in perms]
        return Cat(rows), load_after_reset(m, contents) if benes else Const(1)
