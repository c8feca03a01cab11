"""A copy of a user's RTL and of every file that it names, which can be read in any folder."""

import codecs
import os
import re
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

from .syntax import VERILOG, VHDL, Syntax, words

ENDINGS = {".sv": "sv", ".svh": "sv", ".vhd": "vhd", ".vhdl": "vhd"}
ALIAS = re.compile(r"user-\d+\.(?:s?v|vhd)\b")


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
        given = dict.fromkeys(map(self._add, paths))
        #: The aliases of `paths`, by language.
        self.vhdl = [alias for alias in given if syntax_of(alias) is VHDL]
        self.verilog = [alias for alias in given if syntax_of(alias) is VERILOG]

    def with_text(self, alias: str, text: bytes) -> "Sources":
        """A copy with a new or changed file, whose strings may name files of the user's too."""
        more = copy(self)
        more._aliases, more.names = dict(self._aliases), dict(self.names)
        more.files = dict(self.files)
        more.files[alias] = more._localized(text, Path(), syntax_of(alias))
        return more

    def with_verilog(self, alias: str, verilog: bytes) -> "Sources":
        """A copy with one more of the `verilog` files, taken as it is."""
        more = copy(self)
        more.files, more.verilog = self.files | {alias: verilog}, [*self.verilog, alias]
        return more

    def code(self, syntax: Syntax) -> str:
        """The design's files in one language, without their comments and strings."""
        aliases = dict.fromkeys((*self.names, *self.verilog))
        texts = (self.files[alias] for alias in aliases if syntax_of(alias) is syntax)
        return "\n".join(map(syntax.code, texts))

    @property
    def modules(self) -> list[str]:
        return VERILOG.units(self.code(VERILOG))

    @property
    def entities(self) -> list[str]:
        return VHDL.units(self.code(VHDL))

    @property
    def undefined_words(self) -> set[str]:
        """The Verilog's words, but for its modules' names. Any module that it lacks is one."""
        return words(self.code(VERILOG)) - set(self.modules)

    def has_entity(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.entities)

    def unaliased(self, text: str) -> str:
        """What a tool printed, with the user's names for the files."""
        return ALIAS.sub(lambda alias: self.names.get(alias[0], alias[0]), text)

    def _add(self, path: Path) -> str:
        if (real := path.resolve()) not in self._aliases:
            ending = ENDINGS.get(path.suffix.lower(), "v")
            alias = self._aliases[real] = f"user-{len(self._aliases)}.{ending}"
            self.names[alias] = os.fsencode(path).decode(errors="replace")
            content = _normalized(path.read_bytes())
            self.files[alias] = self._localized(content, path.parent, syntax_of(alias))
        return self._aliases[real]

    def _localized(self, text: bytes, folder: Path, syntax: Syntax) -> bytes:
        def localize(token: re.Match[bytes]) -> bytes:
            directive, name = token["directive"] or b"", token["string"] or b""
            # A bare string may be a parameter or a macro that holds a file's name.
            if directive.startswith((b"`", b"$readmem")) or (not directive and b"." in name):
                for path in (place / os.fsdecode(name) for place in (folder, *self._folders)):
                    if os.path.isfile(path):  # noqa: PTH113 (false, not an error, for a long string)
                        return b'%s"%s"' % (directive, self._add(path).encode())
            return token[0]

        return syntax.comment_or_string.sub(localize, text)


def syntax_of(name: str) -> Syntax:
    return VHDL if ENDINGS.get(Path(name).suffix.lower()) == "vhd" else VERILOG


def _normalized(content: bytes) -> bytes:
    """The content without UTF-16, a byte-order mark or CRLF. Other encodings are kept."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
