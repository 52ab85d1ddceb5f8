"""The instrument's share of a result's uncertainty. The subject's own is in each result's interval."""

import math
from collections.abc import Iterable

from ocubench.calibration import fitting, monitor, steps, verification
from ocubench.calibration.journal import RESOLUTIONS_CD_M2, Journal
from ocubench.optics import design
from ocubench.optics.calibration import Term, Verified
from ocubench.optics.veil import field_veil_cd_m2_per_s

Line = tuple[str, str, float]  # source, basis and SD
COVERAGE = 2
_LOG_PER_SHARE = 1 / math.log(10)
_UNIFORM_SD = 1 / math.sqrt(3)  # the SD of something known only to lie within ±1
_CALIPERS_MM, _TAPE_MM = 0.1, 1.0
_LOWEST_S = 10**0.6


def log_s(journal: Journal, verified: Iterable[Verified]) -> tuple[Term, ...]:
    """The photometer's absolute scale is absent: it cancels between the ring and the half fields."""
    ring = fitting.ring(journal)
    lowest_cd_m2 = _LOWEST_S * field_veil_cd_m2_per_s(ring, design.FIELD_RADIUS_DEG)
    return _terms(
        _LOG_PER_SHARE,
        *(_probe_log_s if journal.method == "probe" else _meter_log_s)(journal),
        (
            "Evenness and reflections",
            "the range of ray-traced builds, after correction",
            design.READS_WITHIN * _UNIFORM_SD,
        ),
        (
            "Photometer: drift",
            "measured against the monitor sensor",
            abs(verification.meter_drift(journal)) * _UNIFORM_SD,
        ),
        ("Noise, aim and LED curves", "RMS of the verification", _rms(verified, "compensation") / _LOG_PER_SHARE),
        ("Resolution, at log s 0.6", "of the faintest readings", journal.resolution_cd_m2 / 3 / lowest_cd_m2),
        (
            "Own scatter, at log s 0.6",
            "assumed 5% of it, and its resolution",
            _scatter_sd_cd_m2(journal) / lowest_cd_m2,
        ),
        # One-sided, and not corrected, so it counts in full.
        ("The eye's reflection, at log s 0.6", "ray-traced", design.SCATTER_WITHIN * ring.cd_m2 / lowest_cd_m2),
        _drift(monitor.RATIO_TOLERANCE_PERCENT / 100),
    )


def _meter_log_s(journal: Journal) -> list[Line]:
    ring = fitting.ring(journal)
    edges = math.hypot(*(_length_sd(journal, pair, _CALIPERS_MM) for pair in (steps.RING_INNER, steps.RING_OUTER)))
    # The veil grows as this logarithm.
    geometry = edges / math.log(ring.outer_deg / ring.inner_deg)
    return [
        ("Ring geometry", "calipers to 0.1 mm, or the ring's ovality", geometry),
        ("Paint and aim on a half", "assumed ±1%", 0.01 * _UNIFORM_SD),
        ("Meter: linearity", "assumed 0.5% from half field to ring", 0.005),
        ("Meter: colour", "assumed 0.3% between the white LEDs", 0.003),
    ]


def _probe_log_s(journal: Journal) -> list[Line]:
    # The last number is the percent by which the compensation moves when that length is 1% off.
    lengths = (
        (steps.RING_INNER, _CALIPERS_MM, 0.78),
        (steps.RING_OUTER, _CALIPERS_MM, 1.22),
        (steps.TO_RING, _TAPE_MM, 1.8),
        (steps.FIELD_DIAMETER, _CALIPERS_MM, 2.05),
        (steps.FIELD_BAR, _CALIPERS_MM, 0.045),
        (steps.TO_FIELDS, 2 * _TAPE_MM, 1.9),
    )
    geometry = math.hypot(*(effect * _length_sd(journal, pair, least_mm) for pair, least_mm, effect in lengths))
    return [
        ("Geometry", "calipers to 0.1 mm, tape to 1 or 2 mm, or their spread", geometry),
        ("Probe: linearity", "assumed 0.7% after correction by sums of lights", 0.007),
        ("Probe: colour", "assumed 0.6% from the beam splitter and the filters", 0.006),
        ("Probe: angle", "assumed 0.3% at the ring's angle", 0.003),
    ]


def _length_sd(journal: Journal, pair: tuple[steps.Step, ...], least_mm: float) -> float:
    first, second = journal.values(pair)
    return max(least_mm, abs(first - second) / 2) / first


def _scatter_sd_cd_m2(journal: Journal) -> float:
    most_cd_m2 = max(fitting.half_field(journal, side).scatter_cd_m2 for side in steps.SIDES)
    seen = min(fitting.from_afar(journal, side, (step,)) for side, step in steps.FAR_LITS.items()) / steps.FAR_LIT_CD_M2
    return math.hypot(0.05 * most_cd_m2, RESOLUTIONS_CD_M2[journal.method] / 2 / seen)


def contrast_percent(journal: Journal, verified: Iterable[Verified]) -> tuple[Term, ...]:
    # For a letter of 1% on the dimmest background, whose grey steps are widest. The probe's colour response gives an SD
    # of 1.4% where a palette entry moves one channel, and 2.7% where it moves green against the other two.
    colour = 2.0 if journal.method == "probe" else 0.5
    weights = math.hypot(100 * fitting.additivity(journal), colour)
    return _terms(
        1,
        ("Noise and tone curve", "RMS of the verification", _rms(verified, "contrast")),
        ("Photometer: linearity", "assumed 0.3% of a contrast", 0.3),
        ("Channel weights", f"additivity, and an assumed {colour:g}% for colour", weights),
        ("Palette steps, at 1% contrast", "assumed from the virtual bench", 0.7),
        _drift(monitor.CONTRAST_TOLERANCE_PERCENT),
    )


def luminance_percent(journal: Journal) -> tuple[Term, ...]:
    """The uncertainty of a background's luminance. It affects neither log s nor a contrast."""
    scale: list[Line] = [("Meter: scale", "assumed ±2%, and 0.5% for its stop", math.hypot(2 * _UNIFORM_SD, 0.5))]
    if journal.method == "probe":
        scale = [
            (
                "Probe: scale and colour",
                "its data sheet's ±10%, and an assumed ±2%; not traceable",
                math.hypot(10, 2) * _UNIFORM_SD,
            ),
            ("Evenness of the display", "assumed 3% between its middle and its mean", 3.0),
        ]
    return _terms(1, *scale, _drift(monitor.LUMINANCE_TOLERANCE_PERCENT))


def _drift(tolerance: float) -> Line:
    return "Drift between calibrations", "the daily check's tolerance", tolerance * _UNIFORM_SD


def expanded(terms: Iterable[Term]) -> float:
    """Half the width of an interval of about 95%."""
    return COVERAGE * math.hypot(*(term.sd for term in terms))


def _terms(scale: float, *lines: Line) -> tuple[Term, ...]:
    return tuple(Term(source=source, basis=basis, sd=round(scale * sd, 5)) for source, basis, sd in lines)


def _rms(verified: Iterable[Verified], kind: str) -> float:
    errors = [result.error for result in verified if kind in result.name]
    return math.hypot(*errors) / math.sqrt(len(errors))
