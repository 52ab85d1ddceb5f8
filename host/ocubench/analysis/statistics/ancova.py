"""The difference between groups, adjusted for covariates such as the baseline."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ocubench.errors import TooLittleData


class Effect(NamedTuple):
    difference: float
    low: float  # Of the 95% interval.
    high: float
    p: float


def adjusted_differences(covariates: np.ndarray, outcome: np.ndarray, arm: np.ndarray) -> list[Effect]:
    """Each arm against arm 0, by analysis of covariance on one value a subject, or a row of them for each covariate.

    Subjects differ in variance, by arm and by how many eyes they give. So the standard error is the HC2 sandwich, with
    the Bell-McCaffrey degrees of freedom that keep it valid in small trials.
    """
    arms = np.arange(1, arm.max() + 1)
    varying = [each - each.mean() for each in np.atleast_2d(covariates) if np.ptp(each) > 1e-9]
    design = np.column_stack([arm[:, None] == arms, np.ones(len(arm)), *varying])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise TooLittleData("The groups differ wholly in what they are to be adjusted for. Add people who overlap.")
    basis, solver = np.linalg.qr(design).Q, np.linalg.pinv(design)
    leverage = np.minimum((basis**2).sum(axis=1), 1 - 1e-9)
    residuals = outcome - design @ (solver @ outcome)
    effects = []
    for contrast in solver[: len(arms)]:
        weights = contrast**2 / (1 - leverage)
        difference, error = contrast @ outcome, max(np.sqrt(weights @ residuals**2), 1e-12)
        spread = weights**2 @ (1 - 2 * leverage) + ((basis.T * weights @ basis) ** 2).sum()
        degrees = (contrast @ contrast) ** 2 / spread
        margin, p = special.stdtrit(degrees, 0.975) * error, 2 * special.stdtr(degrees, -abs(difference) / error)
        effects.append(Effect(*map(float, (difference, difference - margin, difference + margin, p))))
    return effects
