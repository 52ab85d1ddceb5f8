"""Small forms of the benchmark, with limits wide enough for their size, and the people it leaves out."""

from dataclasses import replace

import numpy as np
import pytest

from ocubench import straylight
from ocubench.virtual.people.flicker import FlickerObserver
from tests.people.flicker_populations import held_out_person
from tests.people.flicker_traits import TRAITS
from tests.straylight.simulation import cost, rms, sit, study


def test_standard_precision_is_short_and_its_intervals_mean_95_percent():
    runs = study(range(200), person=held_out_person)
    issued = runs[runs.reliable]
    assert runs.trials.mean() < 30
    assert len(issued) >= 0.95 * len(runs)
    assert rms(issued.error) < 0.048
    assert issued.half_width.mean() < 2.6 * rms(issued.error)
    assert issued.covered.mean() > 0.93


@pytest.mark.slow
def test_high_precision_is_efficient_and_honest():
    runs = study(range(200), person=held_out_person, precision="high")
    published = study(range(400), "published", person=held_out_person)
    assert cost(published) > 1.6 * cost(runs)
    assert runs.trials.mean() < 48
    assert rms(runs.error[runs.reliable]) < 0.04
    assert runs.reliable.mean() > 0.93
    assert 0.92 < runs.covered.mean() < 0.995


@pytest.mark.slow
@pytest.mark.parametrize("trait", TRAITS)
def test_unsteady_people_are_mostly_measured_and_seldom_wrongly(trait):
    runs = study(range(40), person=held_out_person, trait=trait)
    # A careless person is withheld one time in five, since the answers do not rule out guessing.
    assert runs.reliable.mean() > (0.7 if trait == "careless" else 0.8)
    assert np.sum(runs.reliable & ~runs.covered) <= 4  # Two of the 40 are expected.
    assert abs(runs.error[runs.reliable].mean()) < 0.03


def test_a_guesser_with_habits_gets_no_number():
    assert study(range(80), trait="habits", habit="guessing").reliable.sum() <= 2


def test_a_capped_run_seeks_its_evidence_in_time():
    assert study(range(60), person=held_out_person, max_trials=22).reliable.mean() > 0.7


@pytest.mark.slow
def test_each_procedure_improves_on_the_one_before():
    published, adaptive, bracket = (
        np.abs(study(range(120), procedure, 25).error).mean() for procedure in ("published", "adaptive", "bracket")
    )
    assert adaptive < 0.8 * published
    assert bracket < 0.75 * adaptive


def test_only_bracket_compensates_both_halves():
    for procedure in ("adaptive", "bracket"):
        run = sit(FlickerObserver(1.2), procedure, 40)
        assert any(trial.left and trial.right for trial, _ in run.answers) == (procedure == "bracket")
        assert sum(trial.compensated == "left" for trial, _ in run.answers) == 20


@pytest.mark.slow
@pytest.mark.parametrize("log_s", [0.4, 2.0, 2.4])
def test_rare_eyes_need_no_range(log_s):
    high, standard = (study(range(25), log_s=log_s, precision=each) for each in ("high", "standard"))
    assert min(high.reliable.mean(), standard.reliable.mean()) > 0.9
    assert rms(high.error[high.reliable]) < 0.05
    # The clearest eye lies far below the peak of the prior, and now and then reads just over 0.2 too high.
    assert np.sum(standard.reliable & (np.abs(standard.error) > 0.2)) <= (2 if log_s < 1 else 0)


def test_a_long_run_keeps_gaining():
    assert rms(study(range(8), trials=300).error) < 0.025


@pytest.mark.slow
@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
@pytest.mark.parametrize(("habit", "word"), [("guessing", "guess"), ("one_button", "button"), ("reversed", "reversed")])
def test_a_habit_is_refused_and_named(procedure, habit, word):
    runs = study(range(30), procedure, habit=habit)
    assert runs.reliable.sum() <= 2
    assert np.mean(runs.verdict == habit) > 0.6
    assert word in straylight.verdict.REASONS[habit]


@pytest.mark.parametrize(("log_s", "verdict"), [(-0.3, "too_low"), (2.9, "too_high")])
def test_an_eye_out_of_range_gets_no_number(log_s, verdict):
    runs = study(range(20), log_s=log_s)
    assert not runs.reliable.any()
    assert np.mean(runs.verdict == verdict) > 0.6


def test_an_eye_beyond_a_weak_unit_gets_no_number():
    results = [sit(FlickerObserver(2.2), seed=seed, max_compensation=200).result() for seed in range(15)]
    assert not any(result.reliable for result in results)
    assert sum("Out of range" in result.reason for result in results) > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"habit": "guessing", "side_bias": 1.2},
        {"log_s": 0.8, "floor": 4.0, "mdc_c": 0.28, "lapse": 0.08},
        {"log_s": 0.5, "floor": 7.0},
        {"lapse": 0.25},
    ],
)
def test_hard_cases_are_seldom_confidently_wrong(changes):
    runs = study(range(30), **changes)
    assert np.sum(runs.reliable & (np.abs(runs.error) > 0.2)) <= 2


def test_flicker_too_faint_to_see_is_named():
    assert np.mean(study(range(20), log_s=0.5, floor=7.0).verdict == "unseen") > 0.3


def test_early_slips_do_not_spoil_a_run():
    eye, errors = FlickerObserver(1.1, lapse=0.02), []
    for seed in range(24):
        run, rng = straylight.start(seed=seed), np.random.default_rng(seed)
        while trial := run.next():
            slips = len(run.answers) == seed % 4
            run.answer((replace(eye, habit="reversed") if slips else eye).answer(trial, rng))
        errors.append(run.result().log_s - eye.log_s if run.result().reliable else np.nan)
    assert np.isnan(errors).sum() <= 1
    assert np.sqrt(np.nanmean(np.square(errors))) < 0.06


def hints(observer, seed):
    run, rng = straylight.start(seed=seed), np.random.default_rng(seed)
    while trial := run.next():
        run.answer(observer.answer(trial, rng))
        yield run.result().hint


def test_the_operator_gets_a_hint_in_mid_run_but_seldom_a_false_one():
    early = [list(hints(FlickerObserver(1.2, habit="reversed"), seed))[14] or "" for seed in range(15)]
    assert sum("weaker flicker" in hint for hint in early) >= 10
    assert sum(any(hints(FlickerObserver(1.2), seed)) for seed in range(20)) <= 2
