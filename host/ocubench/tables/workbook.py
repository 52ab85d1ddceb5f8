"""A table in one sheet of a workbook. Its cells become text, so that one reader serves workbooks and text files."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from pathlib import Path

from ocubench.errors import OcubenchError, UsageError
from ocubench.tables.dates import readings
from ocubench.tables.layout import MAX_TITLE_LINES, Names, find_layout, some_of
from ocubench.tables.sheets import Book, Cell, Formatted, opened

_NO_FORMATS = "Hidden rows and number formats cannot be seen in this kind of workbook. If it has any, save it as .xlsx."
_DAY_NUMBERS = range(3_000, 80_000)  # From 1908 to 2119. A smaller number may be a year.


class Workbook:
    separator = ","

    def __init__(
        self,
        path: Path,
        wanted: str | None,
        names: Names,
        required: Sequence[str],
        texts: Collection[str],
        dates: Collection[str],
    ) -> None:
        with opened(path) as book:
            self.sheet_name = name = _choose_sheet(path, book, wanted, names, required)
            self._sheet = sheet = book.sheet(name)
            others = [] if wanted else [repr(x) for x in book.sheet_names if x != name and any(book.sheet(x, 100).rows)]
        self.layout = layout = find_layout(_as_text(sheet.rows), names, required)
        named = layout.known | layout.guessed
        self._path = path
        self._ids = [at for column, at in layout.positions.items() if column in required and column in texts]
        self._converters = {at: _as_shown for at, column in named.items() if column in texts}
        self._converters |= {at: self._as_date for at, column in named.items() if column in dates}
        hidden = [line for line in sheet.hidden_rows if line > layout.header_line and any(sheet.rows[line - 1])]
        columns = [repr(layout.header[at]) for at in sheet.hidden_columns if at in named]
        swapped = [repr(layout.header[at]) for at, x in named.items() if x in dates and self._may_be_swapped(at)]
        notes = [
            (others, f"Only the sheet {name!r} was read, and not {some_of(others)}. Name another with --sheet."),
            (hidden, f"Hidden in the sheet, and read all the same: row {some_of(hidden)}."),
            (columns, f"Hidden in the sheet, and read all the same: column {some_of(columns)}."),
            (swapped, f"In {some_of(swapped)}, some dates are text, and the spreadsheet may have swapped the day and "
                      "month of the others. Check them against the original."),
            (not sheet.has_formats, _NO_FORMATS),
        ]  # fmt: skip
        self.notes = [note for applies, note in notes if applies]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        start, convert = self.layout.header_line, self._converters.get
        for line, cells in enumerate(self._sheet.rows[start:], start + 1):
            for at in self._ids:
                if at < len(cells) and isinstance(cells[at], date):
                    raise OcubenchError(
                        f"{self._path}, line {line}: the spreadsheet has turned {self.layout.header[at]} into the date "
                        f"{_as_value(cells[at])[:10]}. Format that column as text, and type the cell again."
                    )
            yield line, [convert(at, _as_value)(cell) for at, cell in enumerate(cells)]

    def _may_be_swapped(self, at: int) -> bool:
        """A spreadsheet that expects the other order leaves 25/03/2026 as text, and misreads 01/03/2026."""
        cells = [row[at] for row in self._sheet.rows[self.layout.header_line :] if at < len(row)]
        days = [cell for cell in cells if isinstance(cell, date)]
        has_text = any(isinstance(cell, str) and len(readings(cell)) == 1 for cell in cells)
        return has_text and all(day.day <= 12 for day in days) and any(day.day != day.month for day in days)

    def _as_date(self, cell: Cell) -> str:
        """A date that has lost its format is still a count of days."""
        cell = cell.number if isinstance(cell, Formatted) else cell
        if isinstance(cell, int | float) and int(cell) in _DAY_NUMBERS:
            return self._sheet.day_of(cell).isoformat()
        return _as_value(cell)


def _choose_sheet(path: Path, book: Book, wanted: str | None, names: Names, required: Sequence[str]) -> str:
    if wanted is not None:
        if wanted not in book.sheet_names:
            raise UsageError(f"{path} has no sheet {wanted!r}. Its sheets are: {', '.join(book.sheet_names)}.")
        return wanted
    if not book.sheet_names:
        raise OcubenchError(f"{path} has no sheet with cells. Check the path.")
    tops = {name: _as_text(book.sheet(name, MAX_TITLE_LINES + 1).rows) for name in book.sheet_names}
    ranks = {name: find_layout(rows, names, required).rank(required) for name, rows in tops.items()}
    best = max(ranks, key=ranks.__getitem__)
    # A list of subjects also names their IDs, but few of the other columns.
    suitable = [name for name, (complete, count, _) in ranks.items() if complete and 2 * count > ranks[best][1]]
    if len(suitable) > 1:
        raise OcubenchError(f"{path} has such a table in several sheets: {', '.join(suitable)}. Name one with --sheet.")
    return best


def _as_text(rows: Sequence[list[Cell]]) -> list[list[str]]:
    return [list(map(_as_shown, cells)) for cells in rows[: MAX_TITLE_LINES + 1]]


def _as_value(cell: Cell) -> str:
    """With all its digits, whatever the sheet shows."""
    if isinstance(cell, Formatted):
        cell = cell.number
    if isinstance(cell, float):
        text = f"{cell:.0f}" if cell.is_integer() else repr(cell)
        # Three decimals could be read as grouped thousands, and a fourth cannot.
        return f"{text}0" if len(text.partition(".")[2]) == 3 else text
    if isinstance(cell, date):
        return cell.isoformat()
    return " ".join(str(cell).splitlines())


def _as_shown(cell: Cell) -> str:
    """For an ID or a label: 1 under the format 000 is 001."""
    if isinstance(cell, Formatted):
        return _formatted(*cell)
    return f"{cell:.15g}" if isinstance(cell, float) else _as_value(cell)


def _formatted(number: float, code: str) -> str:
    """Fills the format's digit places from the right, around its fixed text."""
    tokens = re.findall(r'"[^"]*"|\\.|\[[^]]*\]|[_*].|.', code.split(";")[0])
    decimals = tokens[tokens.index(".") :].count("0") if "." in tokens else 0
    digits = list(f"{abs(number):.{decimals}f}".replace(".", ""))
    places = [at for at, token in enumerate(tokens) if token in "0#?"]
    shown = ["" if token[0] in "[_*," else token.strip('"').removeprefix("\\") for token in tokens]
    for at in reversed(places):
        shown[at] = digits.pop() if digits else "0" * (tokens[at] == "0")
    shown.insert(places[0] if places else len(shown), "-" * (number < 0) + "".join(digits))
    return "".join(shown).strip()
