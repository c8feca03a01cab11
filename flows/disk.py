"""Checks for a full disk, which must never be stored as a design's result."""

import errno
import os
import tempfile
from pathlib import Path

#: No space, a spent quota, and `ulimit -f`.
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
#: A tool that met a full disk may have freed a little on its way out.
MARGIN = 8 * 2**20


def require_room(folder: Path) -> None:
    """Raises `OSError` unless the folder's largest file could grow by `MARGIN`.

    Yosys and nextpnr do not check their writes, and end well with a file cut short.
    """
    largest = max((path.lstat().st_size for path in folder.rglob("*")), default=0)
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            os.posix_fallocate(probe.fileno(), largest, MARGIN)
    except OSError as error:
        if error.errno in FULL:
            raise OSError(error.errno, error.strerror, str(folder)) from None


def blame_disk(log: str, place: Path) -> None:
    """Raises `OSError` if a failed tool's log says that it could not write."""
    for number in FULL:
        if os.strerror(number) in log:
            raise OSError(number, os.strerror(number), str(place))
