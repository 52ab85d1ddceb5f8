"""Keeps apart two sites' subjects whose logs have a row with the same ID, eye and date.

The ID of an imported run follows from those cells, so by itself it does not show that two stores mean one person.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ocubench.model import values
from ocubench.model.run import OTHER_INSTRUMENT
from ocubench.store.erasing import erased_ids

RUNS_WITH_SUBJECTS = "runs JOIN segments ON segment = segments.id JOIN subjects ON subject = key"
ID_AS_READ = """coalesce(
    (SELECT json_extract(old, '$') FROM events WHERE owner = runs.id AND field = 'subject' ORDER BY at), label
)"""
_IS_IMPORTED = f"json_extract(settings, '$.{OTHER_INSTRUMENT}') NOT NULL"
_RUNS = f"SELECT runs.id, key, person, {_IS_IMPORTED}, {ID_AS_READ} FROM {RUNS_WITH_SUBJECTS}"
_IDS = {
    "runs": ("id",),
    "segments": ("subject",),
    "subjects": ("key", "person"),
    "people": ("key",),
    "visits": ("person",),
    "events": ("owner",),
    "erased": ("id",),
}


@contextmanager
def kept_apart(ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str) -> Iterator[sqlite3.Connection]:
    """Their store, or a copy of it in which the namesakes of our subjects have other keys and run IDs."""
    if not (renamed := _new_ids(ours, theirs, prefix)):
        yield theirs
        return
    with closing(sqlite3.connect("")) as copy:
        theirs.backup(copy)
        copy.create_function("renamed", 1, lambda old: renamed.get(old, old))
        for table, columns in _IDS.items():
            copy.execute(f"UPDATE {table} SET {', '.join(f'{name} = renamed({name})' for name in columns)}")
        copy.execute(
            "UPDATE events SET new = json_quote(renamed(json_extract(new, '$'))) WHERE json_type(new) = 'text'"
        )
        yield copy


def _new_ids(ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str) -> dict[str, str]:
    if not ((erased := erased_ids(theirs)) or prefix):
        return {}
    their_ids, our_ids = _ids(theirs) | erased, _ids(ours) | erased_ids(ours)
    in_both = [row for row in ours.execute(_RUNS) if row[0] in their_ids]
    shared = {person for _, _, person, imported, _ in in_both if not imported}
    if prefix:
        namesakes = [row for row in in_both if not row[-1].startswith(prefix)]
    else:  # Only an erasure needs care here: a run that differs is a conflict.
        shared |= {person for key, person in ours.execute("SELECT key, person FROM subjects") if key in erased}
        namesakes = [row for row in in_both if row[0] in erased]
    clashing = {each for run_id, key, person, *_ in namesakes if person not in shared for each in (run_id, key)}
    new_ids = {old: values.derived_id(old[:1], prefix, old) for old in (their_ids if prefix else clashing & erased)}
    return {old: new for old, new in new_ids.items() if old in clashing or new in our_ids}


def _ids(connection: sqlite3.Connection) -> set[str]:
    return {each for (each,) in connection.execute("SELECT id FROM runs UNION ALL SELECT key FROM subjects")}
