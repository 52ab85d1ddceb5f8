"""Fits the unit's model to the readings."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ocubench.calibration import steps
from ocubench.calibration.journal import Journal
from ocubench.optics import design
from ocubench.optics.calibration import PIVOT, Display, HalfField, LedCurve, Ring, ToneCurve
from ocubench_protocol.limits import BACKLIGHT_HZ, DISPLAY_HEIGHT_PX, DISPLAY_WIDTH_PX, PERIOD_TICKS

Array = NDArray[np.float64]
_REPEATABILITY = 0.002
_KNOTS = np.rint(np.geomspace(steps.LED_TICKS[-1], steps.LED_TICKS[0], 16))


@dataclass(frozen=True)
class Fit:
    coefficients: Array
    misfits: Array  # each reading's departure from the curve, as a share
    suspect: int  # the reading whose removal would help most


def _least_squares(basis: Array, targets: Array, sds: Array) -> Fit:
    """`basis` and `targets` are scaled so that a residual is a share of its reading, as `sds` are."""
    weights = 1 / sds
    weighted = basis * weights[:, None]
    solver = np.linalg.pinv(weighted)
    coefficients = solver @ (targets * weights)
    misfits = targets - basis @ coefficients
    leverage = np.diag(weighted @ solver)
    return Fit(coefficients, misfits, int((abs(misfits) * weights / np.sqrt(1 - leverage + 1e-9)).argmax()))


def _relative_sds(journal: Journal, cd_m2: Array) -> Array:
    return _REPEATABILITY + journal.resolution_cd_m2 / cd_m2


def dark_cd_m2(journal: Journal, dark: steps.Step) -> float:
    """The probe takes every reading against the dark, so it has no such step."""
    return journal.value(dark) if dark.name in journal.readings else 0.0


def above_dark_cd_m2(journal: Journal, side: str, series: tuple[steps.Step, ...]) -> Array:
    return journal.values(series) - dark_cd_m2(journal, steps.DARKS[side])


def half_field_cd_m2(journal: Journal, side: str, series: tuple[steps.Step, ...]) -> Array:
    """The mean over the half."""
    return above_dark_cd_m2(journal, side, series) / design.HALF_FIELD_READS[journal.method]


def _series_cd_m2(journal: Journal, source: str) -> Array:
    cd_m2 = half_field_cd_m2(journal, source.split("_")[0], steps.LED_SERIES[source])
    return np.maximum(cd_m2, journal.resolution_cd_m2)


def led_fit(journal: Journal, source: str) -> Fit:
    """A parabola in duty: light lost at each edge, gain, and droop."""
    cd_m2 = _series_cd_m2(journal, source)
    basis = np.vander(np.array(steps.LED_TICKS) / PERIOD_TICKS, 3)
    return _least_squares(basis / cd_m2[:, None], np.ones(len(cd_m2)), _relative_sds(journal, cd_m2))


def led_curve(journal: Journal, source: str) -> LedCurve:
    """The parabola, bent towards each reading that is precise: no LED quite follows a formula."""
    fit = led_fit(journal, source)
    trust = 1 / (1 + (journal.resolution_cd_m2 / _series_cd_m2(journal, source) / (3 * _REPEATABILITY)) ** 2)
    misfits = np.interp(np.log(_KNOTS), np.log(steps.LED_TICKS[::-1]), (trust * fit.misfits)[::-1])
    cd_m2 = np.polyval(fit.coefficients, _KNOTS / PERIOD_TICKS) / (1 - misfits)
    return LedCurve(
        ticks=tuple(_KNOTS.astype(int).tolist()),
        cd_m2=tuple(map(_rounded, cd_m2)),
        monitor_lux_per_cd_m2=_rounded(journal.survey_lux[source] / cd_m2[-1]),
        droop=_rounded(-fit.coefficients[0] / fit.coefficients[1]),
    )


def half_field(journal: Journal, side: str) -> HalfField:
    bright, dim = (led_curve(journal, f"{side}_{kind}") for kind in ("bright", "dim"))
    scatter = scatter_cd_m2(journal, side, bright, ring(journal))
    return HalfField(bright=bright, dim=dim, scatter_cd_m2=_rounded(max(scatter, 0)))


def from_afar(journal: Journal, side: str, read: tuple[steps.Step, ...]) -> float:
    return float(journal.values(read).mean()) - dark_cd_m2(journal, steps.FAR_DARKS[side])


def scatter_share(journal: Journal, side: str) -> float:
    """What the steady ring adds to a half, over what its bright LED gave from the same place."""
    return from_afar(journal, side, steps.SCATTER[side]) / from_afar(journal, side, (steps.FAR_LITS[side],))


def scatter_cd_m2(journal: Journal, side: str, bright: LedCurve, ring: Ring) -> float:
    """From afar, the probe too sees only the middle of a half."""
    middle_cd_m2 = bright.luminance_cd_m2(steps.FAR_LIT_TICKS) * design.HALF_FIELD_READS["meter"]
    return scatter_share(journal, side) * middle_cd_m2 * ring.flicker_gain


def ring(journal: Journal) -> Ring:
    """At half width the ring is as warm as it is when it flickers."""
    half_cd_m2, full_cd_m2 = journal.values(steps.RING)
    around = [step for step in (steps.RING[0], *steps.RING_PLACES) if step.name in journal.readings]
    cd_m2 = full_cd_m2 * journal.values(around).mean() / half_cd_m2 / design.RING_READS[journal.method]
    inner_deg, outer_deg = _ring_edges_deg(journal)
    return Ring(
        cd_m2=_rounded(cd_m2),
        inner_deg=inner_deg,
        outer_deg=outer_deg,
        monitor_lux_per_cd_m2=_rounded(journal.survey_lux["ring"] / cd_m2),
        flicker_gain=_rounded(2 * half_cd_m2 / full_cd_m2),
    )


def grey_fit(journal: Journal) -> Fit:
    """Log luminance above black: a level, plus log code times an exponent that is a cubic in the code."""
    *greys_cd_m2, black_cd_m2 = journal.values(steps.GREYS)
    above_cd_m2 = np.maximum(np.array(greys_cd_m2) - black_cd_m2, journal.resolution_cd_m2)
    codes = np.array(steps.GREY_CODES) / 255
    exponents = np.log(codes)[:, None] * np.vander(codes - PIVOT, 4, increasing=True)
    basis = np.column_stack([np.ones(len(codes)), exponents])
    return _least_squares(basis, np.log(above_cd_m2), _relative_sds(journal, above_cd_m2))


def channels_cd_m2(journal: Journal) -> Array:
    return journal.values(steps.CHANNELS) - journal.value(steps.BLACK)


def additivity(journal: Journal) -> float:
    """By what share red, green and blue add up to more than their grey."""
    grey_cd_m2, black_cd_m2 = journal.values([steps.OPERATING, steps.BLACK])
    return float(channels_cd_m2(journal).sum() / (grey_cd_m2 - black_cd_m2) - 1)


def tone_curve(journal: Journal) -> ToneCurve:
    log_span, gamma, *bends = grey_fit(journal).coefficients
    black_cd_m2 = journal.value(steps.BLACK)
    red, green, blue = map(_rounded, channels_cd_m2(journal) / channels_cd_m2(journal).sum())
    return ToneCurve(
        gamma=_rounded(gamma),
        bends=tuple(map(_rounded, bends)),
        weights_rgb=(red, green, blue),
        black=_rounded(black_cd_m2 / (black_cd_m2 + math.exp(log_span))),
    )


def display(journal: Journal) -> Display:
    return Display(
        **tone_curve(journal).model_dump(),
        duties=steps.DUTIES[::-1],
        white_cd_m2=tuple(map(_rounded, journal.values(steps.BACKLIGHT[::-1]))),
        pwm_hz=BACKLIGHT_HZ,
        distance_mm=_rounded(_viewing_mm(journal, steps.TO_DISPLAY)),
    )


def ring_sr(journal: Journal) -> float:
    """Projected solid angles turn the probe's lux into cd/m²."""
    inner, outer = np.sin(np.radians(_ring_edges_deg(journal))) ** 2
    return float(np.pi * (outer - inner))


def half_field_sr(journal: Journal) -> float:
    radius_mm, gap_mm = (journal.values(pair).mean() / 2 for pair in (steps.FIELD_DIAMETER, steps.FIELD_BAR))
    segment_mm2 = radius_mm**2 * math.acos(gap_mm / radius_mm) - gap_mm * math.sqrt(radius_mm**2 - gap_mm**2)
    return float(segment_mm2 / _viewing_mm(journal, steps.TO_FIELDS) ** 2)


def display_sr(journal: Journal) -> float:
    area_mm2 = DISPLAY_WIDTH_PX * design.PIXEL_WIDTH_MM * DISPLAY_HEIGHT_PX * design.PIXEL_HEIGHT_MM
    return area_mm2 / _viewing_mm(journal, steps.TO_DISPLAY) ** 2


def _ring_edges_deg(journal: Journal) -> list[float]:
    return [
        _rounded(math.degrees(math.atan(journal.values(diameters).mean() / 2 / _viewing_mm(journal, steps.TO_RING))))
        for diameters in (steps.RING_INNER, steps.RING_OUTER)
    ]


def _viewing_mm(journal: Journal, from_lens: tuple[steps.Step, ...]) -> float:
    return design.apparent_mm(design.LENS_MM + float(journal.values(from_lens).mean()))


def _rounded(value: float) -> float:
    return float(f"{value:.5g}")
