"""Choices of the wrong type, and what `replace` carries over."""

from enum import Enum, IntEnum

import pytest

from amaranth_src import AXES, ChoiceError, Variant
from amaranth_src.variant import combinations


@pytest.mark.parametrize("value", [True, False, 1.0, 2.5, "1", b"1", [1], {}])
@pytest.mark.parametrize("axis", ["cores", "c", "depth", "arch", "algo"])
def test_a_value_of_the_wrong_type_is_refused_with_the_right_ones(axis, value):
    for make in (Variant, Variant().replace):
        with pytest.raises(ChoiceError, match=f"--{axis} takes .*, not "):
            make(**{axis: value})
    (error,) = combinations({"arch": ["iterative"], axis: [value]})
    assert isinstance(error, ChoiceError)


def test_other_kinds_of_integer_and_string_become_plain_ones():
    cores, arch = IntEnum("Cores", {"FOUR": 4}), Enum("Arch", {"FAST": "unrolled"}, type=str)
    variant = Variant(cores=cores.FOUR, arch=arch.FAST)
    assert variant.name == "siphash-2-4-unrolled-w64-x4"
    assert (type(variant.cores), type(variant.arch)) == (int, str)


def test_only_text_is_a_name():
    with pytest.raises(ChoiceError, match="unknown variant None"):
        Variant.parse(None)


@pytest.mark.parametrize("axis", ["algo", "arch"])
def test_replace_goes_from_any_default_design_to_any_other(axis):
    designs = {value: Variant(**{axis: value}, cores=3) for value in AXES[axis].values}
    for start in designs.values():
        for value, design in designs.items():
            assert start.replace(**{axis: value}) == design


@pytest.mark.parametrize(
    ("start", "choices", "result"),
    [
        ("siphash-1-3-iterative-depth2-bare", {"arch": "unrolled"}, "siphash-1-3-unrolled-bare"),
        ("siphash-2-4-iterative-depth2", {"arch": "pipeline"}, "siphash-2-4-pipeline-depth2"),
        (
            "siphash-2-4-interleaved-depth8",
            {"feed": "lanes"},
            "siphash-2-4-interleaved-lanes-depth8",
        ),
        ("siphash-2-4-interleaved-depth8", {"depth": None}, "siphash-2-4-interleaved"),
        ("siphash-1-3-serial-x2", {"algo": "sha256"}, "sha256-x2"),
    ],
)
def test_replace_keeps_the_choices_that_still_apply(start, choices, result):
    assert Variant.parse(start).replace(**choices) == Variant.parse(result)


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"arch": "iterative"}, "takes --depth 1, 2 here, not 8"),
        ({"arch": "unrolled", "depth": 8}, "--depth does not apply"),
        ({"dept": 2}, "no axis is called dept"),
    ],
)
def test_replace_changes_no_choice_silently(choices, reason):
    with pytest.raises(ChoiceError, match=reason):
        Variant(arch="interleaved", depth=8).replace(**choices)
