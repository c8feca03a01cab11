"""Verification must catch each of these faults, made by editing one line of a generator."""

import pytest

from amaranth_src import Variant, top
from amaranth_src.bus.ingress import Ingress
from amaranth_src.bus.registers import Registers
from amaranth_src.parts import adder
from amaranth_src.siphash.looped import Looped
from amaranth_src.siphash.sequencer import Sequencer
from explore.verification.simulate import verify
from tests.support import break_line

CORE = Variant.parse("halfsiphash-1-1-iterative")

FAULTS = {
    "no padding word after a full one": (
        Sequencer,
        "elaborate",
        "word.size[-1]",
        "Const(0)",
        "wrong digest",
    ),
    "length counted modulo 128": (
        Sequencer,
        "_pad",
        "now.words, 0",
        "now.words[:-1], 0",
        "wrong digest",
    ),
    "bytes past keep are hashed": (
        Sequencer,
        "_pad",
        " & self.valid_bytes[index]",
        "",
        "wrong digest",
    ),
    "a waiting digest is overwritten": (
        Looped,
        "elaborate",
        "running.emit.any() & self.digests.valid",
        "0",
        "wrong digest",
    ),
    "a stalled digest is dropped": (Looped, "_hold_digest", "~self.digests.ready", "0", "vanished"),
    "last counts while valid is low": (
        top,
        "_core",
        'valid.eq(ports["s_axis_tvalid"])',
        'valid.eq(ports["s_axis_tvalid"] | beat.last & beat.keep.all())',
        "wrong digest",
    ),
    "a register has no reset": (
        Registers,
        "_reads",
        "count = Signal(32)",
        "count = Signal(32, reset_less=True)",
        "register 0x14",
    ),
    "the key can be read": (
        Registers,
        "_reads",
        "offsets.COUNT: count,",
        "offsets.COUNT: count, 0: self.key[:32],",
        "register 0x00",
    ),
    "the key changes word by word": (
        Registers,
        "_writes",
        'delayed(m, commit, name="commit", reset=True)',
        "1",
        "wrong digest",
    ),
    "keep is not checked": (
        Ingress,
        "elaborate",
        "self.error.eq(1)",
        "self.error.eq(0)",
        "did not rise",
    ),
}


def test_the_core_is_right_before_it_is_broken(runner):
    assert verify(CORE, "amaranth", runner)["failure"] is None


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(monkeypatch, runner, fault):
    *edit, symptom = FAULTS[fault]
    break_line(monkeypatch, *edit)
    report = verify(CORE, "amaranth", runner)
    assert symptom in report["failure"]
    assert "cycles" not in report


@pytest.mark.needs("verilator")
def test_verilator_starts_from_random_contents_too(monkeypatch, runner):
    *edit, symptom = FAULTS["a register has no reset"]
    break_line(monkeypatch, *edit)
    assert symptom in verify(CORE, "verilator", runner)["failure"]


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    ("family", "edit"),
    [
        ("ecp5", ("_ecp5_chain", "b ^ x", "b | x")),
        ("xc7", ("_xilinx_chain", "generate.eq(a)", "generate.eq(~a)")),
    ],
)
def test_a_wrong_carry_cell_is_caught(monkeypatch, runner, family, edit):
    assert verify(CORE, "verilator", runner, family=family)["failure"] is None
    break_line(monkeypatch, adder, *edit)
    assert "digest" in verify(CORE, "verilator", runner, family=family)["failure"]
