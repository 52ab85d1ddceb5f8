"""Words a measurement for terminal, page and PDF. The numbers of an unusable result never appear."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ocubench.model.names import LENS_NAMES, counted
from ocubench.model.result import Estimate, Result
from ocubench.model.run import BY_EYE, IMPORTED, StoredRun
from ocubench.model.visit import Measurement
from ocubench.norms import standing_of

State = Literal["reliable", "unreliable", "unfinished", "excluded"]
NO_LUMINANCE = "The screen was calibrated by eye, so its luminance is unknown."


@dataclass(frozen=True)
class ResultText:
    state: State
    headline: str
    interval: str | None = None
    remarks: Sequence[str] = ()
    method: str | None = None


def describe(measurement: Measurement) -> ResultText:
    result, method = measurement.result, _method(measurement)
    if result is None:
        return not_finished(_why_unfinished(measurement), method)
    if not result.verdict.usable:
        said = filter(None, (result.verdict.cause or "no cause was recorded", result.verdict.remedy))
        sentences = [f"{words[0].upper()}{words[1:].rstrip('.')}." for words in said]
        return ResultText("unreliable", "Not reliable", None, sentences, method)
    if type(result) is Result:
        return ResultText("reliable", "Of a test that is not registered here", None, (), method)
    interval = f"95% interval {interval_text(result.estimate)}" if result.has_interval else "no interval given"
    remarks = [standing_of(measurement).sentence, *further_remarks(result, measurement.main_run)]
    return ResultText("reliable", result.headline(), interval, remarks, method)


def further_remarks(result: Result, run: StoredRun) -> list[str]:
    """Of a usable result, apart from its norm."""
    by_eye = run.header.calibration_kind == BY_EYE
    meaning = [] if result.disagreeing else result.remarks(run.age_years, run.lens)
    return [*repeat_remarks(result), *meaning, *[NO_LUMINANCE] * by_eye]


def repeat_remarks(result: Result) -> list[str]:
    """Of a result that `repeats.combined` made."""
    if not (repeats := result.repeats):
        return []
    *others, last = (f"{value:z.2f}" for value in repeats.values)
    listed = f"{len(others) + 1} repeats ({', '.join(others)} and {last})"
    if result.disagreeing:
        return [f"The {listed} disagree, so the interval of their mean is wide. Another repeat would help."]
    return [f"The mean of {listed}."]


def not_finished(why: str, method: str | None = None) -> ResultText:
    return ResultText("unfinished", "Not finished", None, [why], method)


def one_line(result: Result) -> str:
    """For lists."""
    if not result.verdict.usable:
        return f"unreliable: {result.verdict.cause}"
    if type(result) is Result:
        return "of a test that is not registered here"
    return f"{result.headline()} ({interval_text(result.estimate)})" if result.has_interval else result.headline()


def interval_text(estimate: Estimate, digits: int = 2) -> str:
    low, high = estimate.interval
    return f"{low:z.{digits}f} to {high:z.{digits}f}"


def figure_text(estimate: Estimate, digits: int = 2) -> str:
    return f"{estimate.value:z.{digits}f} (95% interval {interval_text(estimate, digits)})"


def _why_unfinished(measurement: Measurement) -> str:
    if unfinished := [run for run in measurement.runs if run.result is None]:
        return unfinished[-1].stop_reason or "The run was cut short."
    return "The test was cut short, or was imported without its trials."


def _method(measurement: Measurement) -> str:
    run, header = measurement.main_run, measurement.header
    procedure = f"{header.procedure.capitalize()} procedure v{header.procedure_version}"
    parts = (
        f"Imported from {header.apparatus}" if header.procedure == IMPORTED else procedure,
        measurement.trial_count and counted(measurement.trial_count, "trial"),
        run.lens and LENS_NAMES[run.lens],
        header.correction and f"wearing {header.correction}",
    )
    return ", ".join(str(part) for part in parts if part)
