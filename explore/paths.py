"""Paths as users give them."""

import os
from pathlib import Path

from amaranth_src import ChoiceError


def expand_home(path: str | os.PathLike[str]) -> Path:
    """The path, with a leading `~` or `~user` replaced by that home folder."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise ChoiceError(f"{path} begins with no known home folder; give the full path") from None
