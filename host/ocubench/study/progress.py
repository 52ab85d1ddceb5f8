"""Sets what a store holds of one subject against a protocol. It shows no result, so a masked operator may see it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from ocubench.measurement.plan import FixedPlan, may_count, same_name, steps_of, stored_plan
from ocubench.model.facts import Facts
from ocubench.model.names import counted
from ocubench.model.subject import Subject
from ocubench.model.values import Json, day_of, folded, today
from ocubench.model.visit import Measurement, Visit
from ocubench.store import Store
from ocubench.study.protocol import PlannedStudyVisit, Protocol, step_name

State = Literal["done", "incomplete", "due", "late", "missing", "upcoming", "withdrawn"]
Window = tuple[date, date]


@dataclass(frozen=True)
class VisitProgress:
    visit: str
    state: State
    day: date | None = None  # Of its first result.
    window: Window | None = None
    lacking: list[str] = field(default_factory=list)  # Of a visit that has results.
    off_protocol: list[str] = field(default_factory=list)
    earlier_protocol: str | None = None  # The version that it was made under, if that is not this one.

    def is_waiting(self, subject: Subject) -> bool:
        """Whether it can be made today without a deliberate choice.

        An incomplete one can only on its day or within its window: the eye may have been operated on since.
        """
        if self.state == "incomplete" and not subject.withdrawn_at:
            return self.day == today() or bool(self.window and self.window[0] <= today() <= self.window[1])
        return self.state in ("due", "late")

    def as_dict(self) -> dict[str, Json]:
        window = self.window and [day.isoformat() for day in self.window]
        return vars(self) | {"day": self.day and self.day.isoformat(), "window": window}


@dataclass(frozen=True)
class SubjectProgress:
    subject: Subject
    visits: list[VisitProgress]
    other_runs: int  # Made since the first visit, but in none of the study's.

    def as_dict(self) -> dict[str, Json]:
        return {
            "subject": self.subject.id,
            "withdrawal_reason": self.subject.withdrawal_reason,
            "visits": [visit.as_dict() for visit in self.visits],
            "other_runs": self.other_runs,
        }

    def waiting(self) -> list[VisitProgress]:
        """The most fitting first."""
        in_turn = (
            [visit for visit in self.visits if visit.state == "due"],
            [visit for visit in self.visits if visit.state == "late"],
            [visit for visit in reversed(self.visits) if visit.state == "incomplete"],
        )
        return [visit for visits in in_turn for visit in visits if visit.is_waiting(self.subject)]

    def next_visit(self, under_way: str | None = None) -> VisitProgress | None:
        """The one to offer: that under way, or one that is waiting, or else today's again."""
        open_now = [visit for visit in self.visits if visit.visit == under_way and visit.state != "done"]
        made_today = [visit for visit in reversed(self.visits) if visit.day == today()]
        return next(iter([*open_now, *self.waiting(), *made_today]), None)


class StudyRecord:
    """One subject's measurements, as far as they concern a study. `conditions` reads only those of some visits."""

    def __init__(
        self, store: Store, protocol: Protocol, subject: str, simulated: bool, conditions: Collection[str] | None = None
    ) -> None:
        self._store, self._protocol, self.person = store, protocol, store.subject(subject) or Subject(subject)
        made = store.verdicts(subject=subject, simulated=simulated, conditions=conditions)
        self._made = [x for x in made if not x.excluded and x.main_run.day and may_count(x, protocol.names)]
        self._by_visit: dict[str, list[Measurement]] = defaultdict(list)
        for each in self._made:
            self._by_visit[folded(each.header.condition or "")].append(each)

    def progress(self) -> SubjectProgress:
        visits = [self.visit(planned.name) for planned in self._protocol.visits]
        first_day = min((visit.day for visit in visits if visit.day), default=date.max)
        others = [x for name, made in self._by_visit.items() if not self._protocol.has_visit(name) for x in made]
        return SubjectProgress(self.person, visits, sum(_day(each) >= first_day for each in others))

    def visit(self, name: str) -> VisitProgress:
        results = self._results(name)
        planned = (self._protocol_of(name) or self._protocol).visit(name)
        window = _window(planned, self._results(planned.after or self._protocol.visits[0].name))
        if results:
            return self._judged(self.plan(name), window, results)
        return VisitProgress(name, self._state_of_unmade(planned, window), None, window)

    def plan(self, name: str, subject: str | None = None) -> FixedPlan:
        """As it was asked when it got its first result. A later amendment of the protocol does not reach back."""
        then = self._protocol_of(name)
        plan = then.plan(name, subject) if then else self._stored_plan(name) or self._protocol.plan(name, subject)
        if then is self._protocol:
            return plan
        return plan.model_copy(update={"condition": name, "study_names": self._protocol.names})

    def warnings(self, name: str, today_facts: Facts, under_way: str | None) -> list[str]:
        """What would put this visit off protocol for good, if it were made or completed now.

        Within the visit that is `under_way`, another lens is a correction.
        """
        begun = [first for first in self._results(name)[:1] if first.main_run.visit_id != under_way]
        lenses = [_lens_change(self._visit_of(first).facts, today_facts) for first in begun]
        ahead = [f"{earlier} has not been made" for earlier in self._earlier(name) if not self._results(earlier)]
        names = [visit.name for visit in self._protocol.visits]
        behind = [f"{later} has been made already" for later in names[names.index(name) + 1 :] if self._results(later)]
        return [*self._done_before(name, under_way), *filter(None, lenses), *ahead, *behind]

    def _done_before(self, name: str, under_way: str | None) -> list[str]:
        if self.visit(name).state != "done":
            return []
        last = self._results(name)[-1].main_run
        return [] if last.visit_id == under_way or last.day == today() else [f"{name} was done on {last.day}"]

    def _results(self, name: str) -> list[Measurement]:
        """The reliable ones; failing those, the finished ones. An attempt that was stopped begins no visit."""
        finished = [each for each in self._by_visit[folded(name)] if each.result is not None]
        return [each for each in finished if each.reliable] or finished

    def _protocol_of(self, name: str) -> Protocol | None:
        """The version under which a visit got its first result, if the result holds one that has this visit."""
        results = self._results(name)
        then = self._protocol.as_of(results[0].header) if results else None
        return then if then and then.has_visit(name) else None

    def _stored_plan(self, name: str) -> FixedPlan | None:
        """The runs of release 0.2.0 hold only their protocol's hash. Their visit may hold what was asked."""
        for first in self._results(name)[:1]:
            version = first.header.settings.get("study", {}).get("protocol")
            if version != self._protocol.hash and (fields := self._visit_of(first).plan):
                plan = stored_plan(fields)
                if isinstance(plan, FixedPlan) and same_name(plan.condition, name) and _version(plan) == version:
                    return plan
        return None

    def _earlier(self, name: str) -> list[str]:
        """The visit that this one is counted from, unless it is the first."""
        first = self._protocol.visits[0].name
        return [] if name == first else [self._protocol.visit(name).after or first]

    def _visit_of(self, measurement: Measurement) -> Visit:
        return self._store.visit(str(measurement.main_run.visit_id))

    def _state_of_unmade(self, planned: PlannedStudyVisit, window: Window | None) -> State:
        withdrawn_at, day = self.person.withdrawn_at, today()
        if withdrawn_at and not (window and window[1] < day_of(withdrawn_at)):
            return "withdrawn"
        if window is None:
            return "upcoming" if planned.window_days else "due"
        if day <= window[1]:
            return "due" if day >= window[0] else "upcoming"
        return "late" if (day - window[1]).days <= self._protocol.late_for_days and not withdrawn_at else "missing"

    def _judged(self, plan: FixedPlan, window: Window | None, results: Sequence[Measurement]) -> VisitProgress:
        name, first_id = str(plan.condition), results[0].main_run.visit_id
        made, days = self._by_visit[folded(name)], sorted(map(_day, results))
        steps = steps_of(plan, "", made)
        lacking = [f"{step_name(step.request.labels)}, {step.request.eye}" for step in steps if not step.done]
        planned = {attempt.id for step in steps for attempt in step.attempts}
        unplanned = [each for each in made if each.id not in planned and each.result is not None]
        later = [self._visit_of(each).facts for each in results if each.main_run.visit_id != first_id]
        reliable_on = [sorted({_day(each) for each in step.attempts if each.reliable}) for step in steps]
        # A step that is made up or repeated later is not out of order, so each counts by its first attempt.
        order = list(dict.fromkeys(_labels((each for each in made if each.main_run.visit_id == first_id), "order")))
        departures = {
            "outside its window": window and not all(window[0] <= day <= window[1] for day in days),
            f"{counted(len(unplanned), 'measurement')} not as planned": unplanned,
            "not in the planned order": order != sorted(order),
            **{f"measured again on {day}": True for of_step in reliable_on for day in of_step[1:]},
            **{change: True for facts in later if (change := _lens_change(self._visit_of(results[0]).facts, facts))},
            **{f"made before {earlier}": self._is_before(results, earlier) for earlier in self._earlier(name)},
        }
        versions = sorted(set(_labels(results, "protocol")) - {self._protocol.hash})
        off_protocol = [words for words, applies in departures.items() if applies]
        state: State = "incomplete" if lacking else "done"
        return VisitProgress(name, state, days[0], window, lacking, off_protocol, ", ".join(versions) or None)

    def _is_before(self, results: Sequence[Measurement], earlier: str) -> bool:
        anchors, order = self._results(earlier), [each.id for each in self._made]
        return not anchors or order.index(results[0].id) < order.index(anchors[0].id)


def subject_progress(store: Store, protocol: Protocol, subject: str, simulated: bool) -> SubjectProgress:
    return StudyRecord(store, protocol, subject, simulated).progress()


def _day(measurement: Measurement) -> date:
    assert measurement.main_run.day
    return measurement.main_run.day


def _lens_change(first: Facts, later: Facts) -> str | None:
    """An eye whose lens was not stated may have been operated on too."""
    for eye in ("right", "left"):
        if later.of_eye("lens", eye) == "implant" and first.of_eye("lens", eye) != "implant":
            return f"the {eye} eye has had a lens implant since the visit was begun"
    return None


def _version(plan: FixedPlan) -> str:
    return str(plan.steps[0].labels["study"]["protocol"])


def _labels(measurements: Iterable[Measurement], name: str) -> list[Json]:
    return [each.header.settings["study"][name] for each in measurements if "study" in each.header.settings]


def _window(planned: PlannedStudyVisit, anchors: Sequence[Measurement]) -> Window | None:
    """`anchors` are the results of the visit that it is counted from."""
    if not (planned.window_days and anchors):
        return None
    start, (first, last) = min(map(_day, anchors)), planned.window_days
    return start + timedelta(first), start + timedelta(last)
