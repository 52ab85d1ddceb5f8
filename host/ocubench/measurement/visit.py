"""Leads a visit: what is planned, what is done, and what can be resumed. All of it is read from the store each time."""

from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from pydantic import ValidationError

from ocubench.apparatus.clearance import FlickerBarred, note_answer
from ocubench.definitions import TestDefinition, definition_of
from ocubench.definitions.repeats import combined
from ocubench.errors import UsageError
from ocubench.measurement.measuring import require_not_withdrawn, why_not_resumable
from ocubench.measurement.plan import FixedPlan, Plan, Step, same_name, shared_options, steps_of, stored_plan
from ocubench.model.run import StoredRun
from ocubench.model.values import Json, optional_text, timestamp
from ocubench.model.visit import Measurement, Visit, is_recent
from ocubench.store import Store
from ocubench.store.questions import DifferentAge, require_one_age

_NOT_ASKED = "not asked"


@dataclass(frozen=True)
class OpenStep(Step):
    """A step of the visit under way."""

    resumable: StoredRun | None
    barred: bool  # It flickers, and a yes or an unsure has been stored since the visit was planned.

    @property
    def definition(self) -> TestDefinition:
        return definition_of(self.request.test)

    @property
    def interrupted(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].result is None

    @property
    def best(self) -> Measurement | None:
        """The usable attempts combined; failing that the newest finished one; failing that the newest."""
        return combined(self.attempts) if self.attempts else None


@dataclass(frozen=True)
class Draft:
    """What the operator has typed for a visit. None of it is stored until the visit is begun."""

    subject: str
    epilepsy: str
    facts: dict[str, Json]  # Those that `Store.set_subject` takes.
    same_person: bool = False
    new_subject: bool = False
    condition: str | None = None
    runs_made: Set[str] = frozenset()  # Since the ID was last entered, and so with this person in the chair.


@dataclass(frozen=True)
class PlannedVisit:
    store: Store
    visit_id: str
    subject: str
    simulated: bool
    plan: Plan
    epilepsy: str  # As it stood when the visit was begun or taken up. A later yes bars each flicker as it comes.

    @classmethod
    def begin(cls, store: Store, draft: Draft, simulated: bool, make_plan: Callable[[], Plan]) -> Self:
        """Begin a visit, or give the open one this plan.

        While it is in doubt who this is, nothing is stored. After that a yes is kept, even if the plan is refused.
        """
        person, epilepsy = store.look_up_subject(draft.subject, draft.new_subject), draft.epilepsy
        if not draft.same_person:
            require_one_age(person, timestamp(), draft.facts.get("age_years"))
            _require_no_relabelling(store, person.id, simulated, draft)
        if epilepsy not in ("no", _NOT_ASKED):
            note_answer(store, store.add_subject(person.id, draft.new_subject).id, epilepsy, simulated)
        require_not_withdrawn(store, person.id)
        plan = make_plan()
        plan = plan.model_copy(update={"condition": optional_text(plan.condition, "condition")})
        if not plan.requests(person.id):
            raise UsageError("Nothing is planned. Tick at least one test and one eye.")
        with store.transaction():
            store.add_subject(person.id, draft.new_subject)
            visit = _plan_with_facts(store, person.id, simulated, plan, draft.facts)
            if epilepsy == "no":
                note_answer(store, person.id, epilepsy, simulated)
            person = store.known_subject(person.id)
            standing = person.epilepsy if person.barred_from_flicker else epilepsy
            planned = cls(store, visit.id, visit.subject, simulated, plan, str(standing))
            if not planned.steps():
                raise FlickerBarred(
                    "Flicker needs a clear no to the epilepsy question. Tick contrast sensitivity, which has none."
                )
        return planned

    def followed(self) -> Self:
        """As it stands now: the visit may have been put right to another subject, or its subject joined."""
        visit = self.store.visit(self.visit_id)
        return replace(self, visit_id=visit.id, subject=visit.subject)

    def has_lapsed(self) -> bool:
        """If so, nobody knows who is in the chair, and the epilepsy answer no longer holds."""
        return not is_recent(self.store.visit(self.visit_id).active_at)

    def renewed(self, simulated: bool) -> Self:
        """Store the plan. Call before measuring: the visit may have been begun before the apparatus was known."""
        require_not_withdrawn(self.store, self.subject)
        visit = self.store.plan_visit(self.subject, simulated, self.plan.model_dump(mode="json"))
        return replace(self, visit_id=visit.id, simulated=simulated)

    def left_out(self) -> list[TestDefinition]:
        """The planned tests that the epilepsy answer rules out."""
        tests = map(definition_of, dict.fromkeys(request.test for request in self.plan.requests(self.subject)))
        return [] if self.epilepsy in ("no", _NOT_ASKED) else [test for test in tests if test.flickers]

    def steps(self) -> list[OpenStep]:
        made = self.store.measurements(subject=self.subject, simulated=self.simulated)
        left_out, person = {test.name for test in self.left_out()}, self.store.subject(self.subject)
        planned = steps_of(self.plan, self.subject, made, self.visit_id)
        warned = bool(person and person.barred_from_flicker)
        return [self._opened(step, warned) for step in planned if step.request.test not in left_out]

    def first_to_do(self) -> int | None:
        """The step that was interrupted, or else the first that is not done."""
        steps = list(enumerate(self.steps()))
        to_do = [at for at, step in steps if step.resumable] + [at for at, step in steps if not step.done]
        return next(iter(to_do), None)

    def correction_worn(self, eye: str) -> str | None:
        """At the eye's last run, in this visit or an earlier one, unless the eye may have another lens by now."""
        alike = {"subject": self.subject, "eye": eye, "simulated": self.simulated, "excluded": False}
        last = next(iter(self.store.runs(limit=1, with_trials=False, **alike)), None)
        lens = self.store.visit(self.visit_id).facts.of_eye("lens", eye)
        same_eye = last and (last.lens == lens or (last.lens is None and lens != "implant"))
        return last.header.correction if last and same_eye else None

    def _opened(self, step: Step, warned: bool) -> OpenStep:
        last = step.attempts[-1].main_run if step.attempts else None
        resumable = last if last and not why_not_resumable(self.store, last) else None
        barred = warned and definition_of(step.request.test).flickers
        return OpenStep(replace(step.request, epilepsy=self.epilepsy), step.attempts, resumable, barred)


def _require_no_relabelling(store: Store, subject: str, simulated: bool, draft: Draft) -> None:
    """New details correct the open visit's runs. Those made before the ID was entered may be another person's."""
    going_on = store.open_visit(subject, simulated)
    for run in store.runs(visit=going_on.id, with_trials=False) if going_on else []:
        age_years, lens = draft.facts.get("age_years"), draft.facts.get(f"lens_{run.header.eye}")
        is_surgery = lens == "implant" and run.lens and not same_name(run.header.condition, draft.condition)
        differs = {
            "age": age_years is not None and (run.age_years is None or int(age_years) != int(run.age_years)),
            "lens": lens not in (None, run.lens or "unknown") and not is_surgery,
        }
        if run.id not in draft.runs_made and (changed := [name for name in differs if differs[name]]):
            raise DifferentAge(
                f"Subject {subject} was measured at {run.local_start:%H:%M}, and these details would change the "
                f"{' and '.join(changed)} of that result. Is this the same person?"
            )


def _plan_with_facts(store: Store, subject: str, simulated: bool, plan: Plan, facts: dict[str, Json]) -> Visit:
    """The facts belong to the visit, so they go with it if it turns out to be somebody else's."""
    before, fields = store.known_subject(subject), plan.model_dump(mode="json")
    going_on = store.open_visit(subject, simulated)
    measured = store.runs(visit=going_on.id, with_trials=False) if going_on else []
    if not all(same_name(run.header.condition, plan.condition) for run in measured):
        # Under another condition, such as postop after preop, a new lens is news and not a correction.
        store.set_subject(subject, lens_left=facts.get("lens_left"), lens_right=facts.get("lens_right"))
    visit = store.plan_visit(subject, simulated, fields)
    after = store.set_subject(subject, same_person=True, correcting=True, **facts)
    lasting = ("age_years", "lens_left", "lens_right", "language")
    changed = any(getattr(before, name) != getattr(after, name) for name in lasting)
    if simulated and changed and store.count_runs(subject=subject, simulated=False):
        raise UsageError(
            f"Subject {subject} is a person who has been measured, and the virtual bench never changes a person's "
            "details. Leave them as they are, or use another ID."
        )
    return store.visit(visit.id)


def open_visit(store: Store, subject: str, simulated: bool) -> PlannedVisit | None:
    """The subject's open visit, to look at. To measure in it, `begin` it again with today's epilepsy answer."""
    if not (visit := store.open_visit(subject, simulated)) or not (plan := _plan_of(store, visit)):
        return None
    return PlannedVisit(store, visit.id, visit.subject, simulated, plan, _NOT_ASKED)


def abandon_unused_visits(store: Store, subject: str, open_too: bool) -> bool:
    """Take back the details of the subject's last visits, if nothing was measured. Returns whether there were any.

    An open visit may be in use at another console. One that has lapsed was left, perhaps by a power cut.
    """
    unused = takewhile(lambda visit: not store.count_runs(visit=visit.id), reversed(store.visits(subject)))
    taken_back = [store.abandon_visit(visit.id) for visit in unused if open_too or not is_recent(visit.active_at)]
    return any(taken_back)


def last_settings(store: Store, subject: str, simulated: bool) -> Plan | None:
    """Those of the subject's latest visit outside a study, so that the next one can be compared with it."""
    for visit in reversed(store.visits(subject)):
        plan = _plan_of(store, visit) if visit.simulated == simulated else None
        if plan and not isinstance(plan, FixedPlan):
            return plan.model_copy(update={"condition": None})
    return None


def _plan_of(store: Store, visit: Visit) -> Plan | None:
    """A visit that was begun in a terminal has no plan, but its last run has settings."""
    try:
        if visit.plan:
            return stored_plan(visit.plan)
        if not (runs := store.runs(visit=visit.id, excluded=False, limit=1, with_trials=False)) or runs[0].parent:
            return None
        header = runs[0].header
        recorded, tests = header.settings | vars(header), list(dict.fromkeys([*Plan().tests, header.test]))
        names = ("procedure", "condition", *shared_options(definition_of(header.test)))
        plan = Plan.model_validate({"tests": tests} | {name: recorded.get(name) for name in names})
        return plan if header.unit_id and plan.requests(header.subject) else None
    except (ValidationError, UsageError):  # A procedure or a test that no plan offers.
        return None
