"""A second reading of a file mends the first, rather than doubling it."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from ocubench.model import values
from ocubench.model.event import Event, latest
from ocubench.model.run import OTHER_INSTRUMENT, StoredRun
from ocubench.model.values import Json, agree, to_json
from ocubench.store.exchange.comparing import as_made, figures_agree, figures_of
from ocubench.store.exchange.namesakes import ID_AS_READ, RUNS_WITH_SUBJECTS
from ocubench.store.rows import events, projection, runs
from ocubench.store.rows.events import AMONG
from ocubench.store.rows.projection import RUN_LABELS

_DATE = "local_date"
_SETTINGS = ("task", "luminance_cd_m2", "glare_lux", "unit_id", "correction")


@dataclass(eq=False)
class _Reading:
    run: StoredRun
    is_new: bool
    id_as_read: str
    dated_at: str  # When its day and month were last settled, if ever.

    @property
    def moment(self) -> datetime | None:
        return self.run.local_start.replace(tzinfo=None) if self.run.day else None

    def as_read(self, label: str) -> Json:
        return as_made(self.run, label)

    def rank(self) -> tuple[bool, bool, int, bool, str]:
        """The same in every store, so that the order of merges does not matter."""
        run, header = self.run, self.run.header
        now = header.subject, header.eye, header.condition
        corrected = now != (self.id_as_read, self.as_read("eye"), self.as_read("condition"))
        return bool(run.day), bool(self.as_read("condition")), len(figures_of(run)), corrected, run.id


def drop_twins(
    connection: sqlite3.Connection, added: Collection[str], not_in_file: Collection[str], settles_dates: bool
) -> dict[str, list[str]]:
    """Where an added run and one that the file lacks are two readings of one measurement, keep the better.

    Runs that one file or store holds side by side are separate measurements, however alike.
    Returns the ID of each dropped run, with those that stand for it.
    """
    whose, now = f"SELECT person FROM placed_runs WHERE id {AMONG}", values.timestamp()
    both = connection.execute(f"{whose} INTERSECT {whose}", [to_json(list(added)), to_json(list(not_in_file))])
    persons, unlike = [], 0
    ids_as_read = dict(connection.execute(f"SELECT runs.id, {ID_AS_READ} FROM {RUNS_WITH_SUBJECTS}"))
    twins: dict[_Reading, list[_Reading]] = {}
    for (person,) in both.fetchall():
        alike: dict[object, list[_Reading]] = defaultdict(list)
        for run in runs.where(connection, "person = ?", person):
            if OTHER_INSTRUMENT in run.header.settings and (run.id in added or run.id in not_in_file):
                settled = latest(run.amendments, _DATE)
                dated_at = now if settles_dates and run.id in added else settled.at if settled else ""
                reading = _Reading(run, run.id in added, ids_as_read[run.id], dated_at)
                alike[run.header.test, run.header.apparatus, run.header.simulated].append(reading)
        for readings in alike.values():
            found, others = _twins(connection, readings)
            twins |= found
            unlike += others
            persons += [person] * bool(found)
    if len(twins) <= unlike:  # Then the file has further measurements, of which a few agree by chance.
        return {}
    for old, kept in twins.items():
        for each in kept:
            events.add(connection, each.run.id, _inherited(old, each))
        connection.execute("DELETE FROM events WHERE owner = ?", (old.run.id,))
        connection.execute("DELETE FROM runs WHERE id = ?", (old.run.id,))
        projection.refresh_runs(connection, [each.run.id for each in kept])
    projection.refresh_people(connection, persons)
    return {old.run.id: [each.run.id for each in kept] for old, kept in twins.items()}


def _twins(connection: sqlite3.Connection, readings: list[_Reading]) -> tuple[dict[_Reading, list[_Reading]], int]:
    """The better readings of each run, and the number of further pairs whose labels fit but whose data differ."""
    free, twins = sorted(readings, key=_Reading.rank, reverse=True), {}

    def better_than(old: _Reading) -> list[_Reading]:
        return [each for each in free if each.is_new != old.is_new and _may_replace(each, old)]

    for old in list(free):
        if old in free and (kept := _with_same_data(connection, old, better_than(old))):
            twins[old] = kept
            free = [each for each in free if each is not old and each not in kept]
    unlike = [better for old in free if (better := better_than(old))]
    return twins, min(len(unlike), len(set().union(*unlike)))


def _may_replace(new: _Reading, old: _Reading) -> bool:
    """Whether a better reading of the same rows would explain how their labels differ."""
    ours, theirs = new.run.header, old.run.header
    if new.moment and old.moment and new.moment != old.moment:
        at = old.moment
        swapped = at.day <= 12 and new.moment == at.replace(month=at.day, day=at.month)
        is_better = swapped and new.dated_at > old.dated_at
    else:
        # With the same labels, only the files' names for the runs tell them apart, and then they are repeats.
        one, other = ((x.moment, x.id_as_read, x.as_read("eye"), x.as_read("condition")) for x in (new, old))
        is_better = one != other and new.rank() > old.rank()

    def share(label: str) -> bool:
        return not {new.as_read(label), getattr(ours, label)}.isdisjoint({old.as_read(label), getattr(theirs, label)})

    settings = ((getattr(ours, name), getattr(theirs, name)) for name in _SETTINGS)
    return (
        is_better
        and share("eye")
        and (share("condition") or None in (ours.condition, theirs.condition))
        and all(None in pair or agree(*pair) for pair in settings)
    )


def _with_same_data(connection: sqlite3.Connection, old: _Reading, better: list[_Reading]) -> list[_Reading]:
    """One of them, or several whose trials were pooled for want of their dates or conditions."""
    if not old.run.trial_count:
        return [each for each in better if not each.run.trial_count and _same_result(old.run, each.run)][:1]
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


def _same_result(one: StoredRun, other: StoredRun) -> bool:
    if not (one.result and other.result and figures_agree(one, other)):
        return False
    return agree(*(getattr(result, result.measure.field) for result in (one.result, other.result)))


def _answers(connection: sqlite3.Connection, reading: _Reading) -> list[str]:
    def rounded(number: str) -> str:  # A spreadsheet may have saved the file again, with fewer digits.
        return f"{float(number):.6g}"

    trials = runs.by_id(connection, reading.run.id, with_trials=True).trials
    texts = (json.dumps([trial.stimulus, trial.response], sort_keys=True) for trial in trials)
    return [str(json.loads(text, parse_float=rounded, parse_int=rounded)) for text in texts]


def _inherited(old: _Reading, new: _Reading) -> list[Event]:
    """The corrections that still apply, and what only the dropped run knew."""
    fields = [_DATE, *(label for label in RUN_LABELS if old.as_read(label) == new.as_read(label))]
    found = [each for each in old.run.amendments if each.field in fields]
    if old.run.day and old.run.day != new.run.day and not old.is_new:
        settled = latest(new.run.amendments, _DATE)
        if not settled or settled.at != new.dated_at:
            found.append(Event(new.dated_at, _DATE, str(old.run.day), str(new.run.day), "The file was read again."))
    if old.as_read("condition") and not (new.as_read("condition") or new.run.header.condition):
        found.append(Event(old.run.started_at, "condition", None, old.run.header.condition, "From another reading."))
    return found
