"""Digests from a core, in simulation or on a board."""

from collections.abc import Iterable, Iterator

from amaranth_src import ChoiceError, Variant
from amaranth_src.tags.model import tagged
from boards.driver import check_input
from flows.progress import step
from flows.runner import Runner
from flows.simulation import best_simulator

from ..verification.beats import Message, beats_of, schedule
from ..verification.pump import pump, start
from ..verification.simulate import on_bench
from .transports import connect


def digests(
    variant: Variant, key: bytes, messages: Iterable[bytes], runner: Runner, on: str = "sim"
) -> Iterator[bytes]:
    """`on` is `sim` for the core's own streams, `sim-uart` for its test bed, or a serial port."""
    variant.require_hash("explore hash")
    if variant.tag == "check":
        raise ChoiceError(f"{variant} shows no tag; use --tag append, or check with --on sim")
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
            # A core that appends tags gives the frame back, with the digest behind it.
            yield result.digest[-core.traits.digest_bits // 8 :]


def verdicts(
    variant: Variant, key: bytes, frames: Iterable[bytes], runner: Runner
) -> Iterator[bool]:
    """Whether a simulated core with `--tag check` finds each frame good."""
    core = variant.single_core
    # A dropped frame shows nothing, so a good one follows to tell when it has gone.
    follower = Message(tagged(core, key, b"\0"), id=1)
    with on_bench(core, best_simulator(), runner) as bench:
        pins = bench.cores[0]
        for content in frames:
            check_input(core, key, len(content))
            start(bench, key)
            with step(f"checking {len(content):,} bytes in {core}"):
                first = next(pump(bench, schedule(core, [Message(content), follower])))
            yield first.message is not follower and not (
                core.bad == "mark" and pins["m_axis_tuser"]
            )
