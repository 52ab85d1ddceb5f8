"""Merges one store into another in a single transaction. It is a union, so the order of merges does not matter."""

import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from ocubench.errors import OcubenchError
from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.run import IMPORTED, SOURCE_ROW, StoredRun
from ocubench.model.segment import Segment
from ocubench.model.subject import Identities
from ocubench.model.values import Json, to_json
from ocubench.store import Store
from ocubench.store.erasing import erased_ids, mark_in_log, mark_of_row, purge, scrub
from ocubench.store.exchange import comparing
from ocubench.store.exchange.matching import Matching
from ocubench.store.exchange.mending import drop_twins
from ocubench.store.exchange.renaming import aligned, provenances
from ocubench.store.exchange.staging import StagedFile
from ocubench.store.rows import events, people, projection, runs, segments
from ocubench.store.rows.events import AMONG
from ocubench.tables.layout import some_of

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


@dataclass
class MergeReport:
    added: int = 0
    updated: int = 0  # Gained their trials, their end, their date, a figure or a correction.
    unchanged: int = 0
    erased: int = 0  # Left out, for their subject was erased.
    erased_subjects: list[str] = field(default_factory=list)  # Their IDs in the source.
    undated: int = 0  # Of those added.
    subject_changes: int = 0  # Ages, lenses, answers, withdrawals and joins that were news here.
    shared_subjects: list[str] = field(default_factory=list)  # Taken for people who were here, by their IDs alone.
    erased_at_source: list[str] = field(default_factory=list)  # Subjects who were erased there, and so here too.
    corrected_twice: list[str] = field(default_factory=list)  # The later correction stands.
    conflicts: list[str] = field(default_factory=list)
    id_conflicts: list[str] = field(default_factory=list)  # Their causes: "equal", "similar" or "age".
    ids_clash: bool = False  # Some ID may be another person's there.
    written: bool = False
    # How a table was read. `StagedFile` explains these.
    understood: dict[str, str] = field(default_factory=dict)
    ignored_columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a store has a run."""

    number: int
    key: str
    day: str | None
    moved: bool


class _Abandon(Exception):
    """Rolls the merge back."""


def merge(store: Store, source: Store, **options: Json) -> MergeReport:
    """`merge_all` for one source."""
    return merge_all(store, [source], **options)[0]


def merge_all(
    store: Store,
    sources: Sequence[Store],
    *,
    subject_prefix: str = "",
    same_people: bool = False,
    new_subjects: bool = False,
    skip_conflicts: bool = False,
    dry_run: bool = False,
) -> list[MergeReport]:
    """Add what the sources have and `store` lacks. After any conflict nothing is written, unless `skip_conflicts`.

    `same_people` takes equal and nearly equal IDs for one person. `new_subjects` takes nearly equal IDs for two.
    """
    prefix = values.optional_text(subject_prefix, "subject prefix", values.MAX_SUBJECT_CHARACTERS) or ""
    reports = []
    store.check_integrity(rows_too=False)
    try:
        with store.transaction() as ours:
            for source in sources:
                if not (is_table := isinstance(source, StagedFile)):
                    source.check_integrity()
                # Another instrument's file has no subjects of its own: its IDs are typed ones, and are looked up.
                typed_ids = isinstance(source, StagedFile) and not source.exported
                with (
                    source.transaction(write=False) as as_stored,
                    aligned(ours, as_stored, prefix, typed_ids) as theirs,
                ):
                    matching = Matching(ours, theirs, prefix, same_people, new_subjects, typed_ids, is_table)
                    report = _Merge(ours, theirs, matching).run()
                if isinstance(source, StagedFile):
                    report.understood, report.ignored_columns = source.understood, source.ignored_columns
                    report.notes = source.notes + report.notes
                reports.append(report)
            if dry_run or (any(report.conflicts for report in reports) and not skip_conflicts):
                raise _Abandon
            purge(store, ours)
    except _Abandon:
        return reports
    scrub(store)
    return [replace(report, written=True) for report in reports]


class _Merge:
    def __init__(self, ours: sqlite3.Connection, theirs: sqlite3.Connection, matching: Matching) -> None:
        self.ours, self.theirs, self.matching, self.report = ours, theirs, matching, MergeReport()
        self.our_runs, self.their_runs = (
            {run_id: _Place(*place) for run_id, *place in side.execute(_PLACES, [event.MOVED])}
            for side in (ours, theirs)
        )
        self.erased = erased_ids(ours) | erased_ids(theirs)
        self.segment_ids: dict[str, str] = {}  # For those of theirs that were edited or reused.
        self.touched: set[str] = set()  # Keys of those whose state must be worked out again.

    def run(self) -> MergeReport:
        if damaged := next((run_id for run_id in self.their_runs if not values.RUN_ID.fullmatch(run_id)), None):
            raise OcubenchError(f"The file has a run with the damaged ID {damaged[:40]!r}. Get a new copy.")
        in_both = [run_id for run_id in self.their_runs if run_id in self.our_runs]
        self.report.unchanged = len(identical := self._identical(_WHOLE_RUNS, in_both))
        differing = [run_id for run_id in in_both if run_id not in identical and self._may_update(run_id)]
        unwanted = self._erased_by_their_runs()
        self.matching.match_ids(self._whole_people(self.erased & self.matching.labels.keys()) | unwanted)
        erased_keys = self._whole_people(self.erased & self.matching.labels.keys())
        left_out = self._whole_people(self.matching.strangers) & self.matching.new_keys | unwanted
        self._report_people(erased_keys)
        self._copy_subjects(left_out)
        self._copy_segments(left_out)
        updated = {each for each in differing if self.their_runs[each].key not in left_out and self._update_run(each)}
        new = {run_id: place for run_id, place in self.their_runs.items() if run_id not in self.our_runs}
        gone = erased_keys | unwanted
        erased = {run_id for run_id, at in new.items() if run_id in self.erased or at.key in gone}
        # The erased are copied too: purging them afterwards also finds their IDs in other people's notes.
        copied = {run_id: place for run_id, place in new.items() if place.key not in left_out}
        self._copy_runs(copied)
        self._copy_units()
        self.ours.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(each,) for each in sorted(self.erased)])
        joined = projection.refresh_identities(self.ours)
        projection.refresh_people(self.ours, self.touched | joined)
        rejoined = {run_id for run_id, at in self.their_runs.items() if at.key in joined} - new.keys()
        self._mend_and_count(copied.keys() - erased, updated | rejoined)
        labels = {self.matching.labels[new[run_id].key] for run_id in erased if new[run_id].key in gone}
        self._note_others_runs(erased | self.erased.intersection(self.our_runs), gone)
        return replace(self.report, erased=len(erased), erased_subjects=sorted(labels))

    def _note_others_runs(self, erased: set[str], gone: set[str]) -> None:
        """One store may have moved a run to somebody else, while the other erased it with its first subject."""
        found = self.ours.execute(f"SELECT id, subject, person FROM placed_runs WHERE id {AMONG}", [to_json([*erased])])
        if named := sorted(f"run {run_id} of {subject!r}" for run_id, subject, person in found if person not in gone):
            self.report.notes.append(f"Erased under another ID, and so lost to a subject who stays: {some_of(named)}.")

    def _mend_and_count(self, added: set[str], changed: set[str]) -> None:
        report = self.report
        if (added or changed) and self.our_runs.keys() - self.their_runs.keys():
            read_now = added if self.matching.typed_ids else ()
            dropped, notes = drop_twins(self.ours, added | changed, self.their_runs, read_now)
            kept = {run_id for each in dropped.values() for run_id in each}
            report.unchanged += len(added & dropped.keys())
            report.updated += len(added & kept)
            report.notes += notes
            added = added - kept - dropped.keys()
        report.added, report.undated = len(added), sum(self.their_runs[run_id].day is None for run_id in added)

    def _identical(self, select: str, ids: Collection[str]) -> set[str]:
        """Most of a source that is merged again is as it was, which its rows show without being decoded."""
        query = f"{select} WHERE id {AMONG}", [to_json(list(ids))]
        ours = {hash(str(row)) for row in self.ours.execute(*query)}
        return {row[0] for row in self.theirs.execute(*query) if hash(str(row)) in ours}

    def _may_update(self, run_id: str) -> bool:
        """Whether their copy of a run is compatible with ours."""
        ours, theirs = (runs.by_id(side, run_id, with_trials=True) for side in (self.ours, self.theirs))
        here, there = self.our_runs[run_id], self.their_runs[run_id]
        found = comparing.difference(ours, theirs)
        if not found and self.matching.is_table:
            found = comparing.difference_in_facts(ours, theirs)
        if not (found or here.moved or there.moved or self.matching.may_be_one(here.key, there.key)):
            found = comparing.differs("subject", ours.header.subject, self.matching.labels[there.key])
            self.matching.strangers.add(there.key)
        about = f"run {run_id} of subject {ours.header.subject!r}"
        if found:
            line = theirs.header.settings[SOURCE_ROW].split(":")[1] if self.matching.typed_ids else None
            self.report.conflicts.append(f"{about}: {found}" + (f" (line {line})" if line else ""))
        elif twice := comparing.corrected_twice(ours, theirs, self.matching.prefixed(theirs.header.subject)):
            self.report.corrected_twice.append(f"{about}: {', '.join(twice)}")
        return not found

    def _whole_people(self, keys: Collection[str]) -> set[str]:
        joined = self.matching.identities()
        persons = set(map(joined.person, keys))
        return {key for key in self.matching.labels if joined.person(key) in persons} if keys else set()

    def _erased_by_their_runs(self) -> set[str]:
        """An older export or another table may hold an erased subject under another key. Their runs give them away."""
        labels, keys = self.matching.labels, set()
        for run_id, run in provenances(self.theirs).items() if self.erased else ():
            if run.source_row and run_id not in self.our_runs and mark_of_row(run.source_row) in self.erased:
                self.erased.add(run_id)
            in_their_log = self.matching.typed_ids and mark_in_log(run.source_row or "", labels[run.key]) in self.erased
            if in_their_log and not people.key_of(self.ours, labels[run.key]):
                keys.add(run.key)
        keys |= {place.key for run_id, place in self.their_runs.items() if run_id in self.erased and not place.moved}
        known = self._whole_people(self.matching.labels.keys() - self.matching.new_keys | self.erased) if keys else ()
        return self._whole_people(keys.difference(known))

    def _report_people(self, erased_keys: set[str]) -> None:
        matching, report = self.matching, self.report
        report.conflicts = matching.conflicts + report.conflicts
        report.shared_subjects, report.id_conflicts = matching.taken_for_ours, sorted(matching.causes)
        report.ids_clash = bool(matching.causes & {"equal", "age"})
        if known := matching.without_prefix():
            report.notes.append(f"Here already, and so given no prefix: {some_of(list(map(repr, known)))}.")
        # Format 2 kept only the IDs of erased runs. One who has no others was that subject.
        losing = {place.key for run_id, place in self.our_runs.items() if run_id in self.erased and not place.moved}
        keeping = self._whole_people({at.key for run_id, at in self.our_runs.items() if run_id not in self.erased})
        their_keys = self._whole_people(matching.their_labels) if losing else ()
        self.erased |= (emptied := losing.difference(keeping, their_keys))
        gone = (erased_keys | emptied) - matching.new_keys
        report.erased_at_source = sorted({people.by_key(self.ours, key).id for key in gone})

    def _copy_subjects(self, left_out: set[str]) -> None:
        added = dict(self.theirs.execute("SELECT key, added_at FROM subjects"))
        keys = [key for key in added if key not in left_out]
        for key in keys:
            people.add(self.ours, key, self.matching.labels[key], added[key])
        self.touched.update(self.matching.new_keys - left_out)
        for key, owned in events.of(self.theirs, keys).items():
            self._note_news(key, events.add(self.ours, key, owned))
        for key, link in self.matching.links:
            if not left_out & {key, link.new}:
                events.add(self.ours, key, [link])

    def _note_news(self, key: str, count: int) -> None:
        self.report.subject_changes += count * (key not in self.matching.new_keys)
        if count:
            self.touched.add(key)

    def _copy_segments(self, left_out: set[str]) -> None:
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
                self._note_news(segment.subject, segments.add(self.ours, segment))
                self.touched.add(segment.subject)

    def _update_run(self, run_id: str) -> bool:
        """Returns whether it changed."""
        here, there = self.our_runs[run_id], self.their_runs[run_id]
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
        def here(each: Event) -> Event:
            if each.field == "subject":
                return replace(each, old=self.matching.prefixed(each.old), new=self.matching.prefixed(each.new))
            return replace(each, new=self.segment_ids.get(each.new, each.new)) if each.field == event.MOVED else each

        found = events.of(self.theirs, run_ids)
        return sum(events.add(self.ours, run_id, map(here, amendments)) for run_id, amendments in found.items())

    def _copy_runs(self, places: dict[str, _Place]) -> None:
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

    def _copy_units(self) -> None:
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
