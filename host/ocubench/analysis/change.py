"""One eye's change or trend as a table and a figure."""

from collections import Counter
from dataclasses import asdict

import pandas as pd

from ocubench.analysis.analyses.frames import density
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.statistics.posteriors import STANDARD_NORMAL
from ocubench.change import Change, Trend, did_change, trend_of
from ocubench.definitions import definition_of
from ocubench.definitions.contrast.result import ContrastResult

__all__ = ["change_result", "did_change", "trend_of", "trend_result"]


def change_result(change: Change) -> AnalysisResult:
    table = pd.DataFrame(map(asdict, (change.overall, *change.bands)))
    low, high = zip(*table.pop("interval"), strict=True)
    table.insert(4, "low", low)
    table.insert(5, "high", high)
    found = change.overall
    sides = {"before": (found.before, found.before_sd), "after": (found.after, found.after_sd)}
    posteriors = [density(value + sd * STANDARD_NORMAL).assign(of=name) for name, (value, sd) in sides.items()]
    return AnalysisResult(
        table,
        Counter(),
        [change.sentence, *change.notes],
        {"posteriors": pd.concat(posteriors)} | _curves(change),
        headline={"shape": change.shape and change.shape.sentence},
        name="change",
        title="Did this eye change?",
        about=change.about,
        measure=change.overall.measure,
        simulated=change.after.header.simulated,
    )


def _curves(change: Change) -> dict[str, pd.DataFrame]:
    rows = [
        (name, cpd, value, *interval)
        for name, result in (("before", change.before.result), ("after", change.after.result))
        if isinstance(result, ContrastResult) and result.frequencies and result.curve and result.curve_interval
        for cpd, value, interval in zip(result.frequencies, result.curve, result.curve_interval, strict=True)
    ]
    return {"curves": pd.DataFrame(rows, columns=["of", "frequency_cpd", "value", "low", "high"])} if rows else {}


def trend_result(trend: Trend) -> AnalysisResult:
    rows = [(each.day, each.years, each.value, *each.interval, each.fitted) for each in trend.visits]
    return AnalysisResult(
        pd.DataFrame(rows, columns=["day", "years", "value", "low", "high", "fitted"]),
        Counter(),
        [trend.sentence, *trend.notes],
        name="trend",
        title="How fast is this eye changing?",
        about=trend.about,
        measure=definition_of(trend.header.test).measure.label,
        simulated=trend.header.simulated,
    )
