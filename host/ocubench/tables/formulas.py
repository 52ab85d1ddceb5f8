"""Keeps text from running as a formula in a spreadsheet, with an apostrophe that reading removes again."""

import re

MISSING = "NA"  # What R writes in an empty cell.

# A spreadsheet set to semicolons starts a new cell at each one, whatever the file's own separator and quotes.
_RISK = "'*[ \"\\\\]*[-=+@\t\r\uff1d\uff0b\uff0d\uff20]"
_UNGUARDED = re.compile(f"(^|;)(?={_RISK})|^(?='*{MISSING}$)")
_GUARDED = re.compile(f"(^|;)'(?={_RISK})|^'(?='*{MISSING}$)")


def guard(text: str) -> str:
    return _UNGUARDED.sub(r"\1'", text) if ";" in text or _UNGUARDED.match(text) else text


def unguard(text: str) -> str:
    return _GUARDED.sub(r"\1", text) if "'" in text else text
