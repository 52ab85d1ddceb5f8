"""A bound on a sampled share or mean is about three standard errors, so that it suits any seed."""

from types import SimpleNamespace

import numpy as np
import pytest

from ocubench.errors import UsageError
from ocubench.virtual.people.letters import FORMS, LetterObserver, area_under, healthy_curve, notched, parabola_curve
from ocubench.virtual.people.paper_subjects import students


def test_bandwidth_is_the_full_width_at_half_height_and_only_the_low_side_is_floored():
    curve = parabola_curve(peak_gain=100, peak_frequency=4, bandwidth=2, truncation=0.5)
    assert 10 ** curve(np.array([2, 4, 8])) == pytest.approx([50, 100, 50])
    assert curve(np.array([0.5, 32])) == pytest.approx([1.5, 2 - 9 * np.log10(2)])


def test_area_is_over_log_frequency_and_above_zero():
    assert area_under(np.ones_like) == pytest.approx(np.log10(12))
    assert area_under(lambda f: np.log10(15 / f)) == pytest.approx(0.5, abs=1e-4)


def test_a_notch_has_its_depth_and_width():
    assert notched(np.zeros_like, 4, 0.6, 2)(np.array([2.0, 4, 8])) == pytest.approx([-0.3, -0.6, -0.3])


def test_the_healthy_eye_has_the_papers_areas_and_gains_with_light():
    assert [area_under(healthy_curve(x)) for x in (95.4, 20.4, 2.62)] == pytest.approx([1.71, 1.58, 1.29], abs=0.001)
    assert (np.diff([healthy_curve(x)(3) for x in np.geomspace(0.5, 200)]) > 0).all()


def test_students_spread_like_the_papers():
    bright, dim = np.array([[student.at(x).aulcsf for student in students()] for x in (95.4, 2.62)])
    assert (bright.mean(), dim.mean()) == pytest.approx((1.71, 1.29), abs=0.035)
    assert (bright.std(), dim.std(), (bright - dim).std()) == pytest.approx((0.115, 0.14, 0.08), abs=0.025)


@pytest.mark.parametrize(("contrast", "share"), [(0, 0), (0.01, 0.9 * 0.632), (0.005, 0.9 * 0.221), (1, 0.9)])
def test_seeing_follows_the_psychometric_function(contrast, share):
    observer, rng = LetterObserver(lambda _: 2.0, slope=2, lapse=0.1), np.random.default_rng(0)
    assert np.mean([observer.sees(3, contrast, rng) for _ in range(4000)]) == pytest.approx(share, abs=0.025)


def test_an_unknown_habit_is_refused():
    with pytest.raises(UsageError):
        LetterObserver(healthy_curve(), habit="asleep")


def answers_to(observer, contrast, count=4000, name="K"):
    """Sides, for a letter that is always on the right."""
    trial = SimpleNamespace(letters=[SimpleNamespace(name=name, frequency=3, contrast=contrast)], side="right")
    rng = np.random.default_rng(0)
    return np.array([observer.answer(trial, rng) for _ in range(count)])


@pytest.mark.parametrize("form", FORMS.values())
def test_every_form_has_the_same_threshold_and_steepness(form):
    assert (form(-40), form(0), form(40)) == pytest.approx((0, 0.632, 1), abs=0.001)
    assert (form(0.01) - form(-0.01)) / 0.02 == pytest.approx(np.exp(-1), abs=0.001)


def test_spells_have_their_share_and_length():
    observer = LetterObserver(lambda _: 2.0, lapse=0, spell_share=0.2, spell_trials=5, guesses_favourite=1)
    away = answers_to(observer, contrast=1, count=20000) == "left"
    assert away.mean() == pytest.approx(0.2, abs=0.03)
    assert away.sum() / np.count_nonzero(away[1:] > away[:-1]) == pytest.approx(5, abs=0.6)


@pytest.mark.parametrize(("trait", "first_seen", "last_seen"), [("learning", False, True), ("tiring", True, False)])
def test_learning_and_tiring_move_the_threshold(trait, first_seen, last_seen):
    observer = LetterObserver(lambda _: 2.0, slope=50, lapse=0, guesses_favourite=1, **{trait: 0.3})
    seen = answers_to(observer, contrast=0.014, count=100) == "right"
    assert (seen[0], seen[-1]) == (first_seen, last_seen)


def test_some_letters_are_harder_than_others():
    observer = LetterObserver(lambda _: 2.0, slope=50, lapse=0, letter_sd=0.1, guesses_favourite=1)
    assert [set(answers_to(observer, 0.01, 20, name)) for name in "OZ"] == [{"left"}, {"right"}]


def test_a_guess_may_repeat_the_last_answer():
    sides = answers_to(LetterObserver(lambda _: 2.0, guesses_last=0.5), contrast=0)
    assert np.mean(sides[1:] == sides[:-1]) == pytest.approx(0.75, abs=0.03)
