"""Variants' names as people paste them: from the manual, or from an exported file's name."""

import re
from difflib import get_close_matches
from pathlib import PurePath

from amaranth_src import AXES, ChoiceError, Variant
from boards import BOARDS
from boards.zynq import ZYNQ_BOARDS
from flows.families import FAMILIES

#: What an export appends to a variant's name.
EXPORT_SUFFIX = re.compile(rf"(-({'|'.join(['tb', 'logic', *FAMILIES, *BOARDS, *ZYNQ_BOARDS])}))+$")
WORDS = {axis.token.format(value) for axis in AXES.values() for value in axis.values}


def variant_named(text: str) -> Variant:
    """Raises `ChoiceError`, with a suggestion where the name is nearly right."""
    stem = PurePath(text.strip().strip("`'\",")).name.partition(".")[0]
    name = EXPORT_SUFFIX.sub("", re.sub("[_\u2010-\u2014]", "-", stem.lower()))
    if name.partition("-")[0] in AXES["arch"].values:  # the manual often leaves out the algorithm
        name = f"{Variant().algo}-{name}"
    try:
        return Variant.parse(name)
    except ChoiceError as error:
        raise ChoiceError(f"{error}{_suggestion(name)}") from None


def _suggestion(name: str) -> str:
    name = re.sub(r"(?<=hash)-?(\d)-?(\d)\b", r"-\1-\2", name)  # as in siphash24
    words = [(get_close_matches(word, WORDS, 1) or [word])[0] for word in name.split("-")]
    try:
        return f"; did you mean {Variant.parse('-'.join(words))}?"
    except ChoiceError:
        return ""
