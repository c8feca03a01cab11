"""The Python API's errors, and the commands that it spells."""

import shlex

import pytest

from explore import ChoiceError, Design, Space, Variant, Workspace

SERIAL = Space(arch="serial")


@pytest.mark.parametrize(
    "call",
    [
        lambda w: w.sweep(SERIAL, jobs=-1),
        lambda w: w.sweep(SERIAL, jobs=1.5),
        lambda w: w.sweep(SERIAL, budget="30m"),
        lambda w: w.sweep(SERIAL, time_limit=-1),
        lambda w: w.sweep(SERIAL, seeds="3"),
        lambda w: w.sweep(SERIAL, seeds=None),
        lambda w: w.sweep(SERIAL, route="some"),
        lambda w: w.sweep(["siphash-2-4-serail"]),
        lambda w: w.sweep([5]),
        lambda w: w.sweep(None),
        lambda w: w.sweep([Design(Variant(), "ecp9")]),
        lambda w: w.sweep(Space(arch="iterative", length=13)),
        lambda w: Space(cores=1.5),
        lambda w: Space(cores=True),
        lambda w: Space(cores=[]),
        lambda w: Space(liberty=5),
        lambda w: w.rows(message_bytes="64"),
        lambda w: w.rows("siphash"),
        lambda w: w.rows(where=4000),
        lambda w: w.pick(budget="30m"),
        lambda w: w.pick(budget=None),
        lambda w: w.pick(maximize=5),
        lambda w: Workspace("~nosuchuser"),
    ],
)
def test_a_wrong_value_is_a_choice_error_and_creates_nothing(tmp_path, call):
    with pytest.raises(ChoiceError):
        call(Workspace(tmp_path / "work"))
    assert not (tmp_path / "work").exists()


def test_a_sweep_takes_names(tmp_path):
    with Workspace(tmp_path).plan(["siphash-2-4-serial", Variant()]) as plan:
        assert plan.designs == [Design(Variant(arch="serial")), Design(Variant())]


def test_a_printed_command_names_the_workspace_unless_it_is_the_default(monkeypatch):
    assert Workspace().command("list") == "explore list"
    assert shlex.split(Workspace("my work").command("list"))[-2:] == ["--workspace", "my work"]
    monkeypatch.setenv("EXPLORE_WORKSPACE", "elsewhere")
    assert Workspace("explore-work").command("list") == "explore list --workspace explore-work"


def test_the_hint_of_show_works_in_its_workspace(explore):
    hint = explore("show", "sha256", "--workspace", "my work", status=1).stderr.partition("run: ")[
        2
    ]
    assert shlex.split(hint)[-2:] == ["--workspace", "my work"]
    assert "1 point: 1 to measure" in explore(*shlex.split(hint)[1:], "--dry-run").stdout
