"""Writes a benchmark's figures into the manual, between the markers that name them."""

import os
import platform
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def table(header, rows):
    first, *others = ("| " + " | ".join(map(str, row)) + " |" for row in [header, *rows])
    return "\n".join([first, "|---" * len(header) + "|", *others])


def machine():
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def publish(page, name, text):
    """Replace what stands between <!-- name --> and <!-- /name --> in docs/page."""
    path = DOCS / page
    block = re.compile(f"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    updated, found = block.subn(lambda match: f"{match[1]}{text}\n{match[2]}", path.read_text(encoding="utf-8"))
    assert found == 1, f"docs/{page} has no block named {name}"
    path.write_text(updated, encoding="utf-8")
    print(text, end="\n\n")
