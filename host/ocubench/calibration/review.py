"""Checks that a series of readings is consistent. A doubtful one is read again before the unit is blamed."""

from dataclasses import dataclass

import numpy as np

from ocubench.calibration import fitting, steps
from ocubench.calibration.journal import RESOLUTIONS_CD_M2, Journal
from ocubench.calibration.steps import Step

MAX_MISFIT = 0.01
MAX_MONITOR_MISFIT = 0.03
MAX_RING_UNEVENNESS = 0.15
PHOTOMETER = "photometer"  # the part to blame where the unit is not at fault
_MAX_CROSSTALK = 0.03
_LEAST_FROM_AFAR = 0.1  # of the drawing's luminance
MAX_NON_ADDITIVITY = 0.02
NEEDED_WHITE_CD_M2 = 190.0  # twice the brightest background of the published test
_MONITOR_RESOLUTION_LUX = 0.002


@dataclass(frozen=True)
class Doubt:
    problem: str
    steps: tuple[Step, ...]
    part: str | None = None  # if not the stage's own


def pair(series: tuple[Step, ...], allowed: float, journal: Journal) -> Doubt | None:
    first, second = journal.values(series)
    if abs(first - second) > allowed:
        return Doubt(f"{first:g} and {second:g} should agree within {allowed:g} {series[0].unit}.", series)
    return None


def with_monitor(series: tuple[Step, ...], allowed: float, journal: Journal) -> Doubt | None:
    """The monitor sensor saw the same lights, so it must find the same ratios between them."""
    cd_m2, lux = fitting.above_dark_cd_m2(journal, "left", series), journal.lux(series)
    lux_per_cd_m2 = np.median(lux[:3] / cd_m2[:3])
    slack_lux = _MONITOR_RESOLUTION_LUX + journal.resolution_cd_m2 * lux_per_cd_m2
    off = abs(lux - cd_m2 * lux_per_cd_m2) > allowed * lux + slack_lux
    if suspects := tuple(step for step, wrong in zip(series, off, strict=True) if wrong):
        return Doubt(f"the meter and the monitor sensor disagree about {_named(suspects, journal)}.", suspects)
    return None


def stop(journal: Journal) -> Doubt | None:
    if not 0.02 <= (share := steps.stop_share(journal.readings)) <= 1.02:
        return Doubt(f"through the stop it reads {share:.0%} of what it does without.", steps.STOP[1:])
    return None


def ring_evenness(journal: Journal) -> Doubt | None:
    """Once all three places are read."""
    cd_m2 = journal.values((steps.RING[0], *steps.RING_PLACES))
    if (spread := abs(cd_m2 / cd_m2.mean() - 1).max()) > MAX_RING_UNEVENNESS:
        return Doubt(f"one place is {spread:.0%} off the mean of the three.", steps.RING_PLACES[-1:])
    return None


def sides(journal: Journal) -> Doubt | None:
    read = (steps.FAR_LITS["left"], steps.CROSSTALK)
    own, other = (fitting.from_afar(journal, "left", (step,)) for step in read)
    if doubt := _seen_from_afar(max(own, other), read):
        return doubt
    if other <= _MAX_CROSSTALK * own:
        return None
    problem = f"the left half reads {own:.3g} under its own LED, and {other:.3g} under the right one."
    if own <= _MAX_CROSSTALK * other:
        return Doubt(problem, read)
    remedy = (
        "It sees both halves. Screw the scatter tube down evenly, or aim the meter again. If that fails, centre the "
        "field box and seal its dividing wall."
    )
    return Doubt(f"{problem} {remedy}", read, PHOTOMETER)


def scatter(side: str, journal: Journal) -> Doubt | None:
    series, lit = steps.SCATTER[side], (steps.FAR_LITS[side],)
    allowed = 5 * RESOLUTIONS_CD_M2[journal.method] + 0.01 * journal.values(series).max()
    return _seen_from_afar(fitting.from_afar(journal, side, lit), lit) or pair(series, round(allowed, 3), journal)


def own_scatter(side: str, journal: Journal) -> Doubt | None:
    if doubt := scatter(side, journal):
        return doubt
    if (cd_m2 := fitting.scatter_share(journal, side) * steps.FAR_LIT_CD_M2) > steps.MAX_SCATTER_CD_M2:
        problem = (
            f"the ring gives the {side} half about {cd_m2:.2g} cd/m², against {steps.MAX_SCATTER_CD_M2:g} at most."
        )
        return Doubt(problem, steps.SCATTER[side])
    return None


def _seen_from_afar(reading: float, read: tuple[Step, ...]) -> Doubt | None:
    if reading < _LEAST_FROM_AFAR * steps.FAR_LIT_CD_M2:
        return Doubt("it hardly sees the lit half from afar. Line it up with the eyepiece.", read, PHOTOMETER)
    return None


def led(source: str, journal: Journal) -> Doubt | None:
    series = steps.LED_SERIES[source]
    fit = fitting.led_fit(journal, source)
    doubt = with_monitor(series, MAX_MONITOR_MISFIT, journal) or _smooth(fit, series, journal)
    if doubt or not source.endswith("dim"):
        return doubt
    dim_top, bright_bottom = journal.values([series[0], steps.LED_SERIES[source.replace("dim", "bright")][-1]])
    if dim_top < bright_bottom:
        return Doubt(
            f"it ends at {dim_top:.3g} cd/m², and the bright LED only begins at {bright_bottom:.3g}.", series[:1]
        )
    return None


def greys(journal: Journal) -> Doubt | None:
    if (white_cd_m2 := journal.value(steps.GREYS[0])) < NEEDED_WHITE_CD_M2:
        return Doubt(f"white is {white_cd_m2:.0f} cd/m², and the test needs {NEEDED_WHITE_CD_M2:g}.", steps.GREYS[:1])
    return _smooth(fitting.grey_fit(journal), steps.GREYS[:-1], journal)


def channels(journal: Journal) -> Doubt | None:
    if not abs(excess := fitting.additivity(journal)) <= MAX_NON_ADDITIVITY:
        return Doubt(f"red, green and blue add up to {1 + excess:.1%} of their grey.", steps.CHANNELS)
    return None


def _smooth(fit: fitting.Fit, series: tuple[Step, ...], journal: Journal) -> Doubt | None:
    if (abs(fit.misfits) > MAX_MISFIT + journal.resolution_cd_m2 / journal.values(series)).any():
        suspects = (series[fit.suspect],)
        return Doubt(f"{_named(suspects, journal)} is off the curve through the other readings.", suspects)
    return None


def _named(suspects: tuple[Step, ...], journal: Journal) -> str:
    return " and ".join(f"{journal.readings[step.name]:g} ({step.what})" for step in suspects)
