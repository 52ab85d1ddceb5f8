"""Each of a subject's measures against date, with intervals and a baseline."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from ocubench.change import SubjectHistory
from ocubench.change.comparable import kinds_of
from ocubench.definitions import definition_of, registered, scoring
from ocubench.model.chart import Axis, Chart
from ocubench.model.names import EYE_NAMES, setting_of
from ocubench.model.result import Estimate
from ocubench.model.visit import Measurement, Visit
from ocubench.store import Store

Series = list[Measurement]
_DAY_S = 86_400
_APART = {"right": -0.008, "left": 0.008}  # Shares of the axis, so that one eye's mark never hides the other's.
_TICKS_APART = 0.27  # A date's width, as a share of a narrow chart.
_LEAST_RANGE = 0.6  # In log units. A closer view would make noise look like change.


def history_charts(store: Store, visit: Visit, baseline_id: str | None = None) -> list[dict]:
    """All visits of this one's kind, simulated or not. Without a baseline visit, it is each eye's first result."""
    history = SubjectHistory(store, visit.subject, visit.simulated)
    return _charts(_series(history, history.visits), baseline_id)


def report_history(history: SubjectHistory, visit_id: str, baseline_id: str | None = None) -> list[dict]:
    """For a visit's report: up to that visit, and only what was measured both then and before."""
    order = list(history.visits)
    so_far = order[: order.index(visit_id) + 1]
    found = [(series, {each.main_run.visit_id for each in series}) for series in _series(history, so_far)]
    repeated = [series for series, visits in found if visit_id in visits and len(visits) > 1]
    return _charts(repeated, baseline_id if baseline_id in so_far else None)


def _series(history: SubjectHistory, visit_ids: Iterable[str | None]) -> list[Series]:
    """Results that may be compared, oldest first."""
    made = [each for visit_id in visit_ids for each in history.visits[visit_id] if each.reliable and each.main_run.day]
    found = []
    for alike in kinds_of(made, ("binocular", "procedure_version")):
        if len({each.header.procedure_version for each in alike}) > 1:
            alike = [scoring.renewed(each, history.with_trials) for each in alike]
        for series in kinds_of((each for each in alike if each.reliable), ("binocular",)):
            found += _by_condition(series)
    tests = [definition.name for definition in registered()]
    return sorted(found, key=lambda series: tests.index(series[0].test))


def _by_condition(series: Series) -> list[Series]:
    """Conditions within one visit, such as dilated and not, get a chart each. Those that name visits share one."""
    occasions = {(each.main_run.visit_id, each.header.eye, each.header.condition) for each in series}
    if len(occasions) == len({occasion[:2] for occasion in occasions}):
        return [series]
    conditions = dict.fromkeys(each.header.condition for each in series)
    return [[each for each in series if each.header.condition == condition] for condition in conditions]


def _charts(found: Sequence[Series], baseline_id: str | None) -> list[dict]:
    titles = Counter(map(_title, found))
    charts = []
    for series in found:
        title, header = _title(series), series[0].header
        conditions = {each.header.condition for each in series}
        method = [f"{header.procedure} v{header.procedure_version}", header.condition if len(conditions) == 1 else None]
        title = ", ".join(filter(None, [title, *method])) if titles[title] > 1 else title
        charts.append(_chart(title, series, baseline_id).as_dict())
    return charts


def _title(series: Series) -> str:
    return ", ".join(filter(None, (f"{definition_of(series[0].test).title} by date", setting_of(series[0].header))))


def _chart(title: str, series: Series, baseline_id: str | None) -> Chart:
    chart = Chart(title, _date_axis(series), _value_axis(series))
    ends = (chart.x.low, chart.x.high)
    for eye, name in EYE_NAMES.items():
        own = [each for each in series if each.header.eye == eye]
        if baseline := next((each for each in own if baseline_id in (None, each.main_run.visit_id)), None):
            label, level = f"baseline {baseline.main_run.day}", _estimate(baseline)
            chart.add_band(eye, ends, [level.interval] * 2, label)
            chart.add("dashed", eye, [(end, level.value) for end in ends])
        points = [(_days(each) + _APART.get(eye, 0) * (ends[1] - ends[0]), _estimate(each).value) for each in own]
        if 1 < len(own) == len({each.main_run.visit_id for each in own}):  # Two results of a visit make no line.
            chart.add("line", eye, points)
        for each, point in zip(own, points, strict=True):
            chart.add("line", eye, [(point[0], end) for end in _estimate(each).interval])
        chart.add("dots", eye, points, name)
    return chart


def _estimate(measurement: Measurement) -> Estimate:
    assert measurement.result is not None
    return measurement.result.estimate


def _days(measurement: Measurement) -> float:
    return datetime.fromisoformat(measurement.main_run.started_at).timestamp() / _DAY_S


def _date_axis(series: Series) -> Axis:
    """The ticks are visits' own dates: the newest, and as many others as have room."""
    dates = sorted(((_days(each), str(each.main_run.day)) for each in series), reverse=True)
    margin = max(0.12 * (dates[0][0] - dates[-1][0]), 0.5)
    low, high = dates[-1][0] - margin, dates[0][0] + margin
    ticks = dates[:1]
    for days, text in dates:
        if ticks[-1][0] - days >= _TICKS_APART * (high - low):
            ticks.append((days, text))
    return Axis("Date", low, high, ticks[::-1])


def _value_axis(series: Series) -> Axis:
    measure = definition_of(series[0].test).measure
    ends = [end for each in series for end in _estimate(each).interval]
    margin = max(_LEAST_RANGE - (max(ends) - min(ends)), 0) / 2
    step = 0.2 * math.ceil((max(ends) - min(ends) + 0.01) / 1.4)
    first, last = math.floor((min(ends) - margin) / step), math.ceil((max(ends) + margin) / step)
    ticks = [(count * step, f"{count * step:z.1f}") for count in range(first, last + 1)]
    better = "higher" if measure.higher_is_better else "lower"
    return Axis(f"{measure.label} ({better} is better)", first * step, last * step, ticks)
