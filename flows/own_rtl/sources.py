"""A copy of a user's Verilog and of every file that it names, which can be read in any folder."""

import codecs
import os
import re
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

COMMENT = rb"//[^\n]*|/\*.*?\*/"
#: A comment, or else a string with the directive or the system task that takes it, if one does.
TOKEN = re.compile(COMMENT + rb'|(`include\s*|\$\w+\s*\(\s*)?"((?:[^"\\\n]|\\.)*)"', re.DOTALL)
MODULE = re.compile(
    COMMENT + rb"|\b(?:macro)?module\s+(?:(?:static|automatic)\s+)?\\?([\w$]+)", re.DOTALL
)
ALIAS = re.compile(r"user-\d+\.s?v")


class Sources:
    """The files under aliases, so that none of the user's paths reaches a script.

    A file that a string names is sought beside the file with the string, then in `folders`, and
    then in the current folder. The string is replaced by the file's alias.
    """

    def __init__(self, paths: Iterable[Path], folders: Sequence[Path] = ()) -> None:
        self._folders = (*folders, Path())
        self._aliases: dict[Path, str] = {}
        #: By alias: the content, and the path as the user would type it.
        self.files: dict[str, bytes] = {}
        self.names: dict[str, str] = {}
        #: The aliases of `paths`.
        self.given = list(dict.fromkeys(map(self._add, paths)))

    def with_text(self, alias: str, verilog: str) -> "Sources":
        """A copy with one more file, whose strings may name files of the user's too."""
        more = copy(self)
        more._aliases, more.names = dict(self._aliases), dict(self.names)
        more.files = dict(self.files)
        more.files[alias] = more._localized(os.fsencode(verilog), Path())
        return more

    @property
    def modules(self) -> list[str]:
        """The modules' names as a simple search finds them, which is good enough for messages."""
        found = (name for alias in self.names for name in MODULE.findall(self.files[alias]))
        return list(dict.fromkeys(name.decode() for name in found if name))

    def unaliased(self, text: str) -> str:
        """What a tool printed, with the user's names for the files."""
        return ALIAS.sub(lambda alias: self.names.get(alias[0], alias[0]), text)

    def _add(self, path: Path) -> str:
        if (real := path.resolve()) not in self._aliases:
            ending = "sv" if path.suffix.lower() in (".sv", ".svh") else "v"
            alias = self._aliases[real] = f"user-{len(self._aliases)}.{ending}"
            self.names[alias] = os.fsencode(path).decode(errors="replace")
            self.files[alias] = self._localized(_normalized(path.read_bytes()), path.parent)
        return self._aliases[real]

    def _localized(self, text: bytes, folder: Path) -> bytes:
        def localize(token: re.Match[bytes]) -> bytes:
            directive, name = token[1] or b"", token[2] or b""
            # A bare string may be a parameter or a macro that holds a file's name.
            if directive.startswith((b"`", b"$readmem")) or (not directive and b"." in name):
                for path in (place / os.fsdecode(name) for place in (folder, *self._folders)):
                    if os.path.isfile(path):  # noqa: PTH113 (false, not an error, for a long string)
                        return b'%s"%s"' % (directive, self._add(path).encode())
            return token[0]

        return TOKEN.sub(localize, text)


def _normalized(content: bytes) -> bytes:
    """The content without UTF-16, a byte-order mark or CRLF. Other encodings are kept."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
