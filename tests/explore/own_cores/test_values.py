import pytest

from explore import ChoiceError, Space
from explore.own_cores import values


def test_parameter_lists_multiply():
    sets = values.parameter_sets(["W = 1..2, 8;0x8", 'MODE="a, b","c"'])
    assert [(s["W"], s["MODE"]) for s in sets] == [(w, m) for w in "128" for m in ('"a, b"', '"c"')]
    assert values.parameter_sets([]) == [{}]


@pytest.mark.parametrize(
    ("given", "verilog"),
    [
        ("-3", "-3"),
        ("08", "8"),
        (True, "1"),
        ("0xdeadbeef", "32'hdeadbeef"),
        (-(2**40), "42'sh30000000000"),
        ("8'hFF", "8'hFF"),
        (0.25, "0.25"),
        ("modes::FAST", "modes::FAST"),
    ],
)
def test_a_parameter_becomes_a_literal_that_stays_one(given, verilog):
    assert values.verilog_literal("P", given) == values.verilog_literal("P", verilog) == verilog


@pytest.mark.parametrize(
    "texts",
    [
        *(["W"], ["W="], ["=1"], ["W=,"], ["W=4..1"], ["W=1", "W=2"], ["W=false"], ["W=4'hff"]),
        *(["W=1) x(); //"], ['W="a"b"'], ['W="\\"'], ["A=1..1000", "B=1..1000"]),
        ["W=1..99999999999999"],
    ],
)
def test_wrong_parameters_are_refused(texts):
    with pytest.raises(ChoiceError):
        values.parameter_sets(texts)


def test_a_claim_may_depend_on_the_parameters():
    assert values.claim(" 66/64", {}) == 1.03125
    assert values.claim("8 / W + 1", {"W": "8'd4"}) == 3


@pytest.mark.parametrize(
    "text", ["0", "-1", "0,5", "nan", "1e999", "1/0", "8/X", "9**9", "f()", ""]
)
def test_a_wrong_claim_is_refused(text):
    with pytest.raises(ChoiceError, match="--cycles-per-byte"):
        values.claim(text, {"W": 4})


@pytest.mark.parametrize(
    "name", ["siphash", "SHA256", "siphash-1-3-unrolled", "all", "", "a b", "<b>", "a=1", "../a"]
)
def test_a_name_is_plain_and_no_variant_has_it(name):
    with pytest.raises(ChoiceError, match="--name"):
        values.own_name(name)


def test_a_row_has_one_name_whatever_the_order_of_its_parameters():
    name = values.own_name("SipHash-Zoë")
    assert values.row_name(name, {"W": 4, "F": '"<a>/b"'}) == "siphash-zoë-F=_a__b-W=4"


def test_a_sweep_cannot_generate_an_own_core():
    with pytest.raises(ChoiceError, match=r"--algo takes siphash.*not 'mine'"):
        Space(algo="siphash,mine").designs()
