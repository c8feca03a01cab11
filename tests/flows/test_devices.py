"""Targets: their names, their capacities, and the extra that one of them needs."""

import json
from dataclasses import replace

import pytest

from amaranth_src import ChoiceError, Variant
from explore import Design, Space, Workspace
from explore.cli.commands import doctor
from explore.export.board import export_board
from explore.run.scheduler import Observer
from flows.devices import DEVICES
from flows.plan import Plan
from flows.tools import TOOLS, ToolError


@pytest.mark.parametrize(
    ("spellings", "target", "part"),
    [
        ("ecp5-85f, ECP5-85F-6, ecp5-85k, LFE5U-85F-6BG381C", "ecp5-85f", "LFE5U-85F-6BG381C"),
        ("ecp5-45f-7, lfe5um-45f-7bg554i", "ecp5-45f-7", "LFE5U-45F-7BG381C"),
        ("ecp5-5g-25f, ecp5um5g-25f, LFE5UM5G-25F-8", "ecp5-25f-5g", "LFE5UM5G-25F-8BG381C"),
        ("GW1NR-9, GW1NR-LV9QN88PC6/I5", "gw1nr-9", "GW1NR-LV9QN88PC6/I5"),
    ],
)
def test_every_spelling_gives_the_one_target(spellings, target, part):
    assert Space(target=spellings).values["target"] == [target]
    assert DEVICES[target].part == part


@pytest.mark.parametrize("name", ["ecp5-45f-9", "ecp5-65f", "ecp5-12f-5g", "lfe5um5g-85f-6"])
def test_a_part_that_is_not_made_is_refused(name):
    with pytest.raises(ChoiceError, match="ecp5-45f, ecp5-25f, ecp5-12f, ice40"):
        Space(target=name)


@pytest.mark.parametrize("target", ["ecp5-45f-7", "ecp5-25f-5g", "ecp5-12f-8"])
def test_nextpnr_takes_the_part_and_has_its_capacity(runner, target):
    device = DEVICES[target]
    options = ("--json", "empty.json", "--pack-only", "--report", "report.json")
    plan = Plan(
        kind="capacity",
        files={"empty.json": b'{"modules": {"top": {"ports": {}, "cells": {}, "netnames": {}}}}'},
        commands=(("nextpnr-ecp5", *device.nextpnr_options, *options),),
        products=("report.json",),
    )
    found = json.loads(runner.run(plan).read("report.json"))["utilization"]
    fabric = DEVICES[target.replace("12f", "25f")]
    capacity = [
        found[cell]["available"] for cell in ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD", "MULT18X18D")
    ]
    assert capacity == [fabric.luts, fabric.ffs, fabric.brams, fabric.dsps]


def test_sizes_and_grades_share_one_synthesis(runner, tmp_path):
    class Listener(Observer):
        def started(self, job):
            folders.add(runner.folder(job.plan))

    folders, targets = set(), ["ecp5-12f", "ecp5-45f-8", "ecp5-85f-5g"]
    variant = Variant.parse("halfsiphash-2-4-iterative")
    runner.root.mkdir(exist_ok=True)
    (tmp_path / "jobs").symlink_to(runner.root)
    designs = [Design(variant, target) for target in targets]
    rows = Workspace(tmp_path).sweep(designs, route="none", jobs=1, observer=Listener())
    assert {row["target"]: row["status"] for row in rows} == dict.fromkeys(targets, "ok")
    kinds = sorted(folder.name.partition("-")[0] for folder in folders)
    assert kinds == ["generation", "synthesis", "verification"]


@pytest.mark.parametrize(("extra", "target"), [("gowin", "gw1nr-9"), ("nexus", "lifcl-40")])
def test_without_an_extra_each_command_says_how_to_get_it(
    tmp_path, monkeypatch, capsys, extra, target
):
    router = f"nextpnr-{extra}"
    monkeypatch.setitem(TOOLS, router, replace(TOOLS[router], package="not-installed-here"))
    workspace, remedy = Workspace(tmp_path / "work"), rf"pip install '\.\[{extra}\]'"
    if extra == "gowin":
        with pytest.raises(ToolError, match=remedy):
            export_board(Variant(), "tang-nano-9k", None, tmp_path / "out", workspace)
        assert not list(tmp_path.iterdir())
    for targets in (target, "all"):
        with pytest.raises(ToolError, match=remedy):
            workspace.sweep(Space(arch="iterative", target=targets))
    assert not workspace.rows()
    monkeypatch.setattr(doctor, "REQUIRED", ())
    monkeypatch.setattr(
        doctor, "OPTIONAL", {name: doctor.OPTIONAL[name] for name in (router, "vivado", "sta")}
    )
    doctor.doctor(workspace.path)
    (line,) = (line for line in capsys.readouterr().out.splitlines() if router in line)
    assert line.startswith("absent") and target in line and f"[{extra}]" in line
