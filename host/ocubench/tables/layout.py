"""Finds a table's header below any title, and where each column is."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from ocubench.errors import OcubenchError, UsageError

MAX_TITLE_LINES = 100


class MissingColumn(OcubenchError):
    """The header lacks a column that is needed."""


class AmbiguousColumn(OcubenchError):
    """Several headings name one column."""

    def __init__(self, where: str, headings: list[str], column: str) -> None:
        super().__init__(
            f"{where}: {' and '.join(map(repr, headings))} each name the column {column}. Remove or rename one."
        )
        self.headings, self.column = headings, column


def fold(name: str) -> str:
    """`Luminance (cd/m²)` and `luminance_cd_m2` are the same name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def some_of(items: Sequence[object], shown: int = 10) -> str:
    """The start of a list, for a message."""
    return ", ".join(map(str, items[:shown])) + (f" and {len(items) - shown:,} more" if len(items) > shown else "")


class Names:
    """Which column a heading stands for. A column to which the user gave a heading goes by no other name.

    `guess` names further headings. A guess counts only for a column that no other heading names.
    """

    def __init__(
        self,
        columns: Mapping[str, Sequence[str]],
        headings: Mapping[str, str],
        guess: Callable[[str], str | None] = lambda heading: None,
    ) -> None:
        self._usual = {fold(spelling): column for column, others in columns.items() for spelling in (column, *others)}
        self._columns, self._guess = list(columns), guess
        self._given = {fold(heading): column and self.column(column) for heading, column in headings.items()}
        self._known = {name: x for name, x in self._usual.items() if x not in self._given.values()} | self._given

    def column(self, typed: str) -> str:
        """One that an option names."""
        if column := self._usual.get(fold(typed)) or self._guess(typed):
            return column
        close = difflib.get_close_matches(typed, self._columns, 3, 0.3)
        raise UsageError(f"There is no column {typed!r}. Did you mean {' or '.join(close) or 'another'}?")

    def known(self, heading: str) -> str | None:
        return self._known.get(fold(heading))

    def guessed(self, heading: str) -> str | None:
        return None if fold(heading) in self._known else self._guess(heading)


@dataclass(frozen=True)
class Layout:
    header_line: int
    header: list[str]
    known: dict[int, str]  # Columns by position.
    guessed: dict[int, str]

    @classmethod
    def of(cls, line: int, header: list[str], names: Names) -> "Layout":
        known = {at: column for at, heading in enumerate(header) if heading and (column := names.known(heading))}
        guessed = {at: column for at, heading in enumerate(header) if heading and (column := names.guessed(heading))}
        return cls(line, header, known, {at: column for at, column in guessed.items() if column not in known.values()})

    @property
    def positions(self) -> dict[str, int]:
        return {column: at for at, column in sorted((self.known | self.guessed).items())}

    def rank(self, required: Sequence[str]) -> tuple[bool, int, bool]:
        """A heading that is only a number does not count, or a row of data could pass for the header."""
        in_words = sum(any(map(str.isalpha, self.header[at])) for at in self.positions.values())
        return self.positions.keys() >= set(required), in_words, bool(self.positions)

    def check(self, name: str, required: Sequence[str]) -> None:
        if not self.positions:
            raise MissingColumn(
                f"{name} has no header row in its first {MAX_TITLE_LINES} lines that names {' and '.join(required)}. "
                "Add or rename that column."
            )
        where = f"{name}, line {self.header_line}"
        if missing := [column for column in required if column not in self.positions]:
            raise MissingColumn(f"{where}: the header lacks {', '.join(missing)}. Add or rename the column.")
        named = self.known | self.guessed
        for at, column in named.items():
            if self.positions[column] != at:
                raise AmbiguousColumn(where, [self.header[x] for x in sorted(named) if named[x] == column], column)


def find_layout(rows: Sequence[list[str]], names: Names, required: Sequence[str]) -> Layout:
    """The header is the row that names the most columns, alone or together with the row above it."""
    found = [Layout(0, [], {}, {})]
    for line, (above, cells) in enumerate(zip([[], *rows], rows[: MAX_TITLE_LINES + 1], strict=False), 1):
        found.append(Layout.of(line, cells, names))
        if found[-1].positions and any(above):
            found.append(Layout.of(line, _joined(above, cells, names), names))
    return max(found, key=lambda layout: layout.rank(required))


def _joined(upper: list[str], lower: list[str], names: Names) -> list[str]:
    """A header of two rows. A group's name, such as an eye, stands over its first column or over all of them."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    groups: Iterator[str] = accumulate([top.strip() for top, _ in pairs], lambda last, top: top or last)
    joined = []
    for group, (top, bottom) in zip(groups, pairs, strict=True):
        both = f"{group} {bottom}"
        if not bottom.strip():
            joined.append(top)
        else:
            joined.append(both if group and (names.known(both) or names.guessed(both)) else bottom)
    return joined
