"""How closely two measurements of the same eyes agree."""

import numpy as np
import scipy
from scipy.optimize import brentq

from ocubench.analysis.statistics.anova import mean_squares

Estimate = tuple[float, float, float]  # The value, and the ends of its 95% interval.
REPEATABILITY_IN_SDS = 1.96 * 2**0.5
_CAP = 2.5  # Some repeats span a real change, so no pair counts for more than this many SDs.


def repeated_measure_sd(differences: np.ndarray) -> Estimate:
    """The SD of one measurement: that of the differences between two, over √2."""
    sd, degrees = float(differences.std(ddof=1) / np.sqrt(2)), len(differences) - 1
    low, high = sd * np.sqrt(degrees / scipy.stats.chi2.ppf([0.975, 0.025], degrees))
    return sd, low, high


def excess_sd(differences: np.ndarray, variances: np.ndarray) -> float:
    """The SD that, added to each measurement's own, makes the differences as large as their `variances` expect."""
    expected = scipy.stats.chi2.expect(lambda square: min(square, _CAP**2), (1,))

    def surplus(sd: float) -> float:
        return np.minimum(differences**2 / (variances + 2 * sd**2), _CAP**2).mean() - expected

    return brentq(surplus, 0, np.abs(differences).max()) if surplus(0) > 0 else 0.0


def mean_with_interval(values: np.ndarray) -> Estimate:
    return values.mean(), *scipy.stats.ttest_1samp(values, 0).confidence_interval()


def limits_of_agreement(mean: float, sd: float, count: int) -> tuple[Estimate, Estimate]:
    """Bland and Altman's lower and upper limit, from `count` independent differences."""
    margin = scipy.stats.t.ppf(0.975, count - 1) * sd * np.sqrt(1 / count + 1.96**2 / (2 * (count - 1)))
    lower, upper = mean - 1.96 * sd, mean + 1.96 * sd
    return (lower, lower - margin, lower + margin), (upper, upper - margin, upper + margin)


def intraclass_correlation(values: np.ndarray) -> Estimate:
    """ICC(2,1), the absolute agreement of single measurements, from values[eye, measurement]."""
    n, k = values.shape
    eyes, occasions, error = mean_squares(values)
    icc = (eyes - error) / (eyes + (k - 1) * error + k * (occasions - error) / n)
    # Satterthwaite's degrees of freedom for the mix of mean squares in the denominator.
    a, b = k * icc * occasions, (n * (1 + (k - 1) * icc) - k * icc) * error
    degrees = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))
    above, below = scipy.stats.f.ppf(0.975, n - 1, degrees), scipy.stats.f.ppf(0.975, degrees, n - 1)
    rest = k * occasions + (k * n - k - n) * error
    low = n * (eyes - above * error) / (above * rest + n * eyes)
    return icc, low, n * (below * eyes - error) / (rest + n * below * eyes)


def correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's r along the first axis; NaN where either does not vary."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    spread = np.sqrt((first**2).sum(axis=0) * (second**2).sum(axis=0))
    return (first * second).sum(axis=0) / np.where(spread > 1e-12, spread, np.nan)


def ellipse(points: np.ndarray, share: float) -> np.ndarray:
    """The outline that holds this share of the Gaussian fitted to points[point, xy]."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 121)
    radii = np.sqrt(np.maximum(variances, 0) * scipy.stats.chi2.ppf(share, 2))
    return points.mean(axis=0) + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ axes.T


def mean_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Hou's equation B1, between curves on the last axis."""
    return np.abs(first - second).mean(axis=-1) / np.sqrt(2)


def disjoint_correlation(first: np.ndarray, second: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Hou's test-retest r from [eye, trial count, frequency]: each eye gives one random frequency, 500 times over."""
    eyes, _, frequencies = first.shape
    total, every = np.zeros(first.shape[1]), np.arange(eyes)
    for _ in range(500):
        given = rng.permutation(frequencies)[rng.permutation(eyes) % frequencies]
        total += correlation(first[every, :, given], second[every, :, given])
    return total / 500
