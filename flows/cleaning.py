"""The removal of job folders that no running process needs."""

import fcntl
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from .runner import LOG

#: A runner locks a folder by this file before it makes the folder.
LOCK_NAME = re.compile(r"[\w-]+-[0-9a-f]{32}\.lock")


@dataclass
class Cleaned:
    folders: int = 0
    size: int = 0
    in_use: int = 0


def clean(root: Path) -> Cleaned:
    cleaned = Cleaned()
    for lock in root.glob("*.lock"):
        folder = lock.with_suffix("")
        if not LOCK_NAME.fullmatch(lock.name) or lock.is_symlink() or folder.is_symlink():
            continue
        try:
            with FileLock(lock, blocking=False):
                if folder.is_dir():
                    cleaned.size += _remove(folder)
                    cleaned.folders += 1
                lock.unlink()
        except (Timeout, BlockingIOError):
            cleaned.in_use += 1
    return cleaned


def _remove(folder: Path) -> int:
    """Gives the bytes freed. Raises `BlockingIOError` while someone holds its `Products`."""
    if (folder / LOG).exists():
        with (folder / LOG).open("r+b") as log:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
    size = sum(512 * path.lstat().st_blocks for path in (folder, *folder.rglob("*")))
    shutil.rmtree(folder)
    return size
