"""Digests of this toolkit's own code, which no comment or docstring changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

from flows.plan import content_key

ROOT = Path(__file__).parents[2]
#: All that could change a design, its verification, or what a worker does with a plan.
EVERY_SOURCE = ("amaranth_src", "flows", "explore.verification", "explore.worker")
MODULE_NAME = re.compile(r"(amaranth_src|flows|explore)(\.\w+)*")
# Python's own tokenizer is too slow for `list`, and gives other tokens in each version.
STRING_OR_COMMENT = re.compile(
    r"""(?P<string> \"\"\" .*? \"\"\" | " (?:[^"\\\n]|\\.)* " | ' (?:[^'\\\n]|\\.)* ' )
      | \# [^\n]*""",
    re.VERBOSE | re.DOTALL,
)
DOCSTRING = re.compile(r'(?:\A|(?<=:\n)) *""".*?"""(?:\n|\Z)', re.DOTALL)


def without_prose(source: str) -> str:
    """Python source without its comments, docstrings and blank lines."""
    code = STRING_OR_COMMENT.sub(lambda match: match["string"] or "", source)
    return DOCSTRING.sub("", "\n".join(filter(None, map(str.rstrip, code.splitlines()))))


def code_digest(*modules: str) -> str:
    """The digest of modules, or of whole packages with their templates. It imports none."""
    return content_key(*(module_digest(name) for name in modules if MODULE_NAME.fullmatch(name)))


def sources_digest() -> str:
    return code_digest(*EVERY_SOURCE)


@cache
def module_digest(name: str) -> str:
    path = ROOT.joinpath(*name.split("."))
    files = sorted(path.rglob("*")) if path.is_dir() else [path.with_suffix(".py")]
    digest = hashlib.sha256()
    for file in files:
        if file.suffix in (".py", ".cpp", ".jinja", ".tcl") and file.is_file():
            text = file.read_text(encoding="utf-8")
            digest.update((without_prose(text) if file.suffix == ".py" else text).encode())
    return digest.hexdigest()
