import json
import random
import re
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import csf
from ocubench.errors import UsageError
from ocubench.tasks import drawn_tasks
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.csf.simulate import errors_of, finished, rms
from tests.people.letter_populations import TEST_EYES, population

HEALTHY = LetterObserver(healthy_curve())
OCTAVES = [0.5, 1, 2, 4, 8, 16]
MANUAL = Path(__file__).parents[2] / "docs/library.md"


def choice_run(observer=HEALTHY, procedure="adaptive", **options):
    return finished(observer, procedure, "choice", **{"alternatives": 4, "frequencies": OCTAVES} | options)


def test_the_manuals_experiment_measures_its_observer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random.seed(1)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL):
        exec(code, names)
    result, probed = names["result"], np.array([1, 4, 16])
    assert result.reliable and result.task == "choice" and result.tested_frequencies == (0.5, 16)
    assert result.log_sensitivity(probed) == pytest.approx(-np.log10(0.008) - probed / 15, abs=0.2)
    rows = np.loadtxt("trials.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4))
    assert csf.score([(csf.ChoiceTrial(f, c, 4), right) for f, c, right in rows], task="choice") == result


@pytest.mark.slow
@pytest.mark.parametrize("alternatives", [2, 4, 26])
def test_any_number_of_alternatives_reads_the_same_eye(alternatives):
    people = population(TEST_EYES, 25, seed=alternatives)
    options = {"alternatives": alternatives, "frequencies": np.geomspace(1, 24, 8), "precision": "high"}
    found = errors_of(people, task="choice", **options)
    assert abs(found.aulcsf.mean()) < 0.025 and rms(found.aulcsf) < 0.06
    assert found.covered.mean() >= 0.85 and found.reliable.mean() >= 0.9


@given(
    st.sampled_from(csf.PROCEDURES),
    st.integers(2, 10**9),
    st.lists(st.floats(0.25, 64), max_size=9).map(lambda others: [1.5, 3, 6, *others]),
    st.randoms(),
)
def test_any_experiment_keeps_to_its_frequencies_and_scores_again_exactly(procedure, alternatives, frequencies, rng):
    run = csf.start(procedure, "choice", max_trials=15, alternatives=alternatives, frequencies=frequencies, seed=0)
    while trial := run.next():
        assert trial.frequency in frequencies and 0.002 <= trial.contrast <= 1
        run.answer(rng.random() < 0.7)
    stored = json.loads(json.dumps([(asdict(trial), response) for trial, response in run.answers]))
    result = csf.score([(csf.trial_from_dict(trial), response) for trial, response in stored], procedure, "choice")
    shown = [trial["frequency"] for trial, _ in stored]
    assert result == run.result() and result.trials == 15
    assert json.loads(json.dumps(result.as_dict(), allow_nan=False))["tested_frequencies"] == [min(shown), max(shown)]


@pytest.mark.parametrize("frequencies", [[4], [2, 16], [3, 4, 5], [0.25, 0.5, 1, 2]])
def test_too_few_frequencies_are_refused_at_the_start_and_named_in_scoring(frequencies):
    with pytest.raises(UsageError, match="too few frequencies"):
        csf.start(task="choice", alternatives=4, frequencies=frequencies)
    rng = np.random.default_rng(0)
    trials = [csf.ChoiceTrial(f, c, 4) for f in frequencies for c in np.geomspace(0.002, 0.5, 40)]
    result = csf.score([(trial, HEALTHY.answer(trial, rng)) for trial in trials], task="choice")
    assert result.reason == "not measurable: too few frequencies"


def test_log_s_is_given_at_each_of_the_users_frequencies():
    frequencies = [0.3, 0.75, 2.2, 5, 11.3, 22.6, 45]
    for seed in range(3):
        fields = choice_run(frequencies=frequencies, seed=seed).result().as_dict()
        for frequency in frequencies:
            truth = max(HEALTHY.curve(frequency), 0)
            assert fields["log_sensitivity"][f"{frequency:g}"] == pytest.approx(truth, abs=0.3)


@pytest.mark.slow
def test_the_band_holds_for_a_slope_shallower_than_any_of_our_stimuli_give():
    found = errors_of(population(TEST_EYES, 30, 1, "very shallow"), task="choice", alternatives=4, frequencies=OCTAVES)
    assert found.issued.curve_covered.mean() >= 0.88


@pytest.mark.parametrize(("habit", "alternatives", "cause"), [("guessing", 4, "guessing"), ("reversed", 2, "reversed")])
def test_verdicts_do_not_speak_of_letters_or_buttons(habit, alternatives, cause):
    result = choice_run(replace(HEALTHY, habit=habit), alternatives=alternatives).result()
    assert cause in result.reason and not re.search("letter|button|side", result.reason + result.advice)


@pytest.mark.parametrize(
    "options",
    [{"alternatives": n} for n in (None, 1, 2.5, "4", True)]
    + [{"frequencies": f} for f in ([], 4, "124", [0.1, 2], [2, 65], [float("nan")], [None], [2] * 201)]
    + [{"precision": "best"}, {"min_frequency": 0}, {"min_frequency": 20}]
    + [{"task": "sides"}, {"max_frequency": 0.4}, {"band": (20, 30)}],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(UsageError):
        csf.start(**{"task": "choice", "alternatives": 4, "frequencies": OCTAVES} | options)


@pytest.mark.parametrize("response", ["left", "False", None, 2, 0.5, [True]])
def test_only_right_or_wrong_is_an_answer(response):
    with pytest.raises(UsageError, match="True for a right answer"):
        csf.start(task="choice", alternatives=2).answer(response)


@pytest.mark.parametrize("procedure", csf.PROCEDURES)
@pytest.mark.parametrize("task", list(drawn_tasks()))
def test_max_trials_caps_a_run_and_never_lengthens_one_that_is_done(procedure, task):
    capped = finished(HEALTHY, procedure, task, max_trials=8)
    assert len(capped.answers) == capped.most_trials == 8 and capped.progress == 1
    assert finished(HEALTHY, procedure, task, max_trials=999).answers == finished(HEALTHY, procedure, task).answers
    with pytest.raises(UsageError):
        csf.start(procedure, task, trials=20, max_trials=30)
