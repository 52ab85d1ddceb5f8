"""Which norm holds for a result, and where the result lies against it."""

from dataclasses import dataclass
from typing import Literal

from ocubench.model.result import Interval, Norm
from ocubench.model.run import StoredRun
from ocubench.model.visit import Measurement
from ocubench.norms import folder
from ocubench.norms.references import AgeNorm


@dataclass(frozen=True)
class Standing:
    """Without a norm that holds, there is only the `sentence` that says why."""

    sentence: str
    place: Literal["better", "within", "worse"] | None = None
    norm: str | None = None
    normal_range: Interval | None = None
    percentile: float | None = None  # The share of a site's healthy eyes with a lower value.


def norm_for(measurement: Measurement) -> Norm | None:
    age_years = measurement.main_run.age_years
    return None if age_years is None else next((x for x in _candidates(measurement) if x.expected(age_years)), None)


def percentile_of(run: StoredRun) -> float | None:
    """Only a site's own norm gives one."""
    if not (folder.contents()[0] and run.reliable and hasattr(run.result, "measure")):
        return None
    return standing_of(Measurement.of_run(run)).percentile


def standing_of(measurement: Measurement) -> Standing:
    """Of a usable result."""
    result, age_years, norm = measurement.result, measurement.main_run.age_years, norm_for(measurement)
    if result is None or age_years is None or norm is None or not (expected := norm.expected(age_years)):
        return Standing(_why_none(measurement))
    # Compared as printed, so that the words agree with the figures.
    shown, low, high = (round(value, 2) for value in (result.estimate.value, *expected.interval))
    side = _side(shown, low, high)
    if any(_side(round(value, 2), low, high) != side for value in result.disagreeing):
        return Standing(f"The repeats give no verdict on the normal range ({low:z.2f} to {high:z.2f}; {norm.title}).")
    percentile = norm.measure.percentile(result.estimate.value, age_years) if isinstance(norm, AgeNorm) else None
    source = norm.title if percentile is None else f"{_percentile_text(percentile)}, {norm.title}"
    sentence = f"{side} the normal range for age {int(age_years)} ({low:z.2f} to {high:z.2f}; {source})."
    place = None if side == "Within" else result.measure.course(shown - low)
    return Standing(sentence, place or "within", norm.title, expected.interval, percentile)


def _side(value: float, low: float, high: float) -> str:
    return "Above" if value > high else "Below" if value < low else "Within"


def _candidates(measurement: Measurement) -> list[Norm]:
    """A site's norm comes before a published one. An implant is set against own lenses only as a last resort."""
    implanted, result = measurement.main_run.lens == "implant", measurement.result
    own = folder.in_force(AgeNorm, measurement.header)
    published = result and result.published_norm(implanted)
    return [
        *(norm for norm in own if norm.implanted == implanted),
        *([published] if published else []),
        *(norm for norm in own if implanted and not norm.implanted),
    ]


def _why_none(measurement: Measurement) -> str:
    if not (norms := _candidates(measurement)):
        return "There is no norm for this test and setting."
    if measurement.main_run.age_years is None or not isinstance(norm := norms[0], AgeNorm):
        return "No age was given, so there is no norm to compare with."
    return "The {} covers only ages {} to {}.".format(norm.title, *norm.ages_years)


def _percentile_text(percentile: float) -> str:
    return "percentile " + ("under 1" if percentile < 1 else "over 99" if percentile > 99 else f"{percentile:.0f}")
