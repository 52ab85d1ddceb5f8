"""The runs of one test that belong together, and the views of them that analyses share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

import pandas as pd

from ocubench.analysis.parallel import Progress, no_progress
from ocubench.analysis.sample import flicker_answers, history, pairing
from ocubench.analysis.sample.measures import can_rescore, reports, sd_of, value_of
from ocubench.analysis.sample.pairing import Pair
from ocubench.analysis.sample.selection import (
    LeftOut,
    Selection,
    left_out_text,
    luminance_text,
    procedure_of,
    select,
    sift,
)
from ocubench.change.comparable import kinds_of
from ocubench.change.comparison import spans_surgery
from ocubench.definitions import definition_of
from ocubench.errors import TooLittleData, UsageError
from ocubench.model.result import Measure
from ocubench.model.run import BENCH, OTHER_APPARATUS, RunHeader, StoredRun

OLDER_VERSION = "of an older version of the procedure, and without trials to score again"
MIN_PAIRS = 3
MAX_CONDITIONS = 8
MAX_RESCORED_RUNS = 1000  # Unless more are asked for. Each takes some hundredths of a second.


@dataclass(frozen=True)
class Sample:
    """`cells` holds the runs of each condition, oldest first; `reasons` says why each other was left out."""

    test: str
    cells: dict[str, list[StoredRun]]
    reasons: LeftOut
    retest: Sequence[str] | None = None
    # Trials are most of a store, and most analyses need none, so they are fetched when they are used.
    with_trials: Callable[[StoredRun], StoredRun] = lambda run: run
    progress: Progress = no_progress
    trial_by_trial: bool = False  # However many runs there are.

    @classmethod
    def of(cls, test: str, runs: Sequence[StoredRun], asked: Selection) -> "Sample":
        cells, reasons = select([run for run in runs if run.header.test == test], asked)
        if not cells:
            raise _nothing_left(test, reasons)
        return cls(test, cells, reasons, asked.retest)

    @cached_property
    def runs(self) -> list[StoredRun]:
        return [run for runs in self.cells.values() for run in runs]

    @property
    def left_out(self) -> Counter[str]:
        return Counter(self.reasons.values())

    @property
    def measure(self) -> Measure:
        return definition_of(self.test).measure

    @property
    def header(self) -> RunHeader:
        """Of any run, for what they all share."""
        return self.runs[0].header

    @property
    def simulated(self) -> bool:
        return self.header.simulated

    @cached_property
    def description(self) -> str:
        header, parts_of = self.header, Counter(run.parent.test for run in self.runs if run.parent)
        luminances = dict.fromkeys(runs[0].header.luminance_cd_m2 for runs in self.cells.values())
        parts = [
            f"{'SIMULATED ' if self.simulated else ''}{self.test} runs: {len(self.runs):,}",
            *(f"of them within {test} tests: {count:,}" for test, count in parts_of.items()),
            f"subjects: {len({run.header.subject for run in self.runs}):,}",
            f"procedure: {', '.join(sorted(set(map(procedure_of, self.runs))))}",
            f"task: {header.task}" if header.task else "",
            ", ".join(luminance_text(luminance) for luminance in luminances if luminance),
            "under glare" * header.in_glare + (f" of {lux:.3g} lux" if (lux := header.glare_lux) else ""),
            f"apparatus: {header.apparatus}" * (header.apparatus not in (BENCH, OTHER_APPARATUS)),
        ]
        return "; ".join(filter(None, parts))

    def to_frame(self) -> pd.DataFrame:
        """One row a run."""
        return pd.DataFrame(
            {
                "id": run.id,
                "subject": run.header.subject,
                "eye": run.header.eye,
                "condition": condition,
                "started_at": run.started_at,
                "age_years": run.age_years,
                "lens": run.lens,
                "acuity_logmar": run.acuity_logmar,
                "diagnosis": run.diagnosis,
                "trials": run.trial_count,
                self.measure.field: value_of(run),
                "sd": sd_of(run),
                "reliable": run.reliable,
            }
            for condition, runs in self.cells.items()
            for run in runs
        )

    def without(self, why: Callable[[StoredRun], str | None]) -> "Sample":
        reasons = self.reasons.copy()
        cells = {name: kept for name, runs in self.cells.items() if (kept := sift(runs, reasons, why))}
        if not cells:
            raise _nothing_left(self.test, reasons)
        # Return self where nothing was dropped, to keep its cached properties.
        return self if reasons == self.reasons else replace(self, cells=cells, reasons=reasons)

    def at_one_version(self, renewed: Callable[[StoredRun], StoredRun]) -> "Sample":
        """Where versions of a procedure are mixed, the older runs are scored again, or left out if they lack trials."""
        newest: dict[str, int] = {}
        for header in (run.header for run in self.runs):
            newest[header.procedure] = max(header.procedure_version, newest.get(header.procedure, 0))

        def outdated(run: StoredRun) -> bool:
            return run.header.procedure_version < newest[run.header.procedure]

        if not any(map(outdated, self.runs)):
            return self
        cells = {name: [renewed(run) if outdated(run) else run for run in runs] for name, runs in self.cells.items()}
        return replace(self, cells=cells).without(lambda run: OLDER_VERSION if outdated(run) else None)

    def left_out_but(self, pairs: Iterable[Sequence[StoredRun]], reason: str = "in no pair") -> Counter[str]:
        """What is left out of an analysis that uses only these runs."""
        used = {each for pair in pairs for run in pair for each in pairing.shares_of(run)}
        return self.left_out + Counter({reason: sum(run.id not in used for run in self.runs)})

    @cached_property
    def reliable(self) -> "Sample":
        return self.without(lambda run: None if run.reliable else "unreliable")

    @cached_property
    def with_intervals(self) -> "Sample":
        return self.without(lambda run: None if run.result and run.result.has_interval else "without an interval")

    @cached_property
    def by_trial(self) -> "Sample":
        """The reliable runs; and if most can be scored trial by trial, only those."""
        sample = self.reliable
        if 2 * len(sample._rescorable) < len(sample.runs):
            return sample
        return sample.without(lambda run: None if run.id in sample._rescorable else "stored without trials")

    @property
    def _too_many_to_rescore(self) -> bool:
        return len(self.runs) > MAX_RESCORED_RUNS and not self.trial_by_trial

    @cached_property
    def _rescorable(self) -> set[str]:
        if not reports(self.test, "curve") or self._too_many_to_rescore:
            return set()
        return {run.id for run in self.runs if can_rescore(self.with_trials(run))}

    @cached_property
    def history(self) -> history.History:
        if len(self._rescorable) == len(self.runs):
            return history.rescored(self.runs, map(self.with_trials, self.runs), self.progress)
        return history.as_issued(self.runs)

    @property
    def history_notes(self) -> list[str]:
        last = self.history.trials[-1]
        if reports(self.test, "curve") and not self._rescorable:
            many = f"over {MAX_RESCORED_RUNS:,} runs are scored trial by trial only with --trial-by-trial"
            without_trials = "runs without trials are not scored trial by trial"
            return [f"Only final results are used: {many if self._too_many_to_rescore else without_trials}."]
        if any(run.trial_count < last for run in self.runs):
            return [f"Runs differ in length, up to {last} trials. One that had ended counts with its final result."]
        return []

    @cached_property
    def repeats(self) -> list[Pair]:
        return pairing.repeats(self.cells, self.retest)

    def repeats_of_at_least(self, count: int = MIN_PAIRS) -> list[Pair]:
        if len(self.repeats) < count:
            remedy = "Repeat more eyes."
            if len(self.cells) > 1 and not self.retest:
                remedy = "If two conditions are a test and its retest, say so: --retest A B."
            raise TooLittleData(
                f"This needs {count} eyes with two usable runs, and there are {len(self.repeats)}. {remedy}"
            )
        return self.repeats

    @cached_property
    def flicker_answers(self) -> flicker_answers.FlickerAnswers:
        runs = [run for pair in self.repeats for run in pair]
        longest = max(run.trial_count for run in runs)
        return flicker_answers.gather(map(self.with_trials, runs), len(self.repeats), longest)

    @property
    def repeat_label(self) -> str:
        return f"{self.retest[1]} − {self.retest[0]}" if self.retest else "second − first run"

    @property
    def compared_conditions(self) -> list[str]:
        """A retest is no condition of its own."""
        return [name for name in self.cells if not (self.retest and name == self.retest[1])]

    @cached_property
    def first_visits(self) -> dict[str, dict[tuple[str, str], StoredRun]]:
        """For each condition, each eye's result in its first visit, with the repeats of that visit combined."""
        return {name: pairing.first_visits(runs) for name, runs in self.cells.items()}

    def one_result_an_eye(self) -> list[StoredRun]:
        """That of its first visit, under whatever condition."""
        if len(kinds_of(self.runs, ["procedure_version", "procedure"])) > 1:
            raise UsageError("These runs differ in their setting, so they cannot be pooled. Name one --luminance.")
        return list(pairing.first_visits(sorted(self.runs, key=lambda run: run.started_at)).values())

    @cached_property
    def visit_to_visit(self) -> list[Pair]:
        return pairing.repeats(self.cells, self.retest, across_visits=True)

    def comparisons(self, only_neighbours: bool = False, single_runs: bool = False) -> dict[str, list[Pair]]:
        """Each condition against each earlier one, where enough eyes have both. A visit's repeats are combined."""
        names = self.compared_conditions
        if len(names) > MAX_CONDITIONS:
            raise TooLittleData(f"There are {len(names)} conditions. Name up to {MAX_CONDITIONS} with --condition.")
        found: dict[str, list[Pair]] = {}
        for before, after in pairwise(names) if only_neighbours else combinations(names, 2):
            eyes = [pairing.first_runs(self.cells[x]) if single_runs else self.first_visits[x] for x in (before, after)]
            label, pairs = f"{after} − {before}", pairing.matched(*eyes)
            operated = [pair for pair in pairs if spans_surgery(*pair)]
            others = [pair for pair in pairs if not spans_surgery(*pair)]
            apart = {f"{label}, operated eyes": operated, f"{label}, other eyes": others}
            found |= apart if operated and others else {label: pairs}
        return {label: pairs for label, pairs in found.items() if len(pairs) >= MIN_PAIRS}

    def required_comparisons(self, single_runs: bool = False) -> dict[str, list[Pair]]:
        if comparisons := self.comparisons(single_runs=single_runs):
            return comparisons
        raise TooLittleData(
            f"This needs {MIN_PAIRS} eyes with a usable run in each of two conditions. Name them with --condition."
        )

    def changes_to_plan_for(self, only_neighbours: bool = False) -> dict[str, list[Pair]]:
        """The comparisons. Repeats vary less, so they serve only where there is none: those across visits first."""
        if comparisons := self.comparisons(only_neighbours):
            return comparisons
        if not self.retest and len(self.visit_to_visit) >= MIN_PAIRS:
            return {"second − first visit": self.visit_to_visit}
        return {self.repeat_label: self.repeats_of_at_least()}

    def contrasts(self, only_neighbours: bool = False) -> dict[str, list[Pair]]:
        """The comparisons, and the repeats."""
        contrasts = self.comparisons(only_neighbours)
        if len(self.repeats) >= MIN_PAIRS or not contrasts:
            contrasts[self.repeat_label] = self.repeats_of_at_least()
        return contrasts


def _nothing_left(test: str, reasons: LeftOut) -> TooLittleData:
    if left_out := left_out_text(Counter(reasons.values())):
        return TooLittleData(f"No {test} run is left to analyse. {left_out} `ocubench analyze` lists what there is.")
    return TooLittleData(
        f"There are no {test} runs. Name a study with --store, or simulate one: see ocubench reproduce --help"
    )
