"""The test bench's view of one core: a source, a sink and a key writer round one scoreboard."""

from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random

from amaranth_src.bus import register_map
from amaranth_src.ports import has_key_registers

from . import lite
from .beats import Beat, Message
from .bench import Agent, Mismatch, Pins

JUNK_PORTS = ("s_axis_tdata", "s_axis_tkeep", "s_axis_tlast", "s_axis_tid", "s_axis_tuser", "key")


class CoreTester:
    def __init__(self, pins: Pins, random: Random) -> None:
        self.pins = pins
        self.random = random
        self.variant = pins.bench.variant
        self.has_key_register = has_key_registers(self.variant)
        self._key_bytes = self.variant.traits.key_bits // 8
        #: Whether `receive` checks the idle output too. Until then it may show power-up contents.
        self.watches_idle_output = False
        self._digest_words = {0}
        self.after_reset()

    def after_reset(self) -> None:
        self.key = b""
        self.count = 0
        self.last_digest = 0
        self.forget_messages()

    def forget_messages(self) -> None:
        # Digests are in order within a lane, and with a packet feed there is only one.
        self._expected: dict[int, deque[tuple[Message, int]]] = defaultdict(deque)
        self._keys: dict[Message, bytes] = {}
        self._held: tuple[int, ...] | None = None

    def send(self, beats: Iterable[Beat], *, gaps: float = 0) -> Agent:
        """In each cycle, pause with probability `gaps`, with junk on the bus."""
        pins, random = self.pins, self.random
        for beat in beats:
            while random.random() < gaps:
                self._idle()
                yield
            key = (beat.first and beat.message.key) or random.randbytes(self._key_bytes)
            pins["s_axis_tuser"] = int.from_bytes(key, "little")
            beat.drive(pins)
            while True:
                if "key" in pins.fields:  # not part of the stream, so it may change at any time
                    key = random.randbytes(self._key_bytes)
                    pins["key"] = int.from_bytes(key, "little")
                yield
                if pins["s_axis_tready"]:
                    break
            # The key writer acts after this agent, so this cycle's commit is not yet seen.
            self._accepted(beat, self.key if self.has_key_register else key)
        self._idle()

    def drain(self) -> Agent:
        """Wait for the digest of every message that was sent whole."""
        while any(self._expected.values()):
            yield

    def receive(self, *, stalls: float = 0, asleep: int = 0) -> Agent:
        """Take digests for ever: none for `asleep` cycles, then stalling with that probability."""
        pins = self.pins
        while True:
            ready = asleep <= 0 and self.random.random() >= stalls
            asleep -= 1
            pins["m_axis_tready"] = ready
            yield
            offered = self._offered()
            if self._held not in (None, offered):
                raise Mismatch("a digest changed or vanished while it was stalled")
            if pins["error"]:
                raise Mismatch("the error bit rose on a legal stream")
            if self.watches_idle_output and not offered and not self.shows_only_digests():
                raise Mismatch("m_axis_tdata shows something other than digests while it is idle")
            self._held = None if ready else offered
            if offered and ready:
                self._check(offered)

    def shows_only_digests(self) -> bool:
        """Whether each word of `m_axis_tdata` is zero or from the digest of a whole message."""
        return self._digest_words.issuperset(self._words(self.pins["m_axis_tdata"]))

    def write_keys(self, count: int = 1) -> Agent:
        for _ in range(count * self.has_key_register):
            key = self.random.randbytes(self._key_bytes)
            yield from lite.send_key(self.pins, key)
            self.key = key
            yield from lite.write_response(self.pins)

    def registers(self) -> dict[int, int]:
        """What each register that is not zero should hold, by its offset."""
        offsets = register_map.digest_offsets(self.variant.traits.digest_bits)
        digest = zip(offsets, self._words(self.last_digest), strict=True)
        return {register_map.COUNT: self.count, **dict(digest)}

    def _offered(self) -> tuple[int, ...] | None:
        pins = self.pins
        return (pins["m_axis_tdata"], pins["m_axis_tid"]) if pins["m_axis_tvalid"] else None

    def _idle(self) -> None:
        self.pins["s_axis_tvalid"] = 0
        for port in JUNK_PORTS:
            self.pins[port] = self.random.getrandbits(max(128, 8 * self.variant.beat_bytes))

    def _words(self, digest: int) -> list[int]:
        return [digest >> low & 0xFFFFFFFF for low in range(0, self.variant.traits.digest_bits, 32)]

    def _lane(self, message_id: int) -> int:
        return message_id if self.variant.traits.source_interleaves else 0

    def _accepted(self, beat: Beat, key: bytes) -> None:
        self.pins.bench.transferred()
        message = beat.message
        if beat.first:
            self._keys[message] = key
        if beat.last:
            self._expect(message, self._keys.pop(message))

    def _expect(self, message: Message, key: bytes) -> None:
        expected = int.from_bytes(self.variant.compute(key, message.content), "little")
        self._expected[self._lane(message.id)].append((message, expected))
        self._digest_words.update(self._words(expected))

    def _check(self, offered: tuple[int, ...]) -> None:
        digest, message_id = offered
        self.pins.bench.transferred()
        waiting = self._expected[self._lane(message_id)]
        if not waiting:
            raise Mismatch("a digest came that no message asked for")
        message, expected = waiting.popleft()
        if digest != expected:
            raise Mismatch(f"wrong digest for a message of {len(message.content)} bytes")
        if message_id != message.id:
            raise Mismatch(f"the digest for id {message.id} came with id {message_id}")
        self.count += 1
        self.last_digest = digest
