"""The host's side of the serial protocol."""

import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from amaranth_src import ChoiceError, Variant

from . import protocol
from .protocol import Command, Fault, Processor, Status

#: How long a board may take to answer, beyond the time for the bytes and for the hashing.
PATIENCE_SECONDS = 2.0
#: No core is slower: a serial one of eight rounds, on the PLL's slowest clock.
SLOWEST_BYTES_PER_SECOND = 100_000
#: The finalization of a message takes no longer than this many more bytes.
FINALIZATION_BYTES = 128


class LinkError(OSError):
    """The board is silent, garbled or the wrong one, or reports a fault."""


class CoreFault(LinkError):
    """The board answers, but its cores have gone wrong."""


class Transport(Protocol):
    """A byte pipe to a test bed."""

    name: str

    def write(self, data: bytes) -> None: ...

    def read(self, count: int, seconds: float) -> bytes:
        """`count` bytes, or fewer if the time runs out."""

    def now(self) -> float:
        """Seconds, as they pass for the board."""


class Run(NamedTuple):
    digest: bytes
    #: The slowest core's cycles, from its first beat to its last digest.
    cycles: int


class Driver:
    """The host's end of a link to a test bed. It refuses one that holds another variant.

    Every request carries its own key, and every reply a CRC over both the request and itself, so a
    result that this returns was computed from exactly what was asked.
    """

    def __init__(self, transport: Transport, variant: Variant) -> None:
        self.transport = transport
        self.variant = variant
        identity, _, more = self._request(Command.IDENTIFY).partition(b"\0")
        if identity[:1] != bytes([protocol.VERSION]):
            raise self._error("speaks another version of the protocol; export it again")
        if identity != protocol.identity(variant):
            held = identity[1:].decode(errors="replace")
            raise self._error(f"holds {held}, not {variant}; load the right bitstream")
        try:
            self.processor = Processor(**json.loads(more)) if more else None
        except (ValueError, TypeError):
            raise self._error("describes itself in another way; export it again") from None

    def clock_mhz(self) -> float:
        """The core's clock, counted against the board's oscillator."""
        return _megahertz(self._request(Command.CLOCK))

    def set_clock(self, dividers: Iterable[int]) -> float:
        """Change the clock of a board whose `processor.sets_clock`, and count it."""
        payload = b"".join(n.to_bytes(protocol.DIVIDER_BYTES, "little") for n in dividers)
        return _megahertz(self._request(Command.SET_CLOCK, 0, payload))

    def hash(self, key: bytes, message: bytes) -> bytes:
        padded = message if self.variant.traits.pads else self.variant.model.pad(message)
        return self.hash_as_given(key, padded)

    def hash_as_given(self, key: bytes, content: bytes) -> bytes:
        """Hash without the host's padding, even on a core that needs it."""
        seconds = 0.0
        if self.processor:  # it begins to hash when the whole message has come
            if len(content) > (most := self.processor.longest_message):
                raise ChoiceError(
                    f"{self.processor.board} takes messages of up to {most:,} bytes, which is one"
                    f" DMA transfer, not {len(content):,}"
                )
            seconds = len(content) / SLOWEST_BYTES_PER_SECOND
        return self._run(Command.HASH, key, len(content), content, seconds).digest

    def repeat(self, key: bytes, word: bytes, length: int, count: int) -> Run:
        """Hash `word`, repeated to `length` bytes, `count` times from the board's own source."""
        most = 256**protocol.COUNT_BYTES - 1
        if not (1 <= count <= most and 0 <= length < protocol.REPEAT_LENGTH_LIMIT):
            raise ChoiceError(
                f"the board makes 1 to {most:,} messages"
                f" of under {protocol.REPEAT_LENGTH_LIMIT:,} bytes"
            )
        total = count * protocol.copies(self.variant) * (length + FINALIZATION_BYTES)
        payload = count.to_bytes(protocol.COUNT_BYTES, "little") + word
        run = self._run(Command.REPEAT, key, length, payload, total / SLOWEST_BYTES_PER_SECOND)
        if run.cycles >= protocol.CYCLES_LIMIT:
            raise self._error("ran for longer than its timer counts; ask for fewer bytes")
        return run

    def _run(
        self, command: Command, key: bytes, length: int, payload: bytes, seconds: float = 0
    ) -> Run:
        check_input(self.variant, key, length)
        body = self._request(command, length, key + payload, seconds)
        size = protocol.record_bytes(self.variant)
        if len(body) != size * self.variant.cores:
            raise self._error(f"sent {len(body)} bytes of results, which {self.variant} does not")
        records = [body[start : start + size] for start in range(0, len(body), size)]
        digests = {record[protocol.CYCLES_BYTES : -1] for record in records}
        if any(record[-1] & Fault.STREAM_ERROR for record in records):
            raise self._error("raised the core's error bit", CoreFault)
        if any(record[-1] & Fault.STALLED for record in records):
            raise self._error("got no digest from a core; try a slower --clock", CoreFault)
        if len(digests) > 1 or any(record[-1] for record in records):
            raise self._error(
                "gave different digests for one message; try a slower --clock", CoreFault
            )
        cycles = (int.from_bytes(record[: protocol.CYCLES_BYTES], "little") for record in records)
        return Run(digests.pop(), max(cycles))

    def _request(
        self, command: Command, length: int = 0, payload: bytes = b"", seconds: float = 0
    ) -> bytes:
        """The body of the reply. `seconds` is how long the core may need."""
        request = bytes([command]) + length.to_bytes(protocol.LENGTH_BYTES, "little") + payload
        self.transport.write(request)
        seconds += PATIENCE_SECONDS
        head = self._read(1 + protocol.BODY_LENGTH_BYTES, seconds)
        if head[0] not in tuple(Status):
            raise self._error("sent a garbled reply; check the port, the cable and the bitstream")
        body = self._read(int.from_bytes(head[1:], "little"), seconds)
        crc = int.from_bytes(self._read(protocol.CRC_BYTES, seconds), "little")
        if crc != zlib.crc32(head + body, zlib.crc32(request)):
            raise self._error("failed the CRC: bytes were lost or changed; check the cable")
        if head[0] == Status.REFUSED:
            raise self._error("refused the request")
        return body

    def _read(self, count: int, seconds: float) -> bytes:
        data = self.transport.read(count, seconds)
        if len(data) < count:
            raise self._error(
                f"timed out after {seconds:.0f} s; check the port, the cable and the bitstream"
            )
        return data

    def _error(self, what: str, kind: type[LinkError] = LinkError) -> LinkError:
        return kind(f"the board on {self.transport.name} {what}")


def _megahertz(cycles: bytes) -> float:
    return int.from_bytes(cycles, "little") / (protocol.GATE_SECONDS * 1e6)


def check_input(variant: Variant, key: bytes, length: int) -> None:
    if len(key) != variant.traits.key_bits // 8:
        raise ChoiceError(f"{variant} takes a key of {variant.traits.key_bits // 8} bytes")
    variant.require_length(length)
