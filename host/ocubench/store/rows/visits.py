"""The `visits` table, which follows from the segments."""

import json
from datetime import date
from functools import lru_cache
from sqlite3 import Connection

from ocubench.model import values
from ocubench.model.facts import Facts
from ocubench.model.values import Json
from ocubench.model.visit import Visit, is_recent
from ocubench.store.damage import reading_rows


def where(connection: Connection, condition: str, *parameters: Json) -> list[Visit]:
    """Oldest first."""
    found = connection.execute(
        "SELECT visits.id, people.id, simulated, started_at, active_at, day, facts, plan"
        f" FROM visits JOIN people ON person = key WHERE {condition} ORDER BY ordered_at, started_at, visits.id",
        parameters,
    ).fetchall()
    with reading_rows():
        return [
            Visit(
                id_,
                subject,
                bool(simulated),
                start,
                active,
                day and date.fromisoformat(day),
                facts_from(facts),
                json.loads(plan),
            )
            for id_, subject, simulated, start, active, day, facts, plan in found
        ]


def of_segment(connection: Connection, segment_id: str) -> list[Visit]:
    """The one that holds it, or none if it is no longer in use."""
    return where(connection, "visits.id = (SELECT visit FROM segments WHERE id = ?)", segment_id)


@lru_cache(maxsize=1024)
def facts_from(stored: str) -> Facts:
    facts = Facts(**json.loads(stored))
    if not {facts.lens_left, facts.lens_right} <= {None, *values.LENSES}:
        raise ValueError(stored)
    return facts


def open_visit(connection: Connection, person: str | None, simulated: bool) -> Visit | None:
    """The latest that was measured here or timed by a file, unless it has been idle for four hours."""
    found = where(connection, "person = ? AND simulated = ? AND timed", person, simulated)
    return found[-1] if found and is_recent(found[-1].active_at) else None


def sequence_time(connection: Connection, after: str | None = None) -> str:
    """The time now, or just after the latest run or check if the clock has since been set back."""
    (latest,) = connection.execute(
        "SELECT max(at) FROM (SELECT max(ordered_at) AS at FROM runs"
        " UNION SELECT max(checked_at) FROM checks UNION SELECT ?)",
        [after],
    ).fetchone()
    return values.timestamp_after(latest)
