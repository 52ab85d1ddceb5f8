"""The `ocubench` command: gathers the commands, and turns every expected failure into one line."""

import io
import os
import sys
from importlib.metadata import entry_points
from typing import Annotated

import typer

from ocubench import __version__
from ocubench.cli import (
    analyze,
    calibration,
    console,
    exchange,
    measure,
    norms,
    protocols,
    records,
    report,
    screen,
    subjects,
    unit,
)
from ocubench.errors import OcubenchError, UsageError
from ocubench.files import remedy_for


def root(context: typer.Context, version: Annotated[bool, typer.Option("--version")] = False) -> None:
    """Measure retinal straylight and contrast sensitivity. With no instrument, try: ocubench demo"""
    if context.invoked_subcommand is None:
        print(__version__ if version else context.get_help())


def build_app() -> typer.Typer:
    """Another package adds its tests and tasks by naming a module in the entry point group `ocubench`."""
    for plugin in entry_points(group="ocubench"):
        plugin.load()
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(root)
    app.add_typer(measure.commands())
    for module in (console, report, protocols, records, subjects, exchange, analyze, calibration, unit):
        app.add_typer(module.commands)
    app.add_typer(norms.commands, name="norms")
    app.add_typer(screen.commands, name="screen")
    return app


def main() -> None:
    _mend_windows_streams()
    try:
        status = build_app()(prog_name="ocubench", standalone_mode=False)
    except typer.TyperException as error:
        status = _fail(error.format_message(), error.exit_code)
    except OcubenchError as error:
        status = _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except (typer.Abort, KeyboardInterrupt):
        status = _fail("Interrupted.", 1)
    except OSError as error:
        status = _fail(f"{error.filename or 'A file'}: {error.strerror or error}. {remedy_for(error)}", 1)
    sys.exit(status if isinstance(status, int) else 0)


def _mend_windows_streams() -> None:
    """There a redirected output lacks most characters, and an input from NUL passes for a terminal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if os.name == "nt" and sys.stdin.isatty() and isinstance(getattr(sys.stdin.buffer, "raw", None), io.FileIO):
        sys.stdin, writing = (os.fdopen(end, mode) for end, mode in zip(os.pipe(), "rw", strict=True))
        writing.close()


def _fail(message: str, status: int) -> int:
    print("ocubench:", " ".join(message.split()), file=sys.stderr)
    return status
