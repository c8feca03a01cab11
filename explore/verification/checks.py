"""The scenarios that every core must pass before any of its figures is kept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from random import Random
from typing import Generic, cast

from typing_extensions import TypeVar

from amaranth_src.bus import register_map
from amaranth_src.ports import has_key_registers, has_registers

from . import key_checks, lite
from .agents import CoreTester
from .beats import Beat, Message, beats_of, schedule
from .bench import Agent, Bench, Mismatch

LENGTHS = (*range(65), 255, 256, 257)
#: More digests than any core can hold back.
FLOOD = 300
#: Cycles to watch for a digest that should not come.
QUIET = 100
#: Floods that overwrite every place of the deepest output queue.
FLOODS_PER_LAP = 8


#: By name: a check, and whether it applies.
Scenarios = dict[str, tuple[Callable[[], None], object]]
Tester = TypeVar("Tester", bound=CoreTester, default=CoreTester)


class Checks(Generic[Tester]):
    """Each check drives all cores at once, with different messages and keys."""

    TESTER: type[CoreTester] = CoreTester

    def __init__(self, bench: Bench, seed: int = 1) -> None:
        self._bench = bench
        self._variant = bench.variant
        self._random = Random(seed)
        self._testers = [cast(Tester, self.TESTER(pins, self._random)) for pins in bench.cores]

    def run(self) -> list[str]:
        """The names of the checks that ran. Raises `Mismatch` at the first that fails."""
        checks = self._scenarios()
        names = [name for name, (_, applies) in checks.items() if applies]
        for name in names:
            try:
                checks[name][0]()
            except Mismatch as error:
                raise Mismatch(f"{error} (at cycle {self._bench.cycle}, in: {name})") from None
        return names

    def _scenarios(self) -> Scenarios:
        traits = self._variant.traits
        keyed = has_key_registers(self._variant)
        return {
            "one reset from random contents, then every length back to back": (self._lengths, True),
            "random stalls, junk between beats, and keys that change": (self._stalls, True),
            "an output that stalls until the input stops": (self._flood, True),
            "an idle output that shows no state": (self._idle_output, True),
            "keys that are written in part": (self._partial_keys, keyed),
            "a message longer than the buffer": (self._overflow, traits.buffer_bytes),
            "more messages than the queues hold": (self._full_queues, self._variant.queues),
            "registers and soft reset": (self._registers, has_registers(self._variant)),
            "a reset in the middle of traffic": (self._reset_in_traffic, True),
            "breaches of the stream's rules": (self._breaches, self._illegal_streams()),
        }

    def _lengths(self) -> None:
        self._reset(check_waiting=True)
        self._traffic((*LENGTHS, *self._around_blocks()))

    def _stalls(self) -> None:
        lengths = self._random.sample(LENGTHS, len(LENGTHS))
        self._traffic(lengths, gaps=0.3, stalls=0.5, change_keys=True)
        self._traffic(lengths[:20], gaps=0.8, stalls=0.9, change_keys=True)
        if long := self._around_blocks()[::3]:  # a block hash must wait inside a message
            self._traffic(long, gaps=0.8, stalls=0.98)

    def _flood(self) -> None:
        count = FLOOD if self._variant.traits.lanes > 1 or self._variant.length else FLOOD // 6
        self._traffic(self._random.choices(range(10), k=count), asleep=1000)

    def _idle_output(self) -> None:
        """Overwrites the output's power-up contents, and watches it in all later traffic."""
        for _ in range(FLOODS_PER_LAP):
            if not all(tester.shows_only_digests() for tester in self._testers):
                self._flood()
        for tester in self._testers:
            tester.watches_idle_output = True
        self._traffic(LENGTHS[::8], gaps=0.5, stalls=0.5)

    def _partial_keys(self) -> None:
        for writes in key_checks.partial_keys(self._variant.traits):
            self._bench.run(tester.write_keys() for tester in self._testers)
            self._bench.run(key_checks.refuses_key(tester, writes) for tester in self._testers)
            self._traffic(LENGTHS[:1])
        if not self._variant.traits.key_in_ram:
            self._bench.run(map(key_checks.write_key_bytewise, self._testers))
            self._traffic(LENGTHS[:1])

    def _overflow(self) -> None:
        size = self._variant.held_bytes
        self._traffic((5, size + size // 3, *range(0, 800, 8), 1), gaps=0.05, stalls=0.2)

    def _full_queues(self) -> None:
        places = 2**queues.order_bits if (queues := self._variant.queues) else 0
        self._traffic(self._random.choices(range(10), k=places + FLOOD), asleep=2 * places)

    def _reset_in_traffic(self) -> None:
        if has_key_registers(self._variant):
            self._bench.run(map(key_checks.stage_key, self._testers))
        self._interrupt_traffic()
        self._reset(check_waiting=True)
        self._traffic(LENGTHS[:20], gaps=0.1, stalls=0.1)

    def _registers(self) -> None:
        self._bench.run(self._read_back(tester) for tester in self._testers)
        if not self._variant.traits.beat_is_message:
            self._leave_half_a_message()
        self._bench.run(self._soft_reset(tester) for tester in self._testers)
        self._traffic(LENGTHS[:20])
        self._bench.run(self._read_back(tester) for tester in self._testers)

    def _breaches(self) -> None:
        for tester in self._testers:
            tester.watches_idle_output = False  # the model has no digest for an illegal message
        for beats in self._illegal_streams():
            for tester in self._testers:
                self._reset()
                self._bench.run([self._breach(tester, beats)])
        self._reset()
        self._traffic(LENGTHS[:3])

    def _traffic(
        self,
        lengths: Sequence[int],
        *,
        gaps: float = 0,
        stalls: float = 0,
        asleep: int = 0,
        change_keys: bool = False,
    ) -> None:
        def exchange(tester: CoreTester) -> Agent:
            yield from tester.send(self._beats(lengths, shuffled=gaps > 0), gaps=gaps)
            yield from tester.drain()
            yield from repeat(None, QUIET)

        agents = [exchange(tester) for tester in self._testers]
        # Longer keys are written fewer times, so that writing takes about as long.
        keys = 2 * len(lengths) * 128 // max(128, self._variant.traits.key_bits)
        agents += [tester.write_keys(keys * change_keys) for tester in self._testers]
        sinks = [tester.receive(stalls=stalls, asleep=asleep) for tester in self._testers]
        self._bench.run(agents, sinks)

    def _beats(self, lengths: Iterable[int], *, shuffled: bool = False) -> Iterator[Beat]:
        traits, random = self._variant.traits, self._random
        ids = traits.lanes if traits.source_interleaves else 2**traits.id_bits
        messages = [
            Message(
                random.randbytes(traits.fitted(length)),
                id=random.randrange(ids) if shuffled else index % ids,
                empty_last_beat=shuffled and random.random() < 0.5,
            )
            for index, length in enumerate(lengths)
        ]
        return schedule(self._variant, messages, random if shuffled else None)

    def _around_blocks(self) -> list[int]:
        """Lengths at which padding spills into another block, where `LENGTHS` has none."""
        block = self._variant.traits.block_bytes
        near = range(block - 10, block + 2), range(2 * block - 10, 2 * block + 2)
        padded = [len(self._variant.model.pad(bytes(n))) for n in range(2 * block)]
        spills = ((n - 1, n) for n in range(1, 2 * block) if padded[n] > padded[n - 1])
        return sorted({length for length in chain(*near, *spills) if length > 64})

    def _interrupt_traffic(self) -> None:
        senders = [tester.send(self._beats([40] * 100)) for tester in self._testers]
        sinks = [tester.receive(stalls=0.95) for tester in self._testers]
        self._bench.run([_wait(150)], senders + sinks)

    def _leave_half_a_message(self) -> None:
        """A half-sent message must not hold up the digests of the messages before it."""

        def exchange(tester: CoreTester) -> Agent:
            *beats, _ = self._beats([24, 24, 3 * max(8, self._variant.beat_bytes)])
            yield from tester.send(beats)
            yield from tester.drain()

        self._bench.run(map(exchange, self._testers), [t.receive() for t in self._testers])

    def _reset(self, *, check_waiting: bool = False) -> None:
        """Leaves each core with a key."""
        self._bench.reset()
        for tester in self._testers:
            tester.after_reset()
        if check_waiting and has_key_registers(self._variant):
            beat = next(self._beats([8]))
            self._bench.run(key_checks.waits_for_key(tester, beat) for tester in self._testers)
        else:
            self._bench.run(tester.write_keys() for tester in self._testers)

    def _soft_reset(self, tester: CoreTester) -> Agent:
        pins = tester.pins
        yield from lite.write(pins, register_map.SOFT_RESET, 1)
        next(self._beats([8])).drive(pins)
        for _ in range(10):
            yield
            if pins["s_axis_tready"]:
                raise Mismatch("a beat was accepted during soft reset")
        pins["s_axis_tvalid"] = 0
        yield from lite.write(pins, register_map.SOFT_RESET, 0)
        tester.forget_messages()

    def _read_back(self, tester: Tester) -> Agent:
        end = 2 ** register_map.address_bits(self._variant.traits)
        expected = dict.fromkeys(range(0, end, 4), 0) | tester.registers()
        for offset, value in expected.items():
            if (yield from lite.read(tester.pins, offset)) != value:
                raise Mismatch(f"register {offset:#04x} has the wrong value")

    def _illegal_streams(self) -> list[list[Beat]]:
        variant, traits = self._variant, self._variant.traits
        if traits.fixed_bytes:
            return []
        first, second, *_ = beats_of(
            variant, Message(bytes(4 * max(traits.word_bytes, variant.beat_bytes)))
        )
        streams = []
        if traits.has_keep:
            streams += [[first._replace(keep=0b1)], [first._replace(keep=0b101, last=True)]]
        if traits.beat_is_message:
            # `first` lacks `last`. A gap in `keep` needs three bytes.
            return [[first], *streams * (traits.word_bytes > 2)]
        if traits.source_interleaves:
            streams.append([first._replace(message=Message(b"", id=traits.lanes))])
        if not traits.pads and variant.beat_bytes < traits.block_bytes:
            streams.append([first._replace(last=True)])
        if traits.source_interleaves and variant.beat_bytes < traits.word_bytes:
            streams.append([first, second._replace(message=Message(b"", id=1))])
        return streams

    def _breach(self, tester: Tester, beats: list[Beat]) -> Agent:
        pins = tester.pins
        for beat in beats:
            beat.drive(pins)
            for _ in range(QUIET):
                yield
                if pins["s_axis_tready"]:
                    break
        pins["s_axis_tvalid"] = 0
        yield from repeat(None, 3)
        if [other.pins for other in self._testers if other.pins["error"]] != [pins]:
            raise Mismatch("the error bit did not rise, or rose on another core")
        if has_registers(self._variant) and (yield from lite.read(pins, register_map.STATUS)) != 1:
            raise Mismatch("the status register does not show the error")


def _wait(cycles: int) -> Agent:
    yield from repeat(None, cycles)
