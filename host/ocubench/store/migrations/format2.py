"""Format 2: visits, measurements, the epilepsy answer, who made each correction, and the apparatus of each run."""

import json
import math
import sqlite3
from collections.abc import Callable
from datetime import timedelta

from ocubench.model.values import elapsed
from ocubench.store.damage import checksum
from ocubench.store.migrations.format1 import refuse
from ocubench.store.migrations.glare_tests import issue_glare_results

_IDLE_LIMIT = timedelta(hours=4)


def _group_into_visits(connection: sqlite3.Connection) -> None:
    """A visit is named after its first run, so every copy of a store gets the same IDs."""
    visits: list[list] = []
    members = []
    for number, run_id, subject, simulated, started_at, ended_at in connection.execute(
        "SELECT n, id, subject, simulated, started_at, max(started_at, coalesce(ended_at, '')) FROM runs"
        " ORDER BY subject, simulated, started_at, n"
    ):
        if visits and visits[-1][1:3] == [subject, simulated] and elapsed(visits[-1][4], started_at) <= _IDLE_LIMIT:
            visits[-1][4] = max(visits[-1][4], ended_at)
        else:
            visits.append([f"v{run_id[1:]}", subject, simulated, started_at, ended_at])
        members.append((visits[-1][0], number))
    connection.executemany("INSERT INTO visits VALUES (?1, ?2, ?3, ?4, ?5, ?4, NULL)", visits)
    connection.executemany("UPDATE runs SET visit = ? WHERE n = ?", members)


def _add_checksums(connection: sqlite3.Connection) -> None:
    connection.create_function("checksum", 1, checksum)
    connection.execute("UPDATE runs SET result_checksum = checksum(result)")


def _add_glare_levels(connection: sqlite3.Connection) -> None:
    """The ring was always at its full, calibrated luminance."""
    for calibration_id, text in connection.execute("SELECT id, json_text FROM calibrations").fetchall():
        if ring := json.loads(text).get("ring"):
            inner, outer = (math.sin(math.radians(ring[edge])) ** 2 for edge in ("inner_deg", "outer_deg"))
            connection.execute(
                "UPDATE runs SET glare_lux = ? WHERE calibration_id = ? AND json_extract(settings, '$.glare')",
                (round(math.pi * ring["cd_m2"] * (outer - inner), 2), calibration_id),
            )


STEPS: list[str | Callable[[sqlite3.Connection], None]] = [
    """CREATE TABLE visits (
        id TEXT PRIMARY KEY, subject TEXT NOT NULL, simulated INTEGER NOT NULL,
        started_at TEXT NOT NULL, active_at TEXT NOT NULL, ordered_at TEXT NOT NULL, plan TEXT
    ) STRICT""",
    "CREATE INDEX visits_by_subject ON visits (subject, ordered_at)",
    # Only tests of several runs have a row here. A test of one run keeps its result with that run.
    """CREATE TABLE measurements (
        id TEXT PRIMARY KEY, test TEXT NOT NULL, result TEXT, result_checksum INTEGER
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE subject_changes (
        subject TEXT NOT NULL, at TEXT NOT NULL, field TEXT NOT NULL, old ANY, new ANY, reason TEXT NOT NULL, by TEXT
    ) STRICT""",
    "CREATE INDEX subject_changes_by_subject ON subject_changes (subject)",
    """CREATE TABLE epilepsy_answers (
        subject TEXT NOT NULL, at TEXT NOT NULL, answer TEXT NOT NULL,
        overturned_at TEXT, overturned_by TEXT, reason TEXT, PRIMARY KEY (subject, at, answer)
    ) STRICT, WITHOUT ROWID""",
    "ALTER TABLE amendments ADD by TEXT",
    "ALTER TABLE runs ADD visit TEXT",
    "ALTER TABLE runs ADD measurement TEXT",
    "ALTER TABLE runs ADD ordered_at TEXT",
    "ALTER TABLE runs ADD result_checksum INTEGER",
    "ALTER TABLE runs ADD apparatus TEXT NOT NULL DEFAULT 'bench'",
    "ALTER TABLE runs ADD calibration_kind TEXT DEFAULT 'photometer'",
    "ALTER TABLE runs ADD glare_lux REAL",
    "UPDATE runs SET ordered_at = started_at",
    "UPDATE runs SET apparatus = 'other', calibration_kind = NULL WHERE json_extract(settings, '$.other_instrument')",
    _group_into_visits,
    _add_checksums,
    _add_glare_levels,
    issue_glare_results,
    "DROP INDEX runs_by_subject",
    "DROP INDEX runs_by_time",
    "CREATE INDEX runs_by_subject ON runs (subject, ordered_at)",
    "CREATE INDEX runs_in_order ON runs (ordered_at)",
    "CREATE INDEX runs_by_visit ON runs (visit)",
    "CREATE INDEX runs_by_measurement ON runs (measurement) WHERE measurement NOT NULL",
    # Another instrument's run may have been imported before its end. Then it is scored again with its later trials.
    "DROP TRIGGER result_as_issued",
    refuse(
        "result_as_issued",
        "UPDATE OF result ON runs WHEN old.result NOT NULL AND NOT"
        " (new.trial_count > old.trial_count AND json_extract(old.settings, '$.other_instrument') NOT NULL)",
        "a result is kept as issued",
    ),
    refuse("measurement_as_issued", "UPDATE ON measurements WHEN old.result NOT NULL", "a result is kept as issued"),
]
