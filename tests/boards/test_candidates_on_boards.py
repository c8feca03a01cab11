"""A board refuses the candidates whose input it cannot make."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("hash", "blake32", "--on", "sim-uart", "-"), "a byte count with each block"),
        (("export", "keccak256", "--board", "ulx3s-85f", "-o", "out"), "beats of 136 bytes"),
        (("export", "cubehash256", "--board", "zedboard", "-o", "out"), "at most 64 bits"),
    ],
)
def test_a_board_says_why_it_cannot_serve_a_core(explore, tmp_path, arguments, cause):
    (line,) = explore(*arguments, status=2, stdin="").stderr.splitlines()
    assert cause in line and "--rtl" in line
    assert not (tmp_path / "out").exists()
