"""The `subjects` table, which has a row for every ID ever given, and `people`, which has each person's state."""

import json
from sqlite3 import Connection

from ocubench.model import values
from ocubench.model.event import Event
from ocubench.model.subject import Subject
from ocubench.model.values import Json
from ocubench.store.damage import reading_rows
from ocubench.store.rows import events
from ocubench.store.rows.events import AMONG


def where(connection: Connection, condition: str, *parameters: Json) -> list[Subject]:
    found = connection.execute(f"SELECT id, key, state FROM people WHERE {condition}", parameters).fetchall()
    with reading_rows():
        return [Subject(label, key, **json.loads(state)) for label, key, state in found]


def by_key(connection: Connection, key: str) -> Subject:
    return where(connection, "key = (SELECT person FROM subjects WHERE key = ?)", key)[0]


def key_of(connection: Connection, subject: str) -> str | None:
    """The one lookup of a typed ID. It follows joins."""
    found = connection.execute("SELECT person FROM subjects WHERE label = ? AND listed", (subject,)).fetchone()
    return found and found[0]


def similar(connection: Connection, subject: str) -> list[Subject]:
    """Those with an ID that is easily taken for this one."""
    alike = "key IN (SELECT person FROM subjects WHERE folded = ? AND label != ? AND listed) ORDER BY id"
    return where(connection, alike, values.folded(subject), subject)


def add(connection: Connection, key: str, subject: str, added_at: str) -> None:
    """A key that is here already keeps the ID that it has here."""
    connection.execute(
        "INSERT INTO subjects VALUES (?1, ?2, ?3, ?4, ?1, true)"
        " ON CONFLICT DO UPDATE SET added_at = min(added_at, excluded.added_at)",
        (key, subject, values.folded(subject), added_at),
    )


def own_events(connection: Connection, person: str) -> list[Event]:
    """Without those of their visits and runs."""
    found = events.where(connection, "owner IN (SELECT key FROM subjects WHERE person = ?)", person)
    return [each for owned in found.values() for each in owned]


def next_time(connection: Connection, person: str) -> str:
    """For a new event of the person or of one of their visits."""
    owners = connection.execute(
        "SELECT key FROM subjects WHERE person = ?1"
        " UNION SELECT id FROM segments WHERE subject IN (SELECT key FROM subjects WHERE person = ?1)",
        (person,),
    )
    return events.next_time(connection, [owner for (owner,) in owners])


def delete(connection: Connection, keys: list[str]) -> None:
    """With their visits and all that was stated of them. They must have no runs left."""
    for rows in (
        f"events WHERE owner IN (SELECT id FROM segments WHERE subject {AMONG})",
        f"events WHERE owner {AMONG}",
        f"segments WHERE subject {AMONG}",
        f"visits WHERE person {AMONG}",
        f"people WHERE key {AMONG}",
        f"subjects WHERE key {AMONG}",
    ):
        connection.execute(f"DELETE FROM {rows}", [values.to_json(keys)])
