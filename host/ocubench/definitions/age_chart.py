"""A test's measure against what healthy eyes have at each age."""

import math
from collections.abc import Iterator, Sequence

from ocubench.model.chart import Axis, Chart
from ocubench.model.names import EYE_NAMES
from ocubench.model.result import Interval, Measure, Norm
from ocubench.model.visit import Measurement

_APART_YEARS = {"right": -0.7, "left": 0.7}  # So that one eye's mark never hides the other's.


def by_norm(today: Sequence[Measurement], norms: Sequence[Norm | None]) -> Iterator[tuple[Norm, list[Measurement]]]:
    """Each norm with the results that it holds for. An implanted eye and its fellow may have different ones."""
    for norm in {each.title: each for each in norms if each}.values():
        yield norm, [each for each, its in zip(today, norms, strict=True) if its == norm]


def against_age(
    title: str,
    measure: Measure,
    usual: Interval,
    norm: Norm,
    today: Sequence[Measurement],
    baselines: Sequence[Measurement],
) -> Chart:
    """The vertical axis spans at least the `usual` values. A result without an age lies across all ages."""
    earlier = [each for each in baselines if each.header.eye in {now.header.eye for now in today}]
    marks = [(each, each.main_run.age_years, each.result.estimate) for each in (*earlier, *today) if each.result]
    ages = [age for _, age, _ in marks if age is not None]
    youngest, oldest = 10 * math.floor(min([21, *ages]) / 10 - 0.1), 10 * math.ceil(max([79, *ages]) / 10 + 0.1)
    years = range(max(youngest, 0), min(oldest, 130) + 1)
    ends = [*usual, *(end for _, _, estimate in marks for end in estimate.interval)]
    low, high = math.floor(5 * min(ends)), math.ceil(5 * max(ends))
    chart = Chart(
        f"{title} ({'higher' if measure.higher_is_better else 'lower'} is better)",
        Axis("Age (years)", years[0], years[-1], [(age, str(age)) for age in years[::10]]),
        Axis(measure.label, low / 5, high / 5, [(fifth / 5, f"{fifth / 5:.1f}") for fifth in range(low, high + 1)]),
    )
    covered = {age: expected for age in years if (expected := norm.expected(age))}
    chart.add_band("norm", covered, [expected.interval for expected in covered.values()], f"95%: {norm.title}")
    chart.add("line", "norm", [(age, expected.value) for age, expected in covered.items()])
    for measurement, age_years, (value, interval) in marks:
        eye = measurement.header.eye
        if age_years is None:
            if measurement in today:
                chart.add_band(eye, (years[0], years[-1]), [interval] * 2)
                chart.add("line", eye, [(years[0], value), (years[-1], value)], EYE_NAMES[eye])
            continue
        age = age_years + _APART_YEARS.get(eye, 0)
        if measurement in today:
            chart.add("line", eye, [(age, end) for end in interval])
            chart.add("dots", eye, [(age, value)], EYE_NAMES[eye])
        else:
            chart.add("rings", eye, [(age, value)], "baseline")
    return chart
