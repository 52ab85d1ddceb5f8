import numpy as np
import pytest

from ocubench import csf
from ocubench.csf.model import published_model
from ocubench.csf.posterior import Posterior
from ocubench.csf.published import information_gain
from ocubench.tasks import task_named
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from ocubench.virtual.people.paper_subjects import students
from tests.benchmarks.csf_peers import PlainNumpy, log_sensitivity
from tests.csf.simulate import errors_of, finished, play, rms

HEALTHY = LetterObserver(healthy_curve())


def test_the_stimuli_are_the_papers():
    for grid, count, ends in ((csf.FREQUENCIES, 19, (1.19, 30.95)), (csf.CONTRASTS, 128, (0.002, 1))):
        assert len(grid) == count and (grid[0], grid[-1]) == ends
        assert np.ptp(np.diff(np.log(grid))) < 1e-12


def test_fifty_rows_of_4c_2c_and_c_capped_at_ninety_percent():
    answers = finished(HEALTHY, "published").answers
    assert len(answers) == 50
    for trial, _ in answers:
        last = trial.letters[2]
        assert [x.contrast for x in trial.letters] == pytest.approx([min(k * last.contrast, 0.9) for k in (4, 2, 1)])
        assert {x.frequency for x in trial.letters} == {last.frequency}
    assert any(trial.letters[0].contrast == 0.9 for trial, _ in answers)


@pytest.mark.parametrize("rows", [0, 4, 25])
def test_posterior_and_information_gain_agree_with_a_fixed_grid(rows):
    answers = finished(HEALTHY, "published", trials=25, seed=rows).answers[:rows]
    posterior, plain = Posterior(published_model(), task_named("letters")), PlainNumpy()
    for answer in answers:
        posterior.update(answer)
        letters = answer.trial.letters
        plain.update(csf.FREQUENCIES.searchsorted(letters[0].frequency), [x.contrast for x in letters], answer.correct)
    assert rms((information_gain(posterior) - plain.information_gain()).ravel()) < 0.012

    frequencies = np.geomspace(1.5, 18, 50)
    areas = np.trapezoid(log_sensitivity(plain.points, frequencies).clip(0), np.log10(frequencies), axis=0)
    mean = plain.weights @ areas
    sd = np.sqrt(plain.weights @ (areas - mean) ** 2)
    result = csf.score(answers, "published", "letters")
    assert result.aulcsf == pytest.approx(mean, abs=0.25 * sd)
    assert result.aulcsf_draws.std() == pytest.approx(sd, rel=0.15)


def test_the_draw_is_spread_over_the_best_tenth():
    gain = information_gain(Posterior(published_model(), task_named("letters")))
    letters = [csf.start("published", "letters", seed=seed).next().letters[2] for seed in range(300)]
    gains = [
        gain[csf.FREQUENCIES.searchsorted(x.frequency), np.abs(csf.CONTRASTS - x.contrast).argmin()] for x in letters
    ]
    ranks = np.array([np.count_nonzero(gain > drawn) for drawn in gains])
    assert 220 < ranks.max() < 243
    assert ranks.mean() == pytest.approx(121, abs=15)


def test_dont_know_counts_as_wrong():
    answers = finished(LetterObserver(healthy_curve(), dont_know=1), "published").answers
    wrong = [
        (trial, [name or ("C" if x.name != "C" else "D") for x, name in zip(trial.letters, names, strict=True)])
        for trial, names in answers
    ]
    assert any(None in names for _, names in answers)
    assert csf.score(wrong, "published", "letters") == csf.score(answers, "published", "letters")


def test_hwci_narrows_at_the_papers_pace():
    found = [
        [run.result().hwci for run in play(student.at(95.4), "published", seed=seed) if len(run.answers) in (5, 20, 50)]
        for seed, student in enumerate(students(20))
    ]
    means = np.mean(found, axis=0)
    assert means / means[-1] == pytest.approx(np.divide([0.34, 0.13, 0.08], 0.08), rel=0.2)
    assert 0.05 < means[-1] < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(("task", "trials"), [("letters", 50), ("sides", 150)])
def test_recovers_students(task, trials):
    found = errors_of([student.at(20.4) for student in students(40)], "published", task, trials)
    assert abs(found.aulcsf.mean()) < 0.02 and rms(found.aulcsf) < 0.06
    assert found.covered.mean() >= 0.85 and found.reliable.all()
