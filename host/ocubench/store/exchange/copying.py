"""Copies the rows of one store into another. `merging` decides which."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, replace

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.run import IMPORTED, StoredRun
from ocubench.model.segment import Segment
from ocubench.model.subject import Identities
from ocubench.model.values import Json, to_json
from ocubench.store.exchange import comparing
from ocubench.store.exchange.matching import Matching
from ocubench.store.exchange.merge_report import MergeReport
from ocubench.store.rows import events, people, projection, runs, segments
from ocubench.store.rows.events import AMONG

_BATCH = 1000  # Of the segments that are held in memory at once.
_PLACES = (
    "SELECT runs.id, n, subject, day, EXISTS (SELECT 1 FROM events WHERE owner = runs.id AND field = ?)"
    " FROM runs JOIN segments ON segment = segments.id"
)

# All that a merge could change of a run or a segment, after its ID.
_EVENTS = "(SELECT group_concat(at || field || new) FROM events WHERE owner = id)"
_WHOLE_SEGMENTS = f"SELECT {segments.COLUMNS}, {_EVENTS} FROM segments"
_WHOLE_RUNS = f"""SELECT {runs.COLUMNS}, subject, facts, {_EVENTS},
    (SELECT group_concat(stimulus || response) FROM trials WHERE run = n),
    (SELECT result_checksum FROM measurements WHERE measurements.id = measurement) FROM placed_runs"""


@dataclass(frozen=True, slots=True)
class Place:
    """Where a store has a run."""

    number: int
    key: str  # Its subject's.
    day: str | None
    moved: bool  # Whether it was corrected to another subject or visit.


def places_of_runs(connection: sqlite3.Connection) -> dict[str, Place]:
    return {run_id: Place(*place) for run_id, *place in connection.execute(_PLACES, [event.MOVED])}


class Copier:
    def __init__(self, matching: Matching, report: MergeReport) -> None:
        self.ours, self.theirs, self.matching, self.report = matching.ours, matching.theirs, matching, report
        self.segment_ids: dict[str, str] = {}  # New IDs for those of their segments that were edited or reused.
        self.touched: set[str] = set()  # The keys of the subjects whose state must be worked out again.

    def identical_runs(self, run_ids: Collection[str]) -> set[str]:
        return self._identical(_WHOLE_RUNS, run_ids)

    def _identical(self, select: str, ids: Collection[str]) -> set[str]:
        """A source that is merged again is mostly unchanged. Comparing raw rows saves decoding them."""
        query = f"{select} WHERE id {AMONG}", [to_json(list(ids))]
        ours = {hash(str(row)) for row in self.ours.execute(*query)}
        return {row[0] for row in self.theirs.execute(*query) if hash(str(row)) in ours}

    def copy_subjects(self, left_out: set[str]) -> None:
        added = dict(self.theirs.execute("SELECT key, added_at FROM subjects"))
        keys = [key for key in added if key not in left_out]
        for key in keys:
            people.add(self.ours, key, self.matching.labels[key], added[key])
        self.touched.update(self.matching.new_keys - left_out)
        for key, owned in events.of(self.theirs, keys).items():
            self._count_changes(key, events.add(self.ours, key, owned))
        for key, link in self.matching.links:
            if not left_out & {key, link.new}:
                events.add(self.ours, key, [link])

    def _count_changes(self, key: str, count: int) -> None:
        self.report.subject_changes += count * (key not in self.matching.new_keys)
        if count:
            self.touched.add(key)

    def copy_segments(self, left_out: set[str]) -> None:
        joined = self.matching.identities()
        ids = [each for each, key in self.theirs.execute("SELECT id, subject FROM segments") if key not in left_out]
        ids = sorted(set(ids) - self._identical(_WHOLE_SEGMENTS, ids))
        for start in range(0, len(ids), _BATCH):
            batch = f"id {AMONG}", to_json(ids[start : start + _BATCH])
            known = {each.id: each for each in segments.where(self.ours, *batch)}
            for segment in segments.where(self.theirs, *batch):
                if segment.id in known and not _could_be_one(joined, known[segment.id], segment):
                    self.segment_ids[segment.id] = values.derived_id("v", segment.id, segment.subject, segment.day)
                    segment = replace(segment, id=self.segment_ids[segment.id])
                self._count_changes(segment.subject, segments.add(self.ours, segment))
                self.touched.add(segment.subject)

    def update_run(self, run_id: str, here: Place, there: Place) -> bool:
        """Add what their copy of a run has and ours lacks. Returns whether it changed."""
        changes, numbers = self.ours.total_changes, {"ours": here.number, "theirs": there.number}
        ours, theirs = (runs.by_id(side, run_id) for side in (self.ours, self.theirs))
        (numbers["held"],) = self.ours.execute("SELECT count(*) FROM trials WHERE run = :ours", numbers).fetchone()
        trial = f":ours, {runs.TRIAL_COLUMNS}"
        self._copy(runs.INSERT_TRIAL, f"{trial} FROM trials WHERE run = :theirs AND number > :held", numbers)
        self._copy(runs.INSERT_UNDONE, f"{trial}, undone_at FROM undone_trials WHERE run = :theirs", numbers)
        if _progress(theirs) > _progress(ours):
            ending = "result, result_checksum, ended_at, stop_reason, trial_count, procedure_version"
            update = f"UPDATE runs SET ({ending}) = (?, ?, ?, ?, ?, ?) WHERE id = ?"
            self._copy(update, f"{ending}, id FROM runs WHERE n = :theirs", numbers)
        if theirs.parent and ours.parent:
            runs.note_measurement(self.ours, theirs.parent)
        if ours.header.glare_lux is None and theirs.header.glare_lux is not None:
            self.ours.execute("UPDATE runs SET glare_lux = ? WHERE id = ?", (theirs.header.glare_lux, run_id))
        if theirs.amendments and self._copy_amendments([run_id]):
            projection.refresh_runs(self.ours, [run_id])
        if self.ours.total_changes == changes:
            self.report.unchanged += 1
            return False
        self.report.updated += 1
        self.touched |= {here.key, there.key}
        return True

    def _copy_amendments(self, run_ids: Collection[str]) -> int:
        def translated(each: Event) -> Event:
            if each.field == "subject":
                return replace(each, old=self.matching.prefixed(each.old), new=self.matching.prefixed(each.new))
            return replace(each, new=self.segment_ids.get(each.new, each.new)) if each.field == event.MOVED else each

        found = events.of(self.theirs, run_ids)
        return sum(events.add(self.ours, run_id, map(translated, amendments)) for run_id, amendments in found.items())

    def copy_runs(self, places: dict[str, Place]) -> None:
        """Row for row. Nothing is decoded on the way, so it is quick."""
        (offset,) = self.ours.execute("SELECT coalesce(max(n), 0) FROM runs").fetchone()
        self.theirs.create_function("our_segment", 1, lambda theirs: self.segment_ids.get(theirs, theirs))
        cells = runs.COLUMNS.replace("segment", "our_segment(segment)")
        trial, numbers = f"run + {offset}, {runs.TRIAL_COLUMNS}", [to_json([at.number for at in places.values()])]
        self._copy(runs.INSERT, f"n + {offset}, {cells} FROM runs WHERE n {AMONG}", numbers)
        self._copy(runs.INSERT_TRIAL, f"{trial} FROM trials WHERE run {AMONG}", numbers)
        self._copy(runs.INSERT_UNDONE, f"{trial}, undone_at FROM undone_trials WHERE run {AMONG}", numbers)
        parents = f"SELECT measurement FROM runs WHERE n {AMONG}"
        self._copy(runs.NOTE_MEASUREMENT, f"* FROM measurements WHERE id IN ({parents})", numbers)
        self._copy_amendments(places)
        self.touched.update(place.key for place in places.values())

    def copy_units(self) -> None:
        for made in self.theirs.execute("SELECT * FROM calibrations"):
            self.ours.execute("INSERT OR IGNORE INTO calibrations VALUES (?, ?, ?, ?)", made)
            kept = self.ours.execute("SELECT unit_id, json_text FROM calibrations WHERE id = ?", made[:1]).fetchone()
            if kept != (made[1], made[3]):
                self.report.conflicts.append(f"calibration {made[0]!r} differs")
        self._copy("INSERT OR IGNORE INTO checks VALUES (?, ?, ?, ?)", "* FROM checks")

    def _copy(self, into_ours: str, from_theirs: str, parameters: Json = ()) -> None:
        self.ours.executemany(into_ours, self.theirs.execute(f"SELECT {from_theirs}", parameters))


def _could_be_one(joined: Identities, one: Segment, other: Segment) -> bool:
    """Two copies of an undated import, or of a plain date that format 2 stored as local time, differ in time."""
    overlap = one.is_near(other) or not (one.timed and other.timed)
    return overlap and joined.person(one.subject) == joined.person(other.subject)


def _progress(run: StoredRun) -> tuple[int, bool, str, int]:
    """Orders two copies of a run."""
    figures = len(comparing.figures_of(run)) if run.header.procedure == IMPORTED else 0
    return run.trial_count, run.result is not None, "" if run.result else run.ended_at or "", figures
