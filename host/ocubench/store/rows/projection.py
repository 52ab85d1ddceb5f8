"""Works out what follows from the events: who is who, each person's state and visits, and each run's labels.

All that is written here could be thrown away and worked out again. A merge never copies it.
"""

from collections.abc import Iterable
from sqlite3 import Connection

from ocubench.model import event
from ocubench.model.event import Event
from ocubench.model.segment import Segment, sittings, visit_of, with_lasting_implants
from ocubench.model.subject import Identities, state_of, without_retracted
from ocubench.model.values import to_json
from ocubench.store.rows import events, people, segments
from ocubench.store.rows.events import AMONG

RUN_LABELS = ("eye", "condition", "correction", "exclusion")


def joins(connection: Connection) -> list[tuple[str, Event]]:
    found = events.where(connection, f"field IN ('{event.JOINED}', '{event.MISTYPED}')")
    return [(owner, each) for owner, owned in found.items() for each in owned]


def refresh_identities(connection: Connection) -> set[str]:
    """Returns the keys whose person has changed, and the people who lost them. Refresh those people afterwards."""
    found = joins(connection)
    keys = to_json([key for owner, join in found for key in (owner, join.new)])
    before = connection.execute(f"SELECT key, label, person, listed FROM subjects WHERE key {AMONG}", [keys]).fetchall()
    labels = {key: label for key, label, *_ in before}
    identities = Identities.of([(owner, join) for owner, join in found if {owner, join.new} <= labels.keys()], labels)
    changed = set()
    for key, _, *was in before:
        if (now := [identities.person(key), key not in identities.mistyped]) != was:
            connection.execute("UPDATE subjects SET person = ?, listed = ? WHERE key = ?", (*now, key))
            changed |= {key, was[0]}
    return changed


def refresh_runs(connection: Connection, run_ids: Iterable[str]) -> None:
    """The latest correction of each label stands. Refresh the people whom the runs leave and reach afterwards."""
    for run_id, amendments in events.of(connection, run_ids).items():
        for each in event.in_order(amendments):
            if each.field in RUN_LABELS or (each.field == event.MOVED and segments.by_id(connection, each.new)):
                connection.execute(f"UPDATE runs SET {each.field} = ? WHERE id = ?", (each.new, run_id))


def refresh_people(connection: Connection, keys: Iterable[str]) -> None:
    found = connection.execute(f"SELECT DISTINCT person FROM subjects WHERE key {AMONG}", [to_json(list(keys))])
    persons = [person for (person,) in found]
    owned = f"IN (SELECT key FROM subjects WHERE person {AMONG})"
    for table, column in (("visits", "person"), ("people", "key")):
        connection.execute(f"DELETE FROM {table} WHERE {column} {owned}", [to_json(persons)])
    connection.execute(f"UPDATE segments SET visit = NULL WHERE subject {owned}", [to_json(persons)])
    for person in persons:
        _refresh_person(connection, person)


def refresh_all(connection: Connection) -> None:
    refresh_identities(connection)
    refresh_people(connection, [key for (key,) in connection.execute("SELECT key FROM subjects")])


def statements(connection: Connection, person: str) -> list[Event]:
    """All that was stated of a person, in a visit or outside one. Oldest first."""
    in_visits = [x for each in live_segments(connection, person) for x in each.statements()]
    return event.in_order([*without_retracted(people.own_events(connection, person)), *in_visits])


def live_segments(connection: Connection, person: str) -> list[Segment]:
    theirs = segments.where(connection, "subject IN (SELECT key FROM subjects WHERE person = ?)", person)
    return [segment for segment in theirs if _is_live(connection, segment)]


def _is_live(connection: Connection, segment: Segment) -> bool:
    """Whether it has runs, or was planned and is still waiting for them."""
    fields = {each.field for each in segment.events}
    if event.PLAN in fields and event.VACATED not in fields:
        return True
    return connection.execute("SELECT 1 FROM runs WHERE segment = ?", (segment.id,)).fetchone() is not None


def _refresh_person(connection: Connection, person: str) -> None:
    ids = connection.execute("SELECT key, label, listed, added_at FROM subjects WHERE person = ?", [person]).fetchall()
    label = next(label for key, label, *_ in ids if key == person)
    theirs = live_segments(connection, person)
    by_visit = {sitting[0].id: sitting for sitting in sittings(theirs)}
    for visit in with_lasting_implants(visit_of(sitting, label) for sitting in by_visit.values()):
        sitting = by_visit[visit.id]
        first = sitting[0]
        times = visit.started_at, visit.active_at, first.ordered_at, first.day, first.timed
        row = visit.id, person, visit.simulated, *times, to_json(visit.facts.known()), to_json(visit.plan)
        connection.execute("INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        connection.executemany("UPDATE segments SET visit = ? WHERE id = ?", [(visit.id, x.id) for x in sitting])
    run_count, last_run_at, last_day = connection.execute(
        "SELECT count(*), max(runs.started_at), max(day) FROM runs JOIN segments ON segment = segments.id"
        f" WHERE segments.id {AMONG}",
        [to_json([segment.id for segment in theirs])],
    ).fetchone()
    stated = [
        *without_retracted(people.own_events(connection, person)),
        *(x for segment in theirs for x in segment.statements()),
    ]
    state = state_of(stated) | {
        "former_ids": sorted({former for _, former, listed, _ in ids if listed} - {label}),
        "run_count": run_count,
        "last_run_at": last_run_at,
        "last_day": last_day,
    }
    seen_at = max([added_at for *_, added_at in ids] + [segment.active_at for segment in theirs])
    connection.execute("INSERT INTO people VALUES (?, ?, ?, ?)", (person, label, seen_at, to_json(state)))
