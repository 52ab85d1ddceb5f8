"""The results file: subjects, visits, runs and calibrations in SQLite."""

from collections.abc import Callable, Iterator
from functools import wraps
from sqlite3 import Connection
from types import TracebackType
from typing import Concatenate, ParamSpec, Self, TypeVar

from ocubench.definitions import scoring
from ocubench.errors import OcubenchError
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.store import (
    corrections,
    details,
    erasing,
    integrity,
    reading,
    recording,
    retracting,
    subjects,
    units,
    visiting,
)
from ocubench.store.damage import MALFORMED
from ocubench.store.database import Database
from ocubench.store.rows.visits import sequence_time

__all__ = ["Store", "scoring"]

P = ParamSpec("P")
T = TypeVar("T")


def _method(call: Callable[Concatenate[Connection, P], T], write: bool = False) -> Callable[Concatenate["Store", P], T]:
    """Makes a function of a connection into a method that is one transaction."""

    @wraps(call)
    def method(store: "Store", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with store.transaction(write) as connection:
            return call(connection, *arguments, **keywords)

    return method


class Store(Database):
    """One results file. Threads may share a Store, and processes a file.

    `Store(path)` creates the file if need be; None is the default file, and ":memory:" none at all.
    `create=False` insists that it exists. `readonly=True` does too, and refuses every change.
    """

    subject = _method(subjects.find)
    known_subject = _method(subjects.known)
    look_up_subject = _method(subjects.look_up)
    search_subjects = _method(subjects.search)
    add_subject = _method(subjects.admit, write=True)
    join_subjects = _method(subjects.join, write=True)
    drop_if_unused = _method(subjects.drop_if_unused, write=True)
    erase_subject = erasing.erase  # It rewrites the file, which no transaction can hold.

    subject_changes = _method(details.subject_changes)
    epilepsy_answers = _method(details.answers_of)
    runs_in_doubt = _method(details.runs_in_doubt)
    set_subject = _method(details.set_subject, write=True)
    set_baseline = _method(details.set_baseline, write=True)
    set_withdrawn = _method(details.set_withdrawn, write=True)
    note_epilepsy = _method(details.note_epilepsy, write=True)
    overturn_epilepsy = _method(details.overturn_epilepsy, write=True)

    visit = _method(visiting.visit_by_id)
    visits = _method(visiting.visits_of)
    open_visit = _method(visiting.open_visit)
    plan_visit = _method(visiting.plan_visit, write=True)
    abandon_visit = _method(retracting.abandon_visit, write=True)

    run = _method(reading.run)
    count_runs = _method(reading.count_runs)
    conditions = _method(reading.conditions)
    trials = _method(reading.trials)
    undone_trials = _method(reading.undone_trials)
    measurements = _method(reading.measurements)
    verdicts = _method(reading.verdicts)
    attendances = _method(reading.attendances)

    begin_run = _method(recording.begin_run, write=True)
    add_trial = _method(recording.add_trial, write=True)
    undo_trial = _method(recording.undo_trial, write=True)
    stop_run = _method(recording.stop_run, write=True)
    finish_run = _method(recording.finish_run, write=True)
    finish_measurement = _method(recording.finish_measurement, write=True)
    add_runs = _method(recording.add_runs, write=True)

    correct_run = _method(corrections.correct_run, write=True)
    exclude_run = _method(corrections.exclude_run, write=True)
    include_run = _method(corrections.include_run, write=True)

    calibration = _method(units.calibration)
    calibrations = _method(units.calibrations)
    checks = _method(units.checks)
    add_calibration = _method(units.add_calibration, write=True)
    add_check = _method(units.add_check, write=True)

    sequence_time = _method(sequence_time)
    check_integrity = _method(integrity.check_integrity)

    def runs(self, **chosen: Json) -> list[StoredRun]:
        """The runs that match, OLDEST FIRST, excluded and unfinished ones too; `limit` keeps the newest.

        Filters (None is no filter): subject, eye, test, task, procedure, condition, conditions (a list), simulated,
        luminance_cd_m2,
        unit_id, visit, measurement, status, excluded; since and before, which are times in UTC; and first_day and
        last_day, which are the site's dates. A test of several runs matches each.
        `with_trials=False` is faster, and leaves `.trials` empty. So is `figures`, which names the only fields
        that a run's result is to have.
        """
        return list(self.each_run(**chosen))

    def each_run(self, **chosen: Json) -> Iterator[StoredRun]:
        """As `runs`, one at a time in constant memory. Change the store only after the last."""
        with self.transaction(write=False) as connection:
            yield from reading.each_run(connection, **chosen)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        """A damaged row can be well formed enough to be read, and fail later. Then the damage is what to report."""
        try:
            if isinstance(error, MALFORMED) and not isinstance(error, OcubenchError):
                self.check_integrity()
        finally:
            self.close()
