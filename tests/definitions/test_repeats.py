from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench.definitions.formatter import describe
from ocubench.definitions.repeats import combined, repeat_sets
from ocubench.model.visit import Measurement
from ocubench.norms import standing_of
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.made_up import measured, straylight_run


def of(*runs):
    return combined([Measurement.of_run(run) for run in runs])


def test_repeats_that_agree_give_their_mean_with_a_narrower_interval():
    found = of(straylight_run(1, 1.00), straylight_run(1, 1.04))
    assert (found.result.estimate.value, found.result.estimate.sd) == pytest.approx((1.02, 0.05 / 2**0.5))
    assert describe(found).remarks[1] == "The mean of 2 repeats (1.00 and 1.04)."
    assert of(straylight_run(1, 1.00, 0.04), straylight_run(1, 1.05, 0.08)).result.log_s == pytest.approx(1.01)


def test_repeats_that_disagree_say_so_and_the_interval_holds_both():
    found = of(straylight_run(1, 1.0), straylight_run(1, 1.4))
    low, high = found.result.estimate.interval
    assert low < 1.0 < 1.4 < high
    assert "2 repeats (1.00 and 1.40) disagree" in describe(found).remarks[1]


@pytest.mark.parametrize(("values", "place"), [((1.55, 0.98), None), ((1.3, 1.7), None), ((1.7, 2.1), "worse")])
def test_repeats_that_disagree_get_no_forecast_and_only_a_verdict_that_they_share(values, place):
    found = of(*(straylight_run(1, value, age=70, lens="cataract") for value in values))
    assert standing_of(found).place == place
    assert "surgery" in " ".join(describe(Measurement.of_run(found.main_run)).remarks)
    assert "surgery" not in " ".join(describe(found).remarks)


@pytest.mark.parametrize(
    "other",
    [{"reliable": False}, {"exclusion": "blinked"}, {"eye": "right"}, {"condition": "dilated"}, {"correction": "+2"},
     {"procedure": "adaptive"}, {"lens": "cataract"}],
)  # fmt: skip
def test_only_reliable_repeats_count(other):
    newest = straylight_run(1, 1.0, lens="implant")
    assert of(straylight_run(1, 1.5, **other), newest) == Measurement.of_run(newest)


def test_without_a_reliable_one_the_newest_finished_one_stands():
    runs = straylight_run(1, 1, reliable=False), straylight_run(1, 1, reliable=False)
    assert of(*runs, replace(straylight_run(1, 1), result=None)).id == runs[1].id


def test_visits_are_never_combined():
    runs = [replace(straylight_run(1, 1.0), visit_id=visit) for visit in "aba"]
    assert [len(each) for each in repeat_sets(map(Measurement.of_run, runs))] == [2, 1]


def test_results_without_an_interval_are_averaged_and_get_none():
    bare = [straylight_run(1, value) for value in (1.0, 1.2)]
    bare = [replace(run, result=type(run.result)({"log_s": run.result.log_s, "reliable": True})) for run in bare]
    result = of(*bare).result
    assert (result.log_s, result.interval) == (pytest.approx(1.1), None)


@given(st.lists(st.tuples(st.floats(0.5, 2.5), st.floats(0.01, 0.2)), min_size=2, max_size=5))
def test_the_mean_lies_among_the_repeats_and_is_never_surer_than_they_allow(repeats):
    estimate = of(*(straylight_run(1, *each) for each in repeats)).result.estimate
    values, sds = np.transpose(repeats)
    assert values.min() - 1e-9 <= estimate.value <= values.max() + 1e-9
    assert estimate.sd >= 0.9999 * (sds**-2).sum() ** -0.5


@pytest.mark.parametrize(("true_sd", "covered"), [(0.05, 0.95), (0.065, 0.89)])
def test_the_interval_covers_the_truth_even_where_runs_vary_more_than_they_claim(true_sd, covered):
    visits = np.random.default_rng(1).normal(1.2, true_sd, (1500, 2))
    results = [of(*(straylight_run(1, value) for value in visit)).result for visit in visits]
    assert covered <= np.mean([low < 1.2 < high for low, high in (each.interval for each in results)]) < 0.98


def test_a_curve_is_combined_at_every_frequency_and_its_bands_still_add_up():
    runs = [measured(1, LetterObserver(healthy_curve()), "csf", seed, trials=30) for seed in (1, 2)]
    found = of(*runs)
    result, curves = found.result, np.array([run.result.curve for run in runs])
    assert result.curve == pytest.approx(np.average(curves, axis=0, weights=result.repeats.weights))
    assert all(low < x < high for x, (low, high) in zip(result.curve, result.curve_interval, strict=True))
    bands = sum(getattr(result, f"aulcsf_{band}_band") for band in ("low", "middle", "high"))
    assert (bands, found.trial_count) == (pytest.approx(result.aulcsf, abs=0.005), 60)
