"""The ends of the range: what was not seen, what was not shown, and eyes that are very poor or very keen."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import csf
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, parabola_curve
from tests.csf.simulate import finished, rms
from tests.people.letter_populations import low_vision_eye, observers

HEALTHY = LetterObserver(healthy_curve())
CATARACT = LetterObserver(parabola_curve(16, 2, 2.8, 0.2))
CATARACT_CUT_OFF = 2 * 2 ** (1.4 * np.sqrt(np.log2(16)))


def shown_frequencies(run):
    return [trial.stimuli[0].frequency for trial, _ in run.answers]


@given(st.sampled_from(csf.PROCEDURES), st.lists(st.booleans(), min_size=1, max_size=30), st.floats(0.1, 2))
def test_whatever_the_answers_no_log_s_is_below_zero_and_no_cut_off_is_beyond_what_was_shown(procedure, hits, lowest):
    run = csf.start(procedure, "gratings", len(hits), seed=0, min_frequency=lowest)
    for hit in hits:
        run.answer(run.next().direction if hit else {"left": "right", "right": "left"}[run.next().direction])
    fields = json.loads(json.dumps(run.result().as_dict(), allow_nan=False))
    for name in ("curve", "curve_interval", "peak_log_sensitivity_interval"):
        assert np.min(fields[name]) >= 0
    assert np.min(list(fields["log_sensitivity_interval"].values())) >= 0
    assert run.result().log_sensitivity([0.25, 18, 64]).min() >= 0
    assert fields["acuity"] <= max(shown_frequencies(run))
    assert procedure == "published" or min(shown_frequencies(run)) >= lowest


def test_what_an_eye_cannot_see_reads_zero():
    result = finished(LetterObserver(parabola_curve(25, 1, 2.4, 0.3))).result()
    assert result.reliable and result.as_dict()["log_sensitivity"]["18"] == 0 < result.log_sensitivity(3)


@pytest.mark.parametrize("task", ["letters", "rings", "sides"])
def test_a_cataract_eyes_cut_off_is_measured(task):
    results = [finished(CATARACT, task=task, seed=seed).result() for seed in range(12)]
    assert max(result.tested_frequencies[0] for result in results) < 1.75
    measured = [result.acuity.value for result in results if not result.acuity_is_lower_bound]
    assert len(measured) >= 11 and rms(np.log10(measured) - np.log10(CATARACT_CUT_OFF)) < 0.08


def test_a_cut_off_beyond_the_display_is_a_bound():
    fields = finished(HEALTHY, max_frequency=16).result().as_dict()
    assert fields["acuity_is_lower_bound"] and fields["acuity_interval"] is None
    assert fields["acuity"] == pytest.approx(15, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["letters", "rings", "sides"])
def test_on_a_large_display_low_vision_gets_a_peak_and_a_cut_off(task):
    rng, logmars = np.random.default_rng(1), np.linspace(0.9, 1.3, 12)
    peak_errors, cut_off_errors = [], []
    for seed, eye in enumerate(observers([low_vision_eye(logmar, rng) for logmar in logmars], seed=1)):
        result = finished(eye, task=task, seed=seed, min_frequency=0.25).result()
        if result.reliable and not result.acuity_is_lower_bound:
            peak_errors.append(result.peak_log_sensitivity.value - eye.curve(np.geomspace(0.25, 3)).max())
            cut_off_errors.append(np.log10(result.acuity.value / 30) + logmars[seed])
    assert len(peak_errors) >= 11 and rms(peak_errors) < 0.2 and rms(cut_off_errors) < 0.08


def test_coarse_stimuli_are_kept_for_those_who_need_them():
    lowest = [min(shown_frequencies(finished(HEALTHY, seed=seed, min_frequency=0.25))) for seed in range(10)]
    assert min(lowest) >= csf.FREQUENCIES[0]
    poor = LetterObserver(low_vision_eye(1.3, np.random.default_rng(0)))
    assert finished(poor, "published", min_frequency=0.25).answers == finished(poor, "published").answers
    assert finished(poor, min_frequency=0.25).result().as_dict()["log_sensitivity"]["0.5"] > 0.5


@pytest.mark.parametrize("task", ["letters", "sides"])
def test_a_steady_poor_eye_never_gets_the_opposite_verdict(task):
    eye = LetterObserver(parabola_curve(20, 0.5, 2.5, 0.3))  # Its cut-off is at 3 cycles/degree.
    reasons = {finished(eye, task=task, seed=seed).result().reason or "" for seed in range(20)}
    assert not any("faintest" in reason or "changed" in reason for reason in reasons)


def test_a_keen_eye_is_measured_if_the_faintest_stimuli_were_not_seen():
    eye, rng = LetterObserver(parabola_curve(600, 3, 5, 0.3)), np.random.default_rng(0)
    trials = [csf.ChoiceTrial(f, c, 2) for f in (0.5, 3, 9) for c in (1e-5, 0.001, 0.002, 0.003, 0.004)] * 20
    result = csf.score([(trial, eye.answer(trial, rng)) for trial in trials], task="choice")
    assert result.reliable and result.log_sensitivity(3) == pytest.approx(np.log10(600), abs=0.15)
