"""Checks a whole store, before its content is trusted or copied."""

from sqlite3 import Connection

from ocubench.definitions import run_test, run_tests
from ocubench.model import values
from ocubench.store.damage import DamagedRow, reading_rows
from ocubench.store.rows import events, people, runs, segments, visits


def check_integrity(connection: Connection, rows_too: bool = True) -> None:
    """Raises if SQLite finds the file's structure damaged, or if anything in it cannot be read."""
    known = {definition.name for definition in run_tests()}
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise DamagedRow
    if connection.execute("PRAGMA foreign_key_check").fetchone():
        raise DamagedRow
    if connection.execute("SELECT (SELECT count(*) FROM runs) - count(*) FROM placed_runs").fetchone()[0]:
        raise DamagedRow
    if not rows_too:
        return
    with reading_rows():
        times = [each.at for owned in events.where(connection, "at != ''").values() for each in owned]
        times += [at for x in visits.where(connection, "true") for at in (x.started_at, x.active_at)]
        times += [at for x in segments.where(connection, "true") for at in (x.started_at, x.active_at)]
        for at in times:
            values.elapsed(at, at)
        for subject in people.where(connection, "true"):
            subject.age_at(values.timestamp())
        for run in runs.where(connection, "true", with_trials=True):
            if run.header.test in known:
                definition = run_test(run.header.test)
                for trial in run.trials:
                    definition.trial_format.cells(trial)
                if run.result and run.reliable:
                    run.result.headline()
