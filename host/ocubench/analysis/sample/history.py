"""What each run would have reported had it stopped sooner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from ocubench import csf
from ocubench.analysis.parallel import Progress, parallel_map
from ocubench.analysis.sample import measures
from ocubench.analysis.sample.pairing import Pair, shares_of
from ocubench.analysis.statistics.posteriors import STANDARD_NORMAL, quantiles_of
from ocubench.definitions import scoring
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.result import Estimate
from ocubench.model.run import StoredRun

_LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 35, 40, 50, 75, 100, 150, 200, 300, 500, 1000)


@dataclass(frozen=True)
class History:
    """Arrays are [run, trial count, ...]. The last three are None where the runs do not give them."""

    rows: dict[str, int]
    trials: list[int]
    values: np.ndarray
    sds: np.ndarray  # Of Gaussians whose 95% intervals are as wide.
    curves: np.ndarray | None
    hwci: np.ndarray | None
    posteriors: np.ndarray | None = None

    def of(self, runs: Iterable[StoredRun]) -> np.ndarray:
        return np.array([self.rows[run.id] for run in runs], int)

    def estimates(self, runs: Sequence[StoredRun]) -> tuple[np.ndarray, np.ndarray]:
        """The values and SDs of these results, each of which is one run or repeats that were combined."""
        parts = [(at, self.rows[each], share) for at, run in enumerate(runs) for each, share in shares_of(run).items()]
        places, rows, shares = zip(*parts, strict=True)
        weights = csr_array((shares, (places, rows)), shape=(len(runs), len(self.rows)))
        sds = np.sqrt(weights.power(2) @ self.sds**2)
        combined = [at for at, run in enumerate(runs) if run.id not in self.rows]
        sds[combined, -1] = [measures.sd_of(runs[at]) for at in combined]  # It is wider where repeats disagree.
        return weights @ self.values, sds

    def changes(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's second value minus its first, and the SD of that."""
        (before, before_sd), (after, after_sd) = map(self.estimates, zip(*pairs, strict=True))
        return after - before, np.hypot(before_sd, after_sd).clip(1e-6)

    def posteriors_of(self, run: StoredRun) -> np.ndarray:
        """Of a single run. Without its trials it is taken as Gaussian."""
        row = self.rows[run.id]
        if self.posteriors is None:
            return self.values[row, :, None] + self.sds[row, :, None] * STANDARD_NORMAL
        return self.posteriors[row]


def as_issued(runs: Sequence[StoredRun]) -> History:
    """The final results alone."""
    values, sds = (np.array(list(map(read, runs)))[:, None] for read in (measures.value_of, measures.sd_of))
    rows, longest = {run.id: row for row, run in enumerate(runs)}, max(run.trial_count for run in runs)
    return History(rows, [longest], values, sds, issued_by_all(runs, "curve"), issued_by_all(runs, "hwci"))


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
            sd, posterior = Estimate(result.aulcsf, result.aulcsf_interval).sd, quantiles_of(result.aulcsf_draws)
            found.append((result.aulcsf, sd, result.curve, result.hwci, posterior.astype(np.float32)))
    except UsageError as error:
        raise OcubenchError(f"Run {stored.id} cannot be scored; exclude it. {error}") from None
    return [np.array(column) for column in zip(*found, strict=True)]
