"""The `events` table. An event's owner is a subject's key, a segment's ID or a run's ID."""

import json
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from ocubench.model import values
from ocubench.model.event import Event
from ocubench.model.values import Json, to_json
from ocubench.store.damage import reading_rows

AMONG = "IN (SELECT value FROM json_each(?))"  # Takes a JSON list.


def add(connection: Connection, owner: str, events: Iterable[Event]) -> int:
    """Returns how many were new."""
    found = [
        (owner, each.at, each.field, to_json(each.old), to_json(each.new), each.reason, each.by) for each in events
    ]
    return connection.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", found).rowcount


def where(connection: Connection, condition: str, *parameters: Json) -> dict[str, list[Event]]:
    """By owner, oldest first."""
    found: dict[str, list[Event]] = defaultdict(list)
    rows = connection.execute(f"SELECT * FROM events WHERE {condition} ORDER BY at, rowid", parameters)
    with reading_rows():
        for owner, at, field, old, new, reason, by in rows:
            found[owner].append(Event(at, field, json.loads(old), json.loads(new), reason, by))
    return found


def of(connection: Connection, owners: Iterable[str]) -> dict[str, list[Event]]:
    return where(connection, f"owner {AMONG}", to_json(list(owners)))


def next_time(connection: Connection, owners: Iterable[str]) -> str:
    """Now, unless the clock is behind these owners' last event: what is stated later must count as later."""
    (last,) = connection.execute(f"SELECT max(at) FROM events WHERE owner {AMONG}", [to_json(list(owners))]).fetchone()
    return values.timestamp_after(last)
