"""Tells the user which stored runs an import replaced, and which it kept although they may be duplicates."""

import sqlite3
from itertools import chain

from ocubench.model.names import counted
from ocubench.store.exchange.readings import Pairs, Reading, contradictions, described, with_same_data
from ocubench.tables.layout import some_of


def notes_on(connection: sqlite3.Connection, candidates: Pairs, replaced: Pairs) -> list[str]:
    taken = set(chain(replaced, *replaced.values()))
    files_now = {each.origin.file for each in candidates if each.is_incoming and each.in_log}
    alike, reread, gone = [], [], []
    for old in candidates:
        if old in taken or old.is_incoming or old.run.excluded:
            continue
        near = [each for each in candidates[old] if each not in taken and len(contradictions(each, old)) <= 1]
        if same := with_same_data(connection, old, near):
            alike.append(f"run {old.run.id} of {_named(old)} is like {_named(same[0])}")
        elif any(_is_other_column(each, old) for each in candidates[old]):
            reread.append(f"run {old.run.id} of {_named(old)}")
        elif old.in_log and old.origin.file not in files_now:
            gone.append(f"run {old.run.id} of {_named(old)}")
    changed = [f"{_named(old)} is now {_named(new)}" for old, (new, *_) in replaced.items() if contradictions(new, old)]
    notes = []
    if changed:
        notes.append(f"The same rows were imported before, and this reading replaces that: {some_of(changed, 3)}.")
    if alike:
        notes.append(
            f"The file repeats the figures of {counted(len(alike), 'stored run')}, and both are kept: "
            f"{some_of(alike)}. If a row was corrected, leave its earlier run out with `ocubench exclude`."
        )
    if reread:
        notes.append(
            f"Another column of these lines was imported before: {some_of(reread)}. "
            "If that was a slip, leave those runs out with `ocubench exclude`."
        )
    if gone:
        notes.append(f"No longer in this log, but kept: {some_of(gone)}. Use `ocubench exclude` for a wrong one.")
    return notes


def _named(reading: Reading) -> str:
    return f"{reading.run.header.subject!r} ({described(reading.run)})"


def _is_other_column(one: Reading, other: Reading) -> bool:
    """Of one line of one file, and not for the other eye."""
    lines = {(each.origin.source_row or each.run.id).rpartition(":")[0] for each in (one, other)}
    return len(lines) == 1 and "" not in lines and one.run.header.eye == other.run.header.eye
