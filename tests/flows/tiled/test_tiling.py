"""The rectangles, for any needs on any die."""

from hypothesis import given, settings
from hypothesis import strategies as st

from flows.families.ecp5_die import DIES
from flows.tiled.tiling import Needs, choose_tiling


@settings(max_examples=15)
@given(
    size=st.sampled_from(list(DIES)),
    pfus=st.integers(1, 4000),
    columns=st.integers(1, 20),
    rams=st.integers(0, 30),
)
def test_copies_are_large_enough_on_logic_and_share_nothing(size, pfus, columns, rams):
    die = DIES[size]
    tiling = choose_tiling(die, Needs(pfus, columns, {"DP16KD": rams}), 16)
    if not tiling:
        assert pfus > len(die.rows) * len(die.columns)
        return
    assert len(tiling.columns) >= columns
    used = [
        (x + dx, y + dy) for dx, dy, _ in tiling.copies for x in tiling.columns for y in tiling.rows
    ]
    assert len(set(used)) == len(used) >= pfus * len(tiling.copies)
    assert {x for x, _ in used} <= set(die.columns)
    assert {y for _, y in used} <= set(die.rows)
    blocks = [site for copy in tiling.copies for site in copy.blocks["DP16KD"]]
    assert len(set(blocks) & set(die.blocks["DP16KD"])) == rams * len(tiling.copies)


def test_sixteen_rings_fit_the_largest_die_and_a_chain_longer_than_it_does_not():
    assert len(choose_tiling(DIES["85F"], Needs(570, 5, {"DP16KD": 8}), 16).copies) == 16
    assert choose_tiling(DIES["85F"], Needs(570, 124, {}), 16) is None
