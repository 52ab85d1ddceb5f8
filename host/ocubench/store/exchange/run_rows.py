"""Gathers a table's rows into runs, and scores those that come without a result."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter

from ocubench import __version__
from ocubench.definitions import run_test, scoring
from ocubench.errors import OcubenchError, UsageError
from ocubench.model import values
from ocubench.model.names import counted
from ocubench.model.run import StoredRun, TrialRecord
from ocubench.store.exchange import origins, parsing
from ocubench.store.exchange.ages import Ages
from ocubench.store.exchange.columns import Columns
from ocubench.store.exchange.file_columns import run_columns
from ocubench.store.exchange.row_times import run_starts
from ocubench.store.rows import events, placing, runs
from ocubench.tables import Row, Table
from ocubench.tables.layout import some_of

MAX_TRIAL_NUMBER = 10_000
_FEWEST_DOUBLED = 10  # Fewer trials may repeat by chance.
_OF_ANY_TRIALS = ("procedure", "status", "stop_reason", "trial", "reaction_ms", "boot_id", "trial_id")


@dataclass(slots=True)
class _Entry:
    number: int
    line: int
    fingerprint: int  # Of the cells that are about the run.
    trial_count: int
    waiting: parsing.ParsedRun | None  # Until it is written. It may lack its score, or the row with its details.
    trials_seen: int = 0  # A bit for each trial number.


class RunReader:
    def __init__(
        self, table: Table, connection: sqlite3.Connection, columns: Columns, instrument: str | None, exported: bool
    ):
        self.table, self.connection, self.columns = table, connection, columns
        self.instrument, self.exported, self.now = instrument, exported, values.timestamp()
        self.about_run = [name for name in run_columns(columns) if name in table.positions]
        self._cells_about_run = itemgetter(*[table.positions[name] for name in self.about_run])
        self._starts: dict[int, str] = {}
        self._ages = Ages()
        self.entries: dict[str, _Entry] = {}
        self.notes: list[str] = []
        self.used = {*parsing.LABELS, *_OF_ANY_TRIALS}
        # Without these columns every row is partial, and the error for the first says what is missing.
        has_stimuli = table.positions.keys() & {"contrast_1", "compensation_left", "compensation_right"}
        self.has_trial_columns = bool(has_stimuli and table.positions.keys() & {"response", "correct"})
        self._partial_lines: set[int] = set()

    def read(self) -> list[str]:
        """Returns what the user should know of the runs."""
        if "started_at" in self.table.positions and not self.exported:
            self._starts = run_starts(self.table, [name for name in self.about_run if name != "started_at"])
        has_trials = self.table.positions.keys() & self.columns.of_trials.keys()
        # The rows of a run need not be together; while they are, its cells are parsed once.
        for _, group in groupby(self._rows(), lambda row: self._cells_about_run(row.cells)):
            run = None
            for row in group:
                with row.named_in_errors():
                    if run is None or row.cell("details"):
                        run, entry = self._take_run(row)
                    if has_trials and parsing.is_trial(row, run.header):
                        self._take_trial(row, run, entry)
        for entry in self.entries.values():
            try:
                self._complete(entry)
            except UsageError as error:
                raise OcubenchError(f"{self.table.path}, the run that starts on line {entry.line}: {error}") from error
        if lines := sorted(self._partial_lines):
            listed = f"line{'s' * (len(lines) > 1)} {some_of(lines)}"
            self.notes.append(f"Left out {counted(len(lines), 'row')} with no answer or no stimulus: {listed}.")
        return self.notes

    def _rows(self) -> Iterator[Row]:
        for row in self.table:
            if self.has_trial_columns and not self.exported and not parsing.is_whole_trial(row):
                self._partial_lines.add(row.line)
                continue
            if row.line in self._starts:
                row.cells[row.positions["started_at"]] = self._starts[row.line]
            yield row

    def _take_run(self, row: Row) -> tuple[StoredRun, _Entry]:
        parsed = parsing.parse_run(row, self.now, self.instrument)
        run = parsed.run
        if not parsing.is_exported(row):
            self._ages.check(run, row.line)
        fingerprint = hash(self._cells_about_run(row.cells))
        fresh = _Entry(len(self.entries) + 1, row.line, fingerprint, run.trial_count, parsed)
        entry = self.entries.setdefault(run.id, fresh)
        if entry.fingerprint != fingerprint:
            self._require_same_run(row, run, entry)
        if entry.waiting and row.optional_text("details"):
            entry.waiting = parsed
            if not parsed.unscored:
                self._insert(parsed, entry.number)
                entry.waiting = None
        return run, entry

    @cached_property
    def _rows_by_fingerprint(self) -> dict[int, Row]:
        """Read only once a file has shown that they are needed."""
        return {hash(self._cells_about_run(row.cells)): row for row in self._rows()}

    def _require_same_run(self, row: Row, run: StoredRun, entry: _Entry) -> None:
        """Its cells differ from those of the run's first row, but they may only be spelt otherwise."""
        first = self._rows_by_fingerprint[entry.fingerprint]
        ours, theirs = (self._meaning(each) for each in (parsing.parse_run(first, self.now, self.instrument).run, run))
        if ours != theirs:
            differing = ", ".join(row.heading(name) for name in self.about_run if first.cell(name) != row.cell(name))
            raise UsageError(
                f"this row and line {entry.line} belong to one run, but differ in {differing or 'their test'}. "
                "Make them agree, or give each run its own value in a column named run."
            )

    def _meaning(self, run: StoredRun) -> tuple[object, ...]:
        """Only the first row of a run has its details, so what may come from them does not count."""
        plain = replace(
            run, parent=None, utc_offset_min=None, header=replace(run.header, apparatus="", calibration_kind=None)
        )
        return self.columns.run_cells(plain)

    def _take_trial(self, row: Row, run: StoredRun, entry: _Entry) -> None:
        trial = parsing.parse_trial(row, run.header, entry.trials_seen.bit_count())
        if not 0 <= trial.number <= MAX_TRIAL_NUMBER:
            raise UsageError(f"trial {trial.number} is out of range. Count from 1 to {MAX_TRIAL_NUMBER} in each run.")
        if not entry.trials_seen:
            trial_format = run_test(run.header.test).trial_format
            self.used.update(trial_format.cells(trial), trial_format.run_columns, ["task"] if run.header.task else [])
        cells = runs.trial_row(trial)
        if not entry.trials_seen >> trial.number & 1:
            entry.trials_seen |= 1 << trial.number
            self.connection.execute(runs.INSERT_TRIAL, (entry.number, *cells))
            return
        earlier = f"SELECT {runs.TRIAL_COLUMNS} FROM trials WHERE run = ? AND number = ?"
        if self.connection.execute(earlier, (entry.number, trial.number)).fetchone() != cells:
            raise UsageError(
                f"trial {trial.number} comes twice in the run that starts on line {entry.line}. "
                "Tell repeats apart with a column named run, date or condition."
            )

    def _complete(self, entry: _Entry) -> None:
        if entry.trial_count and entry.trials_seen and entry.trials_seen != (1 << entry.trial_count + 1) - 2:
            raise UsageError(f"its rows are not trials 1 to {entry.trial_count}. Export the file again, whole.")
        if entry.waiting is None:
            return
        run = entry.waiting.run
        found = runs.read_trials(self.connection, entry.number)
        if missing := _gaps([trial.number for trial in found]):
            self.notes.append(
                f"The run that starts on line {entry.line} lacks {missing}. It was scored from the rest, numbered anew."
            )
        if "trial" not in self.table.positions and _is_doubled(found):
            self.notes.append(
                f"The run that starts on line {entry.line} has the same {len(found) // 2} trials and answers twice. "
                "If they were pasted twice, its interval is too narrow: leave it out with `ocubench exclude`."
            )
        self.connection.execute("DELETE FROM trials WHERE run = ?", (entry.number,))
        trials = [replace(trial, number=number) for number, trial in enumerate(found, 1)]
        run = replace(run, trials=trials, trial_count=run.trial_count or len(trials))
        if not self.exported:
            positions = self.table.positions
            run = parsing.with_source(run, self.table, entry.line, positions.get("response", positions.get("correct")))
        self._insert(entry.waiting._replace(run=_scored(run) if entry.waiting.unscored else run), entry.number)

    def _insert(self, parsed: parsing.ParsedRun, number: int) -> None:
        run, details = parsed.run, parsed.details
        if details.origin:
            segment_id = origins.place(self.connection, run, details.origin, parsed.same_id)
        else:
            segment_id = placing.place_run(self.connection, run)
        if details.warnings:
            key = placing.key_for(self.connection, run.header.subject, run.id, run.started_at)
            events.add(self.connection, key, details.warnings)
        runs.insert(self.connection, run, segment_id, number)


def _gaps(numbers: list[int]) -> str | None:
    """In words. A file that counts on through all its runs has no gap before a run's first trial."""
    spans = [(low + 1, high - 1) for low, high in pairwise(numbers) if high > low + 1]
    words = [str(first) if first == last else f"{first} to {last}" for first, last in spans]
    one = len(spans) == 1 and spans[0][0] == spans[0][1]
    return f"trial{'' if one else 's'} {some_of(words)}" if spans else None


def _is_doubled(trials: list[TrialRecord]) -> bool:
    answered, half = [(each.stimulus, each.response) for each in trials], len(trials) // 2
    return half >= _FEWEST_DOUBLED and answered[:half] == answered[half:]


def _scored(run: StoredRun) -> StoredRun:
    if not run.trials:
        raise UsageError(
            "it has neither trials nor a result. Give one row a trial, with columns for the stimulus and response; "
            "or name the result's column, as in --column 'Straylight=log_s'."
        )
    if len(run.trials) == 1:
        raise UsageError("it has a single trial. The run, date and condition must be the same on all rows of a run.")
    definition = run_test(run.header.test)
    header = replace(run.header, procedure_version=definition.procedure_version(run.header.procedure))
    result = definition.result_type(scoring.rescore(run).as_dict())
    return replace(run, header=header, result=result, host_version=__version__)
