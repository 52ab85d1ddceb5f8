"""The `runs`, `trials` and `measurements` tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from datetime import date, datetime
from functools import lru_cache
from sqlite3 import Connection

from pydantic_core import from_json

from ocubench.definitions.registry import stored_result
from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.model.event import MOVED, Event
from ocubench.model.result import Result
from ocubench.model.run import Parent, RunHeader, StoredRun, TrialRecord
from ocubench.model.values import Json, to_json
from ocubench.store.damage import DamagedRow, checksum, reading_rows
from ocubench.store.rows import events, visits

ResultReader = Callable[[str, dict[str, Json]], Result]  # Takes the test and the fields as issued.
_HEADER = tuple(field.name for field in fields(RunHeader) if field.name != "subject")
_OWN = (
    *("started_at", "ended_at", "utc_offset_min", "stop_reason", "exclusion", "host_version", "trial_count"),
    "ordered_at",
)
COLUMNS = ", ".join(("id", "segment", "measurement", "result", "result_checksum", *_HEADER, *_OWN))
_IS_AMENDED = "EXISTS (SELECT 1 FROM events WHERE owner = placed_runs.id)"
TRIAL_COLUMNS = "number, stimulus, response, reaction_ms, boot_id, trial_id"
INSERT_TRIAL = "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)"
INSERT_UNDONE = "INSERT OR IGNORE INTO undone_trials VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
# Adds it, or gives it its result if it has none yet.
NOTE_MEASUREMENT = """INSERT INTO measurements VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET result = excluded.result, result_checksum = excluded.result_checksum
    WHERE result IS NULL AND excluded.result NOT NULL"""
INSERT = f"INSERT INTO runs (n, {COLUMNS}) VALUES ({', '.join('?' * (6 + len(_HEADER) + len(_OWN)))})"


def number_of(connection: Connection, run_id: str) -> int:
    """The row of a run, by its ID or the start of it."""
    start = values.required_text(run_id, "run ID").lower()
    found = connection.execute("SELECT n FROM runs WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", (start,)).fetchall()
    if not found:
        raise OcubenchError(f"The store has no run {run_id!r}.", "ocubench runs, which lists the IDs")
    if len(found) > 1:
        raise OcubenchError(f"Several runs start with {run_id!r}. Give more of the ID.")
    return int(found[0][0])


def by_id(connection: Connection, run_id: str, with_trials: bool = False) -> StoredRun:
    found = list(where(connection, "n = ?", number_of(connection, run_id), with_trials=with_trials))
    if not found:  # It has lost its visit or its subject.
        raise DamagedRow
    return found[0]


def where(
    connection: Connection,
    condition: str,
    *parameters: Json,
    with_trials: bool = False,
    as_result: ResultReader = stored_result,
) -> Iterator[StoredRun]:
    """Oldest first. `condition` is on the view `placed_runs`, which adds each run's visit and person."""
    query = f"SELECT n, subject, visit, day, facts, {_IS_AMENDED}, {COLUMNS} FROM placed_runs WHERE {condition}"
    rows = connection.execute(f"{query} ORDER BY ordered_at, n", parameters)
    for number, subject, visit_id, day, facts, is_amended, run_id, _, parent_id, issued, stored_checksum, *rest in rows:
        with reading_rows():
            header = dict(zip(_HEADER, rest, strict=False))
            header.update(simulated=bool(header["simulated"]), settings=dict(_parsed_settings(header["settings"])))
            run = StoredRun(
                run_id,
                RunHeader(subject, **header),
                result=_result(header["test"], issued, stored_checksum, as_result),
                amendments=_amendments(connection, run_id) if is_amended else (),
                trials=read_trials(connection, number) if with_trials else [],
                visit_id=visit_id,
                day=day and date.fromisoformat(day),
                parent=parent_id and _parent(connection, parent_id),
                **visits.facts_from(facts).of_run(header["eye"]),
                **dict(zip(_OWN, rest[len(_HEADER) :], strict=True)),
            )
            if run.header.eye not in values.EYES or datetime.fromisoformat(run.started_at).tzinfo is None:
                raise DamagedRow
        yield run


def _amendments(connection: Connection, run_id: str) -> tuple[Event, ...]:
    return tuple(events.where(connection, "owner = ? AND field != ?", run_id, MOVED)[run_id])


@lru_cache(maxsize=1024)
def _parsed_settings(stored: str) -> dict[str, Json]:
    """A study's runs have few different settings. Sharing what is nested in them saves a kilobyte for each run."""
    return from_json(stored)


def _result(test: str, issued: str | None, stored_checksum: int | None, as_result: ResultReader) -> Result | None:
    if checksum(issued) != stored_checksum:
        raise DamagedRow
    return None if issued is None else as_result(test, from_json(issued))


def _parent(connection: Connection, measurement_id: str) -> Parent:
    test, issued, stored_checksum = connection.execute(
        "SELECT test, result, result_checksum FROM measurements WHERE id = ?", (measurement_id,)
    ).fetchone()
    return Parent(measurement_id, test, _result(test, issued, stored_checksum, stored_result))


def result_cells(result: Result | Mapping[str, Json] | None) -> tuple[str | None, int | None]:
    """For the columns `result` and `result_checksum`."""
    issued = None if result is None else to_json(result.as_dict() if isinstance(result, Result) else result)
    return issued, checksum(issued)


def read_trials(connection: Connection, run: int, table: str = "trials") -> list[TrialRecord]:
    rows = connection.execute(f"SELECT {TRIAL_COLUMNS} FROM {table} WHERE run = ? ORDER BY number", (run,)).fetchall()
    with reading_rows():
        return [
            TrialRecord(number, from_json(shown), from_json(answer), *rest) for number, shown, answer, *rest in rows
        ]


def insert(connection: Connection, run: StoredRun, segment_id: str, number: int | None = None) -> None:
    """With its trials and corrections. Its subject and facts are those of the segment."""
    header = [to_json(run.header.settings) if name == "settings" else getattr(run.header, name) for name in _HEADER]
    own = [getattr(run, name) for name in _OWN[:-1]] + [run.ordered_at or run.started_at]
    row = (number, run.id, segment_id, run.parent and run.parent.id, *result_cells(run.result), *header, *own)
    number = connection.execute(INSERT, row).lastrowid
    assert number is not None
    if run.parent:
        note_measurement(connection, run.parent)
    insert_trials(connection, number, run.trials)
    events.add(connection, run.id, run.amendments)


def insert_trials(connection: Connection, run: int, trials: Iterable[TrialRecord]) -> None:
    connection.executemany(INSERT_TRIAL, [(run, *trial_row(trial)) for trial in trials])


def trial_row(trial: TrialRecord) -> tuple[Json, ...]:
    stimulus, response = to_json(trial.stimulus), to_json(trial.response)
    return trial.number, stimulus, response, trial.reaction_ms, trial.boot_id, trial.trial_id


def note_measurement(connection: Connection, parent: Parent) -> None:
    connection.execute(NOTE_MEASUREMENT, (parent.id, parent.test, *result_cells(parent.result)))
