"""Loads a sample from a store or an exported file."""

import os
import weakref
from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from ocubench.analysis.parallel import Progress, no_progress
from ocubench.analysis.sample.pairing import as_run, results_of
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import NO_CONDITION, Selection, procedure_of, role_of, unusable
from ocubench.definitions import RunTest, definition_of, run_tests, scoring
from ocubench.errors import TooLittleData
from ocubench.model.run import StoredRun
from ocubench.model.values import folded
from ocubench.model.visit import Measurement
from ocubench.store import Store
from ocubench.store.exchange import open_data

Source = Store | str | os.PathLike[str] | None
DEFAULT_TEST = "csf"
_ALWAYS_READ = ("reliable", "esd", "hwci")


class Reader:
    """Keeps a file that it opened open for as long as a sample may ask for trials."""

    def __init__(self, source: Source) -> None:
        self.store = source if isinstance(source, Store) else open_data(source)
        if self.store is not source:
            weakref.finalize(self, self.store.close)

    @cached_property
    def joined(self) -> dict[str, str]:
        """From each ID that was joined away to the one that stayed."""
        return {former: each.id for each in self.store.search_subjects(limit=None) for former in each.former_ids}

    @cached_property
    def _usual_spellings(self) -> dict[str | None, str]:
        """Of the conditions that are also spelt in a commoner way."""
        names = self.store.conditions()
        usual = {folded(name): name for name in reversed(names)}
        return {name: usual[folded(name)] for name in names if usual[folded(name)] != name}

    def respelt(self, run: StoredRun) -> StoredRun:
        """`Month 3` and `month 3` are one condition, as they are one visit of a study."""
        usual = self._usual_spellings.get(run.header.condition)
        return replace(run, header=replace(run.header, condition=usual)) if usual else run

    def with_trials(self, run: StoredRun) -> StoredRun:
        return replace(run, trials=self.store.trials(run.id))

    def renewed(self, run: StoredRun) -> StoredRun:
        """At today's version of its procedure, if it has the trials for that."""
        single = isinstance(definition_of(run.header.test), RunTest)
        measurement = Measurement.of_run(run) if single else self.store.measurements(measurement=run.id)[0]
        return self.respelt(replace(as_run(scoring.renewed(measurement, self.with_trials)), trials=[]))

    def runs(self, test: str | None, *figures: str) -> tuple[str, list[StoredRun]]:
        """The test, which may be left out where the store has one, and a run for each time that it was made.

        Whole results would be most of an analysis's time and memory, so they have only the measure and these `figures`.
        """
        if test is None:
            present = [each.name for each in run_tests() if self.store.count_runs(test=each.name)]
            if len(present) > 1:
                choices = " or --test ".join(present)
                raise TooLittleData(f"There are runs of several tests. Choose one: --test {choices}.")
            test = present[0] if present else DEFAULT_TEST
        definition = definition_of(test)
        figures += (*_ALWAYS_READ, definition.measure.field, definition.measure.interval_field)
        found = self.store.runs(test=definition.name, with_trials=False, figures=figures)
        return test, results_of(test, list(map(self.respelt, found)))

    def sample(self, test: str, runs: list[StoredRun], asked: Selection) -> Sample:
        asked = replace(asked, joined=self.joined) if asked.study_eyes else asked
        return replace(Sample.of(test, runs, asked), with_trials=self.with_trials).at_one_version(self.renewed)


def load(
    source: Source = None,
    test: str | None = None,
    *,
    progress: Progress = no_progress,
    trial_by_trial: bool = False,
    with_curves: bool = True,
    **selection: Any,
) -> Sample:
    """The runs of one test in a store or CSV file (None: the default store). `selection` is `Selection`'s fields."""
    asked, reader = Selection(**selection), Reader(source)
    test, runs = reader.runs(test, "curve") if with_curves else reader.runs(test)
    return replace(reader.sample(test, runs, asked), progress=progress, trial_by_trial=trial_by_trial)


def overview(source: Source = None) -> pd.DataFrame:
    """One row for each kind of run that is analysed on its own. Runs in glare tests are summed."""
    eyes: dict[tuple[Any, ...], Counter[tuple[str, str]]] = {}
    reliable: Counter[tuple[Any, ...]] = Counter()
    reader = Reader(source)
    for run in map(reader.respelt, reader.store.each_run(with_trials=False, figures=["reliable"])):
        header, apart = run.header, unusable(run) or role_of(run)
        luminance = None if run.parent and not header.in_glare else header.luminance_cd_m2
        kind = (
            *(header.test, header.simulated, procedure_of(run), header.task, luminance and float(f"{luminance:.3g}")),
            *(header.glare_lux and float(f"{header.glare_lux:.3g}"), header.apparatus),
            *(header.condition or NO_CONDITION, apart),
        )
        eyes.setdefault(kind, Counter())[header.subject, header.eye] += 1
        reliable[kind] += run.reliable
    rows = [
        (*kind, counts.total(), reliable[kind], len(counts), sum(count > 1 for count in counts.values()))
        for kind, counts in eyes.items()
    ]
    columns = ["test", "simulated", "procedure", "task", "luminance_cd_m2", "glare_lux", "apparatus"]
    columns += ["condition", "set_apart"]
    frame = pd.DataFrame(rows, columns=[*columns, "runs", "reliable", "eyes", "repeated_eyes"])
    return frame.sort_values(["test", "simulated"], kind="stable", ignore_index=True)
