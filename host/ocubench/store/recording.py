"""Records a run as it is measured: one commit for its start, one for each trial, one for its end."""

import json
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from ocubench import __version__
from ocubench.definitions import run_test
from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.model.run import Parent, RunHeader, StoredRun, TrialRecord
from ocubench.model.values import Json
from ocubench.store import subjects
from ocubench.store.rows import placing, projection, runs, visits
from ocubench.store.visiting import continue_or_begin, touch


def begin_run(
    connection: Connection, header: RunHeader, run_id: str | None = None, parent: Parent | None = None
) -> str:
    """Start a run in the subject's open visit, or in a new one. Returns its ID, which is unique across sites."""
    header, now = header.checked(), values.timestamp()
    run_test(header.test)
    person = subjects.admit(connection, header.subject)
    run = StoredRun(
        run_id or values.new_run_id(header.simulated),
        header,
        now,
        utc_offset_min=values.utc_offset_min(now),
        host_version=__version__,
        parent=parent,
        ordered_at=visits.sequence_time(connection),
    )
    runs.insert(connection, run, continue_or_begin(connection, person, header.simulated))
    projection.refresh_people(connection, [person.key])
    return run.id


def add_runs(connection: Connection, made: Iterable[StoredRun]) -> None:
    """Add runs that a simulation has made, each to the visit of its own time."""
    for run in made:
        runs.insert(connection, run, placing.place_run(connection, run))
    projection.refresh_all(connection)


def add_trial(connection: Connection, run_id: str, record: TrialRecord) -> None:
    """Commit the next trial. Sending the same record again, as after a lost reply, changes nothing."""
    run = runs.number_of(connection, run_id)
    stored = connection.execute(
        f"SELECT {runs.TRIAL_COLUMNS} FROM trials WHERE run = ? AND number = ?", (run, record.number)
    ).fetchone()
    if stored is not None:
        if _parsed(stored) != _parsed(runs.trial_row(record)):
            raise OcubenchError(f"Run {run_id} already has a different trial {record.number}. Start a new run.")
        return
    count = _open_trial_count(connection, run, run_id)
    if record.number != count + 1:
        raise OcubenchError(f"Run {run_id} expects trial {count + 1}, not {record.number}. Start a new run.")
    runs.insert_trials(connection, run, [record])
    connection.execute(
        "UPDATE runs SET trial_count = ?, stop_reason = NULL, ended_at = NULL WHERE n = ?", (count + 1, run)
    )


def undo_trial(connection: Connection, run_id: str, number: int) -> None:
    """Take back the last trial. It stays on record, among the run's `undone_trials`."""
    run = runs.number_of(connection, run_id)
    if number < 1 or number != _open_trial_count(connection, run, run_id):
        raise OcubenchError(f"Trial {number} is not the last of run {run_id}. Only the last can be undone.")
    trial = "FROM trials WHERE run = ? AND number = ?"
    connection.execute(f"INSERT OR IGNORE INTO undone_trials SELECT *, ? {trial}", (values.timestamp(), run, number))
    connection.execute(f"DELETE {trial}", (run, number))
    connection.execute("UPDATE runs SET trial_count = ? WHERE n = ?", (number - 1, run))


def finish_run(connection: Connection, run_id: str, result: Mapping[str, Json]) -> None:
    """Issue the result, for good."""
    run = runs.number_of(connection, run_id)
    _open_trial_count(connection, run, run_id)
    connection.execute(
        "UPDATE runs SET result = ?, result_checksum = ?, ended_at = ?, stop_reason = NULL WHERE n = ?",
        (*runs.result_cells(result), values.timestamp(), run),
    )
    _touch_visit(connection, run)


def finish_measurement(connection: Connection, parent: Parent) -> None:
    """Issue the result of a test of several runs, for good."""
    runs.note_measurement(connection, parent)
    (run,) = connection.execute("SELECT max(n) FROM runs WHERE measurement = ?", (parent.id,)).fetchone()
    _touch_visit(connection, run)


def stop_run(connection: Connection, run_id: str, reason: str) -> None:
    """Note why a run ended early. It stays unfinished and can be resumed. A finished run is left as it is."""
    run = runs.number_of(connection, run_id)
    connection.execute(
        "UPDATE runs SET stop_reason = ?, ended_at = ? WHERE n = ? AND result IS NULL",
        (" ".join(reason.split()), values.timestamp(), run),
    )
    _touch_visit(connection, run)


def _touch_visit(connection: Connection, run: int) -> None:
    for segment_id, person in connection.execute(
        "SELECT segment, person FROM placed_runs WHERE n = ?", [run]
    ).fetchall():
        touch(connection, segment_id)
        projection.refresh_people(connection, [person])


def _open_trial_count(connection: Connection, run: int, run_id: str) -> int:
    count, finished = connection.execute("SELECT trial_count, result NOT NULL FROM runs WHERE n = ?", (run,)).fetchone()
    if finished:
        raise OcubenchError(f"Run {run_id} is finished, and its result is kept as issued. Start a new run.")
    return int(count)


def _parsed(row: tuple[Json, ...]) -> tuple[Json, ...]:
    return json.loads(row[1]), json.loads(row[2]), *row[3:]
