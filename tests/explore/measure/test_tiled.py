"""`--flow tiled`, from the command line to its rows and pictures."""

import pytest

from explore import Design, Space, Variant, Workspace
from explore.measure import tiled_flow
from explore.measure.flow import Effort
from explore.search.sweep import Sweep

CORE = "halfsiphash-1-1-serial-w32-x{}-host-bare"
PLACE = {"flow": "tiled", "target": "ecp5-12f"}


def test_every_count_of_cores_is_routed_or_does_not_fit(explore, tmp_path, monkeypatch):
    monkeypatch.setattr(tiled_flow, "MOST_COPIES", 3)  # Sixteen would take a minute.
    space = Space(**Variant.parse(CORE.format(1)).axes | {"cores": "1..4"} | PLACE)
    one, *routed, too_many = Workspace(tmp_path / "explore-work").sweep(space, jobs=1)
    assert [row["cores"] for row in routed] == [2, 3]
    assert (too_many["status"], too_many["fmax_mhz"]) == ("no-fit", None)
    assert "has room for 3 tiles of" in too_many["reason"]
    for row in routed:
        assert (row["basis"], row["verified"]) == ("routed", True)
        assert (row["luts"], row["ffs"]) == (row["cores"] * one["luts"], row["cores"] * one["ffs"])
        assert row["fmax_mhz"] == pytest.approx(one["fmax_mhz"], rel=0.15)
        assert row["gbps"] / row["fmax_mhz"] == pytest.approx(
            row["cores"] * one["gbps"] / one["fmax_mhz"]
        )
    clocks = [row["fmax_mhz"] for row in routed]
    assert clocks == sorted(clocks, reverse=True)

    shown = explore("show", CORE.format(3)).stdout
    assert "tiled flow: routed, placed by this toolkit" in shown
    assert "Critical path" in shown
    die, tile = shown.split("Floorplan")[1].split("critical path runs")
    drawn = "".join(line for line in die.splitlines() if line.startswith("  |"))
    assert set(drawn) == set(" |123")
    assert "a" in tile.split("+\n")[1]


def test_another_family_is_refused_in_one_line(explore):
    refused = explore("sweep", "--flow", "tiled", "--target", "ice40-hx8k", status=2)
    (line,) = refused.stderr.splitlines()
    assert "--flow tiled takes ecp5-85f" in line


def test_the_plan_counts_a_shared_route_once(store):
    designs = [Design(Variant(cores=n), flow="tiled") for n in (2, 16)]
    both, largest = (Sweep(store, each, "all", Effort(seeds=1)) for each in (designs, designs[1:]))
    assert [kind for kind, _ in both.work] == ["verification", "synthesis", "route", "route"]
    assert both.expected_seconds(jobs=1) == largest.expected_seconds(jobs=1)
