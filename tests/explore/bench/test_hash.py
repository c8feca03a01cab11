from random import Random

import pytest

from explore import ChoiceError
from explore.bench.keys import key_from_file, key_from_hex
from tests.support import openssl_mac

KEY = bytes.fromhex("c0ffee0305060708090a0b0c0d0e0fab")


@pytest.mark.needs("openssl", "verilator")
@pytest.mark.parametrize(
    "name",
    [
        "siphash-2-4-serial",
        "siphash-2-4-interleaved-plain",
        "siphash-2-4-unrolled-plain-host-bare",
        "siphash-2-4-iterative-w32-x4",
    ],
)
def test_hash_agrees_with_openssl(explore, tmp_path, name):
    files = {f"file {size}": Random(size).randbytes(size) for size in (0, 1, 8, 255, 70_001)}
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    output = explore("hash", name, "--key", KEY.hex(), *files).stdout
    assert output == "".join(f"{openssl_mac(KEY, c).hex()}  {file}\n" for file, c in files.items())


@pytest.mark.needs("openssl")
def test_hash_needs_no_compiler_and_leaves_no_key_behind(explore, tmp_path):
    (tmp_path / "key").write_bytes(KEY)
    arguments = (
        "hash",
        "siphash-1-3-iterative-digest128",
        "--key-file",
        "key",
        "-",
        "--workspace",
        "w",
    )
    result = explore(*arguments, env={"EXPLORE_CXX": "no-such-compiler"}, stdin="abc")
    assert result.stdout == f"{openssl_mac(KEY, b'abc', 1, 3, 16).hex()}  -\n"
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--key", KEY.hex()[:-2], "file"), "32 hexadecimal digits, but it has 30"),
        (("--key", KEY.hex()[:-1] + "g", "file"), "other characters"),
        (("--key-file", KEY.hex(), "file"), "cannot read --key-file"),
        (("file",), "needs a 16-byte key"),
        (("--key", KEY.hex(), "missing"), "missing"),
        (("--key", KEY.hex(), "."), "folder"),
    ],
)
def test_a_mistake_gets_one_line_without_the_key(explore, tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    (line,) = explore("hash", "siphash-2-4-unrolled", *arguments, status=2).stderr.splitlines()
    assert cause in line
    assert "c0ffee" not in line


@pytest.mark.parametrize(
    "text",
    [
        KEY.hex().upper(),
        f" 0x{KEY.hex()} ",
        KEY.hex(":"),
        KEY.hex(" ", 4),
        ", ".join(f"{b:#04x}" for b in KEY),
    ],
)
def test_keys_as_people_type_them(text):
    assert key_from_hex(text, 16) == KEY


@pytest.mark.parametrize(
    "content", [KEY, f"{KEY.hex()}\n".encode(), f"{KEY.hex()}\r\n".encode("utf-8-sig")]
)
def test_key_files_as_people_save_them(tmp_path, content):
    (tmp_path / "key").write_bytes(content)
    assert key_from_file(tmp_path / "key", 16) == KEY


def test_a_key_file_that_can_be_read_two_ways_is_refused(tmp_path):
    (tmp_path / "key").write_text(KEY.hex()[:16])
    with pytest.raises(ChoiceError, match="raw bytes or too few"):
        key_from_file(tmp_path / "key", 16)
