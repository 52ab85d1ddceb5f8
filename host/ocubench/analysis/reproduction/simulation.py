"""Runs the real procedures on simulated observers, and keeps the runs as a store would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import numpy as np

from ocubench.analysis.parallel import Progress, parallel_map
from ocubench.definitions import run_test
from ocubench.model import values
from ocubench.model.run import Response, RunHeader, StoredRun, TrialRecord
from ocubench.model.stimulus import trial_fields
from ocubench.model.values import Json


@dataclass(frozen=True)
class PlannedRun:
    """A run to simulate. The header's seed is used for both the procedure and the observer."""

    header: RunHeader
    answer: Callable[..., Response]  # The observer's. It takes a trial, and a random generator.
    age_years: float | None = None
    lens: str | None = None


def simulate(planned_runs: Sequence[PlannedRun], batch: int, progress: Progress) -> list[StoredRun]:
    progress("Simulating", 0, len(planned_runs))
    # Compiled here once, so that the other processes find it on disk.
    definition = run_test(planned_runs[0].header.test)
    definition.warm_up()
    start, runs = datetime.now(UTC), []
    outcomes = parallel_map(_simulate_one, planned_runs, len(planned_runs), batch, "Simulating", progress)
    for number, (planned, (answers, result)) in enumerate(zip(planned_runs, outcomes, strict=True)):
        at = values.timestamp(start - timedelta(milliseconds=len(planned_runs) - number))
        run_id = values.run_id(sha256(repr(planned.header).encode()).digest(), simulated=True)
        trials = [TrialRecord(count, *answer) for count, answer in enumerate(answers, 1)]
        run = StoredRun(run_id, planned.header, at, at, definition.result_type(result), trials=trials)
        runs.append(replace(run, age_years=planned.age_years, lens=planned.lens, trial_count=len(trials)))
    return runs


def _simulate_one(planned: PlannedRun) -> tuple[list[tuple[dict[str, Json], Response]], dict[str, Json]]:
    definition = run_test(planned.header.test)
    run = definition.start(definition.completed(definition.request_of(planned.header)), definition.widest_limits)
    rng = np.random.default_rng([run.seed, 2**31])
    while (trial := run.next()) is not None:
        run.answer(planned.answer(trial, rng))
    return [(trial_fields(trial), response) for trial, response in run.answers], run.result().as_dict()
