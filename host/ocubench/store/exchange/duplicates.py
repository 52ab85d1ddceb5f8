"""Replaces an earlier reading of a file's rows by a better one, so that a second import does not double them."""

import sqlite3
from collections.abc import Collection
from itertools import chain

from ocubench.model.event import READING, Event
from ocubench.model.facts import FACTS
from ocubench.model.run import SOURCE_ROW
from ocubench.store import subjects
from ocubench.store.exchange.comparing import as_made, moment_of
from ocubench.store.exchange.duplicate_notes import notes_on
from ocubench.store.exchange.readings import (
    FEWEST_ALIKE,
    Pairs,
    Reading,
    contradictions,
    described,
    find_candidates,
    is_same_cell,
    is_same_row,
    load_readings,
    with_same_data,
)
from ocubench.store.rows import events, projection
from ocubench.store.rows.projection import RUN_LABELS


def drop_duplicates(
    connection: sqlite3.Connection, incoming: Collection[str], in_file: Collection[str], read_now: Collection[str]
) -> tuple[dict[str, list[str]], list[str]]:
    """Where an incoming run and a stored one are two readings of one measurement, keep the better.

    Runs that one file or store holds side by side are separate measurements, however alike.
    `in_file` are all the runs of the source, and `incoming` those of them that the merge added or changed.
    `read_now` are those that have just been read from another instrument's file.
    Returns the ID of each dropped run, with those that replace it; and what the user should be told.
    """
    candidates = find_candidates(load_readings(connection, incoming, in_file, read_now))
    replaced = _pair_by_data(connection, candidates)
    doubtful = [old for old, kept in replaced.items() if not _is_certain(kept[0], old)]
    # A few figures may agree by chance. So may more, in a file of new measurements whose other figures differ.
    different_figures = len({old.origin.result_checksum for old in doubtful})
    if different_figures < FEWEST_ALIKE or len(doubtful) <= _count_other_data(candidates, replaced):
        replaced = {old: kept for old, kept in replaced.items() if old not in doubtful}
    for old, kept in replaced.items():
        _replace(connection, old, kept)
    projection.refresh_people(connection, {each.origin.key for each in chain(replaced, *replaced.values())})
    for old in replaced:
        _drop_mistyped_subject(connection, old)
    dropped = {old.run.id: [each.run.id for each in kept] for old, kept in replaced.items()}
    return dropped, notes_on(connection, candidates, replaced) if read_now else []


def _pair_by_data(connection: sqlite3.Connection, candidates: Pairs) -> Pairs:
    """Each reading that has a better one with the same data. Those from the same source row are paired first."""
    replaced: Pairs = {}
    taken: set[Reading] = set()
    for by_row in (True, False):
        for old, others in candidates.items():
            free = [each for each in others if each not in taken and (is_same_row(each, old) or not by_row)]
            better = [each for each in free if old not in taken and _may_replace(each, old)]
            if kept := with_same_data(connection, old, better):
                replaced[old] = kept
                taken.update([old, *kept])
    return replaced


def _count_other_data(candidates: Pairs, replaced: Pairs) -> int:
    """The number of further pairs whose labels fit, but whose data differ."""
    taken = set(chain(replaced, *replaced.values()))
    pairs = [
        (new, old)
        for old in candidates.keys() - taken
        for new in set(candidates[old]) - taken
        if _may_replace(new, old)
    ]
    return min(len({new for new, _ in pairs}), len({old for _, old in pairs}))


def _may_replace(new: Reading, old: Reading) -> bool:
    """Whether a better reading of the same rows would explain how their labels differ."""
    same_row, at = is_same_row(new, old), moment_of(old.run)
    if not (same_row or old.run.trial_count) and new.origin.file == old.origin.file != "":
        return False  # Two rows of one file.
    if differing := contradictions(new, old):
        swapped = at and at.day <= 12 and moment_of(new.run) == at.replace(month=at.day, day=at.month)
        return bool(same_row or (swapped and differing == {"date"})) and new.read_at > old.read_at
    if new.origin.person != old.origin.person:  # One of them was moved by hand, and that stands.
        return same_row and new.run.header.subject != new.origin.id_as_read
    # Runs that have the same labels but come from different rows are repeats.
    differ = (new.labels_as_read, moment_of(new.run)) != (old.labels_as_read, at)
    return (same_row or differ) and new.rank() > old.rank()


def _is_certain(new: Reading, old: Reading) -> bool:
    """Whether there is more evidence than an equal figure.

    In a changed file, a row with another date, eye or ID may be a correction, or a new visit in the old one's place.
    """
    corrected_alike = (new.labels, moment_of(new.run)) == (old.labels, moment_of(old.run))
    filled_in = is_same_row(new, old) and not contradictions(new, old)
    return is_same_cell(new, old) or old.run.trial_count > 0 or corrected_alike or filled_in


def _replace(connection: sqlite3.Connection, old: Reading, kept: list[Reading]) -> None:
    for new in kept:
        events.add(connection, new.run.id, _inherited_events(old, new))
        if new.origin.person == old.origin.person:  # An age, lens or diagnosis that was typed for the visit.
            stated = events.of(connection, [old.origin.segment])[old.origin.segment]
            events.add(connection, new.origin.segment, [each for each in stated if each.field in FACTS])
        if is_same_row(new, old) and contradictions(new, old):  # So that a store which has the old reading knows it.
            update = f"UPDATE runs SET settings = json_set(settings, '$.{SOURCE_ROW}', ?) WHERE id = ?"
            connection.execute(update, (old.origin.source_row, new.run.id))
    connection.execute("DELETE FROM events WHERE owner = ?", (old.run.id,))
    connection.execute("DELETE FROM runs WHERE id = ?", (old.run.id,))
    projection.refresh_runs(connection, [each.run.id for each in kept])


def _drop_mistyped_subject(connection: sqlite3.Connection, old: Reading) -> None:
    """A mistyped ID goes with its last run, or it would keep the age that the file stated."""
    own_visits = "SELECT 1 FROM segments WHERE subject = ? AND NOT stated"
    if not connection.execute(own_visits, [old.origin.key]).fetchone():
        subjects.drop_if_unused(connection, old.run.header.subject)


def _inherited_events(old: Reading, new: Reading) -> list[Event]:
    """The corrections that still apply, and what only the dropped run knew."""
    fields = [READING, *(label for label in RUN_LABELS if as_made(old.run, label) == as_made(new.run, label))]
    found = [each for each in old.run.amendments if each.field in fields]
    if contradictions(new, old) and new.read_at not in {each.at for each in new.run.amendments}:
        found.append(Event(new.read_at, READING, described(old.run), described(new.run), "The file was read again."))
    if as_made(old.run, "condition") and not (as_made(new.run, "condition") or new.run.header.condition):
        found.append(Event(old.run.started_at, "condition", None, old.run.header.condition, "From another reading."))
    return found
