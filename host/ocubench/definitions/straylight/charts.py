"""Straylight against what healthy eyes have at each age, and a run's fit so far."""

import math
from collections.abc import Sequence

import numpy as np

from ocubench import straylight
from ocubench.definitions.age_chart import against_age, by_norm
from ocubench.definitions.base import LiveView
from ocubench.definitions.straylight import meaning
from ocubench.definitions.straylight.result import StraylightResult
from ocubench.model.chart import Axis, Chart
from ocubench.model.visit import Measurement
from ocubench.norms import norm_for

_LOG_C = np.linspace(0.3, 3.1, 113)


def age_norm_charts(today: Sequence[Measurement], baselines: Sequence[Measurement]) -> list[Chart]:
    norms = [norm_for(each) or meaning.published_norm(each.main_run.lens == "implant") for each in today]
    charts = []
    for norm, own in by_norm(today, norms):
        charts.append(chart := against_age("Straylight", StraylightResult.measure, (0.6, 1.8), norm, own, baselines))
        youngest, oldest = chart.x.low, chart.x.high
        limits = {name: limit for each in own for name, limit in meaning.limits_for(each.main_run.lens).items()}
        for name, limit in limits.items():
            chart.add("dashed", "norm", [(youngest, limit), (oldest, limit)])
            # The limit for driving lies so near to the next that their names must stand side by side.
            chart.add("caption", "norm", [(youngest + 0.4 * (oldest - youngest) * (name == "driving"), limit)], name)
    return charts


def live_view(run: straylight.Run, eye: str) -> LiveView:
    chart = Chart(
        "Fit so far",
        Axis("Added flicker (log s units)", _LOG_C[0], _LOG_C[-1], [(x / 2, f"{x / 2:.1f}") for x in range(1, 7)]),
        Axis("Chose the half with added flicker", -0.08, 1.08, [(0, "no"), (0.5, "half"), (1, "yes")]),
    )
    if not run.answers:
        return LiveView(chart)
    result = run.result()
    low, high = (end + math.log10(2) for end in result.interval)
    chart.add_band(eye, (low, high), [(chart.y.low, chart.y.high)] * 2, "where the answers turn (95%)")
    chart.add("line", eye, zip(_LOG_C, straylight.psychometric(_LOG_C - result.log_s), strict=True), "fit")
    points = [(math.log10(max(trial.left, trial.right, 1)), side == trial.compensated) for trial, side in run.answers]
    chart.add("rings", eye, points[:-1], "answers")
    chart.add("dots", eye, points[-1:], "latest")
    # Near its threshold a flicker has no right answer.
    return LiveView(chart, result.hint, [[("←" if side == "left" else "→", None)] for _, side in run.answers])
