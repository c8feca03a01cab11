"""Digests from a core, in simulation or on a board."""

from collections.abc import Iterable, Iterator

from amaranth_src import Variant
from boards.driver import check_input
from flows.runner import Runner
from flows.simulation import best_simulator

from ..verification.beats import Message, beats_of
from ..verification.pump import pump, start
from ..verification.simulate import on_bench
from .transports import connect


def digests(
    variant: Variant, key: bytes, messages: Iterable[bytes], runner: Runner, on: str = "sim"
) -> Iterator[bytes]:
    """`on` is `sim` for the core's own streams, `sim-uart` for its test bed, or a serial port."""
    variant.require_hash("explore hash")
    if on.lower() == "sim":
        yield from simulated_digests(variant, key, messages, runner)
        return
    with connect(variant, on, runner) as driver:
        for content in messages:
            yield driver.hash(key, content)


def simulated_digests(
    variant: Variant, key: bytes, messages: Iterable[bytes], runner: Runner
) -> Iterator[bytes]:
    """Each message through one core. The key stays in this process."""
    variant = variant.replace(cores=1)
    with on_bench(variant, best_simulator(), runner) as bench:
        start(bench, key)
        for content in messages:
            check_input(variant, key, len(content))
            (result,) = pump(bench, beats_of(variant, Message(content)))
            yield result.digest
