import json
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import straylight
from ocubench.errors import UsageError
from ocubench.virtual.people.flicker import FlickerObserver
from tests.straylight.simulation import sit, study

procedures = st.sampled_from(straylight.PROCEDURES)
presses = st.lists(st.sampled_from(["left", "right"]), min_size=1, max_size=40)
seeds = st.integers(0, 2**32)


def press(run, responses):
    for response in responses:
        if run.next():
            run.answer(response)
    return run


@given(procedures, seeds, presses, st.floats(10, 5000))
def test_any_answers_give_deliverable_trials_and_a_result_that_can_be_stored_and_scored_again(
    procedure, seed, responses, most
):
    run = press(straylight.start(procedure, seed=seed, start_log_c=2.7, max_compensation=most), responses)
    assert all(0 <= min(t.left, t.right) < max(t.left, t.right) <= most for t, _ in run.answers)
    result = run.result()
    assert result.interval[0] <= result.log_s <= result.interval[1]
    assert (result.reason is None) == result.reliable
    assert json.loads(json.dumps(result.as_dict(), allow_nan=False)) == result.as_dict()
    stored = json.loads(json.dumps([(asdict(trial), response) for trial, response in run.answers]))
    answers = [(straylight.trial_from_dict(trial), response) for trial, response in stored]
    assert straylight.score(answers, procedure, 2.7) == result


@given(procedures, seeds, presses)
def test_undo_leaves_no_trace(procedure, seed, responses):
    plain, corrected = (straylight.start(procedure, seed=seed) for _ in range(2))
    press(plain, responses[:13])
    for response in responses[:13]:
        corrected.answer("left" if response == "right" else "right")
        corrected.next()
        corrected.undo()
        corrected.answer(response)
    assert (corrected.answers, corrected.progress) == (plain.answers, plain.progress)
    assert (corrected.next(), corrected.result()) == (plain.next(), plain.result())


@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
def test_replay_resumes_a_run_and_progress_rises_to_one(procedure):
    whole = sit(FlickerObserver(1.3), procedure, seed=4, start_log_c=2.5)
    resumed, progress = straylight.start(procedure, seed=whole.seed), []
    for trial, response in whole.answers:
        assert resumed.next() == resumed.next() == trial
        progress.append(resumed.progress)
        resumed.result()
        resumed.answer(response, trial)
    assert (resumed.next(), resumed.progress, resumed.result()) == (None, 1, whole.result())
    assert progress == sorted(progress)
    with pytest.raises(UsageError, match="is over"):
        resumed.answer("left")


@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
@pytest.mark.parametrize("trials", [1, 2, 12, 26, 60])
def test_exactly_the_trials_asked_for(procedure, trials):
    assert sit(FlickerObserver(1.2), procedure, trials).result().trials == trials


@pytest.mark.parametrize(("procedure", "trials"), [("published", None), ("adaptive", 20)])
def test_precision_leaves_a_run_of_fixed_length_alone(procedure, trials):
    standard, high = (sit(FlickerObserver(1.2), procedure, trials, precision=each) for each in ("standard", "high"))
    assert standard.answers == high.answers


@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
def test_max_trials_caps_a_run_and_never_lengthens_it(procedure):
    free, capped, roomy = (sit(FlickerObserver(1.2), procedure, max_trials=most) for most in (None, 10, 200))
    assert (len(capped.answers), capped.progress) == (10, 1)
    assert roomy.answers == free.answers


@pytest.mark.slow
@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
def test_a_length_is_called_too_short_where_most_runs_give_no_result(procedure):
    shortest = next(trials for trials in range(1, 50) if not straylight.too_short(procedure, trials))
    assert study(range(80), procedure, shortest - 3).reliable.mean() < 0.5
    assert study(range(80), procedure, shortest + 2).reliable.mean() > 0.5
    assert "ends after 8" in straylight.too_short(procedure, 8)
    assert straylight.too_short(procedure, None) is None


@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
def test_the_estimate_follows_what_was_delivered(procedure):
    eye, rng, run = FlickerObserver(1.2, 0.08, 0.02), np.random.default_rng(3), straylight.start(procedure, 40, 3)
    as_asked = []
    while trial := run.next():
        dimmer = replace(trial, left=trial.left * 0.8, right=trial.right * 0.8)
        run.answer(eye.answer(dimmer, rng), dimmer)
        as_asked.append((trial, run.answers[-1].response))
    assert run.result().log_s == pytest.approx(1.2, abs=0.06)
    assert straylight.score(as_asked, procedure).log_s - run.result().log_s == pytest.approx(0.097, abs=0.01)


@pytest.mark.parametrize("procedure", straylight.PROCEDURES)
def test_no_answers_is_no_measurement(procedure):
    result = straylight.start(procedure).result()
    assert (result.reliable, result.verdict, result.hint) == (False, "too_few", None)
    assert np.isfinite([result.log_s, result.sd, result.esd]).all()


@given(seeds)
def test_practice_is_easy_and_uses_both_buttons(seed):
    trials, flawless, rng = straylight.practice(seed), FlickerObserver(2.2, 0.01, 0), np.random.default_rng(seed)
    assert {trial.compensated for trial in trials} == {"left", "right"}
    assert [flawless.answer(trial, rng) for trial in trials] == [trial.compensated for trial in trials]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: straylight.start("fast"), "not a known straylight procedure"),
        (lambda: straylight.start(trials=0), "from 1 to 500"),
        (lambda: straylight.start(trials=501), "from 1 to 500"),
        (lambda: straylight.start(trials=12.5), "whole number"),
        (lambda: straylight.start(max_trials=0), "from 1 to 500"),
        (lambda: straylight.start(trials=30, max_trials=20), "one of the two"),
        (lambda: straylight.too_short("fast", 12), "not a known straylight procedure"),
        (lambda: straylight.start(precision="best"), "standard, high"),
        (lambda: straylight.start(seed=-1), "no seed"),
        (lambda: straylight.start("published", start_log_c=float("nan")), "range cannot start"),
        (lambda: straylight.start(max_compensation=3.0), "not as a logarithm"),
        (lambda: straylight.start().answer("up"), "left, right"),
        (lambda: straylight.start().undo(), "no answer to take back"),
        (lambda: straylight.score([(straylight.FlickerTrial(9, 0), "L")]), "left, right"),
        (lambda: straylight.score([(straylight.FlickerTrial(9, 0), "left")] * 501), "at most 500"),
        (lambda: straylight.trial_from_dict({"left": 3}), "no straylight trial"),
        (lambda: straylight.FlickerTrial(float("inf"), 0), "cannot be shown"),
        (lambda: straylight.FlickerTrial(1e200, 0), "cannot be shown"),
    ],
)
def test_wrong_calls_name_their_cause(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


def test_no_trial_compiles_anything_after_the_warm_up():
    code = """
from ocubench import straylight
from ocubench.straylight import kernels
def compiled():
    return [len(each.dispatcher.signatures) for each in (kernels.forecast, kernels.update, kernels.log_likelihood)]
straylight.warm_up()
before = compiled()
for procedure in straylight.PROCEDURES:
    run = straylight.start(procedure, seed=1)
    while trial := run.next():
        run.answer(trial.compensated)
    run.result()
assert compiled() == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)
