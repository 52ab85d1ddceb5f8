"""Reads runs, their trials, and the measurements that they make up."""

from collections.abc import Collection, Iterator
from datetime import date
from sqlite3 import Connection
from typing import NamedTuple

from ocubench.definitions import measurements_of
from ocubench.definitions.registry import stored_result
from ocubench.model import values
from ocubench.model.result import Result
from ocubench.model.run import StoredRun, TrialRecord
from ocubench.model.values import Json
from ocubench.model.visit import Measurement
from ocubench.store.rows import people, runs
from ocubench.store.rows.events import AMONG

_VERDICTS = {reliable: Result(reliable=reliable) for reliable in (False, True)}
_FILTERS = {
    **{name: f"{name} = ?" for name in ("eye", "task", "procedure", "condition", "simulated")},
    **{name: f"{name} = ?" for name in ("luminance_cd_m2", "unit_id", "measurement")},
    "subject": "person = ?",
    "conditions": f"condition {AMONG}",
    "visit": "visit = (SELECT visit FROM segments WHERE id = ?)",
    "test": "? IN (test, (SELECT test FROM measurements WHERE id = measurement))",
    "status": "iif(result IS NULL, 'unfinished', 'finished') = ?",
    "excluded": "(exclusion NOT NULL) = ?",
    "since": "started_at >= ?",
    "before": "started_at < ?",
    "first_day": "day >= ?",
    "last_day": "day <= ?",
}


class Attendance(NamedTuple):
    """The runs of one sitting that share a study and a condition."""

    subject: str
    simulated: bool
    study: str | None
    version: str | None  # The hash of its protocol.
    visit: str  # The condition, or empty.
    day: date
    has_result: bool  # Sure to have one that counts for the study.


def run(connection: Connection, run_id: str) -> StoredRun:
    """With its trials, by its ID or the start of it."""
    return runs.by_id(connection, run_id, with_trials=True)


def trials(connection: Connection, run_id: str) -> list[TrialRecord]:
    return runs.read_trials(connection, runs.number_of(connection, run_id))


def undone_trials(connection: Connection, run_id: str) -> list[TrialRecord]:
    """The answers that the operator took back."""
    return runs.read_trials(connection, runs.number_of(connection, run_id), "undone_trials")


def each_run(
    connection: Connection,
    *,
    limit: int | None = None,
    with_trials: bool = True,
    figures: Collection[str] | None = None,
    **filters: Json,
) -> Iterator[StoredRun]:
    def as_result(test: str, issued: dict[str, Json]) -> Result:
        return stored_result(test, issued if figures is None else {x: issued[x] for x in figures if x in issued})

    where, parameters = _where(connection, filters)
    if limit is not None:
        newest = f"ORDER BY ordered_at DESC, n DESC LIMIT {int(limit)}"
        where = f"n IN (SELECT n FROM placed_runs WHERE {where} {newest})"
    yield from runs.where(connection, where, *parameters, with_trials=with_trials, as_result=as_result)


def count_runs(connection: Connection, **filters: Json) -> int:
    where, parameters = _where(connection, filters)
    return int(connection.execute(f"SELECT count(*) FROM placed_runs WHERE {where}", parameters).fetchone()[0])


def conditions(connection: Connection) -> list[str]:
    """The commonest first."""
    counted = "SELECT condition FROM runs WHERE condition NOT NULL GROUP BY condition ORDER BY count(*) DESC, min(n)"
    return [name for (name,) in connection.execute(counted)]


def measurements(connection: Connection, *, with_trials: bool = False, **filters: Json) -> list[Measurement]:
    """Of the runs that match the filters of `Store.runs`, oldest first."""
    return measurements_of(each_run(connection, with_trials=with_trials, **filters))


def verdicts(connection: Connection, **filters: Json) -> list[Measurement]:
    """As `measurements`, but quicker: a run's result says only whether it is reliable."""
    where, parameters = _where(connection, filters)
    found = runs.where(
        connection, where, *parameters, as_result=lambda _, issued: _VERDICTS[issued.get("reliable") is True]
    )
    return measurements_of(found)


def attendances(connection: Connection) -> list[Attendance]:
    """Of all dated runs that have a study or a condition. It needs no more of a run than `runs_by_segment` holds."""
    found = connection.execute(
        """SELECT people.id, visits.simulated, study, version, coalesce(condition, ''), visits.day, has_result FROM (
            SELECT segment, json_extract(settings, '$.study.name') AS study,
                json_extract(settings, '$.study.protocol') AS version, condition, count(exclusion) = 0 AND max(
                    iif(measurement IS NULL, result_checksum, (SELECT 1 FROM measurements
                        WHERE id = measurement AND result NOT NULL)) NOT NULL
                ) AS has_result
            FROM runs GROUP BY segment, study, version, condition
        ) JOIN segments ON segment = segments.id JOIN visits ON visit = visits.id JOIN people ON person = key
        WHERE coalesce(study, condition) NOT NULL AND visits.day NOT NULL"""
    )
    return [
        Attendance(subject, bool(simulated), study, version, visit, date.fromisoformat(day), bool(study and has_result))
        for subject, simulated, study, version, visit, day, has_result in found
    ]


def _where(connection: Connection, filters: dict[str, Json]) -> tuple[str, list[Json]]:
    if unknown := filters.keys() - _FILTERS.keys():
        raise TypeError(f"Runs cannot be filtered by {', '.join(unknown)}. Use: {', '.join(_FILTERS)}.")
    given = {name: value for name, value in filters.items() if value is not None}
    if "subject" in given:
        given["subject"] = people.key_of(connection, values.subject_id(given["subject"]))
    if "condition" in given:
        given["condition"] = values.required_text(given["condition"], "condition")
    if "conditions" in given:
        given["conditions"] = values.to_json(given["conditions"])
    for name in given.keys() & {"first_day", "last_day"}:
        given[name] = str(given[name])
    return " AND ".join(_FILTERS[name] for name in given) or "true", list(given.values())
