"""Reads visits, and begins or goes on with today's."""

from collections.abc import Mapping
from sqlite3 import Connection

from ocubench.errors import OcubenchError
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.segment import Segment
from ocubench.model.subject import Subject
from ocubench.model.values import Json
from ocubench.model.visit import Visit
from ocubench.store import subjects
from ocubench.store.rows import events, people, projection, segments, visits


def visit_by_id(connection: Connection, visit_id: str) -> Visit:
    """An ID still leads to its visit after that was joined with another, or moved to another subject."""
    passed: set[str] = set()
    segment_id = visit_id
    while segment_id not in passed:
        if found := visits.of_segment(connection, segment_id):
            return found[0]
        passed.add(segment_id)
        if vacated := event.latest(events.of(connection, [segment_id])[segment_id], event.VACATED):
            segment_id = vacated.new
    raise OcubenchError(f"The store has no visit {visit_id!r}. Its subject may have been erased.")


def visits_of(connection: Connection, subject: str) -> list[Visit]:
    """Oldest first; those on a virtual bench too."""
    return visits.where(connection, "person = ?", people.key_of(connection, values.subject_id(subject)))


def open_visit(connection: Connection, subject: str, simulated: bool) -> Visit | None:
    """The subject's latest visit, unless it has been idle for four hours or an eye has another lens by now."""
    person = subjects.find(connection, subject)
    return _open(connection, person, simulated) if person else None


def plan_visit(connection: Connection, subject: str, simulated: bool, plan: Mapping[str, Json]) -> Visit:
    """Give the subject's open visit this plan, or begin a visit with it."""
    person = subjects.admit(connection, subject)
    going_on = _open(connection, person, simulated)
    segment_id = continue_or_begin(connection, person, simulated)
    if not going_on or going_on.plan != plan:
        events.add(connection, segment_id, [Event(people.next_time(connection, person.key), event.PLAN, None, plan)])
    projection.refresh_people(connection, [person.key])
    return visit_by_id(connection, segment_id)


def continue_or_begin(connection: Connection, person: Subject, simulated: bool) -> str:
    """The segment for what is measured now. The caller gives it a run or a plan, and refreshes the person."""
    now = values.timestamp()
    if visit := _open(connection, person, simulated):
        touch(connection, visit.id)
        return visit.id
    (latest,) = connection.execute("SELECT max(ordered_at) FROM visits WHERE person = ?", (person.key,)).fetchone()
    ordered_at, day = visits.sequence_time(connection, after=latest), values.today().isoformat()
    segment = Segment(
        values.new_id("v"), person.key, simulated, now, now, ordered_at, day, True, person.facts_at(now), False
    )
    segments.add(connection, segment)
    return segment.id


def touch(connection: Connection, segment_id: str) -> None:
    connection.execute(
        "UPDATE segments SET active_at = max(active_at, ?) WHERE id = ?", (values.timestamp(), segment_id)
    )


def _open(connection: Connection, person: Subject, simulated: bool) -> Visit | None:
    visit = visits.open_visit(connection, person.key, simulated)
    return visit if visit and visit.facts.same_lenses(person.facts_at(visit.started_at)) else None
