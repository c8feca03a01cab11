"""What a file list or a FuseSoC core says of a design."""

from dataclasses import dataclass, field
from pathlib import Path

from .values import Value


@dataclass
class Manifest:
    files: list[Path] = field(default_factory=list)
    #: The folders to search for included files and for data.
    include: list[Path] = field(default_factory=list)
    #: Files that count only if the design uses a module of their name.
    library: list[Path] = field(default_factory=list)
    defines: dict[str, Value] = field(default_factory=dict)
    top: str | None = None
    #: Values for the parameters of `top`.
    presets: dict[str, Value] = field(default_factory=dict)
