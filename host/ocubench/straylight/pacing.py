"""When an adaptive run may stop, and how much it needs evidence that the subject is doing the task."""

import math
from dataclasses import dataclass

from ocubench.run_settings import Precision
from ocubench.straylight.posterior import Posterior
from ocubench.straylight.verdict import EVIDENCE_NEEDED

FEWEST_TRIALS, MOST_TRIALS = 12, 72
_TRIALS_TO_GIVE_UP, _CHANCE_TO_GIVE_UP = 20, 0.005
# About what an easy trial adds to the evidence.
_EVIDENCE_PER_TRIAL = 0.45
# Under the stopping rule, evidence is first left to come by itself, and sought in the last trials before the usual end.
_EVIDENCE_WEIGHT, _TRIALS_TO_SEEK_EVIDENCE = 0.3, 16
# Below this it is sought at once, so that the operator gets an early hint.
_DOUBTFUL_EVIDENCE = -1.0
_FIXED_LENGTH_EVIDENCE_WEIGHT = {"adaptive": 0.5, "bracket": 0.12}
_SD_TO_SPARE_TRIALS = 0.05


@dataclass(frozen=True)
class StoppingRule:
    target_sd: float  # of log s, after `reference_trials`
    reference_trials: int
    # The target grows with the length to this power, since each further trial gains less.
    target_growth: float
    # In natural log odds. It is more than a verdict needs, because a guesser has a chance to stop after every trial.
    evidence: float
    usual_trials: float  # the mean length for ordinary people

    def sd_to_stop(self, answered: int) -> float:
        return float(self.target_sd * (answered / self.reference_trials) ** self.target_growth)

    def trials_left(self, answered: int, posterior: Posterior) -> int:
        """A rough forecast, which is 0 exactly when the run should stop."""
        if answered >= _TRIALS_TO_GIVE_UP:
            chances = posterior.explanations()
            if chances["in_range"] < _CHANCE_TO_GIVE_UP and max(chances.values()) > 0.9:
                return 0
        for_precision = min(
            answered * (posterior.sd / self.sd_to_stop(answered) - 1), max(self.reference_trials - answered, 8)
        )
        for_evidence = (self.evidence - posterior.evidence) / _EVIDENCE_PER_TRIAL
        return min(math.ceil(max(for_precision, for_evidence, FEWEST_TRIALS - answered, 0)), MOST_TRIALS - answered)

    def evidence_weight(self, answered: int, max_trials: int, posterior: Posterior) -> float:
        """The share of the variance of log s that one unit of evidence is worth."""
        if posterior.evidence >= self.evidence:
            return 0.0
        near_the_end = answered + _TRIALS_TO_SEEK_EVIDENCE >= min(self.reference_trials, max_trials)
        nearly_precise = posterior.sd < 1.2 * self.sd_to_stop(answered)
        return _EVIDENCE_WEIGHT if near_the_end or nearly_precise or posterior.evidence < _DOUBTFUL_EVIDENCE else 0.0


STOPPING_RULES: dict[tuple[str, Precision], StoppingRule] = {
    ("adaptive", "standard"): StoppingRule(0.05, 28, 0.5, 3.6, 28),
    ("adaptive", "high"): StoppingRule(0.0335, 40, 0.35, 4.0, 43),
    ("bracket", "standard"): StoppingRule(0.045, 28, 0.5, 3.6, 23),
    ("bracket", "high"): StoppingRule(0.03, 40, 0.35, 4.0, 33),
}


def fixed_length_evidence_weight(answered: int, planned: int, posterior: Posterior, procedure: str) -> float:
    """As `StoppingRule.evidence_weight`, for a run of fixed length, which puts precision first.

    Evidence still lacking near the end is sought only if it is within reach, and less so while log s is uncertain.
    """
    needed, remaining = (EVIDENCE_NEEDED - posterior.evidence) / _EVIDENCE_PER_TRIAL, planned - answered
    if answered < FEWEST_TRIALS or not 0 < needed <= remaining + 1 <= 2.5 * needed + 5:
        return 0.0
    return _FIXED_LENGTH_EVIDENCE_WEIGHT[procedure] * min(1.0, _SD_TO_SPARE_TRIALS / posterior.core_sd) ** 4
