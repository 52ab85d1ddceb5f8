"""Whether a contrast curve changed its shape, and where. It needs only the two curves and their bands."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ocubench.csf.areas import AULCSF_BAND
from ocubench.definitions.contrast.result import ContrastResult
from ocubench.model.result import Z_95

# These were set on simulated repeats of ordinary eyes. Their z has an SD near 0.7, because a band also allows for an
# unknown psychometric slope. Eyes with a shallow slope have an SD of 1, and so more false alarms, but a limit that
# suited them would miss most true tilts. docs/methods/statistics.md has the rates.
_CORRELATION_OCTAVES = 1.0  # Over which a curve's errors are alike.
_DAY_TO_DAY_SD = 0.04  # At one frequency, beyond the shift of the whole curve.
_Z_OF_TILT, _Z_OF_BOW = 1.9, 2.7
_CLEARLY_SEEN = 0.1  # Below this log S, the floor holds a curve up.
_MIN_FREQUENCIES = 5


@dataclass(frozen=True)
class Region:
    """Neighbouring frequencies that moved one way. `difference` is the largest there, after minus before."""

    low_cpd: float
    high_cpd: float
    difference: float

    def __str__(self) -> str:
        where = " to ".join(dict.fromkeys(f"{cpd:.{int(cpd < 10)}f}" for cpd in (self.low_cpd, self.high_cpd)))
        way = "higher" if self.difference > 0 else "lower"
        return f"{way} by up to {abs(self.difference):.2f} log at {where} cycles/degree"


@dataclass(frozen=True)
class ShapeChange:
    """`tilt` is what the fine end gained, and the coarse end lost, beyond the shift of the whole curve."""

    changed: bool
    tilt: float
    tilt_sd: float
    bow_z: float
    regions: tuple[Region, ...]

    @property
    def sentence(self) -> str:
        if not self.changed:
            return "The curve's shape shows no clear change."
        return f"The curve changed shape: it is {', and '.join(map(str, self.regions))}."


def compare_shapes(before: ContrastResult, after: ContrastResult) -> ShapeChange | None:
    """None without both curves, or where too little of them was shown and seen."""
    if not (before.curve and after.curve and before.curve_interval and after.curve_interval):
        return None
    if after.frequencies is None or len(before.curve) != len(after.curve):
        return None
    frequencies, curves = np.array(after.frequencies), np.array([before.curve, after.curve])
    bands = np.array([before.curve_interval, after.curve_interval])
    ranges = np.array([AULCSF_BAND, *(each.tested_frequencies or AULCSF_BAND for each in (before, after))])
    seen = curves > _CLEARLY_SEEN
    used = seen.any(axis=0) & (frequencies > 0.9 * ranges[:, 0].max()) & (frequencies < 1.1 * ranges[:, 1].min())
    if used.sum() < _MIN_FREQUENCIES or not (seen[0] & seen[1] & used).any():
        return None
    frequencies, curves, bands, seen = frequencies[used], curves[:, used], bands[:, used], seen[:, used]

    # Where one curve lies on the floor, the difference is only a bound. It counts where it exceeds the others.
    found = curves[1] - curves[0]
    shift = found[seen[0] & seen[1]].mean()
    differences = np.select([~seen[0], ~seen[1]], [np.maximum(found, shift), np.minimum(found, shift)], found)
    covariance = _covariance(frequencies, curves, bands)
    fit = _polynomial_weights(frequencies, np.diag(covariance))
    (tilt, bow), (tilt_sd, bow_sd) = fit @ differences, np.sqrt(np.diag(fit @ covariance @ fit.T))
    changed = bool(abs(tilt) > _Z_OF_TILT * tilt_sd or abs(bow) > _Z_OF_BOW * bow_sd)
    regions = _regions(frequencies, found, np.sqrt(np.diag(covariance))) if changed else ()
    return ShapeChange(changed, float(tilt), float(tilt_sd), float(bow / bow_sd), regions)


def _covariance(frequencies: np.ndarray, curves: np.ndarray, bands: np.ndarray) -> np.ndarray:
    """Of the difference between two visits of an unchanged eye."""
    widths = np.where(bands[..., 0] > 0, np.diff(bands)[..., 0], 2 * (bands[..., 1] - curves))
    # The floor also narrows a band, so there it counts as no narrower than the curve's others.
    widths = np.where(bands[..., 0] > 0, widths, np.maximum(widths, np.median(widths, axis=1, keepdims=True)))
    sds = np.hypot(widths / (2 * Z_95), _DAY_TO_DAY_SD)
    octaves = np.log2(frequencies[:, None] / frequencies)
    return sds.T @ sds * np.exp(-((octaves / _CORRELATION_OCTAVES) ** 2) / 2)


def _polynomial_weights(frequencies: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Two rows, which turn differences into the slope of a line and the curvature of a parabola, by weighted fits."""
    octaves = np.log2(frequencies)
    across, each = np.interp(octaves, octaves[[0, -1]], [-1, 1]), np.eye(len(octaves))
    return np.array([np.polyfit(across, each, degree, w=variances**-0.5)[0] for degree in (1, 2)])


def _regions(frequencies: np.ndarray, differences: np.ndarray, sds: np.ndarray) -> tuple[Region, ...]:
    """Where the difference is clear by itself; failing that, where it is largest."""
    sizes = np.abs(differences) / sds
    signs = np.sign(differences) * (sizes >= min(Z_95, 0.75 * sizes.max()))
    stretches = [list(places) for sign, places in groupby(range(len(signs)), signs.__getitem__) if sign]
    return tuple(
        Region(float(frequencies[at[0]]), float(frequencies[at[-1]]), float(max(differences[at], key=abs)))
        for at in stretches
    )
