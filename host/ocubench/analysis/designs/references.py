"""Fits a site's own references: an age norm from healthy eyes, and the day-to-day SD from a retest study."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from ocubench.analysis.analyses.agreement import excess_sd
from ocubench.analysis.analyses.frames import require_spread
from ocubench.analysis.sample.loading import Reader, Source, load
from ocubench.analysis.sample.measures import value_of
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import Selection, left_out_text
from ocubench.change.comparable import kinds_of
from ocubench.errors import TooLittleData, UsageError
from ocubench.model.comparability import key_of
from ocubench.model.names import LENS_NAMES, setting_of
from ocubench.model.run import StoredRun
from ocubench.norms.references import MIN_PEOPLE, AgeFit, AgeNorm, RetestStudy

_SPAN_FOR_A_LINE_YEARS, _SPAN_FOR_A_PARABOLA_YEARS = 10, 30
_HEALTHY = ("none", "healthy", "normal", "control", "-")
_MOST_ON_THE_FLOOR = 0.5  # Past this share of eyes, a frequency has no band.


def fit_norm(source: Source, test: str | None, name: str, **selection: Any) -> tuple[AgeNorm, Counter[str]]:
    """From each healthy eye's first visit; and the runs left out. With `lens="implant"` it is a norm for implants."""
    if (lens := selection.get("lens")) == "cataract":
        raise UsageError("A norm is of healthy eyes, with their own lens or an implant. Leave --lens out.")

    def unfit(run: StoredRun) -> str | None:
        if (run.lens or "natural") != (lens or "natural"):
            return f"of eyes with {LENS_NAMES[run.lens]}" if run.lens else "of eyes whose lens is not stated"
        if "diagnosis" not in selection and (run.diagnosis or "none").casefold().strip(" .") not in _HEALTHY:
            return "of eyes with a diagnosis (if it means healthy, name it with --diagnosis)"
        return "without an age" if run.age_years is None else None

    reader, asked = Reader(source), Selection(**{"surgery": "any", **selection})
    sample = reader.sample(*reader.runs(test, "curve", "frequencies"), asked).reliable.without(unfit)
    eyes = sample.one_result_an_eye()
    left_out = sample.left_out_but([eyes], "of a later visit")
    described, ages = _described(name, sample, eyes, left_out), np.array([run.age_years for run in eyes], float)
    count_of = Counter(run.header.subject for run in eyes)
    weights = np.array([1 / count_of[run.header.subject] for run in eyes])
    norm = AgeNorm(
        **described,
        implanted=lens == "implant",
        ages_years=(math.floor(ages.min()), math.floor(ages.max()) + 1),
        measure=_by_age(ages, require_spread(np.array(list(map(value_of, eyes)))), weights),
        curve={cpd: _by_age(ages, values, weights) for cpd, values in _curves(eyes).items()},
    )
    return norm, left_out


def fit_retest(source: Source, test: str | None, name: str, **selection: Any) -> tuple[RetestStudy, Counter[str]]:
    """From each eye's first two visits under one condition, or under the two `retest` conditions."""
    sample = load(source, test, **{"surgery": "any", **selection}).reliable.with_intervals
    pairs = sample.visit_to_visit
    left_out = sample.left_out_but(pairs, "in no pair of visits (two conditions need --retest A B)")
    described = _described(name, sample, [first for first, _ in pairs], left_out)
    return RetestStudy(**described, day_to_day_sd=excess_sd(pairs)), left_out


def _described(name: str, sample: Sample, eyes: Sequence[StoredRun], left_out: Counter[str]) -> dict[str, Any]:
    if (people := len({run.header.subject for run in eyes})) < MIN_PEOPLE:
        raise TooLittleData(
            f"This needs {MIN_PEOPLE} people, and has {people}. Measure more. {left_out_text(left_out)}"
        )
    if len(kinds_of(eyes, ["procedure_version"])) > 1:
        raise UsageError("A reference holds for one setting. Name one procedure and one luminance.")
    header = eyes[0].header
    setting = (sample.test, setting_of(header), f"{header.procedure} procedure", "SIMULATED" * sample.simulated)
    return {
        "name": name,
        "made_at": datetime.now(UTC),
        "key": key_of(header),
        "setting": ", ".join(filter(None, setting)),
        "people": people,
        "eyes": len(eyes),
    }


def _curves(eyes: Sequence[StoredRun]) -> dict[float, np.ndarray]:
    """Each eye's log S, by frequency; none unless all have a curve."""
    curves = [getattr(run.result, "curve", None) for run in eyes]
    if not all(curves):
        return {}
    columns = zip(getattr(eyes[0].result, "frequencies", ()), np.array(curves).T, strict=False)
    return {cpd: values for cpd, values in columns if np.ptp(values) and np.mean(values <= 0) < _MOST_ON_THE_FLOOR}


def _by_age(ages: np.ndarray, values: np.ndarray, weights: np.ndarray) -> AgeFit:
    """Each person has one unit of weight and one degree of freedom, whether they give one eye or two."""
    degree = int(np.ptp(ages) >= _SPAN_FOR_A_LINE_YEARS) + int(np.ptp(ages) >= _SPAN_FOR_A_PARABOLA_YEARS)
    degree = min(degree, len(np.unique(ages.round())) - 1)
    centre = float(np.average(ages, weights=weights).round())
    decades, degrees = (ages - centre) / 10, round(weights.sum()) - degree - 1
    polynomial, covariance = np.polyfit(decades, values, degree, w=np.sqrt(weights), cov="unscaled")
    variance = max(weights @ (values - np.polyval(polynomial, decades)) ** 2 / degrees, 1e-12)
    return AgeFit(
        centre_years=centre,
        coefficients=np.flip(polynomial).tolist(),
        covariance=np.flip(variance * covariance).tolist(),
        sd=math.sqrt(variance),
        degrees=degrees,
    )
