"""A bound on a sampled share or mean is about three standard errors, so that it suits any seed."""

import numpy as np
import pytest

from ocubench.errors import UsageError
from ocubench.virtual.people.flicker import FlickerObserver
from tests.people.flicker_populations import POPULATIONS, WaywardObserver


def share_right(observer, left_depth, right_depth):
    rng = np.random.default_rng(0)
    return np.mean([observer.choose(left_depth, right_depth, rng) == "right" for _ in range(4000)])


@pytest.mark.parametrize(
    ("fields", "depths", "expected"),
    [
        ({}, (10, 0), 0.052),
        ({}, (10, 10), 0.5),
        ({}, (10, 15.12), 0.753),
        ({"side_bias": 1.0}, (10, 10), 0.731),
        ({"floor": 3.0}, (0.1, 2.9), 0.5),
        ({"habit": "reversed"}, (10, 0), 0.948),
        ({"habit": "guessing"}, (10, 0), 0.5),
        ({"habit": "guessing", "side_bias": -1.0}, (0, 10), 0.269),
        ({"habit": "one_button", "side_bias": -1.0}, (0, 10), 0.0),
    ],
)
def test_chance_of_pressing_right(fields, depths, expected):
    assert share_right(FlickerObserver(1.0, **fields), *depths) == pytest.approx(expected, abs=0.025)


def test_a_wayward_observer_tires_and_then_repeats_one_button():
    observer, rng = WaywardObserver(1.0, lapse=0.01, fatigue_per_trial=0.5), np.random.default_rng(0)
    correct = [observer.choose(10 * (n % 2), 10 - 10 * (n % 2), rng) == ("right", "left")[n % 2] for n in range(140)]
    assert np.mean(correct[:20]) > 0.8
    assert len(set(observer.pressed[100:])) == 1


@pytest.mark.parametrize("person", POPULATIONS.values())
def test_populations_span_the_ages_and_a_quarter_has_cataract(person):
    rng = np.random.default_rng(0)
    age, cataract, log_s = np.array([(p.age_years, p.cataract, p.observer.log_s) for p in map(person, [rng] * 2000)]).T
    assert 20 <= age.min() < 25 and 80 < age.max() <= 85
    assert cataract.mean() == pytest.approx(0.25, abs=0.03)
    assert 1.2 < log_s[cataract == 1].mean() < 1.55


@pytest.mark.parametrize("fields", [{"habit": "asleep"}, {"lapse": 0.7}, {"mdc_c": 0}, {"log_s": float("nan")}])
def test_impossible_people_are_refused(fields):
    with pytest.raises(UsageError):
        FlickerObserver(**{"log_s": 1.0} | fields)
