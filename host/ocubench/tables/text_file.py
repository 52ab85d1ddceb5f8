"""A table in a text file, with whichever separator makes sense of its header."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from ocubench.errors import OcubenchError, UsageError
from ocubench.tables.layout import MAX_TITLE_LINES, Names, find_layout

MAX_FILE_BYTES = 4 * 2**30
MAX_LINE_CHARACTERS = 2**20
_SEPARATORS = ",;\t| "  # The known headings tell which it is. csv.Sniffer is fooled by decimal commas.
_NEVER_IN_TEXT = re.compile(rb"[\x01-\x08\x0e-\x19]")


class TextFile:
    notes: Sequence[str] = ()
    sheet_name = ""

    def __init__(self, path: Path, encoding: str | None, names: Names, required: Sequence[str]) -> None:
        self._path, self._encoding = path, encoding
        if path.stat().st_size > MAX_FILE_BYTES:
            raise OcubenchError(f"{path} is over {MAX_FILE_BYTES >> 30} GB. Split it into smaller files.")
        layouts = {}
        with self._lines() as lines:
            first = list(islice(lines, MAX_TITLE_LINES + 1))
            for separator in _SEPARATORS:
                rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in first]
                layouts[separator] = layout = find_layout(rows, names, required)
                if len(layout.known) > 1 and layout.positions.keys() >= set(required):
                    break
        self.separator, self.layout = max(layouts.items(), key=lambda each: each[1].rank(required))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Those below the header, each with the number of its first line."""
        offset = self.layout.header_line
        with self._lines() as lines:
            below, line = islice(lines, offset, None), offset + 1
            reader = csv.reader(below, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield line, cells
                    line = offset + reader.line_num + 1
            except csv.Error as error:
                raise OcubenchError(f"{self._path}, line {line}: {error}. Check that its quotes are paired.") from error

    @contextmanager
    def _lines(self) -> Iterator[Iterator[str]]:
        try:
            with self._path.open(encoding=self._encoding or "utf-8-sig", newline="") as file:
                yield self._checked(file)
        except UnicodeError as error:
            raise OcubenchError(f"{self._path} {self._why_unreadable()}") from error
        except LookupError as error:
            raise UsageError(
                f"{self._encoding!r} is not a text encoding. Name one such as cp1252 or utf-16."
            ) from error
        except csv.Error as error:
            raise OcubenchError(f"{self._path} is not a table ({error}). Save it as CSV.") from error

    def _checked(self, file: TextIO) -> Iterator[str]:
        while line := file.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise OcubenchError(f"{self._path} has a line of over a million characters. Save it as CSV.")
            if "\0" in line:
                raise UnicodeError  # As from UTF-16 that is read a byte at a time.
            yield line

    def _why_unreadable(self) -> str:
        with self._path.open("rb") as file:
            start = file.read(4096)
        if _NEVER_IN_TEXT.search(start) and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "is neither text nor a workbook. Save its table as CSV or .xlsx, in the program that made it."
        return f"is not {self._encoding or 'UTF-8'} text. Save it as CSV UTF-8, or name its --encoding."
