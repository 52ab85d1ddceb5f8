import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from ocubench import analysis
from ocubench.analysis.designs.effects import group_differences
from ocubench.errors import TooLittleData
from tests.made_up import csf_run, store_of, straylight_run


def people(rng, sizes=(12, 12), effect=-0.2, one_eyed=0.3, patients_sd=0.2):
    """Patients are older and vary more, and a person's eyes are alike."""
    runs, groups = [], {}
    for number, ill in enumerate(np.repeat([0, 1], sizes)):
        age = rng.uniform(40, 70) + 12 * ill
        person = rng.normal(1.9 - 0.008 * age + effect * ill, patients_sd if ill else 0.1)
        groups[str(number)] = ("control", "patient")[ill]
        eyes = ("left", "right")[: 1 + (rng.random() >= one_eyed)]
        runs += [csf_run(number, rng.normal(person, 0.06), eye=eye, age=age) for eye in eyes]
    return runs, groups


def coverage(count, seed=1, **design):
    """The share of intervals that hold the true difference, which is also 1 − the false positives without one."""
    rng, covered = np.random.default_rng(seed), []
    for _ in range(count):
        runs, groups = people(rng, **design)
        row = group_differences(runs, groups, covariates=[[run.age_years for run in runs]]).iloc[0]
        covered.append(row["low"] < -0.2 < row["high"])
    return np.mean(covered)


@pytest.mark.slow
def test_the_interval_covers_the_truth():
    assert 0.92 <= coverage(400, sizes=(14, 7)) <= 0.98


def test_it_agrees_with_a_mixed_model_of_eyes_in_people(cli, tmp_path):
    runs, groups = people(np.random.default_rng(1), (30, 30), one_eyed=0, patients_sd=0.1)
    eyes = pd.DataFrame(
        [(x.header.subject, groups[x.header.subject], x.age_years, x.result.aulcsf) for x in runs],
        columns=["subject", "group", "age", "aulcsf"],
    )
    mixed = smf.mixedlm("aulcsf ~ group + age", eyes, groups="subject").fit()
    store_of([*runs, csf_run("ageless", 1.0), csf_run(0, 0.1, day=90, age=50)], "s").close()
    listed = groups | {"ageless": "Patient"}
    (tmp_path / "groups.csv").write_text("Subject;Group\n" + "".join(f"{s};{g}\n" for s, g in listed.items()))
    found = cli(
        "analyze", "groups", "--test", "csf", "--groups", "groups.csv", "--store", "s", "--json", "-o", "o"
    ).json
    assert found["difference"] == pytest.approx(mixed.params["group[T.patient]"], abs=1e-3)
    assert found["interval"] == pytest.approx(mixed.conf_int().loc["group[T.patient]"].tolist(), abs=0.01)
    assert found["p"] < 0.001 and (tmp_path / "o/groups.png").exists()
    assert sorted(found["left_out"].values()) == [1, 1] and "ageless" in found["notes"][2]


def test_groups_that_differ_only_with_age_cannot_be_told_from_it():
    runs = [csf_run(n, 1 + n / 10, age=(30, 70)[n % 2]) for n in range(8)]
    with pytest.raises(TooLittleData, match="overlap"):
        analysis.groups(store_of(runs), "csf", {str(n): "ab"[n % 2] for n in range(8)})


@pytest.fixture
def surgery():
    """Each of six people has the right eye operated on, which removes 0.4."""
    rng = np.random.default_rng(1)
    return store_of(
        straylight_run(person, rng.normal(1.6 - 0.4 * done, 0.02), eye=eye, condition=visit, day=day, lens=lens)
        for person in range(6)
        for visit, day in (("preop", 0), ("postop", 30))
        for eye in ("left", "right")
        for done in [(visit, eye) == ("postop", "right")]
        for lens in ["implant" if done else "cataract"]
    )


@pytest.mark.parametrize(
    ("selection", "means"),
    [({}, [-0.4]), ({"lens": "implant"}, [-0.4]), ({"surgery": "no"}, [0]), ({"surgery": "any"}, [-0.4, 0])],
)
def test_operated_and_other_eyes_are_never_averaged(surgery, selection, means):
    table = analysis.analyze(analysis.load(surgery, **selection), "differences").table
    assert table["mean"].tolist() == pytest.approx(means, abs=0.03)


def test_a_trial_leaves_out_the_fellows_of_operated_eyes(surgery):
    found = analysis.trial(surgery, None, "preop", "postop", {str(n): "ab"[n % 2] for n in range(6)})
    assert found.table["eyes"][0] == 6 and found.side_tables["missing"].empty


def test_study_eyes_come_from_a_table(surgery, tmp_path):
    (tmp_path / "eyes.csv").write_text("Patient,Study eye\n0,OD\n1,left\n2,R\n")
    eyes = analysis.load(surgery, study_eyes=tmp_path / "eyes.csv", surgery="any").to_frame()
    assert set(eyes["subject"] + eyes["eye"]) == {"0right", "1left", "2right"}
