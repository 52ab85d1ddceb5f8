"""The results and history screens: opening a visit, putting its runs right, and its PDF."""

from collections.abc import Sequence

from pydantic import BaseModel

from ocubench.console.navigation import Navigation, StaleRequest
from ocubench.console.subject_actions import SubjectActions, signed
from ocubench.model.names import details_taken_along
from ocubench.model.values import Json
from ocubench.report.patient.page import file_name, patient_pdf
from ocubench.store import Store
from ocubench.store.questions import DifferentAge, SimilarSubject


class Labels(BaseModel):
    subject: str | None = None
    eye: str | None = None
    correction: str | None = None
    lens_right: str | None = None
    lens_left: str | None = None
    condition: str | None = None
    whole_visit: bool = False


class HistoryActions:
    def __init__(self, navigation: Navigation, store: Store, subject: SubjectActions) -> None:
        self._navigation, self._store, self._subject = navigation, store, subject

    def show_history(self, visit: str | None = None) -> str:
        """Without a visit: the one under way, or the one already open where results and history change places."""
        if self._subject.id is None:
            raise StaleRequest
        under_way = self._subject.visit
        if visit or self._navigation.screen not in ("results", "history"):
            self._subject.opened_id = visit or (under_way.visit_id if under_way else None)
        return "history"

    def show_results(self, visit: str | None = None) -> str:
        self.show_history(visit)
        return "history" if self._subject.history.masked else "results"

    def set_baseline(self, visit: str | None = None) -> None:
        if (history := self._subject.history).masked:
            raise StaleRequest
        self._store.set_baseline(history.subject, visit)

    def correct(self, run: str, changes: Labels, reason: str, by: str, confirmed: Sequence[str] = ()) -> None:
        """`confirmed` names the questions of earlier tries that the operator has answered with yes."""
        history, is_new = self._subject.history, SimilarSubject.answer in confirmed
        history.measurement_of(run)
        if changes.subject is not None and not is_new and not self._store.look_up_subject(changes.subject).key:
            raise SimilarSubject(f"There is no subject {changes.subject} yet. Is this ID right?")
        answers: dict[str, Json] = {"same_person": DifferentAge.answer in confirmed, "new_subject": is_new}
        visit = self._store.visit(str(self._store.run(run).visit_id))
        self._store.correct_run(run, reason, by=signed(by), **changes.model_dump(exclude_none=True) | answers)
        owner = self._store.run(run).header.subject
        if owner != history.subject and not self._subject.follow_store():
            if not self._store.subject(history.subject):  # The misspelt ID went with its last run.
                self._subject.call_up(owner)
                self._navigation.screen = "history"
            self._navigation.notice = f"The {'visit' if changes.whole_visit else 'run'} now belongs to subject {owner}."
        if owner != history.subject and (taken := details_taken_along(visit, self._store.visit(visit.id))):
            self._navigation.add_notice(taken)
        if changes.subject or changes.lens_right or changes.lens_left:
            self._tell_doubts({history.subject, owner})

    def _tell_doubts(self, subjects: set[str]) -> None:
        """A later visit may have taken over the age or the lens of the one that was put right."""
        for run in (each for subject in sorted(subjects) for each in self._store.runs_in_doubt(subject)):
            self._navigation.add_notice(
                f"The age or lens at {run.header.subject}'s visit of {run.day} does not fit their record. Check it."
            )

    def set_excluded(self, run: str, excluded: bool, reason: str, by: str, alone: bool = False) -> None:
        """Every part of the run's measurement, or the run `alone`."""
        change = self._store.exclude_run if excluded else self._store.include_run
        change(run, reason, signed(by), alone)

    def report(self) -> tuple[str, bytes]:
        """The name and content of the PDF. The lock keeps a run from starting under this work."""
        with self._navigation.lock:
            self._navigation.require("results")
            if not (summary := self._subject.history.summary):
                raise StaleRequest
            return file_name(summary), patient_pdf(summary)
