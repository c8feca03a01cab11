"""The catalogue: every entry works, and loads only its own code."""

import subprocess
import sys
from pathlib import Path

import pytest

import amaranth_src
from amaranth_src import AXES, Variant
from amaranth_src.axes import COMMON_AXES
from amaranth_src.catalogue import ALGORITHMS
from amaranth_src.siphash.axes import ARCHITECTURES
from amaranth_src.variant import allowed_values, combinations
from explore.verification.beats import Message, schedule
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench


def loaded_by(code):
    """The modules of `amaranth_src` that a new process loads, and Amaranth if it does."""
    script = f"import sys; from amaranth_src import *; {code}; print(*sys.modules)"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    return {n.removeprefix("amaranth_src.") for n in names if "amaranth_src." in n} | (
        {"amaranth"} & set(names)
    )


def test_the_order_of_a_name_and_the_kinds_of_axes_never_change():
    order = "algo c d arch width cores length digest final feed depth adder perm padding keying bus"
    assert [name for name in AXES if name in order.split()] == order.split()
    separating = {name for name, axis in AXES.items() if axis.separates_fronts}
    assert separating >= {"algo", "c", "d", "digest", "feed", "length"}
    assert not [name for name in separating if AXES[name].is_implementation]


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_an_algorithm_takes_only_the_axes_and_values_that_it_declares(algo):
    declared = {axis.name: axis for axis in (AXES["algo"], *COMMON_AXES, *ALGORITHMS[algo].axes)}
    assert declared.items() <= AXES.items()
    for variant in combinations({"algo": [algo], "arch": AXES["arch"].values}):
        for axis in AXES.values():
            values = declared[axis.name].values if axis.name in declared else ()
            assert set(allowed_values(axis, variant.axes)) <= set(values)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_every_architecture_hashes_with_every_feed(runner, arch):
    for feed in ARCHITECTURES[arch].feed:
        variant = Variant(algo="halfsiphash", c=1, d=2, arch=arch, feed=feed)
        key = bytes(range(8))
        lengths = [variant.length or length for length in (0, 3, 4, 9, 16, 1)]
        lanes = variant.traits.lanes
        messages = [Message(bytes(range(i, i + n)), id=i % lanes) for i, n in enumerate(lengths)]
        with on_bench(variant, "amaranth", runner) as bench:
            start(bench, key)
            digests = {
                done.message: done.digest for done in pump(bench, schedule(variant, messages))
            }
        assert digests == {message: variant.compute(key, message.content) for message in messages}


def test_the_package_loads_only_declarations():
    loaded = {name for name in loaded_by("pass") if name.split(".")[-1] != "axes"}
    packages = {path.parent.name for path in Path(amaranth_src.__file__).parent.glob("*/*.py")}
    assert loaded - packages == {"algorithm", "catalogue", "ports", "variant"}


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("siphash-2-4-iterative", {"siphash.looped", "siphash.rounds", "siphash.sequencer"}),
        ("siphash-2-4-pipeline", {"siphash.pipeline", "siphash.rounds"}),
        ("sha3-256", {"sha3.engine"}),
        ("keccak256", {"candidates.keccak256"}),
        ("blake32", {"candidates.blake32"}),
    ],
)
def test_a_variant_loads_no_other_algorithm_or_architecture(name, own):
    loaded = loaded_by(f"v = Variant.parse({name!r}); v.create(); v.algorithm.engine(v)")
    packages = {entry.path.split(".")[0] for entry in ALGORITHMS.values()}
    code = {n for n in loaded if n.count(".") == 1 and n.split(".")[0] in packages}
    package = min(own).split(".")[0]
    shared = {f"{package}.{module}" for module in ("algorithm", "model", "buffers", "common")}
    assert {n for n in code - shared if not n.endswith(".axes")} == own
