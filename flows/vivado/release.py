"""The release of Vivado. A program or a report that names no real release gives no figure."""

import re

from ..tools import TOOLS, ToolError

RELEASE = re.compile(r"vivado v\.?(20\d\d\.\d+(?:\.\d+)?)", re.IGNORECASE)


def release_in(text: str) -> str | None:
    """As `Vivado 2020.1`, from a report's head or from what `vivado -version` prints."""
    match = RELEASE.search(text)
    return f"Vivado {match[1]}" if match else None


def installed_release() -> str:
    """Raises `ToolError` if there is no Vivado here."""
    banner = TOOLS["vivado"].version
    if release := release_in(banner):
        return release
    raise ToolError(f"{banner!r} is no release of Vivado; correct EXPLORE_VIVADO")
