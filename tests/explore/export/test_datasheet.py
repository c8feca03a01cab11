"""The datasheet's pictures and timing."""

from functools import cache
from itertools import combinations

import pytest
from amaranth.hdl import Fragment

from amaranth_src import Variant
from amaranth_src.parts.family import Primitives
from explore.export.block_diagram import BlockDiagram
from explore.export.interface import ports_of
from explore.export.verilog import source_of
from explore.export.waveform import MOST_COLUMNS, Waveform
from explore.verification.example import record_example
from flows import rtlil


@cache
def example(name):
    return record_example(Variant.parse(name))


def waveform(name):
    return Waveform(ports_of(Variant.parse(name)), example(name)["ports"])


def shown(waves, port):
    """What a port's row shows, by cycle."""
    (spans,) = (row.spans for row in waves.rows if row.port.name == port)
    return {waves.cycles[i]: span.text for span in spans for i in range(span.start, span.stop)}


def diagram(name):
    variant = Variant.parse(name)
    design = rtlil.convert(variant.create(), platform=Primitives()).decode()
    source = source_of(Fragment.get(variant.create(), Primitives()))
    return BlockDiagram(design, source, ports_of(variant))


def arrows(drawing):
    """The wires of each arrow, by the titles of the boxes that its ends touch."""

    def touched(x, y):
        (title,) = (
            box.title
            for box in drawing.boxes
            if box.x <= x <= box.x + drawing.box_width and box.y <= y <= box.y + box.height
        )
        return title

    return {(touched(*a.points[0]), touched(*a.points[-1])): a.wires for a in drawing.arrows}


def test_the_waveform_is_the_example_of_the_siphash_paper():
    waves = waveform("siphash-2-4-iterative")
    assert waves.symbols == {
        "G0": ("s_axis_tdata", "0x0706050403020100"),
        "G1": ("s_axis_tdata", "0xff0e0d0c0b0a0908"),
        "H0": ("m_axis_tdata", "0xa129ca6149be45e5"),
    }
    digests = {cycle: text for cycle, text in shown(waves, "m_axis_tdata").items() if text}
    # Two words of two rounds, four more rounds, and a cycle for the output's register.
    assert digests == {2 * 2 + 4 + 1: "H0"}
    assert [shown(waves, "s_axis_tkeep")[cycle] for cycle in (-1, 0, 1)] == ["", "ff", "7f"]


@pytest.mark.parametrize(
    ("name", "port"),
    [
        ("siphash-2-4-serial-bare", "m_axis_tdata"),
        ("siphash-1-1-serial-registers", "s_axi_rdata"),
        ("siphash-1-1-serial-registers-wishbone", "wb_dat_r"),
    ],
)
def test_a_long_message_fits_a_page_and_still_shows_its_digest(name, port):
    waves = waveform(name)
    assert waves.gaps and len(waves.cycles) <= MOST_COLUMNS + 2 < waves.cycles[-1]
    words = [int(value, 16) for on, value in waves.symbols.values() if on == port]
    size = 8 // len(words)
    assert (
        b"".join(word.to_bytes(size, "little") for word in words).hex() == example(name)["output"]
    )


def test_the_wait_after_reset_shows_a_core_that_clears_its_memory():
    plain = example("siphash-2-4-iterative")
    assert (plain["key_cycles"], plain["first_wait"]) == (16, 0)
    assert plain["first_output"] == plain["latency"] + 1
    name = "halfsiphash-1-1-interleaved-frame128-bare"
    clearing = example(name)
    assert clearing["key_cycles"] == 0
    assert clearing["first_output"] > Variant.parse(name).traits.open_messages
    assert clearing["first_output"] > clearing["latency"] + 1


def test_the_block_diagram_has_the_real_paths_of_one_core():
    wires = arrows(diagram("siphash-2-4-iterative-x2"))
    assert wires["s_axis", "ingress"] == 64 + 8 + 4 + 2  # data, keep, id, last and valid
    assert wires["engine", "m_axis"] == 64 + 4 + 1
    assert {pair for pair in wires if "key_store" in pair} == {
        ("s_axi", "key_store"),
        ("key_store", "ingress"),
    }


def test_like_engines_share_a_box_and_no_boxes_overlap():
    drawing = diagram("halfsiphash-1-1-iterative-x2-onestream")
    assert [(box.title, box.count) for box in drawing.boxes if box.count > 1] == [("core", 2)]
    assert {("dispatcher", "core"), ("core", "collector")} <= arrows(drawing).keys()
    for a, b in combinations(drawing.boxes, 2):
        assert a.x != b.x or a.y + a.height < b.y or b.y + b.height < a.y
