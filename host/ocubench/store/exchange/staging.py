"""Reads a file of runs, trials or results into a temporary store."""

import sqlite3
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from ocubench.errors import OcubenchError, UsageError
from ocubench.model.names import counted
from ocubench.model.values import Json
from ocubench.store import Store
from ocubench.store.damage import MALFORMED
from ocubench.store.database import TEMPORARY
from ocubench.store.exchange import parsing
from ocubench.store.exchange.columns import Columns
from ocubench.store.exchange.file_columns import Hints, open_table, plain_column
from ocubench.store.exchange.result_rows import ResultReader
from ocubench.store.exchange.run_rows import RunReader
from ocubench.store.migrations.glare_tests import issue_glare_results
from ocubench.store.rows.projection import refresh_all
from ocubench.tables import Spelling, Table

_ALWAYS_SHOWN = ("subject", "eye", "local_date", "age_years", "aulcsf")


class StagedFile(Store):
    """A table, read as a store. `understood` maps the headings of a file that is not an export to our columns.

    Whatever is understood is stored, and every other heading is among the `ignored_columns`.
    """

    def __init__(self, table: Table, exported: bool):
        super().__init__(TEMPORARY)
        self.path = table.path
        self.exported = exported
        self.understood: dict[str, str] = {}
        self.ignored_columns: list[str] = []
        self.notes: list[str] = list(table.notes)

    def first_rows(self, count: int = 5) -> list[dict[str, Json]]:
        """The first results or trials as they were read, under the names of an export's columns."""
        with self.transaction(write=False) as connection:
            first = connection.execute("SELECT id FROM runs ORDER BY n LIMIT ?", (count,)).fetchall()
        found = [self.run(run_id) for (run_id,) in first]
        columns, rows = Columns(found), []
        for run in found:
            cells = dict(zip(columns.of_runs, columns.run_cells(run), strict=True))
            trials = [dict(zip(columns.of_trials, each, strict=True)) for each in columns.trial_cells(run)]
            rows += [cells | trial for trial in trials] or [cells]
        named = set(map(plain_column, self.understood.values())) - {"run_id", "started_at"}
        filled = [name for row in rows[:count] for name in row if name in named or name.startswith("log_s")]
        shown = [*_ALWAYS_SHOWN, *filled]
        return [{name: row[name] for name in shown if row.get(name) is not None} for row in rows[:count]]


def stage(path: Path, spelling: Spelling | None, hints: Hints) -> StagedFile:
    columns = Columns()
    table = open_table(path, spelling, hints, columns)
    # An export of no runs has only its header, and a row of units may stand above the first run.
    first_rows = list(islice(table, 2))
    if table.rows_left_out and not first_rows:
        wanted = " and ".join(f"{heading} {cell!r}" for heading, cell in hints.only.items())
        raise OcubenchError(f"{path} has no row with {wanted}. Give --where the cell exactly as the file has it.")
    exported = any(map(parsing.is_exported, first_rows)) if first_rows else "subject_check" in table.positions
    if exported and hints.instrument:
        raise UsageError(f"{path} is an export, which names its own instruments. Leave --instrument out.")
    store = StagedFile(table, exported)
    try:
        with store.transaction() as connection:
            connection.execute("PRAGMA defer_foreign_keys = ON")
            used = _read(store, table, connection, columns, hints.instrument)
            try:
                issue_glare_results(connection)
                refresh_all(connection)
            except MALFORMED as error:
                raise OcubenchError(f"{path} has a glare test or details that were edited. Export it again.") from error
    except BaseException:
        store.close()
        raise
    store.ignored_columns = table.unused(used)
    store.understood = {} if exported else {heading: name for name, heading in table.headings.items() if name in used}
    if table.rows_left_out:
        store.notes.append(f"--where left out {counted(table.rows_left_out, 'row')}.")
    return store


def _read(
    store: StagedFile, table: Table, connection: sqlite3.Connection, columns: Columns, instrument: str | None
) -> Collection[str]:
    """Returns the columns that were used."""
    results = ResultReader(table, connection)
    if store.exported or table.positions.keys() & {"response", "correct"} or not results.tests:
        if "eye" not in table.positions:
            raise OcubenchError(f"{table.path} has no column eye, which trials need. Give one, as in --set eye=both.")
        trials = RunReader(table, connection, columns, instrument, store.exported)
        try:
            store.notes += trials.read()
        except OcubenchError as error:
            if store.exported or trials.has_trial_columns or not (unknown := table.unused(table.positions)):
                raise
            raise OcubenchError(
                f"{table.path} has neither results nor whole trials under headings that are known. Not known: "
                f"{', '.join(unknown[:40])}. Name them, as in --column 'HEADING=contrast'. As it stands: {error}"
            ) from error
        return table.positions if store.exported else trials.used
    if instrument is None:
        raise OcubenchError(f"{table.path} holds results without trials. Say what made them: --instrument NAME.")
    wanted, has_eye = results.columns(), "eye" in table.positions
    table.keep([name for name in table.positions if (name if has_eye else plain_column(name)) in wanted])
    results.read(instrument)
    store.notes += dict.fromkeys(results.notes)  # A row may have been read for each eye, or twice.
    return table.positions
