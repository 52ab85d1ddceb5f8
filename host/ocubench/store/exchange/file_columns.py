"""Opens a file of runs, trials or results as a table, under every name that its columns may have."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ocubench.definitions import run_tests
from ocubench.errors import OcubenchError, UsageError
from ocubench.model import values
from ocubench.model.run import OWN_APPARATUS
from ocubench.store.exchange import curves, parsing
from ocubench.store.exchange.columns import Columns
from ocubench.tables import Row, Spelling, Table
from ocubench.tables.layout import AmbiguousColumn, MissingColumn, Names, fold

_OF_EYE = "@"  # As in log_s@right, for a file that has both eyes in one row.
# These give way where a file also has the column under a surer name.
_LIKELY_NAMES = {
    **dict.fromkeys(("recordid", "id"), "subject"),
    **dict.fromkeys(("sf", "cpd", "spatialfreq", "spatialfrequency"), "frequency_cpd_1"),
    **dict.fromkeys(("hit", "corr", "iscorrect"), "correct"),
    "csfacuity": "acuity_cpd",
}
_EYE_WORD = "|".join(parsing.EYE_SPELLINGS)
_WITH_EYE = re.compile(
    rf"(?:(?P<before>{_EYE_WORD})(?:\W*eye)?[\W_]+(?P<after_eye>.+)"
    rf"|(?P<before_eye>.+?)[\W_]+(?P<after>{_EYE_WORD})(?:[\W_]*eye)?\W*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Hints:
    """What the user says of a file that is not one of ocubench's exports."""

    instrument: str | None = None  # What made it.
    alternatives: int | None = None  # For trials that are only right or wrong.
    headings: Mapping[str, str] = field(default_factory=dict)  # From the file's own headings to our columns.
    constants: Mapping[str, str] = field(default_factory=dict)  # For columns that it lacks. {file} is its name.
    only: Mapping[str, str] = field(default_factory=dict)  # The cells, by heading, of the rows that are wanted.

    def __post_init__(self) -> None:
        if self.instrument is not None:
            name = values.required_text(self.instrument, "instrument's name", values.MAX_SUBJECT_CHARACTERS)
            if name.casefold() in OWN_APPARATUS:
                raise UsageError(f"{name!r} is ocubench's own word. Name the instrument, such as C-Quant.")
            object.__setattr__(self, "instrument", name)


def run_columns(columns: Columns) -> dict[str, type]:
    """Those that are the same on every row of a run."""
    found = {**columns.of_runs, "birth_date": str, "acuity_decimal": float, "acuity_snellen": str, "subject_check": str}
    for test in run_tests():
        found |= {**test.trial_format.run_columns, **dict.fromkeys(test.result_type.other_columns, float)}
    return found


def open_table(path: Path, spelling: Spelling | None, hints: Hints, columns: Columns) -> Table:
    spellings: dict[str, Sequence[str]] = dict(parsing.OTHER_SPELLINGS)
    for test in run_tests():
        spellings |= test.trial_format.spellings
    kinds = {**run_columns(columns), **columns.of_trials, "details": str, "time_of_day": str}
    known = {name: spellings.get(name, ()) for name in kinds}
    dates = [name for name in kinds if name.endswith(("_at", "_date"))]
    texts = [name for name, kind in kinds.items() if kind is str and name not in dates]
    constants = {name: cell.replace("{file}", path.stem) for name, cell in hints.constants.items()}
    plain = Names(known, {}, _guess_for_any_eye)
    read = partial(
        Table,
        path,
        known,
        ["subject"],
        spelling,
        [*texts, *(f"{name}{_OF_EYE}{eye}" for name in texts for eye in values.EYES)],
        dates=dates,
        constants=constants | ({} if hints.alternatives is None else {"alternatives": str(hints.alternatives)}),
        guess=partial(_guess, plain),
        only=hints.only,
    )
    by_eye = {heading: _for_its_eye(plain, heading, column) for heading, column in hints.headings.items()}
    try:
        table = read(headings=by_eye)
        if "eye" in table.positions and by_eye != hints.headings:
            table = read(headings=hints.headings)
    except AmbiguousColumn as error:
        choice = f"{error.headings[0]}={error.column}"
        raise OcubenchError(f"{error} Or say which is meant, as in --column {choice!r}.") from None
    except MissingColumn as error:
        raise OcubenchError(f"{error} {_remedy('subject', '007')}") from None
    if "eye" not in table.positions and not any(_OF_EYE in name for name in table.positions):
        raise OcubenchError(f"{path}: the header lacks eye. {_remedy('eye', 'both')}")
    return table


def _remedy(column: str, example: str) -> str:
    return (
        f"Name its heading with --column 'HEADING={column}', or give every row one value with --set {column}={example}."
    )


def _for_its_eye(plain: Names, heading: str, column: str) -> str:
    """A heading such as `VA OD` keeps its eye when the user says what it holds."""
    found = _WITH_EYE.fullmatch(heading.strip())
    return (found and _guess(plain, f"{column} {found['before'] or found['after']}")) or column


def _guess_for_any_eye(heading: str) -> str | None:
    return _LIKELY_NAMES.get(fold(heading)) or curves.column_of(heading)


def _guess(plain: Names, heading: str) -> str | None:
    if column := _guess_for_any_eye(heading):
        return column
    if not (found := _WITH_EYE.fullmatch(heading.strip())):
        return None
    rest, eye = found["after_eye"] or found["before_eye"], (found["before"] or found["after"]).lower()
    column = plain.known(rest) or plain.guessed(rest)
    return f"{column}{_OF_EYE}{parsing.EYE_SPELLINGS[eye]}" if column not in (None, "subject", "eye") else None


def plain_column(column: str) -> str:
    return column.partition(_OF_EYE)[0]


def rows_by_eye(table: Table) -> Iterator[Row]:
    """A row that has both eyes side by side comes once for each eye of which it has anything."""
    if "eye" in table.positions:
        yield from table
        return
    layouts = {}
    for eye in values.EYES:
        own = [name for name in table.positions if name.endswith(_OF_EYE + eye)]
        chosen = [*(name for name in table.positions if _OF_EYE not in name), *own]
        headings = {plain_column(name): table.headings.get(name, name) for name in chosen}
        layouts[eye] = own, {plain_column(name): table.positions[name] for name in chosen}, headings
    for row in table:
        eyes = [eye for eye, (own, *_) in layouts.items() if any(map(row.cell, own))]
        for eye in eyes or ["both"]:  # A row with nothing for either eye is still reported.
            _, positions, headings = layouts[eye]
            places = {name: at % len(row.cells) for name, at in positions.items()} | {"eye": len(row.cells)}
            yield replace(row, cells=[*row.cells, eye], positions=places, headings=headings)
