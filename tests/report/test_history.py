"""Each measure against date."""

import pytest

from ocubench.change import SubjectHistory
from ocubench.report.patient.history import history_charts, report_history
from tests.made_up import csf_run, store_of, straylight_run


def charts_of(runs, baseline=None, of=history_charts, visit=-1):
    with store_of(runs) as store:
        visits = [each for each in store.visits("S1") if not each.simulated]
        return of(store, visits[visit], None if baseline is None else visits[baseline].id)


def plotted(chart, mark, tone="left"):
    """The heights of each such layer's points, read off the axis."""
    (_, low), *_, (_, high) = chart["y"]["ticks"]
    layers = [layer for layer in chart["layers"] if (layer["mark"], layer["tone"]) == (mark, tone)]
    return [float(low) + y * (float(high) - float(low)) for layer in layers for _, y in layer["points"]]


def test_a_visits_value_is_its_repeats_combined_and_nothing_unusable_is_plotted():
    [chart] = charts_of(
        [
            *(straylight_run("S1", log_s) for log_s in (1.0, 1.1)),
            straylight_run("S1", 1.9, reliable=False, day=10),
            straylight_run("S1", 1.9, exclusion="wrong eye", day=20),
            straylight_run("S1", 1.9, simulated=True, day=30),
            straylight_run("S1", 1.4, day=40),
        ]
    )
    assert plotted(chart, "dots") == pytest.approx([1.05, 1.4], abs=1e-3)
    assert plotted(chart, "line")[-2:] == pytest.approx([1.302, 1.498], abs=1e-3)


def test_the_baseline_is_the_first_result_unless_a_visit_is_chosen():
    runs = [straylight_run("S1", 1 + day / 100, day=day) for day in (0, 10, 20)]
    runs.append(straylight_run("S1", 0.8, eye="right", day=20))
    [first], [chosen] = charts_of(runs), charts_of(runs, baseline=1)
    assert plotted(first, "dashed") + plotted(first, "dashed", "right") == pytest.approx([1, 1, 0.8, 0.8], abs=1e-3)
    assert plotted(chosen, "dashed") + plotted(chosen, "dashed", "right") == pytest.approx([1.1, 1.1], abs=1e-3)


def test_results_that_may_not_be_compared_share_no_chart():
    runs = [csf_run("S1", 1.2, day=day, **other) for day, other in enumerate([{}, {}, {"luminance_cd_m2": 3.0}])]
    runs.append(csf_run("S1", 1.2, day=4, procedure_version=0))  # without trials to score again
    assert [len(plotted(chart, "dots")) for chart in charts_of(runs)] == [2, 1, 1]
    assert len({chart["title"] for chart in charts_of(runs)}) == 3


def in_report(store, visit, baseline_id):
    return report_history(SubjectHistory(store, visit.subject, visit.simulated), visit.id, baseline_id)


def test_a_report_plots_only_a_returning_subject_and_nothing_later():
    runs = [straylight_run("S1", 1.0, day=day) for day in range(3)]
    assert charts_of(runs, of=in_report, visit=0) == []
    [chart] = charts_of(runs, baseline=2, of=in_report, visit=1)
    assert (len(plotted(chart, "dots")), len(plotted(chart, "dashed"))) == (2, 2)
