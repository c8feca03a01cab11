"""The sequence of steps for a message: its words, its padding and its finalization."""

from typing import Any

from amaranth import Cat, Const, Module, Mux
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..parts.registers import delayed
from .model import SipHash


class Sequencer(wiring.Component):
    """The logic that decides a message's next step. It is combinational: the engine has the state.

    After its last word a message is busy for one step if the padding needs a word of its own,
    and then for the steps of finalization.

    Parameters
    ----------
    final_steps : Steps for each digest word. With 0, the step of the last word emits the digest.

    Members
    -------
    progress, after : In, Out. The message's state before and after this step.
    word, take, valid_bytes : In, driven by `offer`. Take no word while `progress.busy`.
    paused : In(1). It holds back the padding word.
    step : Out. `load` starts from the key, and `run` is low if there is nothing to do. `mark` and
        `emit` have a bit for each digest word, set on its first and last finalization step.
    absorbed : Out. The padded word of this step, or zero.
    """

    def __init__(self, model: SipHash, word_layout: data.StructLayout, *, final_steps: int) -> None:
        if final_steps < 0:
            raise ValueError(f"final_steps must be 0 or more, not {final_steps}")
        self._model = model
        self._final_steps = final_steps
        self._pads = "size" in word_layout.members
        id_bits = word_layout["id"].width
        progress = {"open": 1, "busy": 1, "id": id_bits}
        if final_steps:
            progress["final"] = final_steps * model.digest_words
        if self._pads:
            # `words` is the high part of the padding's length byte, which wraps at 256.
            progress |= {"pad": 1, "words": (256 // model.word_bytes - 1).bit_length()}
        marks = model.digest_words if final_steps else 1
        step = {"load": 1, "run": 1, "mark": marks, "emit": marks, "id": id_bits}
        super().__init__(
            {
                "progress": In(data.StructLayout(progress)),
                "word": In(word_layout),
                "take": In(1),
                "valid_bytes": In(model.word_bytes),
                "paused": In(1),
                "step": Out(data.StructLayout(step)),
                "absorbed": Out(model.word_bits),
                "after": Out(data.StructLayout(progress)),
            }
        )

    def offer(self, m: Module, word: Any, take: Any, *, registered: bool = False) -> None:
        """Connect the `word` on offer and whether to `take` it, at once or a cycle later."""
        cycles = int(registered)
        m.d.comb += [
            self.word.eq(delayed(m, word, cycles, name="word")),
            self.take.eq(delayed(m, take, cycles, name="take", reset=True)),
        ]
        if self._pads:
            count = self._model.word_bytes
            partial = Cat(word.size[:-1].matches(*range(byte + 1, count)) for byte in range(count))
            valid_bytes = partial | word.size[-1].replicate(count)
            m.d.comb += self.valid_bytes.eq(delayed(m, valid_bytes, cycles, name="valid_bytes"))

    def closes(self, progress: Any) -> Any:
        """Whether a message that takes no word now is over after this step."""
        if self._final_steps:
            return progress.final[-1]
        return progress.pad if self._pads else Const(0)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        now, after, step, word, take = self.progress, self.after, self.step, self.word, self.take
        ends = take & word.last
        busy = Const(0)
        if self._pads:
            full = word.size[-1]
            m.d.comb += after.pad.eq(ends & full)
            pads_now = now.pad & ~self.paused
            ends = (ends & ~full) | pads_now
            busy = after.pad
            m.d.comb += after.words.eq(Mux(now.open, now.words, 0) + take)
            self._pad(m, pads_now)
        else:
            m.d.comb += self.absorbed.eq(Mux(take, word.data, 0))

        if steps := self._final_steps:
            m.d.comb += [
                after.final.eq(Cat(ends, now.final)),
                step.mark.eq(now.final[::steps]),
                step.emit.eq(now.final[steps - 1 :: steps]),
            ]
            busy = busy | after.final.any()
        else:
            m.d.comb += step.emit.eq(ends)
        m.d.comb += [
            step.load.eq(~now.open),
            step.run.eq(take | now.busy),
            step.id.eq(Mux(now.open, now.id, word.id)),
            after.id.eq(step.id),
            after.open.eq((now.open | take) & ~step.emit[-1]),
            after.busy.eq(busy),
        ]
        return m

    def _pad(self, m: Module, pads_now: Any) -> None:
        now, word = self.progress, self.word
        for index in range(self._model.word_bytes):
            with m.If(self.take & self.valid_bytes[index]):
                m.d.comb += self.absorbed.word_select(index, 8).eq(word.data.word_select(index, 8))
        with m.If(self.take & ~word.size[-1] | pads_now):  # only a last word is partial
            length = Cat(Mux(now.pad, 0, word.size[:-1]), Mux(now.open, now.words, 0))
            m.d.comb += self.absorbed[-8:].eq(length)
