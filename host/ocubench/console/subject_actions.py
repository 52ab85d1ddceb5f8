"""The subject at hand: calling one up, their details, and leaving them."""

from collections.abc import Sequence

from ocubench.console.history import History
from ocubench.console.navigation import Navigation, StaleRequest
from ocubench.errors import OcubenchError
from ocubench.measurement.visit import PlannedVisit, abandon_unused_visits
from ocubench.model.subject import Subject
from ocubench.model.values import required_text, subject_id
from ocubench.store import Store


class SubjectActions:
    def __init__(self, navigation: Navigation, store: Store, masked: bool) -> None:
        self._navigation, self._store, self._masked = navigation, store, masked
        self.id: str | None = None
        self.opened_id: str | None = None  # The stored visit that the operator chose to look at.
        self._history: History | None = None
        self._is_new = False
        self.confirmed_new = False  # The operator has said that this is somebody new, whatever IDs it resembles.
        self.study_visit: str | None = None  # Chosen from the list of those that are due.
        self.visit: PlannedVisit | None = None  # Once it is begun.
        self.was_begun = False  # Since they were called up, even if the operator has gone back to the details.
        self.warning: str | None = None  # A yes or an unsure with which no visit has yet begun.
        self.corrections: dict[str, str | None] = {}  # As typed for an eye, until a run has stored it.
        self.runs_made: set[str] = set()  # Since they were called up, and so with one person in the chair.

    @property
    def person(self) -> Subject:
        """A new subject is stored only once the visit begins."""
        if self.id is None:
            raise StaleRequest
        return self._store.subject(self.id) or Subject(self.id)

    @property
    def history(self) -> History:
        current = History(self._store, self._store.revision(), self.person.id, self.opened_id, self._masked)
        if self._history is None or self._history != current:
            self._history = current
        return self._history

    @property
    def is_gone(self) -> bool:
        """Corrected or erased since they were called up."""
        return self.id is not None and bool(self.visit or not self._is_new) and not self._store.subject(self.id)

    def follow_store(self) -> bool:
        """Go with a visit that was put right to another subject, or a subject who was joined. Returns whether so."""
        if (last := self.id) is None:
            return False
        try:
            visit = self.visit and self.visit.followed()
        except OcubenchError:  # Erased.
            visit, self._is_new = None, False
        self.visit, now = visit, visit.subject if visit else self.person.id
        if now == last:
            return False
        joined = last in self._store.known_subject(now).former_ids
        self._navigation.notice = f"{last} is now part of {now}." if joined else f"The visit goes on under {now}."
        self.id, self.opened_id, self._is_new = now, None, False
        return True

    def forget(self) -> None:
        self.id = self.visit = None

    def call_up(self, subject: str | None) -> None:
        """Nothing carries over from the last subject."""
        if subject != (last := self.id):
            if last and self._is_new and self._store.drop_if_unused(last):
                self._navigation.notice = f"Nothing was measured under the new ID {last}, so it was dropped."
            elif last and abandon_unused_visits(self._store, last, open_too=self.was_begun):
                self._navigation.notice = f"Nothing was measured, so the details typed for {last} were not kept."
            if subject and abandon_unused_visits(self._store, subject, open_too=False):
                self._navigation.add_notice(f"Nothing was measured at {subject}'s last visit, so its details are gone.")
            self.id, self.opened_id = subject, None
            self._is_new = subject is not None and not self._store.subject(subject)
            self.corrections, self.runs_made, self.warning = {}, set(), None
            self.confirmed_new = self.was_begun = False
        self.visit = self.study_visit = None

    def choose(self, subject: str, new_subject: bool = False, visit: str | None = None) -> str:
        """`visit` is the study's visit that was clicked in the list of those due."""
        typed = subject_id(subject)
        confirmed = new_subject or (self.confirmed_new and typed == self.id)
        person = self._store.look_up_subject(typed, confirmed)
        self.call_up(person.id)
        self.confirmed_new, self.study_visit = confirmed, visit
        if person.id != typed:
            self._navigation.notice = f"{typed} is now part of {person.id}."
        return "details"

    def leave(self) -> str:
        self.call_up(None)
        return "find"

    def back(self) -> str:
        return "ready" if self.visit else "details" if self.id else "find"

    def overturn_epilepsy(self, reason: str, by: str) -> str:
        self._store.overturn_epilepsy(self.person.id, required_text(reason, "reason"), signed(by))
        self.warning = None
        self.visit, self._navigation.notice = None, "The earlier answer is overturned. Ask the question again."
        return "details"

    def join(self, duplicate: str, into: str, reason: str, by: str, confirmed: Sequence[str] = ()) -> str:
        person = self._store.join_subjects(duplicate, into, reason, same_person=bool(confirmed), by=signed(by))
        self.follow_store()
        self.call_up(person.id)
        self._is_new, self._navigation.notice = False, f"{duplicate} is now part of {person.id}."
        return "history"


def signed(by: str) -> str:
    """A clinic's computer has one login for everyone, so the page always asks for a name."""
    return required_text(by, "operator's name")
