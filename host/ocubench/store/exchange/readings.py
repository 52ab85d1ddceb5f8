"""A file that is imported twice may be understood differently each time. This finds and compares such readings."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import time
from itertools import chain

from ocubench.model import values
from ocubench.model.event import READING, latest
from ocubench.model.names import EYE_NAMES
from ocubench.model.run import StoredRun
from ocubench.model.values import agree, to_json
from ocubench.store.exchange.comparing import as_made, figures_of, label_of, moment_of, same_result
from ocubench.store.exchange.renaming import Provenance, provenances
from ocubench.store.rows import runs
from ocubench.store.rows.events import AMONG

_SHARE_OF_A_VERSION = 0.75  # A printout of the baseline and the latest visit has half of the one before.
FEWEST_ALIKE = 4  # Fewer figures may agree by chance.
_SETTINGS = ("apparatus", "task", "luminance_cd_m2", "glare_lux", "unit_id", "correction")


@dataclass(eq=False)
class Reading:
    """An imported run, as one import understood its rows."""

    run: StoredRun
    origin: Provenance
    in_log: bool  # Whether it is from some version of the log that is being imported.
    is_incoming: bool
    read_at: str  # When it was last preferred to another reading, if ever.

    @property
    def labels_as_read(self) -> tuple[str, str, str | None]:
        return self.origin.id_as_read, as_made(self.run, "eye"), as_made(self.run, "condition")

    @property
    def labels(self) -> tuple[str, str, str | None]:
        return self.run.header.subject, self.run.header.eye, self.run.header.condition

    @property
    def is_timed(self) -> bool:
        """Whether its file gave the time of day as well as the date."""
        return self.run.day is not None and self.run.local_start.time() != time()

    def places_in_log(self) -> set[object]:
        """A log may have been sorted again, so a row is known by its date as well as by its line."""
        return {each for each in (self.origin.cell, moment_of(self.run)) if each and self.in_log}

    def rank(self) -> tuple[bool, bool, bool, int, bool, str]:
        """A fuller reading ranks higher. Every store ranks alike, so the order of merges does not matter."""
        run, corrected = self.run, self.labels != self.labels_as_read
        return bool(run.day), self.is_timed, bool(as_made(run, "condition")), len(figures_of(run)), corrected, run.id


Pairs = dict[Reading, list[Reading]]


def load_readings(
    connection: sqlite3.Connection, incoming: Collection[str], in_file: Collection[str], read_now: Collection[str]
) -> list[Reading]:
    """The incoming runs, and the stored ones that the source lacks, where they share a match key or a log."""
    imported = {run_id: origin for run_id, origin in provenances(connection).items() if origin.imported}
    versions = _versions_of_log(imported, in_file, read_now)
    sides = [[each for each in imported if each in incoming], [each for each in imported if each not in in_file]]
    match_keys = {each: x.match_keys() | ({"log"} if x.file in versions else set()) for each, x in imported.items()}
    shared = set.intersection(*({key for each in side for key in match_keys[each]} for side in sides))
    chosen = [each for each in chain(*sides) if match_keys[each] & shared]
    now, found = values.timestamp(), []
    for run in runs.where(connection, f"id {AMONG}", to_json(chosen)):
        last = latest(run.amendments, READING)
        read_at = now if run.id in read_now else last.at if last else ""
        origin = imported[run.id]
        found.append(Reading(run, origin, origin.file in versions, run.id in incoming, read_at))
    return found


def _versions_of_log(imported: dict[str, Provenance], in_file: Collection[str], read_now: Collection[str]) -> set[str]:
    """The file being read, and its earlier versions: the files of any one name whose runs it mostly contains."""
    new = [origin for run_id, origin in imported.items() if run_id in read_now]
    figures = {(origin.cell, origin.result_checksum) for origin in new}
    logs: dict[str, dict[str, Provenance]] = defaultdict(dict)
    for run_id, origin in imported.items():
        if new and origin.source_row and run_id not in read_now:
            logs[origin.log][run_id] = origin
    found = {origin.file for origin in new}
    for log in logs.values():
        known = {run_id for run_id in log if run_id in in_file}
        # Under another prefix or instrument a run has another ID, but the same figures in the same cell.
        alike = {run_id for run_id, origin in log.items() if (origin.cell, origin.result_checksum) in figures}
        different_figures = {log[run_id].result_checksum for run_id in alike}
        kept = known | alike if len(different_figures) >= FEWEST_ALIKE else known
        if len(kept) >= _SHARE_OF_A_VERSION * len(log):
            found.update(origin.file for origin in log.values())
    return found


def find_candidates(readings: list[Reading]) -> Pairs:
    """For each reading, those on the other side that could be of the same measurement. The fullest come first."""
    readings = sorted(readings, key=Reading.rank, reverse=True)
    groups: dict[tuple[object, ...], list[Reading]] = defaultdict(list)

    def group(reading: Reading, match_key: object, is_incoming: bool) -> list[Reading]:
        return groups[match_key, is_incoming, reading.run.header.test, reading.run.header.simulated]

    keys = {each: sorted(each.origin.match_keys() | each.places_in_log(), key=str) for each in readings}
    for each in readings:
        for key in keys[each]:
            group(each, key, each.is_incoming).append(each)
    return {
        each: list(dict.fromkeys(chain(*(group(each, key, not each.is_incoming) for key in keys[each]))))
        for each in readings
    }


def contradictions(one: Reading, other: Reading) -> set[str]:
    """The labels that both readings have, and that differ both as they were read and as they were corrected."""
    found = {name for name in _SETTINGS if _clash(label_of(one.run, name), label_of(other.run, name))}
    for name in ("eye", "condition"):
        ours, theirs = ({as_made(each.run, name), label_of(each.run, name)} for each in (one, other))
        if ours.isdisjoint(theirs) and _clash(label_of(one.run, name), label_of(other.run, name)):
            found.add(name)
    both_timed = one.is_timed and other.is_timed
    if _clash(*(moment_of(each.run) if both_timed else each.run.day for each in (one, other))):
        found.add("date")
    if one.origin.person != other.origin.person and one.origin.id_as_read != other.origin.id_as_read:
        found.add("subject")
    return found


def _clash(one: object, other: object) -> bool:
    return one is not None and other is not None and not agree(one, other)


def is_same_cell(one: Reading, other: Reading) -> bool:
    """Of one unchanged file."""
    return bool(one.origin.source_row) and one.origin.source_row == other.origin.source_row


def is_same_row(one: Reading, other: Reading) -> bool:
    """Of one file; or, as far as can be told, of two versions of a log that differ in at most one of its labels."""
    if is_same_cell(one, other):
        return True
    is_near = one.origin.file != other.origin.file and one.places_in_log() & other.places_in_log()
    return bool(is_near) and len(contradictions(one, other)) <= 1


def with_same_data(connection: sqlite3.Connection, old: Reading, better: list[Reading]) -> list[Reading]:
    """The one with the same data, or several whose trials `old` pooled because it lacked dates or conditions."""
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


def _answers(connection: sqlite3.Connection, reading: Reading) -> list[str]:
    def rounded(number: str) -> str:  # A spreadsheet may have saved the file again, with fewer digits.
        return f"{float(number):.6g}"

    trials = runs.by_id(connection, reading.run.id, with_trials=True).trials
    texts = (json.dumps([trial.stimulus, trial.response], sort_keys=True) for trial in trials)
    return [str(json.loads(text, parse_float=rounded, parse_int=rounded)) for text in texts]


def described(run: StoredRun) -> str:
    """Without the subject's ID, which an erasure could not find here."""
    header = run.header
    return ", ".join(filter(None, (EYE_NAMES[header.eye].lower(), run.when, header.condition, header.apparatus)))
