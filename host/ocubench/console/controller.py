"""Puts the console's parts together, and gathers from them the state that the page shows."""

from dataclasses import asdict
from typing import Literal

from ocubench.calibration.check import WARNING
from ocubench.console import views
from ocubench.console.apparatus_actions import ApparatusActions
from ocubench.console.change_feed import ChangeFeed
from ocubench.console.history_actions import HistoryActions
from ocubench.console.instrument_worker import InstrumentWorker
from ocubench.console.masking import masked
from ocubench.console.navigation import Navigation
from ocubench.console.plan_form import option_fields
from ocubench.console.screen_worker import ScreenWorker
from ocubench.console.seat import Seat
from ocubench.console.study_views import StudyViews
from ocubench.console.subject_actions import SubjectActions
from ocubench.console.visit_actions import VisitActions
from ocubench.console.wording import explained
from ocubench.console.worker import Worker
from ocubench.measurement import Command
from ocubench.measurement.visit import last_settings, open_visit
from ocubench.model.run import SCREEN_PORT
from ocubench.model.values import Json
from ocubench.store import Store
from ocubench.study.protocol import Protocol


class Controller:
    def __init__(
        self, port: str | None, store: Store, protocol: Protocol | None = None, language: str | None = None
    ) -> None:
        """`language` is offered for a subject who has none yet."""
        self.store, self.feed, self._language = store, ChangeFeed(), language
        self.study = StudyViews(store, protocol) if protocol else None
        self._masked = bool(protocol and protocol.masked)
        self.monitor = ScreenWorker(port, store, self.feed) if port and port.startswith(SCREEN_PORT) else None
        self.worker: Worker = self.monitor or InstrumentWorker(port, store, self.feed)
        first_screen = "setup" if self.monitor and not self.monitor.is_ready else "find"
        self.navigation = navigation = Navigation(first_screen, self.worker, self.feed, self._follow_store)
        self.subject = SubjectActions(navigation, store, self._masked)
        self.visit = VisitActions(navigation, store, self.worker, self.subject, protocol)
        if self.monitor:
            self.monitor.next_test = self.visit.next_test
        self.history = HistoryActions(navigation, store, self.subject)
        self.apparatus = ApparatusActions(navigation, self.worker)
        self.seat = Seat(self.worker, self.feed)
        self._revision: object = None  # Of the store, when it was last shown.

    def order(self, command: Command) -> None:
        if operator := self.navigation.operator:
            operator.order(command)

    def enter_row(self, row: int, letters: list[str | None] | Literal["undo", "finish"]) -> None:
        if operator := self.navigation.operator:
            operator.enter(row, None if letters == "finish" else letters)

    def close(self) -> None:
        """The subject is left too, so that nothing stays of a visit with no run."""
        self.order(Command.STOP)
        self.worker.close()
        with self.navigation.lock:
            self.navigation.notice = None
            self.subject.leave()

    def store_has_changed(self) -> bool:
        return self.store.revision() != self._revision

    def view(self) -> dict[str, Json]:
        navigation = self.navigation
        with navigation.lock:
            self._revision = self.store.revision()
            self._follow_store()
            self.apparatus.offer_check_if_due()
            own_view = self._screen_view()
            person = self.subject.person if self.subject.id else None
            view = {
                "screen": navigation.screen,
                "screen_version": navigation.screen_version,
                "notice": navigation.notice,
                "instrument": asdict(self.worker.status) | {"simulated": self.worker.simulated},
                "monitor": self.monitor and self.monitor.view(),
                "seat": self.seat.view(),
                "subject": person and views.subject_view(person, bool(self.store.subject(person.id))),
                "visit": views.read_aloud(self.visit.view(), person),
                "run": navigation.operator and views.read_aloud(navigation.operator.view(), person),
                "masked": self._masked,
                "study_visits": self.study and self.study.visit_names,
                **own_view,
            }
            return masked(view) if self._masked else view

    def _screen_view(self) -> dict[str, Json]:
        """What only the current screen needs."""
        study, simulated, outcome = self.study, self.worker.simulated, self.navigation.outcome
        match self.navigation.screen:
            case "find":
                return {"study": study and study.overview(self.worker)}
            case "details":
                subject = self.subject.person.id
                taken_up = open_visit(self.store, subject, simulated)
                earlier = taken_up.plan if taken_up else last_settings(self.store, subject, simulated)
                planning = views.planning_view(taken_up, earlier)
                planning["study"] = study and study.planning(subject, simulated, taken_up, self.subject.study_visit)
                planning["facts"] = (visit := self.store.open_visit(subject, simulated)) and vars(visit.facts)
                planning |= views.languages_view(self._language)
                return {"options": option_fields(earlier, self.worker), **planning}
            case "verdict":
                return self.visit.verdict_view()
            case "check" | "setup":
                return {"check_warning": WARNING, "outcome": outcome and asdict(outcome)}
            case "results" | "history":
                return self._stored_results_view()
        return {}

    def _stored_results_view(self) -> dict[str, Json]:
        """One record that cannot be shown must not shut the operator out of the console."""
        try:
            if self.navigation.screen == "results":
                return views.results_view(self.subject.history)
            return views.history_view(self.subject.history, self.subject.runs_made)
        except Exception as error:
            self.navigation.show(self.subject.back())
            self.navigation.notice = f"These results cannot be shown. {explained(error)}"
            return self._screen_view()

    def _follow_store(self) -> None:
        """Leave a screen that a change to the store has made untrue."""
        subject_changed = self.subject.follow_store()
        if self.subject.is_gone and not self.navigation.operator:
            gone = f"Subject {self.subject.id} is no longer in the store"
            self.navigation.notice = f"{gone}: the ID was corrected or erased."
            self.subject.forget()
            self.navigation.show("find")
        self.visit.follow_store(subject_changed)
        if self.monitor and self.navigation.screen not in ("run", "verdict", "calibrating", "setup"):
            self.monitor.forget_ending()
