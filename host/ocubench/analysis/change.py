"""One eye's change or trend as a table and a figure."""

from collections import Counter
from dataclasses import asdict

import pandas as pd

from ocubench.analysis.analyses.frames import density
from ocubench.analysis.data import Tables
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.statistics.posteriors import STANDARD_NORMAL
from ocubench.change import Change, Trend, did_change, trend_of
from ocubench.definitions.contrast.result import ContrastResult

__all__ = ["as_result", "did_change", "trend_of"]


def as_result(found: Change | Trend) -> AnalysisResult:
    if isinstance(found, Change):
        return AnalysisResult.of("change", "Did this eye change?", _change(found), found.after.header, found.about)
    rows = [(each.day, each.years, each.value, *each.interval, each.fitted) for each in found.visits]
    table = pd.DataFrame(rows, columns=["day", "years", "value", "low", "high", "fitted"])
    tables = Tables(table, Counter(), [found.sentence, *found.notes])
    return AnalysisResult.of("trend", "How fast is this eye changing?", tables, found.header, found.about)


def _change(change: Change) -> Tables:
    table = pd.DataFrame(map(asdict, (change.overall, *change.bands)))
    low, high = zip(*table.pop("interval"), strict=True)
    table.insert(4, "low", low)
    table.insert(5, "high", high)
    found = change.overall
    sides = {"before": (found.before, found.before_sd), "after": (found.after, found.after_sd)}
    posteriors = [density(value + sd * STANDARD_NORMAL).assign(of=name) for name, (value, sd) in sides.items()]
    details = {"posteriors": pd.concat(posteriors)} | _curves(change)
    headline = {"shape": change.shape and change.shape.sentence}
    return Tables(table, Counter(), [change.sentence, *change.notes], details, headline=headline)


def _curves(change: Change) -> dict[str, pd.DataFrame]:
    rows = [
        (name, cpd, value, *interval)
        for name, result in (("before", change.before.result), ("after", change.after.result))
        if isinstance(result, ContrastResult) and result.frequencies and result.curve and result.curve_interval
        for cpd, value, interval in zip(result.frequencies, result.curve, result.curve_interval, strict=True)
    ]
    return {"curves": pd.DataFrame(rows, columns=["of", "frequency_cpd", "value", "low", "high"])} if rows else {}
