"""One row of a table. A getter insists on a value, and its `optional_` twin gives None for an empty cell."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from ocubench.errors import OcubenchError, UsageError
from ocubench.tables import dates, formulas, numbers

NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "-"}
NO_STORED_VALUE = "#FORMULA!"  # Stands for a formula that no spreadsheet has worked out.
SPREADSHEET_ERRORS = {
    **dict.fromkeys(("#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"), "is a formula's error. Correct it."),
    NO_STORED_VALUE: "is a formula with no stored value. Open the workbook in a spreadsheet, and save it again.",
}
FLAGS = {
    **dict.fromkeys(("true", "yes", "1", "t", "y", "wahr", "vrai", "waar", "verdadero", "vero"), True),
    **dict.fromkeys(("false", "no", "0", "f", "n", "falsch", "faux", "onwaar", "falso"), False),
}
Value = TypeVar("Value")
_PERCENT = re.compile(r"(?<!\d)(?<!\d )%")
# Most numbers in a large file are like this, and have one reading. Three decimals could be grouped thousands.
_is_plain_decimal = re.compile(r"-?[0-9]{1,9}\.(?:[0-9]{1,2}|[0-9]{4,})").fullmatch


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    readings: Callable[[str], Mapping[str, Any]]
    example: str
    remedy: str


NUMBER = Kind("number", numbers.readings, "12.5, with no unit", "Say which with --decimal point or --decimal comma.")
DATE = Kind(
    "date",
    dates.readings,
    "2026-03-14; if this is a count of days, format it as a date",
    "Say which with --dates dmy or --dates mdy.",
)


@dataclass(slots=True)
class Row:
    path: Path
    line: int
    cells: list[str]
    positions: Mapping[str, int]
    headings: Mapping[str, str]
    _read: Callable[[Kind, str, str], Any]
    _point_is_decimal: bool

    def error(self, message: str) -> OcubenchError:
        return OcubenchError(f"{self.path}, line {self.line}: {message}")

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            raise self.error(str(error)) from error

    def heading(self, column: str) -> str:
        """The file's own name for the column, for a message."""
        return self.headings.get(column, column)

    def cell(self, column: str) -> str:
        """Empty if the file lacks the column."""
        position = self.positions.get(column)
        return "" if position is None else self.cells[position].strip()

    def text(self, column: str) -> str:
        return self._checked(column) or self._missing(column)

    def optional_text(self, column: str) -> str | None:
        return None if self.cell(column) in ("", formulas.MISSING) else self._checked(column)

    def _checked(self, column: str) -> str:
        if (cell := self.cell(column)) in SPREADSHEET_ERRORS:
            raise self.error(f"{self.heading(column)} {cell!r} {SPREADSHEET_ERRORS[cell]}")
        return formulas.unguard(cell)

    def number(self, column: str) -> float:
        return self._missing(column) if (value := self.optional_number(column)) is None else value

    def optional_number(self, column: str) -> float | None:
        if not (cell := self.cell(column)):
            return None
        if self._point_is_decimal and _is_plain_decimal(cell):
            return float(cell)
        number = self._value(NUMBER, column)
        return None if number is None else float(number)

    def fraction(self, column: str) -> float:
        """Under a heading such as `Contrast (%)`, 2 is 0.02. In `75% threshold` the sign is no unit."""
        in_percent = _PERCENT.search(self.heading(column))
        return self.number(column) / 100 if in_percent else self.number(column)

    def integer(self, column: str) -> int:
        return self._missing(column) if (value := self.optional_integer(column)) is None else value

    def optional_integer(self, column: str) -> int | None:
        if (cell := self.cell(column)).isdecimal() and len(cell) < 19:
            return int(cell)
        number = self._value(NUMBER, column)
        if number is not None and (abs(number) >= 2**63 or number % 1):
            raise self.error(
                f"{self.heading(column)} {self.cell(column)[:40]!r} is not a whole number within 18 digits. Correct it."
            )
        return None if number is None else int(number)

    def optional_moment(self, column: str) -> datetime | None:
        return self._value(DATE, column)

    def optional_time(self, column: str) -> time | None:
        if (cell := self.cell(column)).casefold() in NO_VALUE:
            return None
        if (found := dates.time_of_day(cell)) is None:
            raise self.error(f"{self.heading(column)} {cell[:40]!r} is not a time of day. Write one such as 14:05.")
        return found

    def choice(self, column: str, choices: Mapping[str, Value]) -> Value:
        """`choices` maps each spelling, in lower case, to its value. FLAGS is one such map."""
        return self._missing(column) if (value := self.optional_choice(column, choices)) is None else value

    def optional_choice(self, column: str, choices: Mapping[str, Value]) -> Value | None:
        if (cell := self.cell(column)) not in choices and cell:
            cell = unicodedata.normalize("NFKC", cell).casefold()
        if cell in choices or cell in NO_VALUE:
            return choices.get(cell)
        first_spellings = {value: spelling for spelling, value in reversed(list(choices.items()))}
        known = " or ".join(sorted(first_spellings.values()))
        raise self.error(f"{self.heading(column)} {self.cell(column)[:40]!r} is not known. Write {known}.")

    def _value(self, kind: Kind, column: str) -> Any:
        if not (cell := self.cell(column)):
            return None
        try:
            return self._read(kind, column, cell)
        except ValueError as error:
            raise self.error(f"{self.heading(column)} {cell[:40]!r} {error}") from error

    def _missing(self, column: str) -> NoReturn:
        remedy = "Fill it in, or remove the row." if column in self.positions else "Add that column."
        raise self.error(f"there is no {self.heading(column)}. {remedy}")
