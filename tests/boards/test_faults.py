"""A faulty link or core gives an error, and never a wrong digest."""

import zlib

import pytest
from amaranth import Module
from amaranth.sim import Simulator

from amaranth_src import Variant
from boards import protocol
from boards.driver import Driver, LinkError
from boards.protocol import Fault
from boards.testbed.recorder import Recorder
from explore.bench.transports import simulated_board

SMALL = Variant.parse("halfsiphash-2-4-iterative")
KEY, MESSAGE = bytes(range(8)), b"seven b"
REQUEST_BYTES = 5 + len(KEY) + len(MESSAGE)
REPLY_BYTES = 3 + protocol.record_bytes(SMALL) + 4


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def dropped(data, index):
    return data[:index] + data[index + 1 :]


def doubled(data, index):
    return data[: index + 1] + data[index:]


class Noisy:
    """Passes each request and each whole reply through a function."""

    name = "noisy"

    def __init__(self, line):
        self.line = line
        self.on_request = self.on_reply = bytes

    def write(self, data):
        self.line.write(self.on_request(data))
        self.reply = self.on_reply(self.line.read(100, 0.001))

    def read(self, count, seconds):
        data, self.reply = self.reply[:count], self.reply[count:]
        return data


@pytest.mark.needs("verilator")
@pytest.mark.parametrize("damage", [flipped, dropped, doubled])
@pytest.mark.parametrize(
    ("direction", "size"), [("on_request", REQUEST_BYTES), ("on_reply", REPLY_BYTES - 1)]
)
def test_damage_to_any_byte_is_an_error(runner, damage, direction, size):
    with simulated_board(SMALL, runner) as line:
        for index in range(size):
            line.reset()
            driver = Driver(link := Noisy(line), SMALL)
            assert driver.hash(KEY, MESSAGE) == SMALL.compute(KEY, MESSAGE)
            setattr(link, direction, lambda data, index=index: damage(data, index))
            with pytest.raises(LinkError):
                driver.hash(KEY, MESSAGE)


class Scripted:
    """Answers with the given bodies in turn, each with a right CRC."""

    name = "scripted"

    def __init__(self, *bodies, status=b"+"):
        self.bodies, self.status = list(bodies), status

    def write(self, data):
        body = self.bodies.pop(0)
        self.reply = self.status + len(body).to_bytes(2, "little") + body
        self.reply += zlib.crc32(data + self.reply).to_bytes(4, "little")

    read = Noisy.read


def record(digest=b"same", faults=0, cycles=9):
    return cycles.to_bytes(4, "little") + digest + bytes([faults])


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (record() + record(b"else"), "different digests"),
        (record() + record(faults=Fault.DIGESTS_DIFFER), "different digests"),
        (record(faults=Fault.STREAM_ERROR) + record(), "error bit"),
        (record() + record(cycles=2**31), "longer than its timer counts"),
        (record(), "sent 9 bytes"),
    ],
)
def test_a_fault_that_a_board_reports_is_an_error(body, complaint):
    pair = SMALL.replace(cores=2)
    driver = Driver(Scripted(protocol.identity(pair), body), pair)
    with pytest.raises(LinkError, match=complaint):
        driver.repeat(KEY, b"word", 8, 1)


def test_another_protocol_and_a_refusal_are_errors():
    with pytest.raises(LinkError, match="another version"):
        Driver(Scripted(b"\x02" + SMALL.name.encode()), SMALL)
    with pytest.raises(LinkError, match="refused"):
        Driver(Scripted(b"", status=b"-"), SMALL)


@pytest.mark.parametrize(
    ("digests", "error", "faults"),
    [
        ((7, 7, 7), 0, 0),
        ((7, 7, 7 | 1 << 31), 0, Fault.DIGESTS_DIFFER),
        ((6, 7, 7), 0, Fault.DIGESTS_DIFFER),
        ((7, 7, 7), 1, Fault.STREAM_ERROR),
    ],
)
def test_the_recorder_sees_one_wrong_digest_among_many(digests, error, faults):
    m = Module()
    m.submodules.recorder = recorder = Recorder(SMALL)
    received = bytearray()

    async def bench(context):
        context.set(recorder.rounds, len(digests) - 2)
        context.set(recorder.error, error)
        context.set(recorder.record.ready, 1)
        context.set(recorder.start, 1)
        await context.tick().repeat(5)
        for digest in digests:
            context.set(recorder.leaving, 1)
            context.set(recorder.digest, digest)
            await context.tick()
        context.set(recorder.leaving, 0)
        for _ in range(50):
            await context.tick()
            if context.get(recorder.record.valid):
                received.append(context.get(recorder.record.payload))

    simulator = Simulator(m)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    assert received == record(digests[-1].to_bytes(4, "little"), faults, cycles=7)
