"""The `serial` architecture: the state in shift registers, past adders narrower than a word."""

from functools import partial

from amaranth import Cat, Const, Module, Mux, Signal, Value

from ..algorithm import VariantLike
from ..parts.lut import choose, lut_level, mux_tree, parity
from ..parts.registers import delayed, named
from ..streams import Engine
from .model import SipHash
from .sequencer import Sequencer


class Serial(Engine):
    """An engine whose state rotates past two narrow adders, once for each half round.

    Such a pass takes `depth / 2` cycles, one for each slice, least significant first. A step is the
    passes for one message word, `c * depth` cycles, or for one digest word, `d * depth`. A step's
    first pass ends the last step's rounds, and XORs the next word in or loads the key.

    Its LUTs are spelled out. With no long carry chain to set the clock, ABC would spend up to a
    third more on them, and another amount in each netlist.

    Parameters
    ----------
    variant : Its `depth` is 8, 16 or 32.
    """

    def __init__(self, variant: VariantLike, model: SipHash) -> None:
        if variant.depth not in (8, 16, 32):
            raise ValueError(f"depth must be 8, 16 or 32, not {variant.depth!r}")
        super().__init__(variant.traits)
        self._model = model
        self._slices = variant.depth // 2
        self._bits = model.word_bits // self._slices

        self._active = Signal(name="active")
        self._first_pass = Signal(name="first_pass")
        self._second_half = Signal(name="second_half")
        self._slice = Signal(range(self._slices), name="slice")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        model = self._model
        m.submodules.sequencer = sequencer = Sequencer(
            model, self.words.payload.shape(), final_steps=1
        )
        progress, step = sequencer.progress, sequencer.step
        # The sequencer's outputs are used only when `unblocked`, so its input can ignore that.
        sequencer.offer(m, self.words.payload, self.words.valid & ~progress.busy)
        running = Signal.like(step)
        word = Signal.like(sequencer.absorbed, reset_less=True)
        key = Signal.like(self.words.payload.key, reset_less=True)

        passes_left = Signal(range(2 * max(model.c, model.d)))
        free = Signal(init=1)
        last_slice = Signal()
        # What the running step does in its first pass.
        load = Signal()
        mark = Signal.like(step.mark)
        emit = Signal.like(step.emit)
        with m.If(self._active):
            m.d.sync += [
                self._slice.eq(self._slice + 1),
                last_slice.eq(self._slice == self._slices - 2),
                free.eq((self._slice >= self._slices - 2) & (passes_left == 0)),
            ]
        with m.If(last_slice):
            m.d.sync += [
                self._active.eq(~free),
                self._second_half.eq(~self._second_half),
                passes_left.eq(passes_left - 1),
                Cat(self._first_pass, load, mark, emit).eq(0),
            ]

        unblocked = free & ~(running.emit.any() & self.digests.valid)
        m.d.comb += self.words.ready.eq(unblocked & ~progress.busy)
        with m.If(unblocked & (step.run | running.emit.any())):
            passes = Mux(step.mark.any(), 2 * model.d - 1, Mux(step.run, 2 * model.c - 1, 0))
            m.d.sync += [
                progress.eq(sequencer.after),
                running.eq(step),
                word.eq(sequencer.absorbed),
                key.eq(self.words.payload.key),
                passes_left.eq(passes),
                free.eq(0),
                Cat(self._active, self._first_pass, self._second_half).eq(0b111),
                Cat(load, mark, emit).eq(Cat(step.load, step.mark, running.emit)),
            ]
            with m.If(running.emit[-1]):
                m.d.sync += self.digests.payload.id.eq(running.id)

        digest = self._collect(m, platform, emit, *self._state(m, platform, load, mark, key, word))
        with m.If(self.digests.ready):
            m.d.sync += self.digests.valid.eq(0)
        with m.If(delayed(m, emit[-1] & last_slice, name="complete", reset=True)):
            m.d.sync += [self.digests.valid.eq(1), self.digests.payload.data.eq(digest)]
        return m

    def _state(
        self, m: Module, platform: object, load: Value, mark: Value, key: Value, word: Value
    ) -> tuple[Value, ...]:
        """Builds the state. Gives this cycle's slice of the two sums and of the new v1 and v3.

        `a` to `d` are v0 to v3, but `a` and `c` trade places in each half round.
        """
        model, bits, half = self._model, self._bits, self._model.word_bits // 2
        a, b, c, d, previous = (
            Signal(model.word_bits, name=name, reset_less=True)
            for name in ("a", "b", "c", "d", "previous")
        )
        level = partial(lut_level, m, platform)
        first_pass, second_half, loading = (
            flag.replicate(bits) for flag in (self._first_pass, self._second_half, load)
        )
        s, t = self._sum(m, a, b, "s"), self._sum(m, c, d, "t")
        by_b, by_d = zip(*model.rotations, strict=True)
        new_a = level(_xor_if, first_pass, previous[:bits], t, name="new_a")
        new_b = level(_choose_and_xor, second_half, *self._rotated(m, b, by_b), s, name="new_b")
        new_d = level(_choose_and_xor, second_half, *self._rotated(m, d, by_d), t, name="new_d")

        k0, k1, absorbed = (
            mux_tree(m, platform, self._slice, self._slices_of(whole), name=f"{name}_slice")
            for name, whole in (("k0", key[: 2 * half]), ("k1", key[2 * half :]), ("word", word))
        )
        to_a, to_b, to_c, to_d = self._constants(load, mark)
        to_d = level(_xor_if, first_pass, absorbed, to_d, name="to_d")
        into_a = level(_choose_and_xor, loading, new_a, k0, to_a, name="into_a")
        into_b = level(_choose_and_xor, loading, new_b, k1, to_b, name="into_b")
        into_c = level(_choose_and_xor, loading, s, k0, to_c, name="into_c")
        into_d = level(_choose_and_xor, loading, new_d, k1, to_d, name="into_d")
        with m.If(self._first_pass):
            m.d.sync += previous.eq(Cat(previous[bits:], absorbed))
        with m.If(self._active):
            m.d.sync += [
                a.eq(Cat(a[bits:], into_a)),
                b.eq(Cat(b[bits:], into_b)),
                d.eq(Cat(d[bits:], into_d)),
            ]
            # The upper half of the sum enters ahead of the lower, which rotates it by half a word.
            with m.If(self._slice[-1] & ~load):
                m.d.sync += c[:half].eq(Cat(c[bits:half], into_c))
            with m.Else():
                m.d.sync += c.eq(Cat(c[bits:], into_c))
        return s, t, new_b, new_d

    def _constants(self, load: Value, mark: Value) -> list[Value]:
        """This cycle's slice of what each word is XORed with: its initial value, or its marks."""
        model = self._model
        to_b, to_c = Const(0, self._bits), Const(0, self._bits)
        for flag, (b_mark, c_mark) in zip(mark, model.marks, strict=True):
            to_b ^= Mux(flag, self._constant(b_mark), 0)
            # The sum's halves are not yet swapped.
            to_c ^= Mux(flag, self._constant(c_mark << model.word_bits // 2), 0)
        return [
            Mux(load, self._constant(initial), marks)
            for initial, marks in zip(model.initial, (0, to_b, to_c, 0), strict=True)
        ]

    def _collect(self, m: Module, platform: object, emit: Value, *slices: Value) -> Value:
        """Gathers the digest, and gives it from the cycle after its last slice.

        Until then these registers hold slices of the state, so they must not drive the port. A
        second register costs no LUT, where masking the port would cost one for each bit.
        """
        s, t, new_b, new_d = slices
        bits, half = self._bits, self._model.word_bits // 2
        words = []
        for index, flag in enumerate(emit):
            word = Signal(2 * half, name=f"gathered_{index}", reset_less=True)
            if self._model.squeezed == (1, 3):
                shifted = Cat(word[bits:], new_b ^ new_d)
            else:
                # `s` belongs to the other half of the word, so each half is filled twice.
                rest = lut_level(m, platform, parity, t, new_b, new_d, name=f"rest_{index}")
                low, high = word[:half], word[half:]
                shifted = Cat(
                    Cat(low[bits:], Mux(self._slice[-1], low[:bits] ^ s, rest)),
                    Cat(high[bits:], Mux(self._slice[-1], high[:bits] ^ rest, s)),
                )
            with m.If(flag):
                m.d.sync += word.eq(shifted)
            words.append(word)
        return Cat(words)

    def _sum(self, m: Module, x: Signal, y: Signal, name: str) -> Value:
        carry = Signal(name=f"{name}_carry")
        total = named(m, Cat(carry, x[: self._bits]) + Cat(carry, y[: self._bits]), name)
        m.d.sync += carry.eq(total[-1] & self._active & ~self._slice.all())
        return total[1:-1]

    def _rotated(self, m: Module, word: Signal, amounts: tuple[int, ...]) -> Value:
        """This cycle's slice of `word` as it stood before the pass, rotated for each half."""
        # Bits that wrap round are still at the top; the others may have been shifted out.
        shifted_out = Signal(max(amounts), name=f"{word.name}_shifted_out", reset_less=True)
        history = Cat(shifted_out, word)
        m.d.sync += shifted_out.eq(history[self._bits :])
        return [
            Cat(
                Mux(
                    self._slice.matches(*range(min(-((bit - by) // self._bits), self._slices))),
                    word[(bit - by) % len(word)],
                    history[len(shifted_out) + bit - by],
                )
                for bit in range(self._bits)
            )
            for by in amounts
        ]

    def _slices_of(self, word: Value) -> list[Value]:
        return [word.word_select(index, self._bits) for index in range(self._slices)]

    def _constant(self, value: int) -> Value:
        """This cycle's slice of `value`."""
        slices = self._slices_of(Const(value, self._model.word_bits))
        for select in self._slice:
            slices = [Mux(select, *pair) for pair in zip(slices[1::2], slices[::2], strict=True)]
        return slices[0]


def _choose_and_xor(select: Value, if_low: Value, if_high: Value, other: Value) -> Value:
    return choose(select, if_low, if_high) ^ other


def _xor_if(select: Value, value: Value, other: Value) -> Value:
    return select & value ^ other
