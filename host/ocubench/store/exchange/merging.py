"""Merges one store into another in a single transaction. It is a union, so the order of merges does not matter."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.model.run import SOURCE_ROW
from ocubench.model.values import Json, to_json
from ocubench.store import Store
from ocubench.store.erasing import mark_in_log, mark_of_row, purge, scrub
from ocubench.store.exchange import comparing
from ocubench.store.exchange.copying import Copier, places_of_runs
from ocubench.store.exchange.duplicates import drop_duplicates
from ocubench.store.exchange.matching import Matching, would_spread_erasure
from ocubench.store.exchange.merge_report import MergeReport
from ocubench.store.exchange.renaming import aligned, provenances
from ocubench.store.exchange.staging import StagedFile
from ocubench.store.rows import people, projection, runs
from ocubench.store.rows.events import AMONG
from ocubench.tables.layout import some_of

_MOST_DIGITS = 10  # Of an ID that is padded with zeros.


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
                    aligned(ours, as_stored, prefix, typed_ids, same_people) as theirs,
                ):
                    matching = Matching(ours, theirs, prefix, same_people, new_subjects, typed_ids, is_table)
                    report = _Merge(matching).run()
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
    def __init__(self, matching: Matching) -> None:
        self.ours, self.theirs, self.matching, self.report = matching.ours, matching.theirs, matching, MergeReport()
        self.our_runs, self.their_runs = places_of_runs(self.ours), places_of_runs(self.theirs)
        self.erased = matching.erased
        self.copier = Copier(matching, self.report)

    def run(self) -> MergeReport:
        if damaged := next((run_id for run_id in self.their_runs if not values.RUN_ID.fullmatch(run_id)), None):
            raise OcubenchError(f"The file has a run with the damaged ID {damaged[:40]!r}. Get a new copy.")
        self._undo_joins_that_spread_erasure()
        in_both = [run_id for run_id in self.their_runs if run_id in self.our_runs]
        self.report.unchanged = len(identical := self.copier.identical_runs(in_both))
        differing = [run_id for run_id in in_both if run_id not in identical and self._may_update(run_id)]
        erased_aliases = self._other_keys_of_erased()
        self._mark_rows_of_erased(erased_aliases)
        self.matching.match_ids(self._with_joined_keys(self.erased & self.matching.labels.keys()) | erased_aliases)
        erased_keys = self._with_joined_keys(self.erased & self.matching.labels.keys())
        left_out = self._with_joined_keys(self.matching.strangers) & self.matching.new_keys | erased_aliases
        self._report_people(erased_keys)
        self.copier.copy_subjects(left_out)
        self.copier.copy_segments(left_out)
        updated = set()
        for run_id in differing:
            here, there = self.our_runs[run_id], self.their_runs[run_id]
            if there.key not in left_out and self.copier.update_run(run_id, here, there):
                updated.add(run_id)
        new = {run_id: place for run_id, place in self.their_runs.items() if run_id not in self.our_runs}
        gone = erased_keys | erased_aliases
        erased = {run_id for run_id, at in new.items() if run_id in self.erased or at.key in gone}
        # The erased are copied too: purging them afterwards also finds their IDs in other people's notes.
        copied = {run_id: place for run_id, place in new.items() if place.key not in left_out}
        self.copier.copy_runs(copied)
        self.copier.copy_units()
        self.ours.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(each,) for each in sorted(self.erased)])
        self._undo_joins_that_spread_erasure()  # Those that were just copied.
        joined = projection.refresh_identities(self.ours)
        projection.refresh_people(self.ours, self.copier.touched | joined)
        rejoined = {run_id for run_id, at in self.their_runs.items() if at.key in joined} - new.keys()
        self._drop_duplicates_and_count(copied.keys() - erased, updated | rejoined)
        labels = {self.matching.labels[new[run_id].key] for run_id in erased if new[run_id].key in gone}
        self._note_moved_runs_lost(erased | self.erased.intersection(self.our_runs), gone)
        self._note_runs_under_mistyped_ids(copied.keys() - erased)
        return replace(self.report, erased=len(erased), erased_subjects=sorted(labels))

    def _undo_joins_that_spread_erasure(self) -> None:
        for owner, join in projection.joins(self.ours):
            if would_spread_erasure(owner, join, self.erased):
                self.ours.execute("DELETE FROM events WHERE owner = ? AND field = ?", (owner, join.field))
                self.ours.execute("UPDATE subjects SET person = key, listed = 1 WHERE key = ?", [owner])
                projection.refresh_people(self.ours, {owner, join.new} | projection.refresh_identities(self.ours))

    def _note_runs_under_mistyped_ids(self, added: set[str]) -> None:
        """The site may have repeated its slip, or have given the ID to somebody else since."""
        mistyped, named = self.matching.identities().mistyped, []
        for run_id in sorted(added):
            if (place := self.their_runs[run_id]).key in mistyped and not place.moved:
                person = people.by_key(self.ours, place.key).id
                named.append(f"run {run_id} of {self.matching.labels[place.key]!r} is under {person!r}")
        if named:
            self.report.notes.append(
                f"An ID that was corrected here is still in use there, so {some_of(named)}. "
                "If that is another person, move the run with `ocubench correct`."
            )

    def _note_moved_runs_lost(self, erased: set[str], gone: set[str]) -> None:
        """One store may have moved a run to somebody else, while the other erased it with its first subject."""
        found = self.ours.execute(f"SELECT id, subject, person FROM placed_runs WHERE id {AMONG}", [to_json([*erased])])
        if named := sorted(f"run {run_id} of {subject!r}" for run_id, subject, person in found if person not in gone):
            self.report.notes.append(f"Erased under another ID, and so lost to a subject who stays: {some_of(named)}.")

    def _drop_duplicates_and_count(self, added: set[str], changed: set[str]) -> None:
        report = self.report
        if (added or changed) and self.our_runs.keys() - self.their_runs.keys():
            read_now = added if self.matching.typed_ids else ()
            dropped, notes = drop_duplicates(self.ours, added | changed, self.their_runs, read_now)
            kept = {run_id for each in dropped.values() for run_id in each}
            report.unchanged += len(added & dropped.keys())
            report.updated += len(added & kept)
            report.notes += notes
            added = added - kept - dropped.keys()
        report.added, report.undated = len(added), sum(self.their_runs[run_id].day is None for run_id in added)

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

    def _with_joined_keys(self, keys: Collection[str]) -> set[str]:
        joined = self.matching.identities()
        persons = set(map(joined.person, keys))
        return {key for key in self.matching.labels if joined.person(key) in persons} if keys else set()

    def _other_keys_of_erased(self) -> set[str]:
        """An older export or another table may hold an erased subject under another key. The runs identify them."""
        labels, keys, rows_by_key = self.matching.labels, set(), {}
        for run_id, run in provenances(self.theirs).items() if self.erased else ():
            if run.source_row and run_id not in self.our_runs and mark_of_row(run.source_row) in self.erased:
                self.erased.add(run_id)
            rows_by_key[run.key] = run.source_row or ""
        for key, row in rows_by_key.items() if self.matching.typed_ids else ():
            in_their_log = any(mark_in_log(row, each) in self.erased for each in _with_any_zeros(labels[key]))
            if in_their_log and not people.key_of(self.ours, labels[key]):
                keys.add(key)
        keys |= {place.key for run_id, place in self.their_runs.items() if run_id in self.erased and not place.moved}
        known = (
            self._with_joined_keys(self.matching.labels.keys() - self.matching.new_keys | self.erased) if keys else ()
        )
        return self._with_joined_keys(keys.difference(known))

    def _mark_rows_of_erased(self, keys: set[str]) -> None:
        """Once an erased subject is recognised in a log, they stay out of it under any options."""
        for run in provenances(self.theirs).values() if keys and self.matching.typed_ids else ():
            if run.key in keys and run.source_row:
                self.erased |= {mark_of_row(run.source_row), mark_in_log(run.source_row, self.matching.labels[run.key])}

    def _report_people(self, erased_keys: set[str]) -> None:
        matching, report = self.matching, self.report
        report.conflicts = matching.conflicts + report.conflicts
        report.shared_subjects, report.id_conflicts = matching.taken_for_ours, sorted(matching.causes)
        report.ids_clash = bool(matching.causes & {"equal", "age"})
        if known := matching.without_prefix():
            report.notes.append(f"Here already, and so given no prefix: {some_of(list(map(repr, known)))}.")
        # Format 2 kept only the IDs of erased runs. A subject who loses every run is the one who was erased.
        losing = {place.key for run_id, place in self.our_runs.items() if run_id in self.erased and not place.moved}
        keeping = self._with_joined_keys({at.key for run_id, at in self.our_runs.items() if run_id not in self.erased})
        their_keys = self._with_joined_keys(matching.their_labels) if losing else ()
        self.erased |= (emptied := losing.difference(keeping, their_keys))
        gone = (erased_keys | emptied) - matching.new_keys
        report.erased_at_source = sorted({people.by_key(self.ours, key).id for key in gone})


def _with_any_zeros(label: str) -> set[str]:
    """A spreadsheet may have dropped or added the zeros before an ID's number."""
    if not (found := re.fullmatch(r"(\D*)0*(\d+)", label)):
        return {label}
    return {label, *(found[1] + found[2].zfill(width) for width in range(1, _MOST_DIGITS + 1))}
