"""Cores with `--tag`: the product's verification of them, and the faults that it must catch."""

import pytest

from amaranth_src import ChoiceError, Variant
from amaranth_src.tags import judge
from amaranth_src.tags.judge import Judge
from amaranth_src.tags.sender import Sender
from amaranth_src.tags.splitter import Splitter
from amaranth_src.tags.tagger import Tagger
from boards.protocol import check_served
from explore.measure.cycles import cost_at
from explore.traffic import ETHERNET
from explore.verification.bench import Mismatch
from explore.verification.line_rate import line_rate
from explore.verification.simulate import on_bench, verify
from explore.verification.tag_checks import TagChecks
from tests.support import break_line, openssl_mac

SMALL = "halfsiphash-1-1-iterative-plain-frame128"
CHECKER = Variant.parse(f"{SMALL}-tagcheck")


# Name, and the cycles for a 64-byte frame: those of its beats and one more, or the hash's.
@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    ("name", "cycles"),
    [
        (CHECKER.name, 15 + 1 + 1),
        (f"{SMALL}-digest64-bare-tagappend", 16 + 2 + 1),
        ("siphash-1-1-iterative-w32-digest128-plain-messagekey-tagcheck-frame128-markbad", 16),
    ],
)
def test_a_core_is_right_and_has_no_rate_for_a_frame_that_it_drops(runner, name, cycles):
    variant = Variant.parse(name)
    report = verify(variant, "verilator", runner)
    assert report["failure"] is None
    assert cost_at(report["cycles"], 64).cycles == cycles
    lengths = variant.traits.lengths
    assert not any(cost_at(report["cycles"], n) for n in (lengths[0] - 1, lengths[-1] + 1))


@pytest.mark.needs("verilator")
def test_a_checker_holds_ten_gigabits_at_156_megahertz_on_every_mix(runner):
    variant = Variant.parse("siphash-2-4-interleaved-tagcheck")
    with on_bench(variant, "verilator", runner, brief=True) as bench:
        assert line_rate(bench, ETHERNET)["pace"] * 8 * 156.25e6 == 10e9


# An edit of one line, the words that pick the check which must catch it, and the symptom.
FAULTS = {
    "the last byte of a tag is not compared": (
        (judge, "_differs", "range(0, len(right),", "range(0, len(right) - 8,"),
        "each bit",
        "wrong m_axis|should not have",
    ),
    "the comparison ends early": (
        (
            Judge,
            "elaborate",
            "m.If(delayed(m, start, cycles,",
            "m.If(delayed(m, Mux(tag[:8] == summary.tag[:8], delayed(m, start, 4, name='slow'),"
            " delayed(m, start, 3, name='quick')), 1,",
        ),
        "the same cycles",
        "depends on its tag",
    ),
    "a wrong tag is only counted": (
        (Judge, "elaborate", 'variant.bad == "mark"', "True"),
        "each bit",
        "wrong m_axis|should not have",
    ),
    "a frame that is only a tag passes": (
        (Splitter, "elaborate", " | ~within_message & ~beat.keep[0]", ""),
        "too short",
        "wrong m_axis|should not have",
    ),
    "a frame of a byte too many passes": (
        (Splitter, "elaborate", "beat.keep[bytes_at_limit]", "beat.keep[bytes_at_limit + 1]"),
        "too short",
        "wrong m_axis|should not have",
    ),
    "the rest of a long frame is another frame": (
        (Splitter, "elaborate", " & ~beyond_limit", ""),
        "too short",
        "register 0x3c|wrong m_axis",
    ),
    "the tag stays in the lanes beyond keep": (
        (Sender, "elaborate", "m.If(is_stored[lane])", "m.If(1)"),
        "every length",
        "wrong m_axis_tdata",
    ),
    "a frame takes the key of its last beat": (
        (Splitter, "elaborate", "m.If(~within_frame)", "m.If(1)"),
        "keys that change",
        "wrong m_axis|should not have|hung",
    ),
    "bad frames count as good": (
        (Tagger, "elaborate", "decided & ~judge.verdicts.payload.bad", "decided"),
        "each bit",
        "register 0x38",
    ),
    "the buffer overflows": (
        (Tagger, "elaborate", "frame_buffer.room & ", ""),
        "full frame buffer",
        "more frames than it can hold",
    ),
    "frames pass after a breach": (
        (Splitter, "elaborate", "wrong_length | self.error", "wrong_length"),
        "breaches",
        "after a breach",
    ),
    "there is a register for the digest": (
        (Tagger, "registers", "list(COUNTERS)", "[*COUNTERS, *Datapath.registers(variant)[1:]]"),
        "each bit",
        "register 0x18",
    ),
}


def run_check(runner, variant, words):
    with on_bench(variant, "amaranth", runner) as bench:
        checks = TagChecks(bench)
        (check,) = (run for name, (run, _) in checks._scenarios().items() if words in name)
        checks._reset()
        check()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(monkeypatch, runner, fault):
    edit, words, symptom = FAULTS[fault]
    break_line(monkeypatch, *edit)
    with pytest.raises(Mismatch, match=symptom):
        run_check(runner, CHECKER, words)


def test_a_marked_frame_that_carries_bits_of_the_right_tag_is_caught(monkeypatch, runner):
    break_line(monkeypatch, Judge, "elaborate", "(digest.id)", "(Mux(bad, digest.data, digest.id))")
    with pytest.raises(Mismatch, match="wrong m_axis_tid"):
        run_check(runner, CHECKER.replace(bad="mark"), "each bit")


@pytest.mark.needs("openssl")
def test_hash_gives_the_tag_and_checks_it(explore, tmp_path):
    key, message = bytes(range(16)), b"a frame of some length"
    tag = openssl_mac(key, message)
    for name, content in {"frame": message, "good": message + tag, "bad": tag + message}.items():
        (tmp_path / name).write_bytes(content)

    def run(options, *files, status):
        name = f"siphash-2-4-iterative-{options}"
        no_compiler = {"PATH": ""}  # for three frames, building would take longest
        return explore("hash", name, *files, "--key", key.hex(), status=status, env=no_compiler)

    assert run("tagappend", "frame", status=0).stdout == f"{tag.hex()}  frame\n"
    for options in ("tagcheck", "tagcheck-markbad"):
        assert run(options, "bad", "good", status=1).stdout == "bad: FAILED\ngood: OK\n"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("sha256-tagappend", "does not apply to sha256"),
        ("siphash-2-4-pipeline-tagappend", "whole frames"),
        ("siphash-2-4-interleaved-lanes-tagcheck", "whole frames"),
        ("siphash-2-4-iterative-host-tagappend", "padding would stay"),
        ("siphash-2-4-iterative-bare-tagcheck", "whether a key has been loaded"),
        ("siphash-2-4-iterative-tagappend-markbad", "only --tag check finds"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused(name, reason):
    with pytest.raises(ChoiceError, match=reason):
        Variant.parse(name)


def test_marking_bad_frames_implies_checking_tags():
    assert Variant(bad="mark") == Variant.parse("siphash-tagcheck-markbad")


def test_no_board_serves_a_core_that_gives_frames():
    with pytest.raises(ChoiceError, match="records only digests"):
        check_served(CHECKER)
