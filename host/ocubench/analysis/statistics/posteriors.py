"""The distribution of the difference between two posteriors (Hou 2016, equation 3)."""

import numpy as np
from scipy.special import ndtri

# A posterior is held as its quantiles at these shares, which serve as equally likely draws.
SHARES = (np.arange(400) + 0.5) / 400
STANDARD_NORMAL = ndtri(SHARES) / ndtri(SHARES).std()
# Quasi-random pairs of quantile indices, which are far less noisy than as many random draws.
_POINTS = 2000
_STEPS = np.array([[1 / _POINTS], [(5**0.5 - 1) / 2]])
_LATTICE = (_STEPS * (np.arange(_POINTS) + 0.5) % 1 * len(SHARES)).astype(int)


def quantiles_of(draws: np.ndarray) -> np.ndarray:
    return np.quantile(draws, SHARES, method="inverted_cdf")


def difference(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Equally likely values of after − before, on the last axis."""
    return after.take(_LATTICE[0], axis=-1) - before.take(_LATTICE[1], axis=-1)
