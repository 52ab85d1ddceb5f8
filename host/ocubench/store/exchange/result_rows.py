"""Reads a clinic's log: results of another instrument, with no trials."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time

from ocubench.definitions import CONTRAST, RunTest, run_tests
from ocubench.errors import UsageError
from ocubench.model import values
from ocubench.model.result import Result
from ocubench.model.run import IMPORTED, StoredRun
from ocubench.model.values import Json, to_json
from ocubench.store.exchange import curves, parsing
from ocubench.store.exchange.ages import Ages
from ocubench.store.exchange.columns import names_of
from ocubench.store.exchange.file_columns import plain_column, rows_by_eye
from ocubench.store.rows import placing, runs
from ocubench.tables import FLAGS, Row, Table
from ocubench.tables.layout import fold

_SUMMARIES = ("total", "sum", "mean", "average", "median")  # What stands under the IDs, in a last row.
_TIME_HEADINGS = ("time", "testtime", "examtime")  # Each may also head a duration, or a visit such as `month 3`.


def figure_columns(test: RunTest) -> list[str]:
    """Those of a result, apart from a curve's."""
    own = [columns for columns in test.result_columns.values() if not isinstance(columns, dict)]
    return [*(name for columns in own for name in names_of(columns)), *test.result_type.other_columns]


class ResultReader:
    def __init__(self, table: Table, connection: sqlite3.Connection) -> None:
        self._table, self._connection, self._now = table, connection, values.timestamp()
        present = set(map(plain_column, table.positions))
        self.tests = [test for test in run_tests() if test.measure.field in present]
        self._curve_columns = curves.curve_columns(sorted(present), has_other_results=bool(self.tests))
        if self._curve_columns and CONTRAST not in self.tests:
            self.tests.append(CONTRAST)
        self.notes: list[str] = []
        self._repeats: Counter[str] = Counter()
        self._first_lines: dict[tuple[str, str], int] = {}

    def columns(self) -> set[str]:
        """All that it stores."""
        own = {name for test in self.tests for name in (*figure_columns(test), *test.trial_format.run_columns)}
        task = {"task"} if CONTRAST in self.tests else set()
        others = ("time_of_day", "reliable", "reason", "host_version")
        return {*parsing.LABELS, *others, *own, *task, *self._curve_columns}

    def read(self, instrument: str) -> None:
        if times := [each for each in self._table.unused(self._table.positions) if fold(each) in _TIME_HEADINGS]:
            self.notes.append(f"If {times[0]} is the time of day, import again with --column '{times[0]}=time_of_day'.")
        births, ages = _rows_with_birth_dates(self._table), Ages()

        def parsed(row: Row, test: RunTest = CONTRAST) -> StoredRun:
            with row.named_in_errors():
                run = parsing.parse_run(row, self._now, instrument, test, births.get(row.cell("subject"))).run
                ages.check(run, row.line)
            return run

        for row, curve in curves.with_curves(self._rows, self._curve_columns, lambda row: parsed(row).id, self.notes):
            with row.named_in_errors():
                results = {test: _result(row, test, curve if test is CONTRAST else {}) for test in self.tests}
            for test, result in results.items():
                if result:
                    self._add(row, parsed(row, test), result)
                elif not any(results.values()) or any(map(row.cell, figure_columns(test))):
                    self._leave_out(row, test)

    def _rows(self) -> Iterator[Row]:
        for row in rows_by_eye(self._table):
            if fold(row.cell("subject")) not in _SUMMARIES or row.cell("started_at"):
                yield _with_time_of_day(row)
            else:
                self.notes.append(f"Line {row.line}, {row.cell('subject')!r}, is no subject, and was left out.")

    def _leave_out(self, row: Row, test: RunTest) -> None:
        lacking = row.heading(test.measure.field) if test.measure.field in row.positions else "result"
        outcome = "gives only a date of birth" if row.cell("birth_date") and not row.cell("eye") else "was left out"
        self.notes.append(f"Line {row.line} has no {lacking}, and {outcome}.")

    def _add(self, row: Row, run: StoredRun, result: Result) -> None:
        # Two repeats may agree in one figure. Where they have several, any cell that differs shows them to be two.
        first_line = self._first_lines.setdefault((run.id, to_json(row.cells)), row.line)
        if first_line != row.line and sum(isinstance(value, float | dict) for value in result.as_dict().values()) > 1:
            self.notes.append(f"Line {row.line} is a copy of line {first_line}, and was left out.")
            return
        self._repeats[run.id] += 1
        run = replace(
            run,
            id=values.derived_id(run.id[0], run.id, self._repeats[run.id]),
            header=replace(run.header, procedure=IMPORTED, procedure_version=1),
            result=result,
        )
        main = next(name for name in (result.measure.field, *reversed(self._curve_columns)) if name in row.positions)
        run = parsing.with_source(run, self._table, row.line, row.positions[main])
        runs.insert(self._connection, run, placing.place_run(self._connection, run))


def _with_time_of_day(row: Row) -> Row:
    """Joins it to the date."""
    if (clock := row.optional_time("time_of_day")) is None or not (day := row.optional_moment("started_at")):
        return row
    if day.time() not in (time(), clock):
        raise row.error(f"{row.heading('started_at')} has another time than {row.heading('time_of_day')}. Remove one.")
    cells = list(row.cells)
    cells[row.positions["started_at"]] = datetime.combine(day, clock, day.tzinfo).isoformat()
    return replace(row, cells=cells)


def _result(row: Row, test: RunTest, curve: curves.Curve) -> Result | None:
    main = test.result_type.fields_from(row)
    if main is None and not curve:
        return None
    fields: dict[str, Json] = dict.fromkeys(test.result_columns) | {"reason": None} | (main or {})
    for name, column in test.result_columns.items():
        if isinstance(column, str) and (value := row.optional_number(column)) is not None:
            if value < 0:
                raise UsageError(
                    f"{row.heading(column)} {value:g} is not possible. Correct it, or leave the cell empty."
                )
            fields[name] = value
    if fields.get("acuity") is not None:
        fields["acuity_is_lower_bound"] = False  # As that instrument issued it.
    if curve:
        fields |= curves.curve_fields(curve, has_area=main is not None)
    if (reliable := row.optional_choice("reliable", FLAGS)) is not None and fields[test.measure.field] is not None:
        fields |= {"reliable": reliable, "reason": None if reliable else "The file marks it as unreliable."}
    return test.result_type(fields | {"reason": row.optional_text("reason") or fields["reason"]})


def _rows_with_birth_dates(table: Table) -> dict[str, Row]:
    """By subject. It may stand on any of their rows, and REDCap gives it a row of its own."""
    found: dict[str, Row] = {}
    for row in table if "birth_date" in table.positions else ():
        if born := row.optional_moment("birth_date"):
            first = found.setdefault(row.text("subject"), row)
            if born != first.optional_moment("birth_date"):
                raise row.error(
                    f"{row.heading('birth_date')} differs from line {first.line}, which has the same "
                    f"{row.heading('subject')}. Correct it, or give each person their own ID."
                )
    return found
