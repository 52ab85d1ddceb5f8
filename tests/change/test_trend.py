from datetime import date, timedelta

import numpy as np
import pytest
import statsmodels.api as sm

from ocubench.change import DayToDay, trend_of
from ocubench.change.trend import fit_trend
from ocubench.errors import TooLittleData
from ocubench.model.result import Z_95, Estimate
from tests.made_up import store_of, straylight_run

ANY = straylight_run(1, 1.0).header


def trend(days, values, sds):
    estimates = [Estimate(x, (x - Z_95 * sd, x + Z_95 * sd)) for x, sd in zip(values, sds, strict=True)]
    dates = [date(2026, 1, 1) + timedelta(int(day)) for day in days]
    return fit_trend(list(zip(dates, estimates, strict=True)), ANY, DayToDay(0.04))


def coverage(visits, times_the_stated_error, count=600, seed=1):
    """The share of intervals that hold the true slope, which is also 1 − the false positives of a steady eye."""
    rng, covered = np.random.default_rng(seed), []
    for _ in range(count):
        days, sds = np.cumsum(rng.integers(60, 300, visits)), rng.uniform(0.03, 0.08, visits)
        values = rng.normal(0.1 * days / 365.25, times_the_stated_error * np.hypot(sds, 0.04))
        low, high = trend(days, values, sds).interval
        covered.append(low < 0.1 < high)
    return np.mean(covered)


@pytest.mark.parametrize("noise", [0.01, 0.3])
def test_the_slope_and_its_error_are_those_of_statsmodels(noise):
    rng, days = np.random.default_rng(1), np.array([0, 100, 150, 400, 900])
    values, sds = rng.normal(1, noise, 5), rng.uniform(0.03, 0.08, 5)
    fit = sm.WLS(values, sm.add_constant(days / 365.25), 1 / (sds**2 + 0.04**2)).fit()
    found = trend(days, values, sds)
    assert found.slope_per_year == pytest.approx(fit.params[1])
    assert found.interval[1] - found.slope_per_year == pytest.approx(Z_95 * fit.bse[1] / min(fit.scale, 1) ** 0.5)


# Three visits have one degree of freedom, which is too little to show that an eye varies more than assumed.
@pytest.mark.parametrize(("visits", "times", "least"), [(3, 1, 0.94), (8, 1, 0.94), (3, 1.5, 0.84), (8, 1.5, 0.89)])
def test_the_interval_covers_the_truth_also_in_an_eye_that_varies_more(visits, times, least):
    assert least <= coverage(visits, times) <= 0.985


def test_the_command_needs_three_visits_and_never_spans_surgery(cli, tmp_path):
    runs = [straylight_run("1", 1.9, lens="cataract"), straylight_run("1", 9, day=500, reliable=False)]
    runs += [straylight_run("1", 1 + 0.2 * year, lens="implant", day=30 + 365 * year) for year in range(3)]
    store_of(runs, "s").close()
    found = cli("analyze", "trend", "--subject", "1", "--store", "s", "--json", "-o", "out").json
    assert found["interval"][0] < found["slope_per_year"] == pytest.approx(0.2, abs=1e-3)
    assert found["direction"] == "worse" and "before the lens was replaced" in found["notes"][-1]
    assert (tmp_path / "out/trend.png").exists()
    with pytest.raises(TooLittleData, match="3 dates, and this eye has 2"):
        trend_of(store_of(runs[:-1]), "1")


def test_results_without_an_interval_are_refused_with_what_would_help():
    runs = [straylight_run("1", 1.0, sd=None, day=200 * visit) for visit in range(3)]
    with pytest.raises(TooLittleData, match=r"without an interval\. Import the results with their Esd"):
        trend_of(store_of(runs), "1")
