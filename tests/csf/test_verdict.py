from dataclasses import replace

import numpy as np
import pytest

from ocubench import csf
from ocubench.tasks import drawn_tasks
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, parabola_curve
from tests.csf.simulate import errors_of, finished, play
from tests.people.letter_populations import TEST_EYES, population

HEALTHY = LetterObserver(healthy_curve())
GUESSER = replace(HEALTHY, habit="guessing")


@pytest.mark.parametrize("procedure", csf.PROCEDURES)
@pytest.mark.parametrize(
    ("task", "observer", "reason"),
    [
        ("sides", GUESSER, "not measurable: nothing seen, or only guessing"),
        ("letters", GUESSER, "not measurable: nothing seen, or only guessing"),
        ("letters", replace(GUESSER, dont_know=1), "not measurable: nothing seen, or only guessing"),
        ("sides", replace(HEALTHY, habit="one_button"), "not measurable: one button"),
        ("sides", replace(HEALTHY, habit="reversed"), "not measurable: task reversed"),
        ("letters", replace(HEALTHY, habit="reversed"), "not measurable: task reversed"),
        ("letters", LetterObserver(parabola_curve(1500, 3, 3, 0.3)), "out of range: the faintest"),
        ("sides", LetterObserver(parabola_curve(10**5, 3, 3, 0.3)), "out of range: the faintest"),
    ],
)
def test_no_number_is_trusted_and_the_cause_is_named(procedure, task, observer, reason):
    for seed in range(3):
        result = finished(observer, procedure, task, seed=seed).result()
        assert not result.reliable and result.reason.startswith(reason) and result.advice
        assert reason.startswith(result.verdict)


def test_an_eye_below_the_range_is_told_from_a_poor_one():
    below, poor = (LetterObserver(parabola_curve(gain, 0.8, 2.2, 0.3)) for gain in (2.2, 10))
    verdicts = [finished(below, seed=seed, precision="high").result().verdict for seed in range(6)]
    assert "measured" not in verdicts and verdicts.count("out of range") >= 4  # Such an eye may pass for a guesser.
    assert {finished(poor, trials=30, seed=seed).result().verdict for seed in range(5)} == {"measured"}


def test_the_range_is_that_of_the_unit():
    run = finished(HEALTHY, contrast_range=(0.04, 1))
    assert run.result().verdict == csf.score(run.answers, task="letters").verdict == "out of range"


@pytest.mark.slow
@pytest.mark.parametrize(("procedure", "lapse"), [("adaptive", 0.55), ("published", 0.35)])
def test_those_too_careless_to_measure_are_caught(procedure, lapse):
    results = [finished(replace(HEALTHY, lapse=lapse), procedure, seed=seed).result() for seed in range(20)]
    assert sum(result.reliable for result in results) <= 4


@pytest.mark.parametrize(("task", "gives_up"), [("letters", 12), ("sides", 60)])
def test_giving_up_halfway_is_caught(task, gives_up):
    for seed in range(4):
        run, rng = csf.start(task=task, seed=seed, precision="high"), np.random.default_rng(seed)
        while trial := run.next():
            run.answer((HEALTHY if len(run.answers) < gives_up else GUESSER).answer(trial, rng))
        assert not run.result().reliable


def test_a_run_of_no_or_few_answers_has_numbers_but_is_no_measurement():
    for result in (csf.start().result(), finished(HEALTHY, task="sides", trials=5).result()):
        assert result.reason == "not measurable: too few answers"
        assert result.aulcsf_interval[0] < result.aulcsf < result.aulcsf_interval[1]


@pytest.mark.parametrize(
    ("habit", "words", "by_trial"),
    [("one_button", "One button", 20), ("reversed", "Task reversed", 30), ("guessing", "guessing", 60)],
)
def test_the_operator_gets_a_hint_in_mid_run(habit, words, by_trial):
    assert words in finished(replace(HEALTHY, habit=habit), task="sides", trials=by_trial).hint


@pytest.mark.slow
def test_attentive_subjects_seldom_raise_a_hint():
    observers = population(TEST_EYES, 20, seed=3)
    assert sum(any(run.hint for run in play(o, task="sides", seed=n)) for n, o in enumerate(observers)) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("procedure", csf.PROCEDURES)
@pytest.mark.parametrize("task", list(drawn_tasks()))
def test_a_length_is_called_too_short_where_runs_often_give_no_result(procedure, task):
    shortest = next(trials for trials in range(1, 99) if not csf.too_short(procedure, task, trials))
    people = population(TEST_EYES, 30, seed=4)
    enough, half = (errors_of(people, procedure, task, trials).reliable.mean() for trials in (shortest, shortest // 2))
    assert half < 0.5 and enough >= 0.75
    assert "ends after 3" in csf.too_short(procedure, task, 3) and csf.too_short(procedure, task, None) is None
