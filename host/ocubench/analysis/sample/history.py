"""What each run would have reported had it stopped sooner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from ocubench import csf
from ocubench.analysis.parallel import Progress, parallel_map
from ocubench.analysis.sample import measures
from ocubench.analysis.sample.pairing import Pair, shares_of
from ocubench.analysis.statistics.posteriors import STANDARD_NORMAL, quantiles_of
from ocubench.definitions import scoring
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.run import StoredRun

_LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 35, 40, 50, 75, 100, 150, 200, 300, 500, 1000)


@dataclass(frozen=True)
class History:
    """Arrays are [run, trial count, ...]. `curves` and `hwci` are None where the runs do not have them."""

    rows: dict[str, int]
    trials: list[int]
    values: np.ndarray
    posteriors: np.ndarray
    curves: np.ndarray | None
    hwci: np.ndarray | None

    def of(self, runs: Iterable[StoredRun]) -> np.ndarray:
        return np.array([self.rows[run.id] for run in runs], int)

    def of_pairs(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        return self.of(pair[0] for pair in pairs), self.of(pair[1] for pair in pairs)

    def values_of(self, run: StoredRun) -> np.ndarray:
        """Of one run, or of repeats that were combined."""
        return np.sum([share * self.values[self.rows[each]] for each, share in shares_of(run).items()], axis=0)

    def posteriors_of(self, run: StoredRun) -> np.ndarray:
        if run.id in self.rows:
            return self.posteriors[self.rows[run.id]]
        variances = [share**2 * self.posteriors[self.rows[each]].var(axis=1) for each, share in shares_of(run).items()]
        sds = np.sqrt(np.sum(variances, axis=0))
        sds[-1] = measures.sd_of(run)
        return self.values_of(run)[:, None] + sds[:, None] * STANDARD_NORMAL

    def changes(self, pairs: Sequence[Pair]) -> np.ndarray:
        return np.array([self.values_of(second) - self.values_of(first) for first, second in pairs])


def as_issued(runs: Sequence[StoredRun]) -> History:
    """The final results alone, with Gaussian posteriors."""
    values = np.array([[measures.value_of(run)] for run in runs], np.float64)
    sds = np.array([[measures.sd_of(run)] for run in runs], np.float32)
    posteriors = values.astype(np.float32)[..., None] + sds[..., None] * STANDARD_NORMAL.astype(np.float32)
    rows, longest = {run.id: row for row, run in enumerate(runs)}, max(run.trial_count for run in runs)
    return History(rows, [longest], values, posteriors, issued_by_all(runs, "curve"), issued_by_all(runs, "hwci"))


def issued_by_all(runs: Sequence[StoredRun], field: str) -> np.ndarray | None:
    found = [getattr(run.result, field, None) for run in runs]
    return None if None in found else np.array(found, float)[:, None]


def rescored(runs: Sequence[StoredRun], with_trials: Iterable[StoredRun], progress: Progress) -> History:
    """Scores contrast runs again after 1, 2, 3, 5... trials. A run that had ended by then counts as it ended."""
    longest = max(run.trial_count for run in runs)
    trials = [count for count in _LADDER if count < longest] + [longest]
    scored = parallel_map(partial(_score, trials=trials), with_trials, len(runs), 8, "Scoring trial by trial", progress)
    return History({run.id: row for row, run in enumerate(runs)}, trials, *map(np.array, zip(*scored, strict=True)))


def _score(stored: StoredRun, trials: list[int]) -> list[np.ndarray]:
    header, found = stored.header, []
    try:
        answers = cast(list[csf.Answer], scoring.answers(stored))
        run = csf.start(
            header.procedure, str(header.task), csf.MAX_TRIALS, alternatives=header.settings.get("alternatives")
        )
        for count in trials:
            for trial, response in answers[len(run.answers) : count]:
                run.answer(response, trial)
            result = run.result()
            found.append(
                (result.aulcsf, quantiles_of(result.aulcsf_draws).astype(np.float32), result.curve, result.hwci)
            )
    except UsageError as error:
        raise OcubenchError(f"Run {stored.id} cannot be scored; exclude it. {error}") from None
    return [np.array(column) for column in zip(*found, strict=True)]
