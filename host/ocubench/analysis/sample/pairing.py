"""Pairs the results of one eye: as repeats of each other, or across visits and conditions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from ocubench.definitions import measurements_of
from ocubench.definitions.repeats import combined, repeat_sets, reportable
from ocubench.model.run import StoredRun
from ocubench.model.values import elapsed
from ocubench.model.visit import Measurement

Pair = tuple[StoredRun, StoredRun]


def eye_of(run: StoredRun) -> tuple[str, str]:
    return run.header.subject, run.header.eye


def by_eye(runs: Iterable[StoredRun]) -> dict[tuple[str, str], list[StoredRun]]:
    eyes: dict[tuple[str, str], list[StoredRun]] = {}
    for run in runs:
        eyes.setdefault(eye_of(run), []).append(run)
    return eyes


def as_run(measurement: Measurement) -> StoredRun:
    """Analyses hold runs. A test of several runs, or combined repeats, stands as one with the result of the whole."""
    run = measurement.main_run
    if measurement.id == run.id:
        return run
    return replace(
        run,
        id=measurement.id,
        header=measurement.header,
        result=measurement.result,
        exclusion=next((each.exclusion for each in measurement.runs if each.excluded and measurement.excluded), None),
        trial_count=measurement.trial_count,
        trials=[],
        parent=None,
    )


def results_of(test: str, runs: Sequence[StoredRun]) -> list[StoredRun]:
    """This test's runs; or, if it is made of other tests' runs, one for each time that it was made."""
    own = [run for run in runs if run.header.test == test]
    return own or [as_run(each) for each in reportable(measurements_of(runs)) if each.test == test]


def shares_of(run: StoredRun) -> dict[str, float]:
    """The weight of each repeat in a combined result, by ID."""
    repeats = run.result and run.result.repeats
    return dict(zip(repeats.ids, repeats.weights, strict=True)) if repeats else {run.id: 1.0}


def by_visit(runs: Iterable[StoredRun]) -> list[StoredRun]:
    """One result for each eye and visit, with its repeats combined."""
    return [as_run(combined(repeats)) for repeats in repeat_sets(map(Measurement.of_run, runs))]


def first_visits(runs: Iterable[StoredRun]) -> dict[tuple[str, str], StoredRun]:
    """Each eye's result in the first visit that has one."""
    return {eye: own[0] if len(own) == 1 else by_visit(own)[0] for eye, own in by_eye(runs).items()}


def first_runs(runs: Iterable[StoredRun]) -> dict[tuple[str, str], StoredRun]:
    return {eye: own[0] for eye, own in by_eye(runs).items()}


def in_different_visits(first: StoredRun, second: StoredRun) -> bool:
    return first.visit_id != second.visit_id


def matched(before: Mapping[tuple[str, str], StoredRun], after: Mapping[tuple[str, str], StoredRun]) -> list[Pair]:
    """The results of the eyes that are in both."""
    return [(run, after[eye]) for eye, run in before.items() if eye in after]


def time_between(pair: Pair) -> timedelta:
    return abs(elapsed(pair[0].started_at, pair[1].started_at))


def of_one_state(pair: Pair, longest: timedelta | None = None) -> bool:
    """Whether the eye may be taken for unchanged: it has the same lens, and no more than `longest` has passed."""
    return pair[0].same_lens_as(pair[1]) and (longest is None or time_between(pair) <= longest)


def repeats(
    cells: Mapping[str, Sequence[StoredRun]],
    retest: Sequence[str] | None,
    longest: timedelta | None = None,
    across_visits: bool = False,
) -> list[Pair]:
    """Each eye's first run in a condition with its next, or its first runs in the two retest conditions.

    `across_visits` pairs the results of two visits in place of single runs.
    """

    def is_repeat(pair: Pair) -> bool:
        return of_one_state(pair, longest) and (in_different_visits(*pair) or not across_visits)

    if retest:
        firsts = first_visits if across_visits else first_runs
        return list(filter(is_repeat, matched(*(firsts(cells.get(name, ())) for name in retest))))
    series = (runs for cell in cells.values() for runs in by_eye(cell).values() if len(runs) > 1)
    found = (next(filter(is_repeat, pairwise(by_visit(runs) if across_visits else runs)), None) for runs in series)
    return [pair for pair in found if pair]
