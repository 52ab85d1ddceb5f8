"""Erases a subject who asks for it. Only keys and run IDs remain, so that no copy can bring them back."""

from collections.abc import Collection
from sqlite3 import Connection

from ocubench.errors import OcubenchError
from ocubench.model import event, values
from ocubench.model.facts import FACTS
from ocubench.model.run import SOURCE_ROW
from ocubench.model.values import to_json
from ocubench.store import subjects
from ocubench.store.database import Database
from ocubench.store.rows import people, projection
from ocubench.store.rows.events import AMONG

_TRACES_LEFT = "(traces)"  # Stands among the erased IDs from a deletion until the file has been rewritten.


def erase(database: Database, subject: str) -> int:
    """Remove a person, with all their IDs, details, visits, runs and plots. Returns the number of runs."""
    with database.transaction() as connection:
        person = subjects.find(connection, subject)
        if person:
            connection.execute("INSERT OR IGNORE INTO erased VALUES (?)", (person.key,))
            connection.execute("INSERT OR IGNORE INTO erased SELECT id FROM placed_runs WHERE person = ?", [person.key])
            purge(database, connection)
        else:  # A mistyped ID lives on in the notes of the run that was put right.
            _forget_ids(database, connection, [values.subject_id(subject)])
        if not _has_traces(connection):
            subjects.known(connection, subject)
    scrub(database)
    return person.run_count if person else 0


def purge(database: Database, connection: Connection) -> None:
    """Delete all that the erased keys and run IDs lead to. Call `scrub` after the commit."""
    gone = connection.execute(
        "SELECT key, label FROM subjects WHERE person IN (SELECT person FROM subjects WHERE key IN erased)"
    ).fetchall()
    keys = to_json([key for key, _ in gone])
    found = connection.execute(
        "SELECT runs.id, subject FROM runs JOIN segments ON segment = segments.id"
        f" WHERE runs.id IN erased OR subject {AMONG}",
        [keys],
    ).fetchall()
    if not (gone or found):
        return
    _forget_vacated(connection, keys)
    moved = f"SELECT owner FROM events WHERE field = '{event.MOVED}' AND owner {AMONG}"
    run_ids = to_json([run_id for run_id, _ in found])
    # Before the commit: if a plot cannot be removed, the runs that lead to it are still there for another try.
    for run_id, _ in found:
        database.remove_plot(run_id)
    connection.execute("INSERT OR IGNORE INTO erased SELECT value FROM json_each(?)", [keys])
    logged = connection.execute(
        f"SELECT runs.id, json_extract(settings, '$.{SOURCE_ROW}') AS source_row, label FROM runs JOIN segments"
        f" ON segment = segments.id JOIN subjects ON subject = key WHERE source_row NOT NULL AND key {AMONG}",
        [keys],
    ).fetchall()
    marks = [mark for _, row, label in logged for mark in (mark_of_row(row), mark_in_log(row, label))]
    marks += [mark_of_run(run_id, label) for run_id, _, label in logged]
    connection.execute("INSERT OR IGNORE INTO erased SELECT value FROM json_each(?)", [to_json(marks)])
    # Another store may hold a moved run under its first subject, who is not erased.
    connection.execute(f"INSERT OR IGNORE INTO erased {moved}", [run_ids])
    connection.execute(f"DELETE FROM runs WHERE id {AMONG}", [run_ids])
    connection.execute(f"DELETE FROM events WHERE owner {AMONG}", [run_ids])
    people.delete(connection, [key for key, _ in gone])
    connection.execute(
        "DELETE FROM measurements WHERE id NOT IN (SELECT measurement FROM runs WHERE measurement NOT NULL)"
    )
    projection.refresh_people(connection, {key for _, key in found})
    _forget_ids(database, connection, {label for _, label in gone if not people.key_of(connection, label)})
    _mark_traces(connection)


def mark_of_row(source_row: str) -> str:
    """Stands among the erased IDs for a row of a file, under whichever subject's ID it is read."""
    return values.derived_id("p", source_row)


def mark_of_run(run_id: str, subject: str) -> str:
    """Stands among the erased IDs for the subject's ID under which an imported run was erased, prefix and all."""
    return values.derived_id("p", run_id, subject)


def mark_in_log(source_row: str, subject: str) -> str:
    """Stands among the erased IDs for this ID in any file of that name, however its rows are changed."""
    return values.derived_id("p", source_row.partition("-")[0], subject)


def _forget_vacated(connection: Connection, keys: str) -> None:
    """A visit that was moved to these subjects has left what was stated of them under the wrong person."""
    connection.execute(
        f"WITH RECURSIVE left_behind (id) AS (SELECT id FROM segments WHERE subject {AMONG} UNION"
        " SELECT owner FROM events JOIN left_behind ON new = json_quote(id) WHERE field = ?"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE segment = owner))"
        f" DELETE FROM events WHERE owner IN left_behind AND field {AMONG}",
        (keys, event.VACATED, to_json(FACTS)),
    )


def _forget_ids(database: Database, connection: Connection, labels: Collection[str]) -> None:
    """Somebody else's run that once bore one of these IDs names it, and may have taken over its details."""
    quoted, erased = to_json(list(map(to_json, labels))), to_json(event.ERASED)
    renamed = connection.execute(
        "UPDATE subjects SET label = ?1, folded = ?1 WHERE NOT listed AND label IN (SELECT value FROM json_each(?2))",
        (event.ERASED, to_json(list(labels))),
    ).rowcount
    named = "IN (SELECT value FROM json_each(?1))"
    notes = connection.execute(
        f"SELECT owner, reason FROM events WHERE field = 'subject' AND (old {named} OR new {named})", [quoted]
    ).fetchall()
    for run_id, reason in notes:
        # The move's reason also stands in the notes of the facts that it changed, and in the run's new visit.
        connection.execute(
            f"UPDATE events SET reason = ?2, new = iif(field = 'subject' AND new {named}, ?3, new),"
            f" old = iif((field = 'subject' AND old {named}) OR field IN ('age_years', 'lens'), ?3, old)"
            " WHERE reason = ?5 AND (owner = ?4 OR owner IN"
            " (SELECT json_extract(new, '$') FROM events WHERE owner = ?4))",
            (quoted, event.ERASED, erased, run_id, reason),
        )
        database.remove_plot(run_id)
    if renamed or notes:
        _mark_traces(connection)


def scrub(database: Database) -> None:
    """Rewrite the file if anything was erased: deleted keys can outlive their rows in index pages and the log."""
    with database.transaction(write=False) as connection:
        if not _has_traces(connection):
            return
    if obstacle := database.rewrite():
        raise OcubenchError(
            f"The subject is deleted, but traces remain in {database.path}, because {obstacle}. "
            "Then erase the same ID again."
        )
    with database.transaction() as connection:
        connection.execute("DELETE FROM erased WHERE id = ?", (_TRACES_LEFT,))


def erased_ids(connection: Connection) -> set[str]:
    return {each for (each,) in connection.execute("SELECT id FROM erased WHERE id != ?", (_TRACES_LEFT,))}


def _has_traces(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM erased WHERE id = ?", (_TRACES_LEFT,)).fetchone() is not None


def _mark_traces(connection: Connection) -> None:
    connection.execute("INSERT OR IGNORE INTO erased VALUES (?)", (_TRACES_LEFT,))
