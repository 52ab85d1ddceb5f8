"""What a run found: every figure is a summary of the same 1,000 curves drawn from the posterior."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ocubench.csf.areas import AULCSF_BAND, BANDS, Band, interpolate, quadrature
from ocubench.csf.model import CURVATURE, DRAWS, PARABOLA, TEST_ROWS, WIDE_LOG_FREQUENCIES, parabola
from ocubench.csf.posterior import Posterior
from ocubench.csf.trials import FREQUENCIES, MOST_REPORTED_FREQUENCIES
from ocubench.csf.verdict import judge
from ocubench.errors import UsageError
from ocubench.tasks import DrawnTask

STANDARD_FREQUENCIES = (1.0, 1.5, 3.0, 6.0, 12.0, 18.0)
_COARSE_FREQUENCIES = (0.25, 0.35, 0.5, 0.7)  # reported too, where a run went as low
_SEARCHED = np.linspace(-0.6, 2, 521)  # log frequencies over which the peak and the cut-off are sought


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float]  # 95%


def _central(draws: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """The ends of the central interval, along the last axis."""
    ordered, outside = np.sort(draws), int((1 - share) / 2 * DRAWS)
    return ordered[..., outside], ordered[..., -1 - outside]


def _estimate(draws: np.ndarray) -> Estimate:
    low, high = _central(draws, 0.95)
    return Estimate(float(draws.mean(dtype=float)), (float(low), float(high)))


def _geometric_estimate(log_draws: np.ndarray) -> Estimate:
    value, (low, high) = _estimate(log_draws)
    return Estimate(10**value, (10**low, 10**high))


@dataclass(frozen=True, eq=False)
class Curves:
    """Equally likely curves: each a parabola, plus its departures from it at WIDE_LOG_FREQUENCIES."""

    parameters: np.ndarray
    departures: np.ndarray

    def at(self, log_frequencies: np.ndarray) -> np.ndarray:
        """Log S as [frequency, draw]."""
        return parabola(self.parameters, log_frequencies) + interpolate(self.departures, log_frequencies)

    def area(self, band: Band) -> np.ndarray:
        log_frequencies, step = quadrature(*band)
        return step * np.maximum(self.at(log_frequencies), 0).sum(axis=0).astype(float)


@dataclass(frozen=True)
class ContrastScore:
    """Frequencies are in cycles/degree, sensitivities are log10, and intervals are 95%.

    A log S of 0 means not seen even at full contrast. Only draws and band means go below it.
    """

    procedure: str
    task: str
    trials: int
    aulcsf: float
    aulcsf_interval: tuple[float, float]
    hwci: float  # half width of the curve's 68.2% interval, averaged over the test frequencies
    curve: tuple[float, ...]  # at the test frequencies
    tested_frequencies: tuple[float, float] | None  # the lowest and highest shown: beyond them all is extrapolated
    reported_frequencies: tuple[float, ...]  # those at which `as_dict` gives log S
    reliable: bool
    verdict: str  # "measured", "out of range" or "not measurable"
    reason: str | None
    advice: str | None
    aulcsf_draws: np.ndarray = field(compare=False, repr=False)
    _curves: Curves = field(compare=False, repr=False)

    def log_sensitivity_draws(self, frequencies: ArrayLike) -> np.ndarray:
        """As [draw, frequency]."""
        wanted = np.asarray(frequencies, float)
        if not np.all((wanted > 0) & np.isfinite(wanted)):
            raise UsageError("A frequency is zero, negative or missing. Give positive numbers of cycles/degree.")
        return self._curves.at(np.log10(wanted.ravel())).T.astype(float).reshape(DRAWS, *wanted.shape)

    def log_sensitivity(self, frequencies: ArrayLike) -> np.ndarray:
        return np.maximum(self.log_sensitivity_draws(frequencies).mean(axis=0), 0)

    def log_sensitivity_interval(self, frequencies: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        return _central(np.moveaxis(np.maximum(self.log_sensitivity_draws(frequencies), 0), 0, -1), 0.95)

    def band_area_draws(self, band: Band) -> np.ndarray:
        """The area above log S = 0 between two frequencies."""
        return self._curves.area(band)

    def band_mean_draws(self, band: Band) -> np.ndarray:
        """The mean of log S over log frequency. Unlike an area, it counts values below zero."""
        return self._curves.at(quadrature(*band)[0]).mean(axis=0, dtype=float)

    def band_mean(self, band: Band) -> Estimate:
        return _estimate(self.band_mean_draws(band))

    @cached_property
    def bands(self) -> dict[str, Estimate]:
        """The low, middle and high parts of AULCSF, which add up to it."""
        return {name: _estimate(self.band_area_draws(band)) for name, band in BANDS.items()}

    @cached_property
    def peak_log_sensitivity(self) -> Estimate:
        return _estimate(np.maximum(self._searched[1].max(axis=0), 0))

    @cached_property
    def peak_frequency(self) -> Estimate:
        """Sought from 1 up, or from the coarsest shown if that is lower. At that limit it means "or lower"."""
        log_frequencies, log_s = self._searched
        return _geometric_estimate(log_frequencies[log_s.argmax(axis=0)])

    @cached_property
    def acuity(self) -> Estimate:
        """The highest frequency at which log S reaches 0. Past the finest shown it is a bound, with no upper end."""
        log_frequencies, log_s = self._searched
        cut_off = _geometric_estimate(np.where(log_s >= 0, log_frequencies[:, None], log_frequencies[0]).max(axis=0))
        if self.tested_frequencies and cut_off.value > self.tested_frequencies[1]:
            bound = min(self.tested_frequencies[1], cut_off.interval[0])
            return Estimate(bound, (bound, math.inf))
        return cut_off

    @property
    def acuity_is_lower_bound(self) -> bool:
        return math.isinf(self.acuity.interval[1])

    @cached_property
    def parameters(self) -> dict[str, Estimate]:
        """Those of the truncated log parabola. The bandwidth is its full width at half height, in octaves."""
        log_gain, log_peak, fall, truncation = self._curves.parameters[:PARABOLA]
        return {
            "peak_gain": _geometric_estimate(log_gain),
            "peak_frequency": _geometric_estimate(log_peak),
            "bandwidth": _geometric_estimate(np.log10(CURVATURE / fall) / 2),
            "truncation": _geometric_estimate(np.log10(truncation)),
        }

    @cached_property
    def _searched(self) -> tuple[np.ndarray, np.ndarray]:
        """Log frequencies, and the draws of log S at them."""
        lowest = min(1.0, self.tested_frequencies[0]) if self.tested_frequencies else 1.0
        log_frequencies = _SEARCHED[math.log10(lowest) - 1e-9 <= _SEARCHED]
        return log_frequencies, self._curves.at(log_frequencies)

    def as_dict(self) -> dict[str, Any]:
        """Plain JSON values. Each figure `x` has its `x_interval`."""
        plain = ("procedure", "task", "trials", "reliable", "verdict", "reason", "advice", "hwci", "aulcsf")
        fields = {name: getattr(self, name) for name in plain} | {"aulcsf_interval": list(self.aulcsf_interval)}
        figures = {f"aulcsf_{name}_band": estimate for name, estimate in self.bands.items()}
        figures |= {name: getattr(self, name) for name in ("acuity", "peak_frequency", "peak_log_sensitivity")}
        for name, (value, interval) in figures.items():
            fields |= {name: value, f"{name}_interval": list(interval)}
        if self.acuity_is_lower_bound:
            fields["acuity_interval"] = None
        names, reported = [f"{frequency:g}" for frequency in self.reported_frequencies], self.reported_frequencies
        intervals = np.transpose(self.log_sensitivity_interval(reported)).tolist()
        return fields | {
            "acuity_is_lower_bound": self.acuity_is_lower_bound,
            "parameters": {name: estimate.value for name, estimate in self.parameters.items()},
            "parameters_interval": {name: list(estimate.interval) for name, estimate in self.parameters.items()},
            "log_sensitivity": dict(zip(names, self.log_sensitivity(reported).tolist(), strict=True)),
            "log_sensitivity_interval": dict(zip(names, intervals, strict=True)),
            "tested_frequencies": self.tested_frequencies and list(self.tested_frequencies),
            "frequencies": FREQUENCIES.tolist(),
            "curve": list(self.curve),
            "curve_interval": np.transpose(self.log_sensitivity_interval(FREQUENCIES)).tolist(),
        }


def _reported_frequencies(posterior: Posterior) -> tuple[float, ...]:
    shown = posterior.shown["frequency"]
    if isinstance(posterior.task, DrawnTask):
        others = {each for each in _COARSE_FREQUENCIES if each > 0.9 * shown.min(initial=1)}
    else:
        others = {float(f"{each:.4g}") for each in np.unique(shown)}
    return tuple(sorted({*STANDARD_FREQUENCIES, *(others if len(others) <= MOST_REPORTED_FREQUENCIES else ())}))


def summarise(posterior: Posterior, procedure: str) -> ContrastScore:
    parameters, log_s = posterior.draws()
    curves = Curves(parameters, log_s - parabola(parameters, WIDE_LOG_FREQUENCIES))
    at_test_frequencies = log_s[TEST_ROWS]
    areas = curves.area(AULCSF_BAND)
    aulcsf, interval = _estimate(areas)
    curve = log_s.mean(axis=1, dtype=float)
    low, high = _central(at_test_frequencies, 0.682)
    fault = judge(posterior, curve, interval)
    fault = fault and fault.worded_for(posterior.task.stimuli)
    shown = posterior.shown["frequency"]
    return ContrastScore(
        procedure=procedure,
        task=posterior.task.name,
        trials=len(posterior.answers),
        aulcsf=aulcsf,
        aulcsf_interval=interval,
        hwci=float((high - low).mean(dtype=float) / 2),
        curve=tuple(np.maximum(curve[TEST_ROWS], 0).tolist()),
        tested_frequencies=(float(shown.min()), float(shown.max())) if len(shown) else None,
        reported_frequencies=_reported_frequencies(posterior),
        reliable=fault is None,
        verdict=fault.verdict if fault else "measured",
        reason=fault.reason if fault else None,
        advice=fault.advice if fault else None,
        aulcsf_draws=areas,
        _curves=curves,
    )
