"""The Whirlpool cores, against the vectors of ISO/IEC 10118-3 and OpenSSL."""

import subprocess
from random import Random

import pytest

from amaranth_src import Variant
from explore.verification.beats import Message, schedule
from explore.verification.checks import Checks
from explore.verification.cycle_counts import count_cycles
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench
from tests.support.streams import starve

ISO = {
    b"": "19fa61d75522a4669b44e39c1d2e1726c530232130d407f89afee0964997f7a7"
    "3e83be698b288febcf88e3e03c4f0757ea8964e59b63d93708b138cc42a66eb3",
    b"abc": "4e2448a4c6f486bb16b6562c73b4020bf3043e3a731bce721ae1b303d97e6d4c"
    "7181eebdb6c57e277d0e34957114cbd6c797fc9d95d8b582d225292076d4eef5",
    b"1234567890" * 8: "466ef18babb0154d25b9d38a6414f5c08784372bccb204d6549c4afadb601429"
    "4d5bd8df2a6c44e538cd047b2681a51a2c60481e88c5a20b2c2a80cf3a9a083b",
}


def digests(bench, contents):
    start(bench, b"")
    beats = schedule(bench.variant, map(Message, contents))
    return [result.digest.hex() for result in pump(bench, beats)]


def test_the_model_gives_the_iso_vectors():
    assert {text: Variant(algo="whirlpool").compute(b"", text).hex() for text in ISO} == ISO


@pytest.mark.needs("openssl")
@pytest.mark.parametrize("length", [1, 31, 32, 63, 64, 95, 96, 9000])
def test_the_model_agrees_with_openssl(length):
    message = Random(length).randbytes(length)
    command = ["openssl", "dgst", "-provider", "legacy", "-whirlpool", "-binary"]
    expected = subprocess.check_output(command, input=message)
    assert Variant(algo="whirlpool").compute(b"", message) == expected


@pytest.mark.needs("verilator")
def test_the_check_form_is_right_at_22_cycles_a_block(runner):
    variant = Variant.parse("whirlpool")
    with on_bench(variant, "verilator", runner) as bench:
        Checks(bench).run()
        assert starve(bench) == 100
        assert digests(bench, ISO) == list(ISO.values())
        counts = count_cycles(bench)
    assert counts["cycles_per_byte"] == 22 / 64
    for point in counts["lengths"]:
        assert point["cycles"] == 22 * len(variant.model.pad(bytes(point["bytes"]))) // 64


def test_the_benes_form_gives_the_iso_vectors_in_amaranths_simulator(runner):
    with on_bench(Variant.parse("whirlpool-benes-host-bare"), "amaranth", runner) as bench:
        assert digests(bench, ISO) == list(ISO.values())
