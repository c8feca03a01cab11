"""The reference cores, SHA-256 and SHA3-256, against hashlib and their cycle formulas."""

import hashlib
import subprocess
import sys

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.parts import keccak, sha2
from explore.verification.beats import Message, beats_of
from explore.verification.checks import Checks
from explore.verification.cycle_counts import count_cycles
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench
from tests.support.streams import starve


@pytest.mark.parametrize(
    ("choices", "name"),
    [
        ({"algo": "sha256"}, "sha256"),
        ({"algo": "sha3-256", "cores": 1, "feed": "packets"}, "sha3-256"),
        ({"algo": "sha256", "cores": 4, "adder": "plain"}, "sha256-x4-plain"),
        ({"algo": "sha3-256", "padding": "host", "bus": "bare"}, "sha3-256-host-bare"),
    ],
)
def test_a_name_spells_only_what_is_not_the_default(choices, name):
    assert Variant(**choices).name == name
    assert Variant.parse(name).axes == Variant(**choices).axes


@pytest.mark.parametrize("axis", [{"c": 2}, {"arch": "unrolled"}, {"width": 64}, {"digest": 64}])
def test_the_axes_of_siphash_do_not_apply(axis):
    with pytest.raises(ChoiceError, match="does not apply to sha256"):
        Variant(algo="sha256", **axis)


def test_a_key_is_refused():
    with pytest.raises(ValueError, match="takes no key"):
        Variant(algo="sha256").compute(bytes(16), b"")


def test_the_models_need_no_amaranth():
    code = "import sys, amaranth_src; amaranth_src.Variant(algo='sha3-256').compute(b'', b'')"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'amaranth' not in sys.modules"], check=True
    )


def test_derived_constants_are_those_of_the_standards():
    assert sha2.INITIAL_HASH[::7] == (0x6A09E667, 0x5BE0CD19)
    assert sha2.ROUND_CONSTANTS[::63] == (0x428A2F98, 0xC67178F2)
    assert keccak.ROUND_CONSTANTS[::23] == (1, 0x8000000080008008)
    assert [keccak.ROTATIONS[x, 0] for x in range(5)] == [0, 1, 62, 28, 27]


@pytest.mark.parametrize(
    ("algo", "length", "tail"),
    [
        ("sha256", 55, "80" + f"{8 * 55:016x}"),
        ("sha256", 56, "80" + "00" * 63 + f"{8 * 56:016x}"),
        ("sha3-256", 135, "86"),
        ("sha3-256", 136, "06" + "00" * 134 + "80"),
    ],
)
def test_padding_spills_into_another_block_only_when_it_must(algo, length, tail):
    message = b"a" * length
    assert Variant(algo=algo).model.pad(message) == message + bytes.fromhex(tail)


@pytest.mark.parametrize("algo", ["sha256", "sha3-256"])
def test_the_portable_form_hashes_in_amaranths_simulator(runner, algo):
    variant, content = Variant(algo=algo, bus="bare"), bytes(range(140))
    with on_bench(variant, "amaranth", runner) as bench:
        start(bench, b"")
        (result,) = pump(bench, beats_of(variant, Message(content)))
    assert result.digest == hashlib.new(algo.replace("-", "_"), content).digest()


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    ("name", "carry", "per_block", "per_message"),
    [("sha256", "ecp5", 65, 0), ("sha256-plain-host-bare", None, 65, 0), ("sha3-256", None, 24, 1)],
)
def test_cores_are_right_and_as_fast_as_their_formulas(runner, name, carry, per_block, per_message):
    variant = Variant.parse(name)
    with on_bench(variant, "verilator", runner, carry=carry) as bench:
        Checks(bench).run()
        assert starve(bench) == 100
        counts = count_cycles(bench)
    block = variant.traits.block_bytes
    assert counts["cycles_per_byte"] == counts["cycles_per_byte_single"] == per_block / block
    for point in counts["lengths"]:
        blocks = len(variant.model.pad(bytes(point["bytes"]))) // block
        assert point["cycles"] == blocks * per_block + per_message
