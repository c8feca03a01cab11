"""What the failures of Yosys's two Verilog front ends mean, in the user's terms."""

import re
from collections.abc import Collection

from ..plan import FlowError
from ..runner import Products
from . import Misnamed, Unreadable, listed, missing_module
from .sources import Sources

#: The file in which the user's parameters are set. An error in it is one in the command.
ROOT_FILE = "explore-root.v"
PARSE_ERROR = re.compile(r"ERROR: (syntax error|expected |unknown macro|Can't open incl|'.*': No)")
ENDLESS_LOOP = re.compile(r"ERROR: unroll limit of (\d+)")
UNKNOWN_MODULE = re.compile(r"ERROR: unknown module '(.*)'")
#: What slang reads only where the user's module is the top one, and is flattened at once.
NEEDS_TO_BE_TOP = re.compile(r"interface port '.*' not connected|across preserved module boundary")
#: Yosys takes a name inside another module for a new wire, which nothing drives.
MISREAD_NAME = re.compile(r"(.*)Warning: Identifier `\\(\S+\.\S+)' is implicitly declared")


def explained(
    failure: FlowError, sources: Sources, top: str, parameters: Collection[str]
) -> FlowError:
    log = sources.unaliased(failure.log)
    if not (errors := _errors(log)):
        return FlowError(str(failure), log)
    line = errors[0]
    place = line.partition("ERROR:")[0]
    if top not in sources.modules:
        known = listed(sources.modules + sources.entities)
        return Misnamed(f"--top {top} is no module; the files have: {known}")
    if PARSE_ERROR.search(line):
        return Unreadable(line + "; give its folder with -I" * ("No such file" in line), log)
    if "Assertion failed: selection" in line or f"unknown module '{top}'" in line:
        return Misnamed(f"--top {top} is empty, a black box, or left out by `ifdef", log)
    listing = re.search(rf"^\$abstract\\{re.escape(top)}:\n((?:  .*\n)*)", log, re.MULTILINE)
    if listing and (unknown := set(parameters).difference(declared := listing[1].split())):
        return Misnamed(f"{top} has no parameter {min(unknown)}; it has: {listed(declared)}")
    if mistakes := _wrong_parameters(log):
        return Misnamed(mistakes[0].partition("ERROR:")[2].strip(), log)
    if loop := ENDLESS_LOOP.search(line):
        line = f"{place}a loop does not end in {int(loop[1]):,} turns; give it a smaller bound"
    elif missing := UNKNOWN_MODULE.search(line):
        line = place + missing_module(missing[1])
    elif "open file" in line:
        line = f"{line.rstrip('.')}. A file is found only where one string spells its whole name."
    return FlowError(line, log)


def misreading(log: str) -> FlowError | None:
    """The failure that Yosys's own front end should have reported, if it only warned."""
    if not (misread := MISREAD_NAME.search(log)):
        return None
    reason = f"{misread[1]}ERROR: the hierarchical name {misread[2]} is not found"
    return FlowError(reason, f"{reason}\n{log}")


def needs_to_be_top(log: str) -> bool:
    return bool(NEEDS_TO_BE_TOP.search(log)) and not _wrong_parameters(log)


def is_conclusive(failure: FlowError) -> bool:
    """Whether another front end could only keep the user waiting."""
    signs = (sign.search(failure.log) for sign in (ENDLESS_LOOP, UNKNOWN_MODULE))
    return "time limit" in str(failure) or any(signs)


def progress(failure: FlowError) -> tuple[int, ...]:
    """How far a front end got. The one that got furthest says best what is wrong."""
    if not (errors := _errors(failure.log)):
        return (0,)
    if not PARSE_ERROR.search(errors[0]):
        return (2,)
    place = re.match(r"user-(\d+)\.s?v:(\d+)", errors[0])
    # At the same line slang is preferred, as it says what it expected.
    return (1, int(place[1]), int(place[2]), is_from_slang(failure)) if place else (1,)


def is_from_slang(outcome: Products | FlowError) -> bool:
    return "SLANG frontend" in outcome.log


def _errors(log: str) -> list[str]:
    return [line.strip() for line in re.findall(r"^.*ERROR:.*", log, re.MULTILINE)]


def _wrong_parameters(log: str) -> list[str]:
    in_root = (line for line in _errors(log) if line.startswith(ROOT_FILE))
    return [line for line in in_root if not NEEDS_TO_BE_TOP.search(line)]
