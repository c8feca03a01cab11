"""The commands, and the one line and exit status that each kind of error gets."""

import argparse
import io
import os
import pkgutil
import sqlite3
import sys
from importlib import import_module
from typing import Annotated

import typer

from amaranth_src import ChoiceError
from db import DatabaseError
from flows.disk import FULL
from flows.plan import FlowError
from flows.tools import ToolError

from ..verification.bench import Mismatch
from ..workspace import Workspace
from . import commands
from .heartbeat import Heartbeat
from .options import rejoin_lists

app = typer.Typer(
    help="Generate, verify, measure and compare SipHash hardware.",
    add_completion=False,
    rich_markup_mode=None,  # loading Rich would double the time that --help takes
    pretty_exceptions_enable=False,  # its tracebacks would show variables, and so keys
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"explore {version('siphash-explorer')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    pass


# Each module of `commands` lists its own, so that a new command is one new file.
for module in pkgutil.iter_modules(commands.__path__):
    for name, command in import_module(f"{commands.__name__}.{module.name}").COMMANDS.items():
        app.command(name, short_help=command.__doc__.partition("\n")[0])(command)  # uncut

FAILED, WRONG_USAGE = 1, 2


def run(arguments: list[str]) -> int:
    """Run one command line, and give its exit status."""
    _prepare_streams()
    try:
        with Heartbeat():
            status = app(rejoin_lists(arguments) or ["--help"], "explore", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        return _report(f"{error.format_message().rstrip('.')}; see --help", WRONG_USAGE)
    except (ChoiceError, DatabaseError, ToolError) as error:
        return _report(error, WRONG_USAGE)
    except (FlowError, Mismatch) as error:
        return _report(error, FAILED)
    except sqlite3.DatabaseError as error:
        # A spent quota reaches SQLite as a failed write.
        full = getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
        remedy = _full_disk_remedy(arguments) if full else ""
        return _report(f"the database cannot be used: {error}{remedy}", FAILED)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        remedy = _full_disk_remedy(arguments) if error.errno in FULL else ""
        return _report(f"{reason or error}{remedy}", FAILED)
    return status or 0


def _prepare_streams() -> None:
    # A stream that the shell closed is None, and the next file opened would take its descriptor.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")


def _full_disk_remedy(arguments: list[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--workspace")
    clean = Workspace(parser.parse_known_args(arguments)[0].workspace).command("clean")
    return f"; make room, as with {clean}, and run this again: stored results are kept"


def _report(reason: object, status: int) -> int:
    print(f"explore: {' '.join(str(reason).splitlines())}", file=sys.stderr)
    return status
