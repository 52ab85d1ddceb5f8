"""A second reading of a file mends the first, rather than doubling it."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from ocubench.model import values
from ocubench.model.event import READING, Event, latest
from ocubench.model.facts import FACTS
from ocubench.model.names import EYE_NAMES, counted
from ocubench.model.run import SOURCE_ROW, StoredRun
from ocubench.model.values import agree, to_json
from ocubench.store import subjects
from ocubench.store.exchange.comparing import as_made, figures_of, label_of, moment_of, same_result
from ocubench.store.exchange.renaming import Provenance, provenances
from ocubench.store.rows import events, projection, runs
from ocubench.store.rows.events import AMONG
from ocubench.store.rows.projection import RUN_LABELS
from ocubench.tables.layout import some_of

_SHARE_OF_A_VERSION = 0.75  # A printout of the baseline and the latest visit has half of the one before.
_FEWEST_ALIKE = 4  # Fewer figures may agree by chance.
_SETTINGS = ("apparatus", "task", "luminance_cd_m2", "glare_lux", "unit_id", "correction")


@dataclass(eq=False)
class _Reading:
    run: StoredRun
    origin: Provenance
    in_log: bool  # Whether it is from some version of the log that is being imported.
    has_arrived: bool
    read_at: str  # When it was last preferred to another reading, if ever.

    @property
    def labels_as_read(self) -> tuple[str, str, str | None]:
        return self.origin.id_as_read, as_made(self.run, "eye"), as_made(self.run, "condition")

    @property
    def labels(self) -> tuple[str, str, str | None]:
        return self.run.header.subject, self.run.header.eye, self.run.header.condition

    def places_in_log(self) -> set[object]:
        """A log may have been sorted anew, so a row is known by its date as well as by its line."""
        return {each for each in (self.origin.cell, moment_of(self.run)) if each and self.in_log}

    def rank(self) -> tuple[bool, bool, int, bool, str]:
        """The fuller reading is the higher. It is the same in every store, so the order of merges does not matter."""
        run, corrected = self.run, self.labels != self.labels_as_read
        return bool(run.day), bool(as_made(run, "condition")), len(figures_of(run)), corrected, run.id


def drop_twins(
    connection: sqlite3.Connection, arrived: Collection[str], in_file: Collection[str], read_now: Collection[str]
) -> tuple[dict[str, list[str]], list[str]]:
    """Where a run that has arrived and one that the file lacks are two readings of one measurement, keep the better.

    Runs that one file or store holds side by side are separate measurements, however alike.
    `read_now` are those that have just been read from another instrument's file.
    Returns the ID of each dropped run, with those that stand for it; and what the user should be told.
    """
    rivals = _rivals(_readings(connection, arrived, in_file, read_now))
    twins = _twins(connection, rivals)
    doubtful = [old for old, kept in twins.items() if not _is_certain(kept[0], old)]
    # One figure may agree by chance. So may a few, in a file of further measurements whose others differ.
    if len(doubtful) <= max(1, _count_unlike(rivals, twins)):
        twins = {old: kept for old, kept in twins.items() if old not in doubtful}
    for old, kept in twins.items():
        _replace(connection, old, kept)
    projection.refresh_people(connection, {each.origin.key for each in chain(twins, *twins.values())})
    for old in twins:
        _drop_if_only_misread(connection, old)
    dropped = {old.run.id: [each.run.id for each in kept] for old, kept in twins.items()}
    return dropped, _notes(connection, rivals, twins) if read_now else []


def _readings(
    connection: sqlite3.Connection, arrived: Collection[str], in_file: Collection[str], read_now: Collection[str]
) -> list[_Reading]:
    """The imported runs that share a clue or a log with one on the other side."""
    imported = {run_id: origin for run_id, origin in provenances(connection).items() if origin.imported}
    versions = _versions(imported, in_file, read_now)
    sides = [[each for each in imported if each in arrived], [each for each in imported if each not in in_file]]
    clues = {each: x.clues() | ({"log"} if x.file in versions else set()) for each, x in imported.items()}
    shared = set.intersection(*({clue for each in side for clue in clues[each]} for side in sides))
    chosen = [each for each in chain(*sides) if clues[each] & shared]
    now, found = values.timestamp(), []
    for run in runs.where(connection, f"id {AMONG}", to_json(chosen)):
        last = latest(run.amendments, READING)
        read_at = now if run.id in read_now else last.at if last else ""
        origin = imported[run.id]
        found.append(_Reading(run, origin, origin.file in versions, run.id in arrived, read_at))
    return found


def _versions(imported: dict[str, Provenance], in_file: Collection[str], read_now: Collection[str]) -> set[str]:
    """The file being read, and the earlier files of each name whose runs it mostly has."""
    new = [origin for run_id, origin in imported.items() if run_id in read_now]
    figures = {(origin.cell, origin.result_checksum) for origin in new}
    logs: dict[str, dict[str, Provenance]] = defaultdict(dict)
    for run_id, origin in imported.items():
        if new and origin.source_row and run_id not in read_now:
            logs[origin.file.partition("-")[0]][run_id] = origin
    found = {origin.file for origin in new}
    for log in logs.values():
        known = {run_id for run_id in log if run_id in in_file}
        # Under another prefix or instrument a run has another ID, but the same figures in the same cell.
        alike = {run_id for run_id, origin in log.items() if (origin.cell, origin.result_checksum) in figures}
        different_figures = {log[run_id].result_checksum for run_id in alike}
        kept = known | alike if len(different_figures) >= _FEWEST_ALIKE else known
        if len(kept) >= _SHARE_OF_A_VERSION * len(log):
            found.update(origin.file for origin in log.values())
    return found


def _rivals(readings: list[_Reading]) -> dict[_Reading, list[_Reading]]:
    """For each reading, those on the other side that could be of the same measurement. The fullest come first."""
    readings = sorted(readings, key=_Reading.rank, reverse=True)
    groups: dict[tuple[object, ...], list[_Reading]] = defaultdict(list)

    def group(reading: _Reading, clue: object, has_arrived: bool) -> list[_Reading]:
        return groups[clue, has_arrived, reading.run.header.test, reading.run.header.simulated]

    clues = {each: sorted(each.origin.clues() | each.places_in_log(), key=str) for each in readings}
    for each in readings:
        for clue in clues[each]:
            group(each, clue, each.has_arrived).append(each)
    return {
        each: list(dict.fromkeys(chain(*(group(each, clue, not each.has_arrived) for clue in clues[each]))))
        for each in readings
    }


def _twins(connection: sqlite3.Connection, rivals: dict[_Reading, list[_Reading]]) -> dict[_Reading, list[_Reading]]:
    """Each reading that has a better one with the same data. Those from the same source row are paired first."""
    twins: dict[_Reading, list[_Reading]] = {}
    taken: set[_Reading] = set()
    for by_row in (True, False):
        for old, others in rivals.items():
            free = [each for each in others if each not in taken and (_same_row(each, old) or not by_row)]
            better = [each for each in free if old not in taken and _may_replace(each, old)]
            if kept := _with_same_data(connection, old, better):
                twins[old] = kept
                taken.update([old, *kept])
    return twins


def _count_unlike(rivals: dict[_Reading, list[_Reading]], twins: dict[_Reading, list[_Reading]]) -> int:
    """The number of further pairs whose labels fit, but whose data differ."""
    taken = set(chain(twins, *twins.values()))
    pairs = [(new, old) for old in rivals.keys() - taken for new in set(rivals[old]) - taken if _may_replace(new, old)]
    return min(len({new for new, _ in pairs}), len({old for _, old in pairs}))


def _contradictions(one: _Reading, other: _Reading) -> set[str]:
    """The labels that both readings have, and that differ both as they were read and as they were corrected."""
    found = {name for name in _SETTINGS if _clash(label_of(one.run, name), label_of(other.run, name))}
    for name in ("eye", "condition"):
        ours, theirs = ({as_made(each.run, name), label_of(each.run, name)} for each in (one, other))
        if ours.isdisjoint(theirs) and _clash(label_of(one.run, name), label_of(other.run, name)):
            found.add(name)
    if _clash(moment_of(one.run), moment_of(other.run)):
        found.add("date")
    if one.origin.person != other.origin.person and one.origin.id_as_read != other.origin.id_as_read:
        found.add("subject")
    return found


def _clash(one: object, other: object) -> bool:
    return one is not None and other is not None and not agree(one, other)


def _same_row(one: _Reading, other: _Reading) -> bool:
    """Of one file; or of two versions of a log, between which one of the row's labels was put right."""
    if one.origin.source_row and one.origin.source_row == other.origin.source_row:
        return True
    is_near = one.origin.file != other.origin.file and one.places_in_log() & other.places_in_log()
    return bool(is_near) and len(_contradictions(one, other)) <= 1


def _may_replace(new: _Reading, old: _Reading) -> bool:
    """Whether a better reading of the same rows would explain how their labels differ."""
    same_row, at = _same_row(new, old), moment_of(old.run)
    if not (same_row or old.run.trial_count) and new.origin.file == old.origin.file != "":
        return False  # Two rows of one file.
    if contradictions := _contradictions(new, old):
        swapped = at and at.day <= 12 and moment_of(new.run) == at.replace(month=at.day, day=at.month)
        return bool(same_row or (swapped and contradictions == {"date"})) and new.read_at > old.read_at
    if new.origin.person != old.origin.person:  # One of them was moved by hand, and that stands.
        return same_row and new.run.header.subject != new.origin.id_as_read
    # With the same labels, only the files' names for the runs tell them apart, and then they are repeats.
    differ = (new.labels_as_read, moment_of(new.run)) != (old.labels_as_read, at)
    return (same_row or differ) and new.rank() > old.rank()


def _is_certain(new: _Reading, old: _Reading) -> bool:
    """Whether more speaks for them than that a figure agrees."""
    corrected_alike = (new.labels, moment_of(new.run)) == (old.labels, moment_of(old.run))
    return _same_row(new, old) or old.run.trial_count > 0 or corrected_alike


def _with_same_data(connection: sqlite3.Connection, old: _Reading, better: list[_Reading]) -> list[_Reading]:
    """One of them, or several whose trials were pooled for want of their dates or conditions."""
    if not old.run.trial_count:
        return [each for each in better if not each.run.trial_count and same_result(old.run, each.run)][:1]
    if not better or not (pooled := _answers(connection, old)):
        return []
    left, parts = Counter(pooled), []
    for each, answers in ((each, _answers(connection, each)) for each in better):
        if answers == pooled:
            return [each]
        if 0 < len(answers) < len(pooled) and Counter(answers) <= left:
            left -= Counter(answers)
            parts.append(each)
    return [] if left else parts


def _answers(connection: sqlite3.Connection, reading: _Reading) -> list[str]:
    def rounded(number: str) -> str:  # A spreadsheet may have saved the file again, with fewer digits.
        return f"{float(number):.6g}"

    trials = runs.by_id(connection, reading.run.id, with_trials=True).trials
    texts = (json.dumps([trial.stimulus, trial.response], sort_keys=True) for trial in trials)
    return [str(json.loads(text, parse_float=rounded, parse_int=rounded)) for text in texts]


def _replace(connection: sqlite3.Connection, old: _Reading, kept: list[_Reading]) -> None:
    for new in kept:
        events.add(connection, new.run.id, _inherited(old, new))
        if new.origin.person == old.origin.person:  # An age, lens or diagnosis that was typed for the visit.
            stated = events.of(connection, [old.origin.segment])[old.origin.segment]
            events.add(connection, new.origin.segment, [each for each in stated if each.field in FACTS])
        if _same_row(new, old) and _contradictions(new, old):  # So that a store which has the old reading knows it.
            update = f"UPDATE runs SET settings = json_set(settings, '$.{SOURCE_ROW}', ?) WHERE id = ?"
            connection.execute(update, (old.origin.source_row, new.run.id))
    connection.execute("DELETE FROM events WHERE owner = ?", (old.run.id,))
    connection.execute("DELETE FROM runs WHERE id = ?", (old.run.id,))
    projection.refresh_runs(connection, [each.run.id for each in kept])


def _drop_if_only_misread(connection: sqlite3.Connection, old: _Reading) -> None:
    """A mistyped ID goes with its last run, or it would keep the age that the file stated."""
    own_visits = "SELECT 1 FROM segments WHERE subject = ? AND NOT stated"
    if not connection.execute(own_visits, [old.origin.key]).fetchone():
        subjects.drop_if_unused(connection, old.run.header.subject)


def _inherited(old: _Reading, new: _Reading) -> list[Event]:
    """The corrections that still apply, and what only the dropped run knew."""
    fields = [READING, *(label for label in RUN_LABELS if as_made(old.run, label) == as_made(new.run, label))]
    found = [each for each in old.run.amendments if each.field in fields]
    if _contradictions(new, old) and new.read_at not in {each.at for each in new.run.amendments}:
        found.append(Event(new.read_at, READING, _described(old.run), _described(new.run), "The file was read again."))
    if as_made(old.run, "condition") and not (as_made(new.run, "condition") or new.run.header.condition):
        found.append(Event(old.run.started_at, "condition", None, old.run.header.condition, "From another reading."))
    return found


def _described(run: StoredRun) -> str:
    """Without the subject's ID, which an erasure could not find here."""
    header = run.header
    return ", ".join(filter(None, (EYE_NAMES[header.eye].lower(), run.when, header.condition, header.apparatus)))


def _is_other_column(one: _Reading, other: _Reading) -> bool:
    """Of one line of one file, and not for the other eye."""
    lines = {(each.origin.source_row or each.run.id).rpartition(":")[0] for each in (one, other)}
    return len(lines) == 1 and "" not in lines and one.run.header.eye == other.run.header.eye


def _notes(
    connection: sqlite3.Connection, rivals: dict[_Reading, list[_Reading]], twins: dict[_Reading, list[_Reading]]
) -> list[str]:
    def named(reading: _Reading) -> str:
        return f"{reading.run.header.subject!r} ({_described(reading.run)})"

    changed = [f"{named(old)} is now {named(new)}" for old, (new, *_) in twins.items() if _contradictions(new, old)]
    taken, alike, reread, gone = set(chain(twins, *twins.values())), [], [], []
    files_now = {each.origin.file for each in rivals if each.has_arrived and each.in_log}
    for old in (each for each in rivals if not (each in taken or each.has_arrived or each.run.excluded)):
        near = [each for each in rivals[old] if each not in taken and len(_contradictions(each, old)) <= 1]
        if _with_same_data(connection, old, near):
            alike.append(f"run {old.run.id} of {named(old)}")
        elif any(_is_other_column(each, old) for each in rivals[old]):
            reread.append(f"run {old.run.id} of {named(old)}")
        elif old.in_log and old.origin.file not in files_now:
            gone.append(f"run {old.run.id} of {named(old)}")
    notes = [f"The same rows were imported before, and this reading replaces that: {some_of(changed, 3)}."] * bool(
        changed
    )
    if alike:
        notes.append(
            f"The file repeats the figures of {counted(len(alike), 'stored run')}: {some_of(alike, 3)}. "
            "If it is the same measurement, leave one out with `ocubench exclude`."
        )
    if reread:
        notes.append(
            f"Another column of these lines was imported before: {some_of(reread, 3)}. "
            "If that was a slip, leave those runs out with `ocubench exclude`."
        )
    if gone:
        notes.append(f"No longer in this log, but kept: {some_of(gone, 3)}. Use `ocubench exclude` for a wrong one.")
    return notes
