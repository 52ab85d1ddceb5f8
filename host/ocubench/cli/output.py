"""Results go to stdout; progress and prompts go to stderr. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn


@cache
def terminal(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def say(text: str, stderr: bool = False) -> None:
    """Print text without folding its lines."""
    terminal(stderr).print(text, soft_wrap=True)


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress]:
    """Shown only on a terminal, and gone afterwards."""
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.percentage:3.0f}%"))
    bar = Progress(*columns, console=terminal(True), transient=True, redirect_stdout=False)
    with bar if wanted and sys.stderr.isatty() else nullcontext():
        yield bar


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))
