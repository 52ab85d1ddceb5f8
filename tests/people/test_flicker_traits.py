"""A bound on a sampled share or mean is about three standard errors, so that it suits any seed."""

import numpy as np
import pytest

from ocubench.straylight import FlickerTrial
from ocubench.virtual.people.flicker import FlickerObserver
from tests.people.flicker_traits import ObserverWithTraits

FLAWLESS = FlickerObserver(1.0, mdc_c=0.01, lapse=0)
PLAINLY_RIGHT, EQUAL = FlickerTrial(0, 500), FlickerTrial(0, 20)


def pressed_right(observer, trial, people=1, trials=6000, **traits):
    """As [person, trial]."""
    rng = np.random.default_rng(0)
    group = [ObserverWithTraits(observer, **traits) for _ in range(people)]
    return np.array([[person.answer(trial, rng) == "right" for _ in range(trials)] for person in group])


@pytest.mark.parametrize(("traits", "error_after_error"), [({"careless": 0.2}, 0.1), ({"spell_share": 0.2}, 0.375)])
def test_spells_bring_as_many_errors_as_carelessness_but_together(traits, error_after_error):
    [wrong] = ~pressed_right(FLAWLESS, PLAINLY_RIGHT, **traits)
    assert wrong.mean() == pytest.approx(0.1, abs=0.02)
    assert wrong[1:][wrong[:-1]].mean() == pytest.approx(error_after_error, abs=0.06)


@pytest.mark.parametrize(("trait", "sign"), [("tiring", -1), ("learning", 1)])
def test_tiring_and_learning_move_accuracy_in_opposite_directions(trait, sign):
    right = pressed_right(FlickerObserver(1.0), FlickerTrial(0, 32), people=150, trials=40, **{trait: 1.5})
    assert sign * (right[:, -8:].mean() - right[:, :8].mean()) > 0.08


def test_habits_decide_where_the_halves_look_alike():
    observer = FlickerObserver(1.0, lapse=0)
    assert pressed_right(observer, EQUAL, to_right=1.0).mean() == pytest.approx(0.731, abs=0.02)
    [right] = pressed_right(observer, EQUAL, to_repeat=-1.0)
    assert np.mean(right[1:] == right[:-1]) == pytest.approx(0.269, abs=0.02)
