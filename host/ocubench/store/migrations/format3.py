"""Format 3: subjects have keys and events, visits own their facts, and each run has its site's offset from UTC."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import Facts
from ocubench.model.run import OTHER_INSTRUMENT, UNDATED, RunHeader, StoredRun
from ocubench.model.segment import Segment
from ocubench.store.migrations.format1 import refuse
from ocubench.store.rows import events, people, placing, segments


def _convert(connection: sqlite3.Connection) -> None:
    amendments = defaultdict(list)
    for number, *row in connection.execute("SELECT * FROM amendments ORDER BY rowid"):
        amendments[number].append(Event(*row))
    spans = {row[0]: row[1:] for row in connection.execute("SELECT id, started_at, active_at FROM old_visits")}
    moved_from: dict[str, tuple[str, str, Event]] = {}
    for number, *row in connection.execute(
        "SELECT n, id, subject, eye, simulated, settings, started_at, ended_at, ordered_at, segment, age_years, lens"
        " FROM runs ORDER BY ordered_at, n"
    ).fetchall():
        run = _run(row, amendments[number])
        key = placing.key_for(connection, run.header.subject, run.id, run.started_at)
        segment = replace(placing.segment_of(run, key), stated=False)
        if segment.timed and (span := spans.get(segment.id)) and not segments.by_id(connection, segment.id):
            segment = replace(segment, started_at=span[0], active_at=span[1])
        segment_id = placing.place_with_history(connection, segment, run)
        connection.execute(
            "UPDATE runs SET segment = ?, utc_offset_min = ? WHERE n = ?", (segment_id, run.utc_offset_min, number)
        )
        events.add(connection, run.id, run.amendments)
        if move := next((each for each in run.amendments if each.field == "subject"), None):
            moved_from.setdefault(move.old, (run.id, key, move))
    subjects = connection.execute("SELECT * FROM old_subjects").fetchall()
    for label, _, seen_at, *_ in subjects:
        placing.key_for(connection, label, seen_at, seen_at)
    for row in subjects:
        _convert_subject(connection, row, moved_from)
    for label, (run_id, key, move) in moved_from.items():
        if label != event.ERASED and not people.key_of(connection, label):
            slip = placing.key_for(connection, label, run_id, move.at)
            events.add(connection, slip, [Event(move.at, event.MISTYPED, None, key)])
    _convert_plans(connection)


def _run(row: list, amendments: list[Event]) -> StoredRun:
    """As much of it as placing needs. Its offset was not kept, so this computer's time zone is taken for the site's."""
    run_id, subject, eye, simulated, settings, started_at, ended_at, ordered_at, visit_id, age_years, lens = row
    settings, offset_min = json.loads(settings), values.utc_offset_min(started_at)
    plain_date = settings.get(OTHER_INSTRUMENT) and started_at.endswith("T00:00:00.000+00:00")
    return StoredRun(
        run_id,
        RunHeader(subject, eye, "", "", 0, None, bool(simulated), settings=settings),
        started_at,
        ended_at,
        age_years=age_years,
        lens=lens,
        utc_offset_min=None if plain_date or settings.get(UNDATED) else offset_min,
        amendments=tuple(amendments),
        visit_id=visit_id,
        ordered_at=ordered_at,
    )


def _convert_subject(connection: sqlite3.Connection, row: tuple, moved_from: dict[str, tuple[str, str, Event]]) -> None:
    label, _, seen_at, age_years, age_stated_at, lens_left, lens_right = row
    key = placing.key_for(connection, label, seen_at, seen_at)
    changed = connection.execute("SELECT * FROM subject_changes WHERE subject = ? ORDER BY at, rowid", (label,))
    changes = [Event(*cells) for _, *cells in changed]
    for join in (each for each in changes if each.field == "id" and not people.key_of(connection, each.old)):
        former = placing.key_for(connection, join.old, moved_from.get(join.old, [join.at])[0], join.at)
        events.add(connection, former, [replace(join, field=event.JOINED, old=None, new=key)])
    answered = connection.cursor()
    answered.row_factory = sqlite3.Row
    answers = map(dict, answered.execute("SELECT * FROM epilepsy_answers WHERE subject = ?", (label,)))
    found = placing.older_warnings(answers, [each for each in changes if each.field == event.WITHDRAWN])
    found += [each for each in changes if each.field in ("age_years", "lens_left", "lens_right")]
    # Imports and joins set the details without noting a change.
    last_at = max([seen_at, *(each.at for each in changes)])
    after_all = values.timestamp(datetime.fromisoformat(last_at) + timedelta(milliseconds=1))
    if age_stated_at:
        later = [each for each in found if each.field == "age_years" and each.at >= age_stated_at]
        noted = next(
            (each for each in later if each.at == age_stated_at), Event(age_stated_at, "age_years", None, 0, "stated")
        )
        found = [*(each for each in found if each not in later), replace(noted, new=age_years)]
    for field, lens in (("lens_left", lens_left), ("lens_right", lens_right)):
        if (was := (last := event.latest(found, field)) and last.new) != lens:
            found.append(Event(after_all, field, was, lens, "stated"))
    events.add(connection, key, found)


def _convert_plans(connection: sqlite3.Connection) -> None:
    for visit_id, subject, simulated, started_at, active_at, ordered_at, text in connection.execute(
        "SELECT * FROM old_visits WHERE plan NOT NULL"
    ).fetchall():
        if not segments.by_id(connection, visit_id):
            key = placing.key_for(connection, subject, started_at, started_at)
            day = values.day_of(started_at).isoformat()
            empty = Segment(visit_id, key, simulated, started_at, active_at, ordered_at, day, True, Facts(), False)
            segments.add(connection, empty)
        plan = json.loads(text)
        for step in plan.get("steps", ()):
            step["subject"] = ""  # An ID stands in one place, where erasing finds it.
        events.add(connection, visit_id, [Event(started_at, event.PLAN, None, plan)])


STEPS: list[str | Callable[[sqlite3.Connection], None]] = [
    "ALTER TABLE subjects RENAME TO old_subjects",
    "ALTER TABLE visits RENAME TO old_visits",
    "ALTER TABLE erased_runs RENAME TO erased",  # It now also holds subjects' keys.
    "DROP INDEX runs_by_subject",
    "DROP INDEX runs_by_visit",
    "ALTER TABLE runs RENAME visit TO segment",
    "ALTER TABLE runs ADD utc_offset_min INTEGER",
    # `person` and `listed` follow from the joins. A mistyped ID is not listed.
    """CREATE TABLE subjects (
        key TEXT PRIMARY KEY, label TEXT NOT NULL, folded TEXT NOT NULL, added_at TEXT NOT NULL,
        person TEXT NOT NULL, listed INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID""",
    "CREATE INDEX subjects_by_label ON subjects (label)",
    "CREATE INDEX subjects_by_folded ON subjects (folded)",
    "CREATE INDEX subjects_by_person ON subjects (person)",
    """CREATE TABLE segments (
        id TEXT PRIMARY KEY, subject TEXT NOT NULL, simulated INTEGER NOT NULL,
        started_at TEXT NOT NULL, active_at TEXT NOT NULL, ordered_at TEXT NOT NULL, day TEXT, timed INTEGER NOT NULL,
        facts TEXT NOT NULL, stated INTEGER NOT NULL, visit TEXT
    ) STRICT, WITHOUT ROWID""",
    "CREATE INDEX segments_by_subject ON segments (subject)",
    "CREATE INDEX segments_by_visit ON segments (visit)",
    """CREATE TABLE events (
        owner TEXT NOT NULL, at TEXT NOT NULL, field TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL,
        reason TEXT, by TEXT
    ) STRICT""",
    # A subject's ID may have a prefix in one store and be erased in another, so it is no part of an event's identity.
    "CREATE UNIQUE INDEX events_once ON events (owner, at, field, iif(field = 'subject', '', new))",
    "CREATE INDEX joins ON events (field) WHERE field IN ('joined', 'mistyped')",
    # These two follow from the rest.
    """CREATE TABLE people (
        key TEXT PRIMARY KEY, id TEXT NOT NULL, seen_at TEXT NOT NULL, state TEXT NOT NULL
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE visits (
        id TEXT PRIMARY KEY, person TEXT NOT NULL, simulated INTEGER NOT NULL,
        started_at TEXT NOT NULL, active_at TEXT NOT NULL, ordered_at TEXT NOT NULL, day TEXT, timed INTEGER NOT NULL,
        facts TEXT NOT NULL, plan TEXT NOT NULL
    ) STRICT""",
    "CREATE INDEX visits_by_person ON visits (person)",
    _convert,
    *(
        f"DROP TABLE {name}"
        for name in ("old_subjects", "old_visits", "subject_changes", "epilepsy_answers", "amendments")
    ),
    *(f"ALTER TABLE runs DROP {name}" for name in ("subject", "age_years", "lens")),
    # Another instrument's result may also gain figures, when more of its file's columns are understood.
    "DROP TRIGGER result_as_issued",
    refuse(
        "result_as_issued",
        "UPDATE OF result ON runs WHEN old.result NOT NULL AND NOT (json_extract(old.settings, '$.other_instrument')"
        " NOT NULL AND (new.trial_count > old.trial_count OR old.procedure = 'imported'))",
        "a result is kept as issued",
    ),
    # The further columns let a study's due list be made without reading the runs themselves.
    """CREATE INDEX runs_by_segment ON runs (
        segment, json_extract(settings, '$.study.name'), json_extract(settings, '$.study.protocol'), condition,
        exclusion, measurement, result_checksum
    )""",
    """CREATE VIEW placed_runs AS SELECT runs.*, people.id AS subject, person, visit, visits.day, visits.facts
        FROM runs JOIN segments ON segment = segments.id JOIN visits ON visit = visits.id
        JOIN people ON person = key""",
]
