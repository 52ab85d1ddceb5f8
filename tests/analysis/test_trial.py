from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ocubench import analysis
from ocubench.analysis.sample.arms import read_arms
from ocubench.analysis.statistics.ancova import adjusted_differences
from ocubench.errors import OcubenchError
from tests.analysis.simulated_trial import Design, outcomes, simulated_trial
from tests.made_up import csf_run, store_of, straylight_run

VISITS = ("--baseline", "pre", "--visit", "post")


@given(st.integers(0, 1000), st.integers(3, 12), st.integers(2, 3))
def test_the_estimate_and_its_error_are_those_of_statsmodels(seed, size, arms):
    rng, arm = np.random.default_rng(seed), np.repeat(np.arange(arms), size)
    baseline, outcome = rng.normal(size=(2, len(arm)))
    design = np.column_stack([arm[:, None] == np.arange(1, arms), baseline, np.ones(len(arm))])
    fit = sm.OLS(outcome, design).fit(cov_type="HC2")
    for effect, estimate, error in zip(adjusted_differences(baseline, outcome, arm), fit.params, fit.bse, strict=False):
        assert effect.difference == pytest.approx(estimate)
        assert (effect.high - estimate) / error >= stats.t.ppf(0.975, fit.df_resid) - 1e-9
        assert (effect.p < 0.05) == (effect.low * effect.high > 0)


def test_without_a_baseline_equal_arms_get_students_interval():
    outcome, arm = np.random.default_rng(1).normal(size=12), np.repeat([0, 1], 6)
    [effect], student = adjusted_differences(np.ones(12), outcome, arm), stats.ttest_ind(outcome[6:], outcome[:6])
    assert effect[1:] == pytest.approx((*student.confidence_interval(), student.pvalue))


@pytest.mark.slow
def test_small_trials_with_correlated_eyes_and_dropouts_cover_the_true_effect():
    estimates, low, high, _ = outcomes(Design((8, 8)), -0.15, 600, seed=1)
    assert 0.92 <= np.mean((low < -0.15) & (high > -0.15)) <= 0.98
    assert estimates.mean() == pytest.approx(-0.15, abs=0.015)


def test_a_second_eye_that_copies_the_first_adds_no_certainty():
    runs, arms = simulated_trial(Design((8, 8), one_eyed=1), -0.1, np.random.default_rng(1))
    copies = [replace(run, id=run.id[::-1], header=replace(run.header, eye="right")) for run in runs]
    one, both = (analysis.trial(store_of(x), None, "pre", "post", arms).headline for x in (runs, runs + copies))
    assert (both["interval"], both["p"]) == (pytest.approx(one["interval"]), pytest.approx(one["p"]))


def curve_run(subject, aulcsf, fine=0.0, **details):
    run = csf_run(subject, aulcsf, **details)
    curve = {"1.5": aulcsf + 0.3, "6": aulcsf + 0.1, "18": aulcsf - 0.7 + fine}
    return replace(run, result=type(run.result)({**run.result.as_dict(), "log_sensitivity": curve}))


@pytest.fixture
def lens_trial(cli, tmp_path):
    """The new lens gains 0.2 at 3 cd/m², and 0.3 more at the finest detail. Five subjects lack something."""
    rng, runs, arms = np.random.default_rng(1), [], {f"{n:03}": ("standard", "New")[n % 2] for n in range(20)}
    for number, (subject, arm) in enumerate({**arms, "099": "standard"}.items()):
        truth, gain = rng.normal(1.0, 0.15), 0.2 * (arm == "New")
        for eye in ("left", "right"):
            dim = {"eye": eye, "luminance_cd_m2": 3}
            runs.append(curve_run(subject, rng.normal(truth, 0.02), condition="pre", **dim))
            runs.append(curve_run(subject, rng.normal(1.7, 0.02), condition="post", day=90, eye=eye))
            runs.append(curve_run(subject, rng.normal(truth + 0.2, 0.02), condition="week 1", day=7, **dim))
            fault = {2: {"reliable": eye == "left"}, 3: {"exclusion": "wrong lens"}}.get(number, {})
            for _ in range(2 * (number > 1)):
                value = rng.normal(truth + 0.3 + gain, 0.02)
                runs.append(curve_run(subject, value, 1.5 * gain, condition="post", day=90, **dim, **fault))
    with store_of([run for run in runs if run.header.subject != "000" or run.header.condition == "pre"], "s") as store:
        store.set_withdrawn("000", True, "moved away")
    (tmp_path / "arms.csv").write_text("Subject;Arm\n" + "".join(f"{s};{arm}\n" for s, arm in arms.items()))
    return "analyze", "trial", "--test", "csf", *VISITS, "--arms", "arms.csv", "--store", "s"


def test_the_command_gives_the_second_arm_minus_the_first_at_each_frequency(cli, lens_trial):
    found = cli(*lens_trial, "--json").json
    assert found["arms"] == ["New", "standard"]
    assert found["interval"][0] < found["difference"] == pytest.approx(-0.2, abs=0.02) and found["p"] < 0.001
    assert [row["difference"] for row in found["table"][1:]] == pytest.approx([-0.2, -0.2, -0.5], abs=0.02)
    assert [(row["visit"], row["subjects"]) for row in found["visits"][:3]] == [
        ("pre", 10),
        ("week 1", 10),
        ("post", 8),
    ]
    assert found["left_out"]["another luminance (--luminance 95)"] == 38
    assert "Days from pre to post: 90 to 90, median 90." in " ".join(found["notes"])


def test_it_says_who_is_missing_and_why(cli, lens_trial, tmp_path):
    missing = cli(*lens_trial, "--json").json["missing"]
    why = {row["subject"]: (row["why"].split(" on ")[0], row["analysed"]) for row in missing}
    assert why == {
        "000": ("withdrew", False),
        "001": ("measured only otherwise: differs in luminance (95 cd/m² and 3 cd/m²)", False),
        "002": ("unreliable", True),
        "003": ("excluded by the operator: wrong lens", False),
        "099": ("not in the arms file", False),
    }
    shown = cli(*lens_trial, "--format", "pdf").stdout
    assert "moved away" in shown and "New 8 of 10, standard 9 of 10" in " ".join(shown.split())
    saved = {path.name for path in (tmp_path / "trial-analysis").iterdir()}
    assert {"trial.pdf", "trial.csv", "trial-visits.csv", "trial-curves.csv", "trial-missing.csv"} <= saved
    assert b"standard" not in (tmp_path / "s").read_bytes()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("subject,arm\n007,a\n8,b\n007,b\n", "line 4: subject '007' is in two arms"),
        ("subject,arm\n7,a\n8,b\n", "leading zeros"),
        ("subject,arm\n007,a\n8,A\n", "this has 1"),
        ("subject,arm\n007,a\n8,\n", "line 3: there is no arm"),
        ("subject,lens\n007,a\n", "arm"),
    ],
)
def test_a_faulty_arms_file_is_refused_with_its_cause(tmp_path, text, says):
    (tmp_path / "arms.csv").write_text(text)
    with pytest.raises(OcubenchError, match=says):
        read_arms(tmp_path / "arms.csv", {"007", "8"}, {})


@pytest.mark.parametrize(
    ("visit", "says"), [("post", "has: a 2, b 2"), ("Post", "The conditions are: pre, post"), ("pre", "the same")]
)
def test_a_trial_that_cannot_be_analysed_says_why(visit, says):
    runs = [straylight_run(n, 1 + n / 9, condition=name) for n in range(4) for name in ("pre", "post")]
    with pytest.raises(OcubenchError, match=says):
        analysis.trial(store_of(runs), None, "pre", visit, dict(zip("0123", "aabb", strict=True)))


def test_no_effect_is_found_at_a_frequency_that_nobody_sees():
    rng, arms = np.random.default_rng(1), {str(n): "ab"[n % 2] for n in range(12)}
    runs = [
        curve_run(subject, rng.normal(0.5, 0.05), -1 - (arm == "b" and visit == "post"), condition=visit, day=day)
        for subject, arm in arms.items()
        for visit, day in (("pre", 0), ("post", 90))
    ]
    found = analysis.trial(store_of(runs), None, "pre", "post", arms)
    *seen, finest = found.as_dict()["table"]
    assert (finest["p"], finest["not_seen"]) == (None, 24) and all(row["p"] > 0.05 for row in seen)
    assert "on the floor" in found.notes[-1] and found.figure()


def test_a_fellow_eye_and_an_eye_that_missed_a_visit_are_each_missing_for_their_own_reason():
    rng, arms = np.random.default_rng(1), {str(n): "ab"[n % 2] for n in range(8)}
    runs = [
        straylight_run(subject, rng.normal(1.2, 0.1), eye=eye, condition=visit, day=day, lens=lens)
        for subject in arms
        for eye, later_lens in (("left", "implant"), ("right", "cataract" if subject == "0" else "implant"))
        for visit, day, lens in (("pre", 0, "cataract"), ("post", 90, later_lens))
        if (subject, eye, visit) not in (("2", "left", "pre"), ("4", "left", "post"))
    ]
    missing = analysis.trial(store_of(runs), None, "pre", "post", arms).side_tables["missing"]
    assert missing[["subject", "eye", "visit", "why"]].to_numpy().tolist() == [
        ["0", "right", "pre", "of the fellow of an operated eye (--surgery any)"],
        ["0", "right", "post", "of the fellow of an operated eye (--surgery any)"],
        ["2", "left", "pre", "not measured"],
        ["4", "left", "post", "not measured"],
    ]


def test_an_arm_takes_its_commonest_spelling(tmp_path):
    (tmp_path / "arms.csv").write_text("subject,arm\n1,active \n2,Active\n3,Active\n4,Placebo\n")
    assert list(read_arms(tmp_path / "arms.csv", {"1"}, {}).values()) == ["Active", "Active", "Active", "Placebo"]


def test_a_visits_label_counts_however_it_is_spelt():
    runs, arms = simulated_trial(Design((8, 8)), -0.1, np.random.default_rng(1))
    store = store_of(runs)
    clean = analysis.trial(store, "straylight", "pre", "post", arms).table, analysis.dataset(store).table
    for run, label in zip(store.runs(condition="post"), ("Post", "POST", "po st"), strict=False):
        store.correct_run(run.id, "slip", condition=label)
    assert analysis.trial(store, "straylight", "pre", "post", arms).table.equals(clean[0])
    assert analysis.dataset(store).table.equals(clean[1])
    assert list(analysis.overview(store)["condition"]) == ["pre", "post"]


def test_an_arm_and_a_study_eye_follow_a_join():
    runs, arms = simulated_trial(Design((8, 8)), -0.1, np.random.default_rng(1))
    store, eyes = store_of(runs), dict.fromkeys(arms, "left")
    before = analysis.trial(store, "straylight", "pre", "post", arms, study_eyes=eyes).table
    store.add_subject("0000b")
    store.join_subjects("0000", "0000b", "one person")
    assert analysis.trial(store, "straylight", "pre", "post", arms, study_eyes=eyes).table.equals(before)
    assert analysis.dataset(store, arms).table["arm"].notna().all()
    store.join_subjects("0001", "1001", "one person")
    with pytest.raises(OcubenchError, match="'1001' was joined from IDs in two arms"):
        analysis.trial(store, "straylight", "pre", "post", arms)
