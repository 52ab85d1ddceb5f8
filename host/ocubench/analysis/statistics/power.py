"""Power of the two-sided t-test on each observer's change. Effects are in SDs of that change.

The non-central t is used directly: statsmodels, against which this is tested, solves one case at a time and gives NaN
for the large effects that are usual here.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.optimize import brentq, elementwise

RESAMPLES = 1000


def _power(shift: ArrayLike, degrees: ArrayLike, alpha: float) -> np.ndarray:
    critical, shift = -special.stdtrit(degrees, alpha / 2), np.minimum(shift, 1e4)
    # The chance of a significant result in the wrong direction is NaN where it underflows.
    wrong_way = np.nan_to_num(special.nctdtr(degrees, shift, -critical))
    return special.nctdtr(degrees, -shift, -critical) + wrong_way


def power_of(effect: ArrayLike, observers: ArrayLike, alpha: float, groups: int = 1) -> np.ndarray:
    """One group's mean change against zero, or two groups' against each other with `observers` in each."""
    count = np.asarray(observers)
    return _power(np.abs(effect) * np.sqrt(count / groups), groups * (count - 1), alpha)


def observers_needed(effect: float, power: float, alpha: float, groups: int = 1) -> int:
    def lacking(observers: float) -> float:
        return power - float(power_of(effect, observers, alpha, groups))

    plenty = 4 * groups * ((special.ndtri(power) - special.ndtri(alpha / 2)) / effect) ** 2 + 50
    return 2 if lacking(2) <= 0 else int(np.ceil(brentq(lacking, 2, plenty)))


def detectable_effect(observers: ArrayLike, power: float, alpha: float, groups: int = 1) -> np.ndarray:
    count = np.asarray(observers, float)
    found = elementwise.find_root(
        lambda effect, count: power_of(effect, count, alpha, groups) - power, (0, 5e3 / np.sqrt(count)), args=(count,)
    )
    return found.x


def empirical_power(
    changes: np.ndarray, effect: float, observers: np.ndarray, alpha: float, rng: np.random.Generator
) -> np.ndarray:
    """Mean power over resampled groups, each with its own SD, as [observers, column] from changes[eye, column]."""
    picks = rng.integers(len(changes), size=(observers.max(), RESAMPLES))
    counts = observers[:, None]
    # Power is smooth in the shift, so one short table for each group size serves every resample.
    shifts = np.concatenate([np.arange(0, 8, 0.1), np.geomspace(8, 1000, 60)])
    tables = _power(shifts, counts - 1, alpha)
    powers = np.empty((len(observers), changes.shape[1]))
    for column, values in enumerate((changes - changes.mean(axis=0)).T):
        drawn = values[picks]
        sums, squares = drawn.cumsum(axis=0)[observers - 1], (drawn**2).cumsum(axis=0)[observers - 1]
        sds = np.sqrt(np.maximum(squares - sums**2 / counts, 1e-24) / (counts - 1))
        for row, shift in enumerate(abs(effect) * np.sqrt(counts) / sds):
            powers[row, column] = np.interp(shift, shifts, tables[row]).mean()
    return powers
