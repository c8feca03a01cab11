"""One message through a core, with its ports recorded in every cycle, for the datasheet."""

from contextlib import closing
from typing import TypedDict

from amaranth_src import Variant
from flows.simulation.amaranth import AmaranthSimulator

from .beats import Message, schedule
from .bench import Bench, Mismatch
from .cycle_counts import right_output
from .frames import with_right_tags
from .pump import Result, pump, start

#: With the key 00 01 02 ..., this is the example of SipHash's authors.
MESSAGE_BYTES = 15
#: The idle cycles that are recorded before and after the message.
MARGIN = 2


class Example(TypedDict):
    #: In hexadecimal. With `--tag`, the output is a frame.
    key: str
    message: str
    output: str
    #: The cycles from the end of the reset to the answer to the key's last write, if it has one.
    key_cycles: int
    #: For a message that is offered straight after that: the cycles for which its first beat waits,
    #: and those until its output has left.
    first_wait: int
    first_output: int
    #: For the same message later: the cycles from first beat to output, and each port's values.
    latency: int
    ports: dict[str, list[int]]


class RecordingBench(Bench):
    """A bench that skips no cycle."""

    def __init__(self, variant: Variant) -> None:
        # For so few cycles, Verilator's build would take longer than this simulation.
        super().__init__(variant, AmaranthSimulator(variant.create()))
        self.cycles: list[dict[str, int]] = []

    def tick(self, wake: int = 0, limit: int = 1) -> None:
        inputs = self.simulator.ports.inputs
        for _ in range(limit):
            super().tick()
            values = {
                name: (self.inputs if name in inputs else self.outputs) >> offset & mask
                for name, (offset, mask) in self.fields.items()
            }
            self.cycles.append(values)
            if self.outputs & wake:
                return


def record_example(variant: Variant) -> Example:
    key = bytes(range(variant.traits.key_bits // 8))
    content = bytes(range(variant.traits.fitted(MESSAGE_BYTES)))
    bench = RecordingBench(variant)

    def exchange() -> Result:
        beats = with_right_tags(variant, key, schedule(variant, [Message(content)]))
        (result,) = pump(bench, beats)
        if result.digest != right_output(variant, key, result.message.content):
            raise Mismatch("wrong digest for the datasheet's example")
        bench.cores[0]["s_axis_tvalid"] = 0
        bench.tick(limit=MARGIN)
        return result

    with closing(bench.simulator):
        start(bench, key)
        ready = bench.cycle
        first = exchange()
        bench.cycles = bench.cycles[-MARGIN:]
        later = exchange()
    return Example(
        key=key.hex(),
        message=later.message.content.hex(),
        output=later.digest.hex(),
        key_cycles=ready - 1,
        first_wait=first.started - ready - 1,
        first_output=first.finished - ready,
        latency=later.finished - later.started,
        ports={name: [cycle[name] for cycle in bench.cycles] for name in bench.fields},
    )
