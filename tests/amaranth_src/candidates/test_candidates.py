"""Every SHA-3 candidate of the catalogue, in simulation of its hardware.

`known/NAME.toml` has a few published `digests` by message, in hex, and `cycles` for a block if
they are not the paper's.
"""

import csv
import json
import subprocess
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.candidates import ENTRIES
from explore.verification.beats import Message, schedule
from explore.verification.checks import Checks
from explore.verification.cycle_counts import count_cycles
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench


def known(algo):
    return tomllib.loads((Path(__file__).parent / "known" / f"{algo}.toml").read_text())


def published_cycles(algo):
    table = (files("db") / "published" / "tillich-2.csv").read_text(encoding="utf-8")
    cycles = {
        row["algorithm"]: row["cycles_per_block"] for row in csv.DictReader(table.splitlines())
    }
    return int(cycles[algo.replace("skein512-256", "skein512-512")])


def assert_digests(bench, digests):
    messages = [Message(bytes.fromhex(message)) for message in digests]
    start(bench, b"")
    results = pump(bench, schedule(bench.variant, messages))
    assert [result.digest.hex() for result in results] == list(digests.values())
    assert [bench.variant.compute(b"", m.content).hex() for m in messages] == list(digests.values())


@pytest.mark.needs("verilator")
@pytest.mark.parametrize("algo", ENTRIES)
def test_a_core_is_right_and_takes_the_papers_cycles(runner, algo):
    variant, facts = Variant(algo=algo, bus="bare"), known(algo)
    with on_bench(variant, "verilator", runner) as bench:
        assert len(facts["digests"]) >= 2
        assert_digests(bench, facts["digests"])
        Checks(bench).run()
        counts = count_cycles(bench)
    cycles, block = facts.get("cycles", published_cycles(algo)), variant.traits.block_bytes
    assert counts["cycles_per_byte"] == counts["cycles_per_byte_single"] == cycles / block
    for point in counts["lengths"]:
        blocks = len(variant.model.pad(bytes(point["bytes"]))) // block
        assert point["cycles"] == blocks * cycles + variant.algorithm.core.closing_cycles + 2


@pytest.mark.needs("verilator")
@pytest.mark.parametrize("algo", ENTRIES)
def test_a_core_gives_every_round_two_digest(runner, corpus, algo):
    vectors = json.loads((corpus / "vectors" / f"{algo}-round2.json").read_text())["vectors"]
    with on_bench(Variant(algo=algo, bus="bare"), "verilator", runner) as bench:
        assert_digests(bench, {vector["msg"]: vector["digest"] for vector in vectors})


@pytest.mark.needs("verilator", "iverilog")
def test_the_byte_count_reaches_a_core_through_the_commands(explore, tmp_path):
    message, digest = max(known("skein256-256")["digests"].items(), key=lambda item: len(item[0]))
    (tmp_path / "message").write_bytes(bytes.fromhex(message))
    assert explore("hash", "skein256-256", "message").stdout == f"{digest}  message\n"

    explore("export", "skein256-256", "--rtl", "-o", "rtl")
    folder = tmp_path / "rtl"
    assert "`tuser` says how many" in (folder / "skein256_256.md").read_text()
    subprocess.run(["iverilog", "skein256_256_tb.v", "skein256_256.v"], cwd=folder, check=True)
    assert subprocess.check_output(["vvp", "a.out"], cwd=folder).startswith(b"PASS")


def test_only_the_host_pads():
    assert Variant.parse("keccak256-host-bare").name == "keccak256-bare"
    with pytest.raises(ChoiceError, match="takes --padding host"):
        Variant(algo="keccak256", padding="hardware")


def test_a_key_is_refused():
    with pytest.raises(ValueError, match="takes no key"):
        Variant(algo="keccak256").compute(bytes(16), b"")


def test_the_catalogue_names_them_without_loading_them():
    code = (
        "import sys; from amaranth_src.catalogue import ALGORITHMS;"
        "assert 'keccak256' in ALGORITHMS;"
        "assert not [name for name in sys.modules if 'candidates.' in name or name == 'amaranth']"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
