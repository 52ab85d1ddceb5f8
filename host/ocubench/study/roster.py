"""Everyone in a study, and how far each has come."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from ocubench.measurement.plan import same_name
from ocubench.model.names import counted
from ocubench.model.values import folded, today
from ocubench.store import Store
from ocubench.store.reading import Attendance
from ocubench.study.progress import StudyRecord, SubjectProgress, VisitProgress, subject_progress
from ocubench.study.protocol import Protocol

# By the visit that they are counted from: each visit, with its first and last day. The names are folded.
Windows = dict[str, set[tuple[str, int, int]]]


class Roster:
    """Everyone who has a run made under one of the study's names, at the time when this is made."""

    def __init__(self, store: Store, protocol: Protocol) -> None:
        self._store, self._protocol, self._attendances = store, protocol, store.attendances()
        studies = {each.study for each in self._attendances}
        self._our_names = {study for study in studies if any(same_name(study, name) for name in protocol.names)}

    def is_simulated(self) -> bool:
        """Whether the study has runs, but none of a person."""
        return {each.simulated for each in self._attendances if each.study in self._our_names} == {True}

    def progress(self, simulated: bool) -> list[SubjectProgress]:
        """By ID."""
        return [subject_progress(self._store, self._protocol, each, simulated) for each in self._enrolled(simulated)]

    def waiting(self, simulated: bool) -> Iterator[tuple[str, VisitProgress]]:
        """Each visit that can be made today, with its subject's ID. Runs are read only where the dates leave doubt."""
        windows, day = self._windows(), today()
        for subject, attended in self._enrolled(simulated).items():
            if not (open_visits := self._open_visits(attended, windows, day)):
                continue
            conditions = [each.visit for each in attended if folded(each.visit) in open_visits | windows.keys()]
            record = StudyRecord(self._store, self._protocol, subject, simulated, conditions)
            judged = (record.visit(each.name) for each in self._protocol.visits if folded(each.name) in open_visits)
            yield from ((subject, visit) for visit in judged if visit.is_waiting(record.person))

    def renaming(self) -> str | None:
        """Says so if the store has runs of what seems to be this study, under a name that the protocol lacks."""
        planned = {folded(visit.name) for visit in self._protocol.visits}
        of_studies, of_visits = defaultdict(set), defaultdict(set)
        for each in self._attendances:
            if folded(each.visit) in planned:
                if each.study and each.study not in self._protocol.names:
                    of_studies[each.study].add(each.subject)
            elif each.visit and each.study in self._our_names:
                of_visits[each.visit].add(each.subject)
        notices = [self._renamed_study(of_studies)] if of_studies else []
        notices += [
            f"The store has {counted(len(subjects), 'subject')} with the visit {name!r}, which the protocol lacks. "
            "If it was renamed, give it the old name again, or put its runs right."
            for name, subjects in sorted(of_visits.items())
        ]
        return " ".join(notices) or None

    def _enrolled(self, simulated: bool) -> dict[str, list[Attendance]]:
        """By ID. A run made outside any study counts for the visit that its condition names."""
        attended, enrolled = defaultdict(list), set()
        for each in self._attendances:
            if each.simulated == simulated and (each.study is None or each.study in self._our_names):
                attended[each.subject].append(each)
                if each.study:
                    enrolled.add(each.subject)
        return {subject: attended[subject] for subject in sorted(enrolled)}

    def _windows(self) -> Windows:
        """Those of the protocol, and of each earlier version under which somebody was measured."""
        one_of_each = {each.version: each.subject for each in self._attendances if each.study in self._our_names}
        runs = (run for subject in one_of_each.values() for run in self._store.verdicts(subject=subject))
        found: Windows = defaultdict(set)
        for protocol in filter(None, (self._protocol, *(self._protocol.as_of(run.header) for run in runs))):
            for visit in protocol.visits:
                if visit.window_days:
                    found[folded(visit.after or self._protocol.visits[0].name)].add(
                        (folded(visit.name), *visit.window_days)
                    )
        return found

    def _open_visits(self, attended: list[Attendance], windows: Windows, day: date) -> set[str]:
        """The folded names of all that may be waiting on that day, by their dates alone."""
        made = {folded(each.visit) for each in attended if each.has_result}
        found = {folded(self._protocol.visits[0].name)} - made
        for each in attended:
            if each.day == day:
                found.add(folded(each.visit))
            for name, first, last in windows.get(folded(each.visit), ()):
                if first <= (day - each.day).days <= last + (0 if name in made else self._protocol.late_for_days):
                    found.add(name)
        return found

    def _renamed_study(self, subjects: dict[str, set[str]]) -> str:
        name = max(subjects, key=lambda study: len(subjects[study]))
        about = f"The store has {counted(len(subjects[name]), 'subject')} under the study name {name!r}"
        if name in self._our_names:
            return f"{about}. They are counted, because only the spelling differs."
        return f'{about}. If that is this study, add the line formerly = ["{name}"] below its name.'
