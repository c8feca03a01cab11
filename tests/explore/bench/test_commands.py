"""`explore hash` and `explore bench`, on the simulated board and over a pseudo-terminal."""

import json

import pytest

from amaranth_src import Variant
from explore.bench.benchmark import software_gbps
from explore.bench.transports import simulated_board
from tests.support.terminal import pseudo_terminal

SMALL = Variant.parse("halfsiphash-2-4-iterative")
KEY = bytes(range(0x10, 0x18))


@pytest.fixture
def port(runner):
    """The simulated board behind a pseudo-terminal."""
    with simulated_board(SMALL, runner) as line:
        # The host's opening byte and pause, which the simulation takes too long over.
        line.write(b"\0")
        assert line.read(7, 1).startswith(b"-")
        started = False

        def answer(data):
            nonlocal started
            if not started and data[:1] == b"\0":
                started, data = True, data[1:]
            line.write(data)
            return line.read(1000, 0.002)

        with pseudo_terminal(answer) as name:
            yield name


@pytest.fixture
def files(tmp_path):
    contents = {"empty": b"", "every byte": bytes(range(256)) * 20}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    lines = (f"{SMALL.compute(KEY, content).hex()}  {name}\n" for name, content in contents.items())
    return list(contents), "".join(lines)


@pytest.mark.needs("verilator")
def test_hash_on_the_simulated_board_leaves_no_key_behind(explore, files, runner):
    names, expected = files
    assert explore("hash", SMALL, "--key", KEY.hex(), "--on", "SIM-UART", *names).stdout == expected
    assert not any(KEY.hex() in log.read_text() for log in runner.root.glob("*/log.txt"))


@pytest.mark.needs("verilator")
def test_hash_on_a_serial_port(explore, files, port):
    names, expected = files
    assert explore("hash", SMALL, "--key", KEY.hex(), "--on", port, *names).stdout == expected


@pytest.mark.needs("verilator")
def test_a_board_that_holds_another_variant_is_refused(explore, port):
    result = explore("bench", "sha256", "--on", port, status=1)
    assert f"holds {SMALL}, not sha256" in result.stderr


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda data: b"", "timed out"),
        (lambda data: data, "garbled"),
        (lambda data: b"+\x01\0!nonsense" if data else b"", "failed the CRC"),
    ],
    ids=["silent", "echo", "garbled"],
)
def test_a_bad_link_gives_one_line_and_no_digest(explore, files, answer, complaint):
    with pseudo_terminal(answer) as name:
        result = explore("hash", SMALL, "--key", KEY.hex(), "--on", name, "empty", status=1)
    assert not result.stdout
    assert complaint in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.needs("verilator")
def test_bench_gives_the_cores_rate_and_not_the_links(explore):
    options = ("--clock", 20, "--message-bytes", "8, 1024", "--format", "json")
    short, long = json.loads(explore("bench", SMALL, *options).stdout)
    assert (long["basis"], long["clock_mhz"]) == ("simulated", pytest.approx(20, abs=0.002))
    # Two cycles for each four bytes, and a little for the padding and the finalization.
    assert long["cycles_per_byte"] == pytest.approx(0.5, rel=0.02)
    assert long["gbps"] == pytest.approx(8 * 0.020 / long["cycles_per_byte"], rel=0.001)
    assert short["gbps"] < long["gbps"]
    assert short["link_mbps"] < long["link_mbps"] < 0.8
    assert long["transfer_overhead"] == pytest.approx(1000 * long["gbps"] / long["link_mbps"], 0.01)
    assert long["speedup"] is None


@pytest.mark.needs("verilator")
def test_bench_sets_a_core_beside_software(explore):
    output = explore("bench", "sha3-256", "--clock", 16, "--message-bytes", 136).stdout
    assert "is assumed" in output
    *_, gbps, _, _, software, speedup = output.splitlines()[2].split()
    assert float(speedup) == pytest.approx(float(gbps) / float(software), abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--on", "no-such-port"), "cannot open no-such-port: No such file"),
        (("--on", "empty"), "not a serial port"),
        (("--on", "sim"), "needs the test bed"),
        (("--on", "no-such-port", "--clock", 50), "leave out --clock"),
        (("--clock", "nan"), "--clock takes 16 to 1000"),
        (("--message-bytes", "64,0"), "--message-bytes takes"),
    ],
)
def test_bench_names_a_wrong_option(explore, files, arguments, complaint):
    assert complaint in explore("bench", SMALL, *arguments, status=2).stderr


def test_the_simulated_board_asks_for_verilator(explore):
    result = explore("bench", SMALL, status=2, env={"EXPLORE_SIMULATOR": "amaranth"})
    assert "needs Verilator" in result.stderr


def test_only_the_very_same_function_counts_as_software():
    assert software_gbps(Variant.parse("siphash-1-3-unrolled")) > 0
    for name in ("siphash-2-4-digest128", "siphash-4-8", "halfsiphash-2-4"):
        assert software_gbps(Variant.parse(name)) is None
