"""A table in a text file or a workbook, read a row at a time, with cells turned into values on request."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from ocubench.errors import OcubenchError, UsageError
from ocubench.tables.layout import Names, fold
from ocubench.tables.row import NO_VALUE, NUMBER, SPREADSHEET_ERRORS, Kind, Row
from ocubench.tables.text_file import TextFile

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass(frozen=True)
class Spelling:
    """What the user can say of a file that does not settle it by itself."""

    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy" or "mdy"
    encoding: str | None = None  # UTF-8 unless named.
    sheet: str | None = None  # Of a workbook.


class Table:
    """`columns` maps each name to its other spellings. Letter case, spaces and punctuation never matter.

    `texts` are columns such as IDs, which are read as a sheet shows them and say nothing of the decimal mark.
    `dates` are columns in which a workbook's number is a count of days.
    `constants` gives, for columns that the file lacks, the cell of every row.
    `headings` maps the file's own headings to columns, where no spelling does; or to "", to pass one over.
    `guess` names headings that follow a pattern. `only` leaves out the rows that lack these cells, by heading.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Mapping[str, Sequence[str]],
        required: Sequence[str],
        spelling: Spelling | None = None,
        texts: Collection[str] = (),
        *,
        dates: Collection[str] = (),
        constants: Mapping[str, str] | None = None,
        headings: Mapping[str, str] | None = None,
        guess: Callable[[str], str | None] = lambda heading: None,
        only: Mapping[str, str] | None = None,
    ):
        self.path, self._spelling, self._texts = Path(path), spelling or Spelling(), set(texts)
        if not self.path.is_file():
            raise OcubenchError(f"There is no file at {self.path}. Check the path.")
        names = Names(columns, headings or {}, guess)
        self._constants = {names.column(name): cell for name, cell in (constants or {}).items()}
        required = [column for column in required if column not in self._constants]
        if self.path.suffix.lower() in _WORKBOOKS:
            from ocubench.tables.workbook import Workbook  # Its library takes a tenth of a second to load.

            self._source: TextFile | Workbook = Workbook(self.path, self._spelling.sheet, names, required, texts, dates)
        else:
            self._source = TextFile(self.path, self._spelling.encoding, names, required)
        layout, self.notes = self._source.layout, self._source.notes
        layout.check(str(self.path), required)
        self.header = [heading.strip() for heading in layout.header]
        self._only = {self._position_of(heading): cell for heading, cell in (only or {}).items()}
        for heading in headings or ():
            self._position_of(heading)
        if twice := [self.header[at] for at, name in layout.known.items() if name in self._constants]:
            raise UsageError(f"{self.path} has its own column {twice[0]}. Leave that option out.")
        self.headings = {name: self.header[at] for name, at in layout.positions.items() if name not in self._constants}
        # Constants follow the row's own cells.
        self.positions = layout.positions | {name: at - len(self._constants) for at, name in enumerate(self._constants)}
        self.rows_left_out = 0  # By `only`.
        self._evidence: dict[str, dict[str, set[str]]] = {}
        self._value = lru_cache(maxsize=2**12)(self._read)

    @cached_property
    def digest(self) -> str:
        """Tells this table from any other: a hash of its file's name and sheet, a dash, and a hash of the content."""
        name = hashlib.sha256(os.fsencode(f"{self.path.name}/{self._source.sheet_name}"))
        with self.path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256")
        filled = (cells for _, cells in self._source.rows() if any(cells))
        if len(list(islice(filled, 2))) < 2:  # A single row may well be saved twice by chance.
            content.update(str(self.path.stat().st_mtime_ns).encode())
        return f"{name.hexdigest()[:8]}-{content.hexdigest()[:12]}"

    def keep(self, columns: Collection[str]) -> None:
        """From now on, rows have only these."""
        self.positions = {column: at for column, at in self.positions.items() if column in columns}

    def unused(self, used: Collection[str]) -> list[str]:
        """The headings of all but these columns."""
        places = {self.positions.get(column) for column in used} | self._only.keys()
        return [heading for at, heading in enumerate(self.header) if heading and at not in places]

    def __iter__(self) -> Iterator[Row]:
        header, left_out = self._source.layout.header, 0
        width = max(index for index, name in enumerate(self.header) if name) + 1
        point_is_decimal = self._spelling.decimal != ","
        for line, cells in self._source.rows():
            if cells == header or not any(map(str.strip, cells)):
                continue  # Joined files repeat their header.
            row = Row(self.path, line, cells, self.positions, self.headings, self._value, point_is_decimal)
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise row.error(
                    f"there are {len(cells)} cells under {width} headings. "
                    "Give each column a heading, and put quotes around cells that hold the separator."
                )
            cells[width:] = [""] * (width - len(cells))
            if self._only and any(cells[at].strip() != cell for at, cell in self._only.items()):
                left_out += 1
                continue
            cells += self._constants.values()
            yield row
        self.rows_left_out = left_out

    def _position_of(self, heading: str) -> int:
        folded = list(map(fold, self.header))
        if fold(heading) not in folded:
            raise UsageError(f"{self.path} has no column {heading!r}. Its header is: {', '.join(self.header)}.")
        return folded.index(fold(heading))

    def _read(self, kind: Kind, column: str, text: str) -> Any:
        stated = self._spelling.decimal if kind is NUMBER else self._spelling.date_order
        if text.casefold() in NO_VALUE:
            return None
        found = kind.readings(text)
        if not found:
            raise ValueError(SPREADSHEET_ERRORS.get(text) or f"is not a {kind.name}. Write one such as {kind.example}.")
        if stated and stated not in found:
            raise ValueError(f"is not written as you said the {kind.name}s are. Correct the cell or the option.")
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        if convention := stated or self._convention(kind, column, text):
            return found[convention]
        spelt = (f"{value:g}" if kind is NUMBER else f"{value:%d %B %Y}" for value in found.values())
        raise ValueError(f"could be {' or '.join(spelt)}. {kind.remedy}")

    def _convention(self, kind: Kind, column: str, text: str) -> str | None:
        """Settles 1,500 or 01/02/2026 by the cells that have one reading: in its column first, else in the file."""
        # Where a point groups thousands, commas do not separate cells.
        usual = "." if kind is NUMBER and "." in text and self._source.separator == "," else None
        if kind.name not in self._evidence:
            self._evidence[kind.name] = self._gather(kind)
        evidence = self._evidence[kind.name]
        seen = evidence[column] or set().union(*evidence.values())
        if not seen:
            return usual
        return next(iter(seen)) if len(seen) == 1 else None

    def _gather(self, kind: Kind) -> dict[str, set[str]]:
        evidence: dict[str, set[str]] = defaultdict(set)
        columns = self.positions.keys() - self._texts
        read = lru_cache(maxsize=2**16)(kind.readings)
        for row in self:
            for column in columns:
                if len(found := read(row.cell(column))) == 1:
                    evidence[column].update(found)
        return evidence
