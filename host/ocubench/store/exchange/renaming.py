"""Brings the run IDs and subjects' keys of a source into line with those of the store, before they are merged.

An imported run's ID follows from its subject's ID, eye and date, and from its place among their repeats. That lets a
log be imported again as it grows, and keeps an erased subject out. But two measurements can get the same ID.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from ocubench.errors import OcubenchError
from ocubench.model import event, values
from ocubench.model.run import IMPORTED, OTHER_INSTRUMENT, SOURCE_ROW, StoredRun
from ocubench.store.erasing import erased_ids, mark_in_log, mark_of_row, mark_of_run
from ocubench.store.exchange.comparing import as_made, difference_in_data, moment_of, same_result
from ocubench.store.rows import projection, runs

_IDS = {
    "runs": ("id",),
    "segments": ("subject",),
    "subjects": ("key", "person"),
    "people": ("key",),
    "visits": ("person",),
    "events": ("owner",),
    "erased": ("id",),
}


class Provenance(NamedTuple):
    """Whose a run is, and where it came from."""

    segment: str
    key: str
    person: str
    id_as_read: str  # The subject's, before the run was moved.
    imported: bool
    source_row: str | None
    trial_count: int
    result_checksum: int | None
    day: str | None

    @property
    def file(self) -> str:
        return (self.source_row or "").partition(":")[0]

    @property
    def log(self) -> str:
        """The same for all files of one name."""
        return self.file.partition("-")[0]

    @property
    def cell(self) -> str:
        """Its line and column in that file."""
        return (self.source_row or "").partition(":")[2]

    def match_keys(self) -> set[object]:
        """Another reading of the same measurement shares one of these. An equal figure alone would match too many."""
        keys: set[object] = {self.person}
        if self.source_row:
            keys |= {self.source_row.rpartition(":")[0], (self.log, self.cell, self.result_checksum)}
        if self.result_checksum and (self.trial_count or self.day):
            keys.add(self.result_checksum if self.trial_count else (self.day, self.result_checksum))
        return keys


def provenances(connection: sqlite3.Connection) -> dict[str, Provenance]:
    """By run ID."""
    found = connection.execute(
        f"""SELECT runs.id, segment, key, person, coalesce(
            (SELECT json_extract(old, '$') FROM events WHERE owner = runs.id AND field = 'subject' ORDER BY at), label
        ), json_extract(settings, '$.{OTHER_INSTRUMENT}') NOT NULL, json_extract(settings, '$.{SOURCE_ROW}'),
        trial_count, result_checksum, day
        FROM runs JOIN segments ON segment = segments.id JOIN subjects ON subject = key"""
    )
    return {run_id: Provenance(*rest) for run_id, *rest in found}


@contextmanager
def aligned(
    ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str, typed_ids: bool, same_people: bool
) -> Iterator[sqlite3.Connection]:
    """Their store, or a copy of it with other keys and run IDs. `typed_ids` is for another instrument's file."""
    with ExitStack() as copies:
        theirs = _renamed(theirs, _namesakes(ours, theirs, prefix, typed_ids), copies)
        parted = _parted(ours, theirs, prefix, same_people or typed_ids)
        theirs = _renamed(theirs, _reordered_repeats(ours, theirs) | parted, copies)
        if typed_ids:
            theirs = _renamed(theirs, _known_subjects(ours, theirs, prefix) | _successors(ours, theirs), copies)
        yield theirs


def _renamed(source: sqlite3.Connection, new_ids: dict[str, str], copies: ExitStack) -> sqlite3.Connection:
    if all(old == new for old, new in new_ids.items()):
        return source
    copy = copies.enter_context(closing(sqlite3.connect("")))
    source.backup(copy)
    copy.create_function("renamed", 1, lambda old: new_ids.get(old, old))
    for table, columns in _IDS.items():
        # In two steps, for two rows may swap their IDs.
        for step in ("{0} = '~' || renamed({0})", "{0} = substr({0}, 2)"):
            copy.execute(f"UPDATE {table} SET {', '.join(map(step.format, columns))}")
    copy.execute("UPDATE events SET new = json_quote(renamed(json_extract(new, '$'))) WHERE json_type(new) = 'text'")
    copy.commit()
    return copy


def _namesakes(ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str, typed_ids: bool) -> dict[str, str]:
    """Other IDs for another site's subjects and runs, where its log has a row like one of ours."""
    if not ((erased := erased_ids(theirs)) or prefix):
        return {}
    our_runs, their_runs = provenances(ours), provenances(theirs)
    our_ids, their_ids = _ids(ours), _ids(theirs)
    alike = {run_id: run for run_id, run in our_runs.items() if run_id in their_ids or run.key in their_ids}
    shared = {run.person for run_id, run in alike.items() if run_id in their_ids and not run.imported}
    if not typed_ids:  # A file that is read again with a prefix is meant to get it.
        their_rows = {run.source_row for run in their_runs.values()} - {None}
        shared |= {run.person for run in alike.values() if run.source_row in their_rows}
    if prefix:
        suspects = {
            run_id: run for run_id, run in alike.items() if run.imported and not run.id_as_read.startswith(prefix)
        }
    else:  # Only an erasure needs care here: a namesake who is still there is a conflict.
        shared |= {person for key, person in ours.execute("SELECT key, person FROM subjects") if key in erased}
        suspects = {run_id: run for run_id, run in alike.items() if run_id in erased}
    clashing = {each for run_id, run in suspects.items() if run.person not in shared for each in (run_id, run.key)}
    if prefix:
        clashing |= _namesakes_of_erased(erased_ids(ours), their_runs, prefix, typed_ids)
    new_ids = {old: values.derived_id(old[:1], prefix, old) for old in (their_ids if prefix else clashing & erased)}
    return {old: new for old, new in new_ids.items() if old in clashing or new in our_ids}


def _namesakes_of_erased(erased: set[str], their_runs: dict[str, Provenance], prefix: str, typed_ids: bool) -> set[str]:
    """The keys and run IDs that their subjects share with somebody whom another site erased, from another file."""

    def was_erased(run_id: str, run: Provenance) -> bool:
        if not run.source_row:
            return run_id in erased
        if typed_ids and run_id in erased:  # A later file of their own log has other rows and may have another name.
            plain, prefixed = (mark_of_run(run_id, each + run.id_as_read) in erased for each in ("", prefix))
            if prefixed or not plain or mark_in_log(run.source_row, run.id_as_read) in erased:
                return True
        return not erased.isdisjoint(
            [mark_of_row(run.source_row), mark_in_log(run.source_row, prefix + run.id_as_read)]
        )

    if not erased:
        return set()
    gone = {run.person for run_id, run in their_runs.items() if was_erased(run_id, run)}
    others = {run_id: run for run_id, run in their_runs.items() if run.source_row and run.person not in gone}
    return erased & {each for run_id, run in others.items() for each in (run_id, run.key)}


def _ids(connection: sqlite3.Connection) -> set[str]:
    found = connection.execute("SELECT id FROM runs UNION ALL SELECT key FROM subjects")
    return {each for (each,) in found} | erased_ids(connection)


def _parted(ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str, same_people: bool) -> dict[str, str]:
    """Subjects who came in under a wrong prefix or none, and whose visits have all been moved to the right one.

    They may have been taken for ours. A join is final, so their site's later runs and erasures are led past it.
    Without that prefix, nothing says whether they are still the same people as ours.
    """
    moves = ours.execute(
        """SELECT first.key, first.label, people.key, people.id FROM subjects AS first
        JOIN segments AS old ON old.subject = first.key JOIN events ON owner = old.id AND field = ?
        JOIN segments AS later ON later.id = json_extract(new, '$') JOIN subjects ON subjects.key = later.subject
        JOIN people ON people.key = subjects.person
        WHERE people.key != first.person
        AND first.key NOT IN (SELECT subject FROM runs JOIN segments ON segment = segments.id)""",
        [event.VACATED],
    ).fetchall()
    # A site that has merged our store back holds the mistaken join too.
    their_keys = _ids(theirs) - _joined_by_imports(theirs) if moves else set()
    moves = [move for move in moves if move[0] in their_keys]
    new_keys = {
        key: new_key
        for key, label, new_key, new_label in moves
        if new_label.startswith(prefix) and not label.startswith(prefix)
        if label.endswith(new_label.removeprefix(prefix))
    }
    in_doubt = set() if same_people else _joined_by_imports(ours) - new_keys.keys()
    for key, label, _, new_label in moves:
        if key in in_doubt:
            needed = new_label.removesuffix(label)
            remedy = f"add --subject-prefix {needed}"
            if needed == new_label:
                remedy = f"join {new_label!r} into B-{label}, and add --subject-prefix B-"
            raise OcubenchError(
                f"This site's {label!r} was once taken for the store's, but their visits were moved to {new_label!r}. "
                f"If they are two people, {remedy}. If they are one, add --same-people."
            )
    return new_keys


def _joined_by_imports(connection: sqlite3.Connection) -> set[str]:
    """Keys. Such a join has no time."""
    return {key for owner, join in projection.joins(connection) if not join.at for key in (owner, join.new)}


def _known_subjects(ours: sqlite3.Connection, theirs: sqlite3.Connection, prefix: str) -> dict[str, str]:
    """Each version of a log gives its subjects other keys. Those whose runs are here get the keys that they have."""
    found = ours.execute(
        "SELECT id, label, min(key), listed FROM placed_runs JOIN subjects USING (person) GROUP BY id, label"
    )
    held = {(run_id, label): (key, listed) for run_id, label, key, listed in found}
    matches = defaultdict(list)
    for run_id, run in provenances(theirs).items():
        matches[run.key].append(held.get((run_id, prefix + run.id_as_read)))
    # An ID that was a slip is free for somebody else, so a new row under it is not that person's.
    return {
        their_key: key
        for their_key, each_run in matches.items()
        for key, listed in filter(None, each_run)
        if listed or None not in each_run
    }


def _successors(ours: sqlite3.Connection, theirs: sqlite3.Connection) -> dict[str, str]:
    """A row whose data were put right in the file is a new run, once the user has excluded the wrong one."""
    excluded = {run_id for (run_id,) in ours.execute("SELECT id FROM runs WHERE exclusion NOT NULL")}
    new_ids = {}
    for run_id in excluded & _ids(theirs):
        run, new_id = runs.by_id(theirs, run_id, with_trials=True), run_id
        while new_id in excluded and difference_in_data(runs.by_id(ours, new_id, with_trials=True), run):
            new_id = values.derived_id(run_id[0], new_id)
        new_ids[run_id] = new_id
    return new_ids


def _reordered_repeats(ours: sqlite3.Connection, theirs: sqlite3.Connection) -> dict[str, str]:
    """A repeat that is put above another in a log takes its ID. The figures tell which is which."""
    results = f"SELECT id, result_checksum FROM runs WHERE procedure = '{IMPORTED}'"
    held = dict(ours.execute(results))
    new_ids: dict[str, str] = {}
    for run_id, checksum in theirs.execute(results).fetchall():
        if held.get(run_id, checksum) == checksum or run_id in new_ids:
            continue
        stored, waiting = _repeats_of(ours, run_id), _repeats_of(theirs, run_id)
        their_ids = [run.id for run in waiting]
        matched: dict[str, str] = {}
        pairs = [(run.id, other.id) for run in waiting for other in stored if same_result(run, other)]
        for their_id, our_id in sorted(pairs, key=lambda pair: pair[0] != pair[1]):
            if their_id not in matched and our_id not in matched.values():
                matched[their_id] = our_id
        # The rest keep their IDs, or take those that have come free.
        displaced = [each for each in matched.values() if each in their_ids and each not in matched]
        free = [each for each in matched if each not in matched.values()]
        new_ids |= {each: each for each in their_ids} | matched | dict(zip(displaced, free, strict=False))
    return new_ids if len(set(new_ids.values())) == len(new_ids) else {}


def _repeats_of(connection: sqlite3.Connection, run_id: str) -> list[StoredRun]:
    def labels(run: StoredRun) -> tuple[object, ...]:
        return run.header.test, run.header.apparatus, moment_of(run), as_made(run, "eye"), as_made(run, "condition")

    wanted = labels(runs.by_id(connection, run_id))
    same_person = f"person = (SELECT person FROM placed_runs WHERE id = ?) AND procedure = '{IMPORTED}'"
    return [run for run in runs.where(connection, same_person, run_id) if labels(run) == wanted]
