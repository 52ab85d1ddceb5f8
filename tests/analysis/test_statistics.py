"""Each statistic against a value worked out another way."""

import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.power import TTestIndPower, TTestPower

from ocubench.analysis.statistics import anova, power, psychometric, ranked, repeats, roc


def test_repeated_measure_sd_by_hand():
    # The variance of the differences is 0.10 / 4; chi-squared with 4 degrees runs from 0.4844 to 11.143.
    sd = (0.025 / 2) ** 0.5
    expected = (sd, sd * (4 / 11.143) ** 0.5, sd * (4 / 0.4844) ** 0.5)
    assert repeats.repeated_measure_sd(np.array([0.3, 0.4, 0.5, 0.6, 0.7])) == pytest.approx(expected, rel=1e-4)


def test_bland_altman_by_hand():
    # Mean 3, SD 1.5811, t(4) 2.7764; a limit's standard error is 1.5811 × √(1/5 + 3.8416/8) = 1.3040.
    differences = np.array([1.0, 2, 3, 4, 5])
    assert repeats.mean_with_interval(differences) == pytest.approx((3, 1.0368, 4.9632), abs=1e-3)
    lower, upper = repeats.limits_of_agreement(3, 1.5811, 5)
    assert lower == pytest.approx((-0.0990, -3.7196, 3.5215), abs=1e-3)
    assert upper == pytest.approx((6.0990, 2.4785, 9.7196), abs=1e-3)


def test_icc_by_hand():
    # Mean squares: 11.242 between rows, 32.486 between columns, 1.019 left.
    ratings = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])
    assert anova.mean_squares(ratings) == pytest.approx((11.242, 32.486, 1.019), abs=1e-3)
    assert repeats.intraclass_correlation(ratings) == pytest.approx((0.290, 0.019, 0.761), abs=1e-3)


def test_the_icc_interval_covers_the_truth():
    studies = np.random.default_rng(1).normal(size=(300, 25, 3))
    intervals = [repeats.intraclass_correlation(2 * x[:, :1] + x[:, 1:])[1:] for x in studies]
    assert 0.92 <= np.mean([low < 4 / 5 < high for low, high in intervals]) <= 0.98


@pytest.mark.parametrize("share", [0.68, 0.95])
def test_an_ellipse_holds_its_share(share):
    points = np.random.default_rng(1).multivariate_normal([1, 2], [[1, 1.2], [1.2, 2]], 20_000)
    assert Path(repeats.ellipse(points, share)).contains_points(points).mean() == pytest.approx(share, abs=0.01)


def test_anova_matches_statsmodels_also_over_frequencies():
    values = np.random.default_rng(1).normal(size=(8, 3, 4)) + np.array([0, 0.3, 0.5])[:, None]
    index = pd.MultiIndex.from_product(map(range, values.shape), names=["observer", "condition", "frequency"])
    frame = pd.DataFrame({"y": values.ravel()}, index).reset_index()
    expected = AnovaRM(frame, "y", "observer", ["condition", "frequency"]).fit().anova_table.loc["condition"]
    assert anova.within_observer(values.mean(axis=2))[:4] == pytest.approx(tuple(expected))


def test_greenhouse_geisser_from_the_eigenvalues_of_contrasts():
    values = np.random.default_rng(2).normal(size=(12, 3)) * [1, 1, 4] + [0, 1, 2]
    contrasts = np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])
    spread = np.linalg.eigvalsh(np.cov(contrasts @ values.T))
    epsilon, found = spread.sum() ** 2 / (2 * (spread**2).sum()), anova.within_observer(values)
    assert epsilon < 0.8
    assert found.p_greenhouse_geisser == pytest.approx(stats.f.sf(found.f, 2 * epsilon, 22 * epsilon))


@pytest.mark.parametrize("true_sd", [0.0, 0.08])
def test_the_sd_beyond_noise_is_recovered_despite_a_few_real_changes(true_sd):
    differences = np.random.default_rng(1).normal(0, 2**0.5 * np.hypot(0.05, true_sd), 2000)
    differences[:5] = 0.9
    assert repeats.excess_sd(differences, np.full(2000, 2 * 0.05**2)) == pytest.approx(true_sd, abs=0.012)


@given(st.lists(st.floats(-1, 1), min_size=6, max_size=30))
def test_cumulative_and_moving_sd_against_a_loop(values):
    growing = [statistics.stdev(values[:end]) / 2**0.5 for end in range(2, len(values) + 1)]
    moving = [statistics.stdev(values[start : start + 5]) / 2**0.5 for start in range(len(values) - 4)]
    assert ranked.cumulative_sd(np.array(values)) == pytest.approx(growing, abs=1e-6)
    assert ranked.moving_sd(np.array(values), 5) == pytest.approx(moving, abs=1e-6)


def test_the_shares_of_bad_pairs():
    # 800 pairs of SD 0.05, then 200 of SD 0.25: the variance is 0.01 with 114 of those, and crosses it at once.
    differences = 2**0.5 * np.resize([1, -1], 1000) * np.repeat([0.05, 0.25], [800, 200])
    assert ranked.share_to_exclude(differences, 0.1) == pytest.approx(0.086, abs=0.002)
    assert ranked.share_substandard(differences, 10, 0.1) == pytest.approx(0.2, abs=0.005)
    for limit, share in ((0.01, 1), (1, 0)):
        assert ranked.share_to_exclude(differences, limit) == ranked.share_substandard(differences, 10, limit) == share


def test_bins_by_hand():
    found = psychometric.binned(np.array([0.01, -0.02, 0.02, 0.29, np.nan]), np.array([1, 0, 0, 1, 1]))
    assert found.to_numpy() == pytest.approx(np.array([[0, 1 / 3, 3], [0.3, 1, 1]]))


@pytest.mark.parametrize("shape", [(0.08, 0.02), (0.28, 0.08)])
def test_the_fit_recovers_a_shape(shape):
    levels = np.arange(-30, 100) / 100
    depth = np.abs(1 - 10**levels)
    chances = shape[1] + (1 - 2 * shape[1]) / (1 + np.exp(-(depth - 1) / (depth + 1) / shape[0]))
    chose = (np.arange(2000) + 0.5) / 2000 < chances[:, None]
    assert psychometric.fit_shape(np.repeat(levels, 2000), chose.ravel()) == pytest.approx(shape, rel=0.005)


def test_mean_distance_by_hand():
    assert repeats.mean_distance(np.array([1.0, 1, 1]), np.array([1.3, 0.7, 1])) == pytest.approx(0.2 / 2**0.5)


def test_the_disjoint_correlation_is_the_share_of_true_variance():
    rng, curve = np.random.default_rng(1), np.linspace(2, 0, 19)
    truth = curve + rng.normal(0, 0.2, (380, 1, 1))
    first, second = truth + rng.normal(0, 0.3, (2, 380, 1, 19))
    expected = (curve.var() + 0.2**2) / (curve.var() + 0.2**2 + 0.3**2)
    assert repeats.disjoint_correlation(first, second, rng) == pytest.approx([expected], abs=0.01)


@pytest.mark.parametrize("shift", [0.0, 1.0, -3.0])
def test_the_roc_of_gaussians(shift):
    values = stats.norm.ppf((np.arange(4000) + 0.5) / 4000)
    curve, half = roc.roc(values + shift, values), stats.norm.cdf(shift / 2**0.5)
    assert curve[5] == pytest.approx(stats.norm.sf(1.96 - shift) + stats.norm.cdf(-1.96 - shift), abs=0.003)
    # |X| > |Y| when X − Y and X + Y have one sign.
    assert roc.area_under(curve) == pytest.approx(half**2 + (1 - half) ** 2, abs=0.004)
    exact = roc.gaussian_roc(*np.array([[shift], [2], [0.5], [1]]))[0]
    assert exact[1:] == pytest.approx(roc.roc(2 * values + shift, values + 0.5)[1:], abs=0.005)


@given(st.floats(0.05, 1.5), st.integers(3, 20), st.sampled_from([0.01, 0.05]))
def test_power_matches_statsmodels(effect, observers, alpha):
    assert power.power_of(effect, observers, alpha) == pytest.approx(TTestPower().power(effect, observers, alpha))
    assert power.power_of(effect, observers, alpha, 2) == pytest.approx(TTestIndPower().power(effect, observers, alpha))


@given(st.floats(-3.7, 3.7), st.floats(0.5, 0.9999), st.floats(1e-6, 0.25), st.sampled_from([1, 2]))
def test_the_fewest_observers_and_the_smallest_effect_agree(log_effect, wanted, alpha, groups):
    effect = 10**log_effect
    count = power.observers_needed(effect, wanted, alpha, groups)
    assert power.detectable_effect(count, wanted, alpha, groups) <= effect * (1 + 1e-6)
    assert count == 2 or power.detectable_effect(count - 1, wanted, alpha, groups) > effect * (1 - 1e-6)


def test_empirical_power_against_a_loop():
    rng = np.random.default_rng(1)
    changes = rng.standard_t(4, 60)
    expected = [
        TTestPower().power(0.6 / rng.choice(changes, (4000, count)).std(axis=1, ddof=1), count, 0.05).mean()
        for count in (8, 25)
    ]
    found = power.empirical_power(changes[:, None], 0.6, np.array([8, 25]), 0.05, rng)
    assert found.ravel() == pytest.approx(expected, abs=0.02)
