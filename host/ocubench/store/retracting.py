"""Takes back details that were stated under the wrong person's ID."""

from collections.abc import Sequence
from sqlite3 import Connection

from ocubench.model import event
from ocubench.model.event import Event
from ocubench.model.segment import visit_of
from ocubench.model.subject import LASTING_FACTS, Subject, without_retracted
from ocubench.model.visit import Visit
from ocubench.store import subjects
from ocubench.store.rows import events, people, runs, segments


def abandon_visit(connection: Connection, visit_id: str) -> bool:
    """Take back what was typed for a visit in which nothing was measured: it may have been of somebody else.

    Returns whether there was anything to take back. A yes to epilepsy stays.
    """
    found = segments.of_visit(connection, visit_id)
    if not found or any(runs.where(connection, "visit = ?", visit_id)):
        return False
    person = people.by_key(connection, found[0].subject)
    visit, at = visit_of(found, person.id), people.next_time(connection, person.key)
    languages = [
        x for x in stated_beside(connection, person, visit) if x.field == "language" and x.at > visit.started_at
    ]
    if not languages and visit.facts == found[0].first_facts:
        return False
    for segment in found:
        events.add(connection, segment.id, [Event(at, event.VACATED, None, None)])
    subjects.note(connection, person, retraction(languages, at, "nothing was measured", None))
    return True


def stated_beside(connection: Connection, person: Subject, visit: Visit) -> list[Event]:
    """The person's details that were stated during this sitting, but are no part of any visit."""
    own = without_retracted(people.own_events(connection, person.key))
    return [each for each in own if each.field in (*LASTING_FACTS, "language") and visit.includes(each.at)]


def retraction(stated: Sequence[Event], at: str, reason: str, by: str | None) -> list[Event]:
    named = sorted([each.at, each.field] for each in stated)
    return [Event(at, event.RETRACTED, None, named, reason, by)] if named else []
