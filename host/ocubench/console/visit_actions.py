"""The visit under way: beginning it, choosing a step, and starting or resuming that step's test."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from ocubench.catalogue import checked_language
from ocubench.console import views
from ocubench.console.navigation import Navigation, StaleRequest
from ocubench.console.subject_actions import SubjectActions
from ocubench.console.web_operator import WebOperator
from ocubench.console.worker import Worker
from ocubench.errors import OcubenchError, UsageError
from ocubench.measurement import Command, resume, take_measurement
from ocubench.measurement.plan import Plan, same_name
from ocubench.measurement.visit import Draft, OpenStep, PlannedVisit
from ocubench.model import values
from ocubench.model.request import Request
from ocubench.model.values import Json
from ocubench.model.visit import Measurement
from ocubench.store import Store
from ocubench.store.questions import DifferentAge
from ocubench.study.progress import subject_progress
from ocubench.study.protocol import Protocol
from ocubench.study.visits import OffProtocol, plan_of, require_on_protocol


class Facts(BaseModel):
    age_years: float | None = None
    lens_left: str | None = None
    lens_right: str | None = None
    acuity_logmar_left: str | None = None  # As typed, in any notation.
    acuity_logmar_right: str | None = None
    diagnosis_left: str | None = None
    diagnosis_right: str | None = None
    language: Annotated[str | None, AfterValidator(checked_language)] = None


class VisitActions:
    def __init__(
        self, navigation: Navigation, store: Store, worker: Worker, subject: SubjectActions, protocol: Protocol | None
    ) -> None:
        self._navigation, self._store, self._worker = navigation, store, worker
        self._subject, self._protocol = subject, protocol
        self._at = 0  # The step on show.
        self._retesting = False  # Every step was done when the visit was taken up, so each is offered again.
        self._run_id: str | None = None  # Of the run that has just ended.
        self._made: set[str] = set()  # The runs of the visit under way.
        self._for_plan: set[str] = set()  # Those of them that were made under its present condition.
        self._told_of: str | None = None  # The subject whose departures from the protocol the operator has seen.

    def view(self) -> dict[str, Json] | None:
        if (visit := self._subject.visit) is None:
            return None
        return views.visit_view(visit, self._at, self._retesting, self._subject.corrections, self._worker.kind)

    def verdict_view(self) -> dict[str, Json]:
        made = self._measurement_of(self._run_id)
        of_visit = self._store.measurements(visit=made.main_run.visit_id) if made else []
        return views.verdict_view(made, self._navigation.outcome) | views.visit_runs(of_visit, self._subject.runs_made)

    def follow_store(self, subject_changed: bool) -> None:
        """Stop a run that is no longer this step's, and leave a screen that a correction has made untrue."""
        navigation, before = self._navigation, self._subject.visit
        if operator := navigation.operator:
            stray = subject_changed or self._subject.is_gone or not before or self._is_disowned(operator.run_id)
            if navigation.screen == "run" and stray:
                operator.order(Command.STOP)
        elif before:
            self._follow_corrections(before)
        elif navigation.screen in ("ready", "verdict"):
            navigation.show("details")
        if before and (visit := self._subject.visit) and (visit.subject != self._told_of or visit.plan != before.plan):
            self._told_of = visit.subject
            self._tell_departures(visit)

    def _follow_corrections(self, visit: PlannedVisit) -> None:
        runs = self._store.runs(subject=visit.subject, with_trials=False)
        conditions = [run.header.condition for run in runs if run.id in self._for_plan]
        if not self._made <= {run.id for run in runs}:
            # Who is in the chair is now in doubt, and so is their answer to the epilepsy question.
            self._ask_again(f"A run of this visit was another subject's. Check that this is {visit.subject}.")
        elif visit.has_lapsed():
            self._ask_again(f"The visit has ended after four idle hours. Check that this is {visit.subject}.")
        elif conditions and not any(same_name(each, visit.plan.condition) for each in conditions):
            self._go_on_as(visit, conditions[-1])
        elif self._navigation.screen == "verdict" and self._is_disowned(self._run_id):
            self._navigation.notice = "The last run was corrected or excluded, and no longer counts for this step."
            self._navigation.show("ready")

    def _is_disowned(self, run_id: str | None) -> bool:
        return run_id is not None and not self._measurement_of(run_id)

    def _ask_again(self, notice: str) -> None:
        self._navigation.notice = notice
        self._subject.visit = self._run_id = None
        if self._navigation.screen in ("ready", "verdict"):
            self._navigation.show("details")

    def _go_on_as(self, visit: PlannedVisit, condition: str | None) -> None:
        plan = visit.plan.model_copy(update={"condition": condition})
        try:
            if self._protocol:
                plan = plan_of(self._store, self._protocol, visit.subject, visit.simulated, condition)
            visit = replace(visit, plan=plan)
            if not visit.steps():
                raise UsageError("Nothing is left to measure.")
            visit = visit.renewed(visit.simulated)
        except OcubenchError:
            self._ask_again("The visit was put right, and cannot go on as it was planned.")
            return
        self._take_up(visit)
        self._navigation.notice = f"The visit goes on {f'as {condition}' if condition else 'with no condition'}."
        if self._navigation.screen in ("ready", "verdict"):
            self._navigation.show("ready")

    def _tell_departures(self, visit: PlannedVisit) -> None:
        """Begin asks about departures from the protocol, but a correction can bring new ones."""
        if not self._protocol:
            return
        for each in subject_progress(self._store, self._protocol, visit.subject, visit.simulated).visits:
            if each.visit == visit.plan.condition and each.off_protocol:
                words = f"Check the study visit: {each.visit} is off protocol ({'; '.join(each.off_protocol)})."
                self._navigation.add_notice(words)

    def begin(
        self,
        epilepsy: Literal["no", "yes", "unsure", "not asked"],
        facts: Facts | None = None,
        plan: Plan | None = None,
        confirmed: Sequence[str] = (),
    ) -> str:
        """In a study the page's plan only names the visit, and the protocol gives the rest."""
        subject, simulated, protocol = self._subject.person.id, self._worker.simulated, self._protocol
        typed, asked = (facts or Facts()).model_dump(), plan or Plan()
        same_person, is_new = DifferentAge.answer in confirmed, self._subject.confirmed_new
        draft = Draft(
            subject,
            self._standing_answer(epilepsy),
            typed,
            same_person,
            is_new,
            asked.condition,
            self._subject.runs_made,
        )

        def make_plan() -> Plan:
            made = plan_of(self._store, protocol, subject, simulated, asked.condition) if protocol else asked
            for request in made.requests(subject):
                self._worker.require_possible(request)
            if protocol and OffProtocol.answer not in confirmed:
                require_on_protocol(self._store, protocol, draft, simulated, str(made.condition))
            return made

        self._take_up(PlannedVisit.begin(self._store, draft, simulated, make_plan))
        self._subject.was_begun, self._subject.warning = True, None
        return "ready"

    def _standing_answer(self, epilepsy: str) -> str:
        """A yes is not stored while it is in doubt who this is. A no at the next try must not replace it."""
        subject = self._subject
        if epilepsy in ("yes", "unsure"):
            subject.warning = epilepsy
        elif subject.warning:
            self._navigation.notice = f"The earlier answer “{subject.warning}” stands. Details can overturn it."
            return subject.warning
        return epilepsy

    def _take_up(self, visit: PlannedVisit) -> None:
        to_do, runs = visit.first_to_do(), self._store.runs(visit=visit.visit_id, with_trials=False)
        self._subject.visit, self._at, self._retesting = visit, to_do or 0, to_do is None
        self._made, self._told_of = {run.id for run in runs}, visit.subject
        self._for_plan = {run.id for run in runs if same_name(run.header.condition, visit.plan.condition)}

    def go_to(self, step: int) -> str:
        self._step(step)
        self._at = step
        return "ready"

    def start(self, correction: str | None = None) -> str:
        """A correction of None is the one already noted for this eye."""
        visit, step = self._ready_step()
        eye, corrections = step.request.eye, self._subject.corrections
        if correction is not None:
            corrections[eye] = values.correction(correction)
        return self._launch(replace(step.request, correction=corrections.get(eye, visit.correction_worn(eye))))

    def next_test(self) -> Callable[[], None] | None:
        """After a test that gave a result: what starts the first one that is still to do, or is to be repeated."""
        with self._navigation.lock:
            screen_version, visit = self._navigation.screen_version, self._subject.visit
            finished = self._navigation.screen == "verdict" and not self._navigation.outcome
            if not (finished and visit) or (step := visit.first_to_do()) is None:
                return None

        def start() -> None:
            self._navigation.act(screen_version, lambda: self.go_to(step))
            self._navigation.act(screen_version + 1, self.start)

        return start

    def resume(self, run: str) -> str:
        """The page names the run that it offered, which may have been corrected since."""
        _, step = self._ready_step()
        if not step.resumable or step.resumable.id != run:
            raise UsageError("That run can no longer be resumed as this test. Start the test again.")
        return self._launch(step.request, run)

    def _step(self, at: int) -> OpenStep:
        if (visit := self._subject.visit) is None:
            raise StaleRequest
        if not 0 <= at < len(steps := visit.steps()):
            raise UsageError("This visit has no such step. Reload the page.")
        return steps[at]

    def _measurement_of(self, run_id: str | None) -> Measurement | None:
        """None once that run is excluded, or no longer of this subject and of the eye on the banner."""
        if not self._subject.visit:
            return None
        request = self._step(self._at).request
        made = self._store.measurements(subject=request.subject, eye=request.eye)
        return next((each for each in made if not each.excluded and any(run.id == run_id for run in each.runs)), None)

    def _ready_step(self) -> tuple[PlannedVisit, OpenStep]:
        self._navigation.require("ready", "verdict")  # Only these show which eye is next.
        if (visit := self._subject.visit) is None:
            raise StaleRequest
        if problem := self._worker.status.problem:
            raise OcubenchError(problem)
        self._subject.visit = visit = visit.renewed(self._worker.simulated)
        step = self._step(self._at)
        self._worker.require_possible(step.request)  # A screen may have been calibrated anew.
        return visit, step

    def _launch(self, request: Request, resumed_id: str | None = None) -> str:
        def conduct(operator: WebOperator) -> None:
            try:
                apparatus = self._worker.apparatus()
                if resumed_id:
                    resume(apparatus, self._store, resumed_id, operator, request.epilepsy)
                else:
                    take_measurement(apparatus, self._store, request, operator)
            finally:
                with self._navigation.lock:
                    self._run_id = operator.run_id
                    if self._run_id:
                        self._made.add(self._run_id)
                        self._for_plan.add(self._run_id)
                        self._subject.runs_made.add(self._run_id)
                        self._subject.corrections.pop(request.eye, None)

        self._navigation.launch(conduct, then="verdict")
        return "run"
