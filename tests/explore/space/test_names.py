"""Names as people paste them."""

import pytest

from explore import ChoiceError, Space, Variant
from explore.space.names import variant_named

DEEP = Variant(arch="interleaved", depth=4)


@pytest.mark.parametrize(
    "text",
    [
        "`siphash-2-4-interleaved-w64-x1-depth4`,",
        "interleaved-depth4",
        "rtl/siphash_2_4_interleaved_w64_x1_depth4_ecp5.v",
        "siphash_2_4_interleaved_w64_x1_depth4_tb.mem",
        "out/siphash-2-4-interleaved-w64-x1-depth4-ulx3s-85f.bit",
        "SipHash\u20112\u20114\u2011interleaved\u2011depth4",
    ],
)
def test_a_pasted_name_is_understood(text):
    assert variant_named(text) == DEEP


@pytest.mark.parametrize("text", ["siphash-2-4-interleved-depht4", "siphash24-interleaved-depth4"])
def test_a_near_miss_gets_a_suggestion(text):
    with pytest.raises(ChoiceError, match=f"did you mean {DEEP}"):
        variant_named(text)


def test_the_axes_change_the_named_variants():
    designs, _ = Space(cores="1,2", target="ecp5-25f").designs([DEEP, Variant.parse("sha256")])
    assert [design.variant.name for design in designs] == [
        DEEP.name,
        DEEP.replace(cores=2).name,
        "sha256",
        "sha256-x2",
    ]
    assert {design.target for design in designs} == {"ecp5-25f"}
