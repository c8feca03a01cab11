import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amaranth_src import AXES
from amaranth_src.variant import allowed_values
from explore import ChoiceError, Space, Variant


@st.composite
def variants(draw):
    axes = {}
    for axis in AXES.values():
        allowed = list(allowed_values(axis, axes))
        axes[axis.name] = draw(st.sampled_from(allowed)) if allowed else None
    return Variant(**axes)


@given(variants())
def test_a_name_gives_back_its_variant(variant):
    assert dict(Variant.parse(variant.name).axes) == dict(variant.axes)
    assert pickle.loads(pickle.dumps(variant)) == variant


def test_names_list_only_what_is_not_the_default():
    assert Variant(arch="interleaved", cores=4).name == "siphash-2-4-interleaved-w64-x4"
    welte = Variant(arch="unrolled", final="pipelined", padding="host", adder="plain")
    assert welte.name == "siphash-2-4-unrolled-w64-x1-plain-host"
    assert Variant.parse(" SipHash-2-4-unrolled-HOST-pipelined-plain ") == welte


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("md5", "unknown variant"),
        ("siphash-2-4-folded", "'folded' is no option"),
        ("siphash-2-4-unrolled-x17", "'x17' is no option"),
        ("siphash-2-unrolled", "both c and d"),
        ("siphash-2-4-unrolled-w64-w32", "--width twice"),
        ("siphash-2-4-unrolled-lanes", "takes --feed packets"),
        ("siphash-2-4-unrolled-depth2", "--depth does not apply"),
    ],
)
def test_a_wrong_name_says_why(name, cause):
    with pytest.raises(ChoiceError, match=cause):
        Variant.parse(name)


def test_a_variant_is_frozen():
    with pytest.raises(AttributeError):
        Variant().c = 1


@pytest.mark.parametrize(
    "text",
    ["1,2,3,4,8", "1..4, 8", "1-4,8", " 1 .. 4 8 ", "1\u20134;8,", "1..3,2..4,08", [1, "2-4", 8]],
)
def test_lists_and_ranges_as_people_type_them(text):
    assert Space(cores=text).values["cores"] == [1, 2, 3, 4, 8]


def test_words_in_any_case():
    space = Space(arch="Unrolled, SERIAL", c="ALL", target="ECP5-85F")
    assert space.values == {
        "arch": ["unrolled", "serial"],
        "c": list(range(1, 9)),
        "target": ["ecp5-85f"],
    }


def test_the_headline_sweep_has_36_distinct_cores():
    designs, skipped = Space(c="1,2", d="3,4", cores="1..16").designs()
    assert (len(designs), len({design.single_core for design in designs})) == (576, 36)
    assert not skipped


def test_senseless_combinations_are_counted_with_their_reason():
    designs, skipped = Space(feed="lanes", cores="1..3", bus="axi,bare").designs()
    assert {design.variant.arch for design in designs} == {"interleaved"}
    assert skipped["unrolled siphash takes --feed packets here, not lanes"] == 6
    assert (len(designs), skipped.total()) == (6, 30)


def test_an_axis_with_no_part_in_a_design_does_not_multiply_it():
    designs, _ = Space(arch="unrolled,interleaved", depth="2,4").designs()
    assert [design.variant.depth for design in designs] == [None, 2, 4]


def test_all_architectures():
    designs, _ = Space(arch="all").designs()
    names = [design.variant.arch for design in designs]
    assert names == ["iterative", "unrolled", "interleaved", "serial", "pipeline", "welte"]


def test_a_huge_space_is_refused_with_its_size():
    with pytest.raises(ChoiceError, match="393,216 combinations"):
        Space(c="all", d="all", arch="all", cores="all", length="all").designs()


@pytest.mark.parametrize(
    ("axes", "architectures"),
    [
        ({"length": 13}, {"pipeline"}),
        ({"feed": "fixed"}, {"pipeline"}),
        ({"feed": "lanes,fixed"}, {"interleaved", "pipeline"}),
        ({"depth": 32}, {"serial"}),
        ({"final": "pipelined"}, {"iterative", "unrolled", "interleaved"}),
        (
            {"final": "pipelined", "padding": "host"},
            {"iterative", "unrolled", "interleaved", "welte"},
        ),
        ({"depth": 4}, {"interleaved"}),
        ({"depth": "all"}, {"serial", "iterative", "unrolled", "interleaved"}),
        ({"depth": 2, "arch": "unrolled,iterative"}, {"unrolled", "iterative"}),
        ({"c": 1, "algo": "sha256,siphash", "arch": "serial"}, {None, "serial"}),
        ({"perm": "benes"}, set()),
        ({"c": 1, "algo": "sha256"}, set()),
    ],
)
def test_no_axis_that_was_given_is_ignored(axes, architectures):
    designs, skipped = Space(**axes).designs()
    assert {design.variant.arch for design in designs} == architectures
    assert designs or "does not apply" in " ".join(skipped)
