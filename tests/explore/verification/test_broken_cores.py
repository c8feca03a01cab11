"""Verification must catch each of these faults, made by editing one line of a generator."""

import pytest

from amaranth_src import Variant
from amaranth_src.bus import readouts
from amaranth_src.bus.ingress import Ingress
from amaranth_src.bus.key_ram import KeyRam
from amaranth_src.bus.key_register import KeyRegister
from amaranth_src.bus.message_feed import MessageFeed
from amaranth_src.bus.registers import Registers
from amaranth_src.core import Core
from amaranth_src.parts import adder
from amaranth_src.sha256.compressor import Chain
from amaranth_src.siphash.looped import Looped
from amaranth_src.siphash.sequencer import Sequencer
from amaranth_src.siphash.serial import Serial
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
        Core,
        "_connect_streams",
        "valid.eq(self.s_axis_tvalid)",
        "valid.eq(self.s_axis_tvalid | self.s_axis_tlast & self.s_axis_tkeep.all())",
        "digest",
    ),
    "a register has no reset": (
        readouts,
        "count",
        "Signal(32,",
        "Signal(32, reset_less=True,",
        "register 0x14",
    ),
    "the key can be read": (
        Registers,
        "_reads",
        "answers = []",
        "answers = [Mux(bus.araddr == 0, delayed(m, bus.wdata, name='written'), 0)]",
        "register 0x00",
    ),
    "the key changes word by word": (
        KeyRegister,
        "elaborate",
        "m.If(commit):",
        "m.If(commit | self.loaded & ~self.error & write.accepting):",
        "wrong digest",
    ),
    "staged words outlive a commit": (
        KeyRegister,
        "elaborate",
        "[:-4].all()",
        "[:-4].all() | self.loaded",
        "partial key did not raise",
    ),
    "a refused key is used": (
        KeyRegister,
        "elaborate",
        "m.If(commit):",
        "m.If(commit | refuse & self.loaded):",
        "wrong digest",
    ),
    "staged bytes can be overwritten": (
        KeyRegister,
        "elaborate",
        '(delayed(m, clashes, name="clashes") & at_word).any()',
        "Signal()",
        "partial key did not raise",
    ),
    "staged words outlive a soft reset": (
        KeyRegister,
        "elaborate",
        "refuse | self.clear",
        "refuse",
        "partial key did not raise",
    ),
    "strobes are ignored": (
        KeyRegister,
        "elaborate",
        "m.If(enables[byte])",
        "m.If(enables.word_select(byte // 4, 4).any())",
        "wrong digest",
    ),
    "a message is accepted without a key": (
        Core,
        "elaborate",
        " | needs_key",
        "",
        "before a key was committed",
    ),
    "the status hides the lack of a key": (
        Core,
        "elaborate",
        "Cat(self.error, needs_key)",
        "self.error",
        "whether the core waits",
    ),
    "the idle output shows the state": (
        Looped,
        "_hold_digest",
        "m.If(emit & ~repeating)",
        "m.If(1)",
        "while it is idle",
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
        ("ecp5", ("_ecp5_chain", "sum(addends)", "max(addends)")),
        ("xc7", ("_xilinx_chain", "generate.eq(a)", "generate.eq(~a)")),
    ],
)
def test_a_wrong_carry_cell_is_caught(monkeypatch, runner, family, edit):
    assert verify(CORE, "verilator", runner, family=family)["failure"] is None
    break_line(monkeypatch, adder, *edit)
    assert "digest" in verify(CORE, "verilator", runner, family=family)["failure"]


@pytest.mark.needs("verilator")
@pytest.mark.parametrize(
    ("name", "edit", "symptom"),
    [
        (
            "halfsiphash-1-1-serial-depth8-bare",
            (
                Serial,
                "elaborate",
                "return m",
                "m.d.sync += self.digests.payload.data.eq(digest)\n    return m",
            ),
            "while it is idle",
        ),
        ("sha256-plain", (Chain, "elaborate", "early.emits", "early.restarts"), "while it is idle"),
        ("aes128", (KeyRam, "elaborate", "Signal(len(word))", "Signal.like(word)"), "partial key"),
    ],
    ids=["slices of a digest", "a hash that a reset cut short", "staged words outlive a reset"],
)
def test_a_leak_of_another_core_is_caught(monkeypatch, runner, name, edit, symptom):
    break_line(monkeypatch, *edit)
    assert symptom in verify(Variant.parse(name), "verilator", runner)["failure"]


@pytest.mark.parametrize(
    ("edit", "symptom"),
    [
        (("_keep_latest_digest", "(ended == 1) & ", ""), "wrong digest"),
        (("_keep_latest_digest", "Mux(self.done,", "Mux(1,"), "register 0x18"),
        (("_queue", "queue.full | ", ""), "in: more writes than the queue holds"),
        (("_queue", "at_key & ~queue.empty", "0"), "in: keys that change"),
        (("elaborate", "self.stopped | ", ""), "register 0x20"),
    ],
    ids=["a stale digest", "an ungated digest", "an overflow", "a key overtakes", "no key"],
)
def test_a_fault_of_the_processor_feed_is_caught(monkeypatch, runner, edit, symptom):
    break_line(monkeypatch, MessageFeed, *edit)
    variant = Variant.parse("halfsiphash-1-8-iterative-depth2-registers")
    assert symptom in verify(variant, "amaranth", runner)["failure"]
