import json
from dataclasses import replace

import numpy as np
import pytest

from ocubench import analysis
from ocubench.change import did_change
from ocubench.errors import TooLittleData
from ocubench.model.visit import Measurement
from ocubench.norms import folder, standing_of
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.straylight.norms import age_norm
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.made_up import csf_run, glare_test, measured, store_of, straylight_run


def healthy(people, seed=1, mean=lambda age: 1.9 - 0.006 * age, make=csf_run, **details):
    """Single eyes have an SD of 0.12, and a person's two correlate by 0.7."""
    rng, runs = np.random.default_rng(seed), []
    for number, age in enumerate(rng.uniform(25, 75, people)):
        person = rng.normal(mean(age), 0.1)
        for eye in ("left", "right"):
            runs.append(make(f"H{number:03}", rng.normal(person, 0.066), eye=eye, age=age, **details))
    return runs


@pytest.mark.slow
@pytest.mark.parametrize("mean", [lambda age: 1.9 - 0.006 * age, age_norm])
def test_the_range_of_a_small_norm_holds_95_percent_of_new_eyes(mean):
    new, outside = healthy(60, 0, mean), []
    for seed in range(1, 25):
        norm, _ = analysis.fit_norm(store_of(healthy(22, seed, mean)), "csf", "small")
        inside_its_ages = [run for run in new if norm.expected(run.age_years)]
        outside += [abs(norm.measure.percentile(x.result.aulcsf, x.age_years) - 50) > 47.5 for x in inside_its_ages]
    assert np.mean(outside) == pytest.approx(0.05, abs=0.03)


def test_two_eyes_and_later_visits_count_as_one_person():
    with pytest.raises(TooLittleData, match="20 people, and has 19"):
        analysis.fit_norm(store_of(healthy(19) + healthy(19, 2, day=30)), "csf", "few")
    left = [run for run in healthy(30) if run.header.eye == "left"]
    copies = [csf_run(x.header.subject, x.result.aulcsf, eye="right", age=x.age_years) for x in left]
    one, both = (analysis.fit_norm(store_of(runs), "csf", "n")[0].expected(50) for runs in (left, left + copies))
    assert both.interval == pytest.approx(one.interval)


def test_a_norm_gives_percentiles_to_comparable_results_of_its_ages_and_can_be_shared(cli, tmp_path):
    patients = [
        csf_run("typical", 1.6, age=50), csf_run("poor", 1.2, age=50, lens="cataract"), csf_run("old", 1.4, age=90),
        csf_run("ageless", 1.6), csf_run("dim", 1.6, age=50, luminance_cd_m2=3),
        csf_run("simulated", 1.6, age=50, simulated=True), csf_run("guessed", 1.6, age=50, reliable=False),
    ]  # fmt: skip
    cataract = csf_run("C", 0.2, age=60, lens="cataract", condition="healthy")
    store_of([*healthy(80, condition="healthy"), cataract, *patients], "s").close()

    def percentiles():
        found = cli("runs", "--store", "s", "--json").json
        return {run["subject"]: run["percentile"] for run in found if not run["condition"] and run["percentile"]}

    made = cli("norms", "fit", "our clinic", "--test", "csf", "--condition", "healthy", "--store", "s", "--json").json
    assert (made["people"], made["eyes"], made["left_out"]["of eyes with cataract"]) == (80, 160, 1)
    expected = {"typical": pytest.approx(50, abs=12), "poor": pytest.approx(0, abs=1)}
    assert percentiles() == expected
    poor = cli("report", "--subject", "poor", "--store", "s", "--json").json
    assert "percentile under 1, norm “our clinic”" in poor["rows"][0]["cells"]["left"]["standing"]["sentence"]
    assert "covers only ages 2" in standing_of(Measurement.of_run(patients[2])).sentence
    assert "--overwrite" in cli("norms", "fit", "our clinic", "--store", "s", status=1).stderr

    text = folder.path_of("our clinic").read_text()
    assert "H0" not in text and len(text) < 1500
    (tmp_path / "sent.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    cli("norms", "remove", "our clinic")
    assert percentiles() == {}
    cli("norms", "add", "sent.json")
    assert percentiles() == expected and "80 people" in cli("norms").stdout


@pytest.mark.parametrize(
    "damage", [{"name": "../x"}, {"people": 3}, {"measure": None}, {"kind": "other"}, {"setting": "\x1b[2J"}]
)
def test_a_damaged_file_is_refused_and_holds_up_no_result(cli, tmp_path, damage):
    path = folder.save(analysis.fit_norm(store_of(healthy(20)), "csf", "n")[0])
    text = json.dumps(json.loads(path.read_text()) | damage)
    folder.remove("n")
    path.write_text(text)
    assert "is no norm" in cli("norms", "add", path, status=1).stderr and "Passed over" in cli("norms").stderr
    assert standing_of(Measurement.of_run(csf_run("1", 1.5, age=50))).place is None


def test_the_band_of_a_curves_norm_is_drawn():
    result, rng = measured(1, LetterObserver(healthy_curve()), "csf", 1, trials=20).result, np.random.default_rng(1)

    def shifted(subject, value, **details):
        run = csf_run(subject, value, **details)
        curve = (np.array(result.curve) + rng.normal(0, 0.1)).tolist()
        return replace(run, result=type(result)(result.as_dict(), aulcsf=value, curve=curve))

    store = store_of(healthy(25, make=shifted))
    folder.save(analysis.fit_norm(store, "csf", "ours")[0])
    [chart] = summarise_visit(store, find_visit(store, "H003")).charts
    assert ("band", "norm", "95%: norm “ours”") in chart["legend"]


def test_the_band_of_a_glare_norm_is_drawn():
    rng = np.random.default_rng(1)
    store = store_of(run for who in range(20) for run in glare_test(who, rng.normal(0.3, 0.1), 1.0, age=30 + who))
    assert [chart["y"]["label"] for chart in summarise_visit(store, find_visit(store, "3")).charts] == ["log s"]
    folder.save(analysis.fit_norm(store, "glare", "ours")[0])
    _, chart = summarise_visit(store, find_visit(store, "3")).charts
    assert chart["y"]["label"] == "glare loss"
    assert chart["legend"] == [("band", "norm", "95%: norm “ours”"), ("dots", "left", "Left eye")]


def test_a_retest_study_sets_the_day_to_day_sd_on_purpose(cli):
    rng = np.random.default_rng(1)
    stable = [
        straylight_run(eye, rng.normal(1.1, np.hypot(0.05, 0.1)), day=day, condition=name)
        for eye in range(150)
        for day, name in ((0, "test"), (7, "retest"))
    ]
    before, after = straylight_run("P", 1.0), straylight_run("P", 1.25, day=30)
    with store_of([*stable, before, after], "s") as store:
        assert did_change(store, None, after.id).changed
        assert "--retest A B" in cli("norms", "retest", "ours", "--store", "s", status=1).stderr
        cli("norms", "retest", "ours", "--store", "s", "--retest", "test", "retest")
        change = did_change(store, None, after.id)
    assert not change.changed and change.day_to_day.sd == pytest.approx(0.1, abs=0.015)
    assert "the retest study “ours”" in change.notes[0]
