"""Small forms of the accuracy benchmark. The bounds leave room for the sampling error of so few observers."""

from dataclasses import replace

import numpy as np
import pytest

from ocubench import csf
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, notched
from tests.csf.simulate import Errors, errors, errors_of, finished, play, rms
from tests.people.letter_populations import TEST_EYES, observers, population
from tests.real_curves import needs_real_curves, real_curves, real_run_errors, real_runs

HEALTHY = LetterObserver(healthy_curve())
MIXED = population(TEST_EYES, 120, seed=1)


@pytest.fixture(scope="module")
def published():
    return errors_of(MIXED, "published")


def test_twenty_rows_match_the_published_fifty(published):
    found = errors_of(MIXED, trials=20)
    assert rms(found.aulcsf) < 1.15 * rms(published.aulcsf)
    assert rms(found.curve) < 1.05 * rms(published.curve)
    assert found.covered.mean() >= 0.9


@pytest.fixture(scope="module")
def published_25_rows():
    return errors_of(MIXED * 3, "published", trials=25)


@pytest.mark.slow
@pytest.mark.parametrize(("task", "most"), [("letters", 13), ("rings", 55), ("gratings", 100)])
def test_standard_precision_matches_25_published_rows_with_intervals_that_mean_95_percent(
    published_25_rows, task, most
):
    found = errors_of(MIXED * (3 if task == "letters" else 1), task=task)
    issued = found.issued
    assert found.trials.mean() <= most and found.reliable.mean() >= 0.95
    assert rms(issued.aulcsf) < 1.1 * rms(published_25_rows.aulcsf)
    assert issued.covered.mean() >= 0.93 and issued.half_width.mean() < 2.9 * rms(issued.aulcsf)
    assert found.trials.mean() == pytest.approx(csf.usual_trials("adaptive", task), rel=0.08)


@pytest.mark.slow
def test_at_high_precision_an_issued_letters_result_costs_half_of_a_published_one(published):
    found = errors_of(MIXED, precision="high")
    assert found.cost < published.cost / 2
    assert found.trials.mean() < 33 and found.trials.max() <= csf.start(task="letters", precision="high").most_trials


@pytest.mark.slow
def test_at_high_precision_sides_matches_50_published_rows(published):
    found = errors_of(MIXED[:50], task="sides", precision="high")
    assert rms(found.issued.aulcsf) < rms(published.aulcsf)
    assert found.trials.mean() < 180 and found.reliable.mean() > 0.95


@pytest.mark.slow
@pytest.mark.parametrize(("task", "count"), [("letters", 80), ("sides", 50)])
@pytest.mark.parametrize("kind", ["careless", "spells", "shallow"])
def test_unusual_people_go_on_for_longer_and_are_measured_rightly(task, count, kind):
    found = errors_of(population(TEST_EYES, count, seed=2, kind=kind), task=task)
    error = found.issued.aulcsf
    assert found.trials.mean() > 1.1 * csf.usual_trials("adaptive", task)
    assert found.reliable.mean() >= 0.9
    # With so few runs, a true 95% coverage falls below 88% in up to 3% of samples.
    assert found.issued.covered.mean() >= 0.88
    # The median, because about one careless person in a hundred reads far too low, which would decide an RMSE.
    assert abs(error.mean()) < 0.03 + error.std() / np.sqrt(count) and np.median(np.abs(error)) < 0.08


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["steep", "learning", "tiring", "unequal letters", "guessing habits"])
def test_other_traits_do_no_harm(kind):
    found = errors_of(population(TEST_EYES, 40, seed=3, kind=kind), precision="high")
    assert found.reliable.mean() >= 0.95 and rms(found.issued.aulcsf) < 0.055
    # A learner reads nearer to where they end than to their mean over the run, which is taken as the truth.
    assert found.issued.covered.mean() >= (0.85 if kind == "learning" else 0.9)


@pytest.mark.parametrize("task", ["letters", "rings", "gratings"])
def test_guessers_get_no_result(task):
    assert not errors_of([replace(HEALTHY, habit="guessing")] * 8, task=task).reliable.any()


@needs_real_curves
def test_the_band_covers_real_peoples_curves():
    found = real_run_errors(real_runs(seed=3))
    assert found["covered"].mean() >= 0.9 and found.groupby(level=0)["covered"].mean().min() >= 0.83
    assert found["reliable"].mean() > 0.95 and found["half_width"].mean() < 0.3


@needs_real_curves
def test_real_curves_at_fifty_rows():
    found = errors_of(observers(real_curves(), seed=1), trials=50)
    # Of these 56 curves, a true 95% coverage misses more than six in 2% of samples.
    assert rms(found.aulcsf) < 0.035 and found.covered.mean() >= 0.88


@pytest.mark.parametrize("frequency", [2.5, 5, 9])
def test_a_notch_shows_in_the_curve(frequency):
    observer = LetterObserver(notched(healthy_curve(), frequency, depth=0.5, width_octaves=1))
    results = [finished(observer, trials=50, seed=seed).result() for seed in range(8)]
    depths = [healthy_curve()(frequency) - result.log_sensitivity(frequency) for result in results]
    # One run in eight may test too little near the notch to find its depth.
    assert sorted(depths)[1] > 0.25 and np.mean(depths) == pytest.approx(0.5, abs=0.1)
    assert rms([result.aulcsf - observer.aulcsf for result in results]) < 0.045


@pytest.mark.slow
def test_long_runs_keep_improving_and_stay_honest():
    found = np.array(
        [
            [errors(run.result(), o) for n, run in enumerate(play(o, trials=400, seed=seed), 1) if n in (50, 400)]
            for seed, o in enumerate(MIXED[:14])
        ]
    )
    early, late = Errors(*found[:, 0].T), Errors(*found[:, 1].T)
    assert rms(late.aulcsf) < 0.016 and rms(late.curve) < 0.6 * rms(early.curve)
    # That allows two misses among the 14.
    assert late.covered.mean() >= 0.85 and late.curve_covered.mean() >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize(("task", "trials"), [("letters", 25), ("sides", 120)])
@pytest.mark.parametrize("slip", [0, 1, 2])
def test_one_early_slip_does_not_spoil_a_run(task, trials, slip):
    found = []
    for seed in range(8):
        run, rng = csf.start(task=task, trials=trials, seed=seed), np.random.default_rng(seed)
        while trial := run.next():
            missed = [None] * 3 if task == "letters" else {"left": "right", "right": "left"}[trial.side]
            run.answer(missed if len(run.answers) == slip else HEALTHY.answer(trial, rng))
        found.append(run.result())
    assert all(result.reliable for result in found)
    assert rms([result.aulcsf - HEALTHY.aulcsf for result in found]) < 0.08


def test_saying_dont_know_costs_no_sensitivity():
    found = errors_of([replace(HEALTHY, dont_know=1, lapse=0.03)] * 30, trials=60)
    assert abs(found.aulcsf.mean()) < 0.01


@pytest.mark.slow
def test_aiming_at_a_band_measures_its_mean_sooner():
    band = (1.5, 6)
    truth = HEALTHY.curve(np.geomspace(*band)).mean()
    aimed, whole = ([finished(HEALTHY, trials=30, seed=n, band=b).result() for n in range(30)] for b in (band, None))
    spreads = [np.mean([result.band_mean_draws(band).std() for result in results]) for results in (aimed, whole)]
    assert spreads[0] < 0.92 * spreads[1]
    assert rms([result.band_mean(band).value - truth for result in aimed]) < 0.06
    assert all(result.reliable for result in aimed)
