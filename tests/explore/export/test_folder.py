import subprocess
from pathlib import Path

import pytest

from amaranth_src import ChoiceError
from explore.export.folder import HEADING, exporting, write_files
from flows.plan import FlowError


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_second_export_replaces_the_first_and_leaves_no_stale_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_files(tmp_path, "other", {"other.v": b"0"})
    write_files(tmp_path, "core", {"a.v": b"1", "b.v": b"2"})
    write_files(tmp_path, "core", {"a.v": b"3"})
    found = contents(tmp_path)
    assert found.keys() == {"notes.txt", "other.v", "other.sha256", "a.v", "core.sha256"}
    assert found["a.v"] == b"3"


@pytest.mark.needs("sha256sum")
def test_sha256sum_reads_the_record(tmp_path):
    write_files(tmp_path, "core", {"a.v": b"1"})
    assert subprocess.check_output(["sha256sum", "-c", "core.sha256"], cwd=tmp_path) == b"a.v: OK\n"


@pytest.mark.parametrize("name", ["a.v", "b.v", "core.sha256"])
def test_a_file_that_the_user_wrote_or_edited_stops_the_whole_export(tmp_path, name):
    write_files(tmp_path, "core", {"a.v": b"1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ChoiceError, match="nothing was written"):
        write_files(tmp_path, "core", {"c.v": b"2", "a.v": b"2", "b.v": b"2"})
    assert contents(tmp_path) == before


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "a.v").symlink_to("elsewhere")
    with pytest.raises(ChoiceError, match=r"a\.v"):
        write_files(tmp_path, "core", {"a.v": b"1"})
    assert not (tmp_path / "elsewhere").exists()


def fail_to_export(folder):
    with pytest.raises(FlowError) as failure, exporting(folder, "core", ["a.v"]):
        raise FlowError("too slow")
    return str(failure.value)


def test_each_failed_export_sets_the_good_one_aside_under_a_new_name(tmp_path):
    for number in (1, 2):
        write_files(tmp_path, "core", {"a.v": b"%d" % number})
        assert fail_to_export(tmp_path).endswith(f"ending in .old-{number}")
        assert fail_to_export(tmp_path) == "too slow"
    kept = {name: text for name, text in contents(tmp_path).items() if "sha256.old" not in name}
    assert kept == {"a.v.old-1": b"1", "a.v.old-2": b"2"}


def test_a_failed_export_spares_edited_files_and_those_outside_the_folder(tmp_path):
    folder = tmp_path / "out"
    write_files(folder, "core", {"a.v": b"1", "b.v": b"2"})
    (folder / "b.v").write_text("edited")
    (tmp_path / "a.v").write_text("1")
    record = folder / "core.sha256"
    lines = record.read_bytes().removeprefix(HEADING)
    record.write_bytes(HEADING + lines + lines.replace(b"  ", b"  ../"))
    fail_to_export(folder)
    assert contents(folder).keys() == {"a.v.old-1", "b.v", "core.sha256.old-1"}
    assert (tmp_path / "a.v").exists()


def test_a_full_disk_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    write_files(tmp_path, "core", {"a.v": b"1"})
    before = contents(tmp_path)
    write_bytes = Path.write_bytes

    def fill_up(path, content):
        write_bytes(path, content[:1])
        if path.name == "b.v":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        write_files(tmp_path, "core", {"a.v": b"22", "b.v": b"33"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("folder", ["file", "file/below"])
def test_a_file_is_no_folder(tmp_path, folder):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(ChoiceError, match="not a folder"):
        write_files(tmp_path / folder, "core", {"a.v": b"1"})
