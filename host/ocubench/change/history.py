"""Finds in a store what a comparison needs: the eye's earlier visits, and the day-to-day variation."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from ocubench.change.comparable import (
    ADD_INTERVALS,
    Counterpart,
    NotComparable,
    at_one_version,
    counterparts,
    date_text,
)
from ocubench.change.comparison import Change, DayToDay, compare, spans_surgery
from ocubench.change.trend import Trend, fit_trend
from ocubench.definitions import registered
from ocubench.definitions.repeats import combined, repeat_sets, reportable
from ocubench.errors import TooLittleData, UsageError
from ocubench.model.names import counted, setting_of
from ocubench.model.run import StoredRun
from ocubench.model.visit import Measurement
from ocubench.store import Store

_MOST_SKIPPED_NOTES = 3


class SubjectHistory:
    """A subject's results visit by visit, oldest first, with repeats combined.

    `allowed` are the fields of the comparability key that may differ. `day_to_day_sd` overrides the site's.
    """

    def __init__(
        self,
        store: Store,
        subject: str,
        simulated: bool,
        allowed: Collection[str] = (),
        day_to_day_sd: float | None = None,
    ) -> None:
        self._store, self._allowed = store, allowed
        self._given = None if day_to_day_sd is None else DayToDay(day_to_day_sd)
        tests = {test.name for test in registered()}  # Another program's test has no measure here.
        made = reportable(
            each for each in store.measurements(subject=subject, simulated=simulated) if each.test in tests
        )
        self._made = [each for each in made if not each.excluded]
        self.excluded = [each for each in made if each.excluded]
        self.visits: dict[str | None, list[Measurement]] = {visit.id: [] for visit in store.visits(subject)}
        for repeats in repeat_sets(self._made):
            self.visits[repeats[0].main_run.visit_id].append(combined(repeats))

    def earlier(self, now: Measurement) -> list[Counterpart]:
        """What each earlier visit has for this eye and test, newest first."""
        place = list(self.visits).index(now.main_run.visit_id)
        return counterparts(now, list(self.visits.values())[:place], self._allowed)

    def in_visit(self, now: Measurement, visit_id: str) -> Counterpart | None:
        """What one visit has for this eye and test, under whatever condition."""
        return next(iter(counterparts(now, [self.visits.get(visit_id, [])], self._allowed)), None)

    def compare(self, before: Measurement, after: Measurement) -> Change:
        return compare(before, after, self._given, self._allowed, self.with_trials)

    def first_compared(
        self, now: Measurement, candidates: Sequence[Counterpart]
    ) -> tuple[Change | None, list[Counterpart]]:
        """The change since the first candidate that allows it, and the candidates that were passed over."""
        skipped: list[Counterpart] = []
        for before, obstacle in candidates:
            try:
                if obstacle is None:
                    return self.compare(before, now), skipped
            except NotComparable as error:
                obstacle = error
            skipped.append(Counterpart(before, obstacle))
        return None, skipped

    def trend(self, now: Measurement) -> Trend:
        """Through this result and the comparable ones of earlier visits, since any surgery."""
        if not (now.result and now.result.has_interval):
            raise TooLittleData(f"A trend cannot be told from noise in results without an interval. {ADD_INTERVALS}")
        results, skipped = [], Counter[str]()
        for other, obstacle in [(now, None), *self.earlier(now)]:
            try:
                if obstacle:
                    raise obstacle
                if spans_surgery(other.main_run, now.main_run):
                    raise NotComparable("made before the lens was replaced", "")
                result = at_one_version(other, now, self.with_trials)[0].result
                if not ((day := other.main_run.day) and result):
                    raise NotComparable("without a date", "")
                results.append((day, result.estimate))
            except NotComparable as error:
                skipped[error.cause] += 1
        notes = [f"{counted(count, 'visit')} left out: {cause}." for cause, count in skipped.items()]
        return fit_trend(results, now.header, self._given or DayToDay.of(now.header), notes)

    def result_with(self, run: StoredRun) -> Measurement:
        """The run's own result, combined with its repeats."""
        own = _holding(run, self._made) or Measurement.of_run(run)
        return _holding(run, [each for each in self.visits[run.visit_id] if each.test == own.test]) or own

    def with_trials(self, run: StoredRun) -> StoredRun:
        return self._store.run(run.id)

    def since_last_visit(self, run: StoredRun) -> Change:
        """This run's visit against the newest that it may be compared with. In an eye's first visit, within that."""
        own = _holding(run, self._made) or Measurement.of_run(run)
        visit = [each for each in self.visits[run.visit_id] if each.test == own.test]
        now = self.result_with(run)
        found = self.earlier(now) or self._sooner(now, visit)
        if not found:
            now, found = own, self._sooner(own, [x for x in self._made if x.main_run.visit_id == run.visit_id])
        change, skipped = self.first_compared(now, found)
        if change:
            return _with_notes(change, skipped, visit)
        if not skipped:
            raise TooLittleData(f"This eye has no earlier result to compare with run {run.id}. Repeat it.")
        latest, why = skipped[0]
        assert why is not None
        raise TooLittleData(
            f"Run {run.id} cannot be compared with this eye's result of {date_text(latest) or 'no date'}: "
            f"{why.cause}. {why.remedy}"
        )

    def _sooner(self, now: Measurement, visit: Sequence[Measurement]) -> list[Counterpart]:
        sooner = takewhile(lambda each: each.id != now.id, visit)
        return counterparts(now, [[each] for each in sooner], self._allowed)


def _holding(run: StoredRun, measurements: Sequence[Measurement]) -> Measurement | None:
    return next((each for each in measurements if run.id in (part.id for part in each.runs)), None)


def _with_notes(change: Change, skipped: Sequence[Counterpart], visit: Sequence[Measurement]) -> Change:
    before, after = change.before, change.after
    notes = list(dict.fromkeys(each.note for each in skipped))[:_MOST_SKIPPED_NOTES]
    notes += [
        f"This visit has another result for this eye ({_setting(other)}). For that, name run {other.main_run.id}."
        for other in visit
        if other.reliable
        and other.header.eye == after.header.eye
        and not any(_holding(other.main_run, [each]) or _holding(each.main_run, [other]) for each in (before, after))
    ]
    if before.main_run.visit_id == after.main_run.visit_id:
        notes.append("Both are of one visit, which is this eye's first with this test.")
    return replace(change, notes=(*change.notes, *notes))


def _setting(measurement: Measurement) -> str:
    header = measurement.header
    return ", ".join(filter(None, (header.condition, setting_of(header), f"{header.procedure} procedure")))


def latest_run(
    store: Store, subject: str, eye: str | None = None, test: str | None = None, condition: str | None = None
) -> StoredRun:
    """Of the subject's newest reliable result. The eye and the test may be left out where there is one."""
    subject = store.look_up_subject(subject).id
    made = reportable(store.measurements(subject=subject, eye=eye, condition=condition))
    made = [each for each in made if each.reliable and not each.excluded and test in (None, each.test)]
    made = [each for each in made if not each.header.simulated] or made
    kinds = sorted({f"--eye {each.header.eye} --test {each.test}" for each in made})
    if not made:
        raise TooLittleData(f"Subject {subject!r} has no such run that is reliable.", "ocubench runs")
    if len(kinds) > 1:
        raise UsageError(f"Subject {subject!r} has runs of several kinds. Choose one: {', or '.join(kinds)}.")
    return ([each for each in made if each.main_run.day] or made)[-1].main_run


def did_change(
    store: Store,
    before_id: str | None,
    after_id: str,
    *,
    day_to_day_sd: float | None = None,
    across_luminances: bool = False,
    across_procedures: bool = False,
) -> Change:
    """Compare exactly these two runs; or, without `before_id`, the later one's visit with the visit before."""
    after = store.run(after_id)
    allowed = ["luminance_cd_m2"] * across_luminances + ["procedure"] * across_procedures
    history = SubjectHistory(store, after.header.subject, after.header.simulated, allowed, day_to_day_sd)
    if before_id is None:
        return history.since_last_visit(after)
    return history.compare(Measurement.of_run(store.run(before_id)), Measurement.of_run(after))


def trend_of(
    store: Store,
    subject: str,
    eye: str | None = None,
    test: str | None = None,
    condition: str | None = None,
    *,
    day_to_day_sd: float | None = None,
) -> Trend:
    """Of the eye's newest reliable result, and those that it may be compared with."""
    run = latest_run(store, subject, eye, test, condition)
    history = SubjectHistory(store, run.header.subject, run.header.simulated, day_to_day_sd=day_to_day_sd)
    return history.trend(history.result_with(run))
