"""Analyses of variance.

Written from sums of squares: statsmodels' AnovaRM, against which it is tested, builds a column for every observer, so
its time grows with the cube of the study.
"""

from typing import NamedTuple

import numpy as np
import scipy


class Anova(NamedTuple):
    f: float
    df_effect: int
    df_error: int
    p: float
    p_greenhouse_geisser: float


def residuals(values: np.ndarray) -> np.ndarray:
    return values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean()


def mean_squares(values: np.ndarray) -> tuple[float, float, float]:
    """The mean squares of the observers, the conditions and the error, from values[observer, condition]."""
    n, k = values.shape
    error = (residuals(values) ** 2).sum() / ((n - 1) * (k - 1))
    return k * values.mean(axis=1).var(ddof=1), n * values.mean(axis=0).var(ddof=1), error


def within_observer(values: np.ndarray) -> Anova:
    n, k = values.shape
    _, conditions, error = mean_squares(values)
    f, effect, left = conditions / error, k - 1, (n - 1) * (k - 1)
    scatter = residuals(values).T @ residuals(values)
    sphericity = np.trace(scatter) ** 2 / (effect * (scatter**2).sum())
    p, corrected_p = (scipy.stats.f.sf(f, share * effect, share * left) for share in (1, sphericity))
    return Anova(f, effect, left, p, corrected_p)
