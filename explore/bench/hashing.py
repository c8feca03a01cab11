"""Digests from a core, in simulation or on a board."""

from collections.abc import Iterable, Iterator

from amaranth_src import Variant
from boards.driver import check_input
from flows.progress import step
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
    if on.lower() != "sim":
        with connect(variant, on, runner) as driver:
            for content in messages:
                with step(f"hashing {len(content):,} bytes on {on}"):
                    digest = driver.hash(key, content)
                yield digest
        return
    core = variant.single_core
    # The simulator runs in this process, so the key is never written to a job folder.
    with on_bench(core, best_simulator(), runner) as bench:
        start(bench, key)
        for content in messages:
            check_input(core, key, len(content))
            with step(f"hashing {len(content):,} bytes in {core}"):
                (result,) = pump(bench, beats_of(core, Message(content)))
            yield result.digest
