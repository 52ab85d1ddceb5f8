"""The `segments` table."""

import json
from sqlite3 import Connection

from ocubench.model.facts import Facts
from ocubench.model.segment import Segment
from ocubench.model.values import Json, to_json
from ocubench.store.damage import reading_rows
from ocubench.store.rows import events

COLUMNS = "id, subject, simulated, started_at, active_at, ordered_at, day, timed, facts, stated"


def where(connection: Connection, condition: str, *parameters: Json) -> list[Segment]:
    """With their events."""
    found = connection.execute(f"SELECT {COLUMNS} FROM segments WHERE {condition}", parameters).fetchall()
    if not found:
        return []
    changes = events.of(connection, (row[0] for row in found))
    with reading_rows():
        return [
            Segment(id_, key, bool(simulated), *times, bool(timed), Facts(**json.loads(facts)), stated, changes[id_])  # type: ignore[call-arg]
            for id_, key, simulated, *times, timed, facts, stated in found
        ]


def by_id(connection: Connection, segment_id: str) -> Segment | None:
    return next(iter(where(connection, "id = ?", segment_id)), None)


def of_visit(connection: Connection, visit_id: str) -> list[Segment]:
    return where(connection, "visit = ?", visit_id)


def add(connection: Connection, segment: Segment) -> int:
    """One that is there already grows to cover both, and gains the facts that it lacks. Returns its new events."""
    cells = vars(segment) | {"first_facts": to_json(segment.first_facts.known())}
    connection.execute(
        f"INSERT INTO segments ({COLUMNS}) VALUES (:id, :subject, :simulated, :started_at, :active_at, :ordered_at,"
        " :day, :timed, :first_facts, :stated) ON CONFLICT DO UPDATE SET"
        " day = iif(excluded.started_at < started_at, excluded.day, day),"
        " started_at = min(started_at, excluded.started_at), active_at = max(active_at, excluded.active_at),"
        " ordered_at = min(ordered_at, excluded.ordered_at), facts = json_patch(excluded.facts, facts)",
        cells,
    )
    return events.add(connection, segment.id, segment.events) if segment.events else 0
