"""The measurements of `explore bench`. Every run's digest is checked."""

from random import Random
from statistics import median
from typing import Any, NamedTuple

from amaranth_src import Variant
from amaranth_src.blocks.algorithm import HashlibModel
from boards import protocol
from boards.driver import Driver, Run

from ..verification.bench import Mismatch
from . import software_rate

DEFAULT_MESSAGE_BYTES = (8, 64, 512, 1500, 8192)
#: A timed run gives each core about this much, so that filling and draining it hardly counts.
RUN_BYTES = 2**18
RUN_MESSAGES = range(64, 4097)


class Traffic(NamedTuple):
    """A message that a board makes for itself, by repeating a word."""

    key: bytes
    word: bytes
    size: int

    def reference(self, driver: Driver) -> bytes:
        """The digest that the message should have."""
        variant = driver.variant
        content = (self.word * (self.size // len(self.word) + 1))[: self.size]
        # A repeated word is no padded message, so without a padder the core is its own reference.
        reference = variant.compute if variant.traits.pads else driver.hash_as_given
        return reference(self.key, content)


def traffic_of(variant: Variant, length: int) -> Traffic:
    random = Random(length)
    key = random.randbytes(variant.traits.key_bits // 8)
    word = random.randbytes(variant.traits.word_bytes)
    size = length if variant.traits.pads else len(variant.model.pad(bytes(length)))
    return Traffic(key, word, size)


def check_hash(driver: Driver, length: int, random: Random) -> float:
    """Send a random message over the link, and give the seconds to its digest, or `Mismatch`."""
    key, message = random.randbytes(driver.variant.traits.key_bits // 8), random.randbytes(length)
    started = driver.transport.now()
    digest = driver.hash(key, message)
    seconds = driver.transport.now() - started
    if digest != driver.variant.compute(key, message):
        raise Mismatch(f"wrong digest for a message of {length} bytes")
    return seconds


def checked_run(driver: Driver, length: int, count: int) -> Run:
    """`count` rounds of messages from the board's own source. Raises `Mismatch`."""
    traffic = traffic_of(driver.variant, length)
    run = driver.repeat(*traffic, count)
    if run.digest != traffic.reference(driver):
        raise Mismatch(f"wrong digest for on-chip messages of {length} bytes")
    return run


def measure(driver: Driver, length: int, clock_mhz: float) -> dict[str, Any]:
    """The rate of all cores on messages of one length, and the cost of sending one by the link."""
    variant = driver.variant
    copies = protocol.copies(variant)
    wanted = min(max(RUN_BYTES // length, RUN_MESSAGES[0]), RUN_MESSAGES[-1])
    rounds = -(-wanted // copies)
    cycles = checked_run(driver, length, rounds).cycles
    alone_seconds = checked_run(driver, length, 1).cycles / (clock_mhz * 1e6)
    link_seconds = check_hash(driver, length, Random(length))
    cycles_per_byte = cycles / (rounds * copies * length)
    return {
        "message_bytes": length,
        "messages": rounds * copies * variant.cores,
        "cycles": cycles,
        "cycles_per_byte": cycles_per_byte,
        "gbps": 8 * variant.cores * clock_mhz / cycles_per_byte / 1000,
        "link_mbps": 8 * length / link_seconds / 1e6,
        "transfer_overhead": link_seconds / alone_seconds,
    }


def software_gbps(variant: Variant) -> float | None:
    """The rate of compiled software on long messages, which is its best, if there is any."""
    if isinstance(variant.model, HashlibModel):
        return median(software_rate.gbps_trials(lambda message: variant.compute(b"", message)))
    function = f"{variant.algo}-{variant.c}-{variant.d}"
    if function in software_rate.FUNCTIONS and variant.model == Variant.parse(function).model:
        return software_rate.measure(function).gbps
    return None
