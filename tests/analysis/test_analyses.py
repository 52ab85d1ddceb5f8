"""Whole analyses, on studies whose truth is known."""

import json
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.power import TTestPower

from ocubench import analysis, csf
from ocubench.definitions import scoring
from ocubench.errors import TooLittleData, UsageError
from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.made_up import compare_runs, csf_run, glare_test, measured, store_of, straylight_run


def loaded(runs, **selection):
    return analysis.load(store_of(runs), **selection)


def table(study, name, *keys, **criteria):
    found = analysis.analyze(study, name, **criteria).table
    return found.set_index(list(keys)) if keys else found


@pytest.fixture(scope="module")
def honest_esd():
    """Each run's error is as large as its ESD says: 0.04, 0.065, or for a fifth of the eyes 0.2."""
    rng, runs = np.random.default_rng(1), []
    for eye, esd in enumerate(np.repeat([0.04, 0.065, 0.2], [400, 400, 200])):
        runs += [straylight_run(eye, x, esd=esd) for x in rng.normal(rng.normal(1.2, 0.2), esd, 2)]
    return loaded(runs)


def test_reliable_and_unreliable_pairs(honest_esd):
    found = table(honest_esd, "repeatability", "subset")
    good, bad = found.loc["both within the ESD limit"], found.loc["one or both over it"]
    assert (good["pairs"], bad["pairs"]) == (800, 200)
    assert (good["repeated_measure_sd"], bad["repeated_measure_sd"]) == pytest.approx((0.054, 0.2), rel=0.1)
    assert (good["r"], bad["r"]) == pytest.approx((0.04 / (0.04 + 0.054**2), 0.5), abs=0.08)


def test_sd_follows_esd_and_the_bad_fifth_is_found(honest_esd):
    bands = table(honest_esd, "sd-against-esd")
    assert bands["repeated_measure_sd"].tolist() == pytest.approx([0.04, 0.065, 0.2], rel=0.1)
    assert table(honest_esd, "window")["share_substandard"][0] == pytest.approx(0.22, abs=0.03)
    redo = table(honest_esd, "redo", "esd_limit", esd_limit=0.065)["share_to_redo"]
    assert redo[[0.06, 0.065, 0.1]].tolist() == [0.6, 0.2, 0.2]


@pytest.fixture(scope="module")
def flicker_runs():
    rng = np.random.default_rng(1)
    observers = [FlickerObserver(rng.normal(1.3, 0.15), 0.16, 0.03) for _ in range(150)]
    return [measured(n // 2, observers[n // 2], "straylight", n) for n in range(300)]


@pytest.mark.slow
def test_the_normalisations_bracket_the_true_shape(flicker_runs):
    found = table(loaded(flicker_runs), "psychometric", "normalised_by", esd_limit=1)
    own, mean, fellow = found["mdc_c"]
    assert own < mean < fellow
    assert own < 0.16 < fellow
    assert (found["delta"]["mean of both"], found["answers"].iloc[0]) == (pytest.approx(0.03, abs=0.012), 7500)


@pytest.mark.slow
def test_groups_of_higher_esd_are_shallower_and_the_usual_shape_gives_the_issued_values(flicker_runs):
    study = loaded(flicker_runs)
    groups = table(study, "esd-groups")
    assert (len(groups), groups["pairs"].sum()) == (12, 150)
    assert groups["mdc_c"][:3].mean() < 0.16 < groups["mdc_c"][-3:].mean()
    values = [run.result.log_s for run in flicker_runs]
    sd = statistics.stdev(np.subtract(values[::2], values[1::2])) / 2**0.5
    assert table(study, "shapes", "shape")["sd_of_all"]["a priori"] == pytest.approx(sd, abs=1e-3)


def test_a_run_on_the_edge_of_its_range_ranks_as_the_worst(flicker_runs):
    beyond = [measured("x", FlickerObserver(2.6, 0.08, 0), "straylight", seed) for seed in (1, 2)]
    assert [run.result.log_s for run in beyond] == pytest.approx([2.2, 2.2])
    pairs = analysis.analyze(loaded([*flicker_runs[:20], *beyond]), "repeatability").details["pairs"]
    assert pairs.set_index("subject")["esd"]["x"] == pytest.approx(0.42, abs=0.005)


def test_other_shapes_reach_eyes_beyond_the_published_range():
    observers = [FlickerObserver(2.3 + 0.01 * (n // 2), 0.1, 0.01) for n in range(20)]
    runs = [measured(n // 2, each, "straylight", n, "adaptive", 25) for n, each in enumerate(observers)]
    assert 0.01 < table(loaded(runs), "shapes")["sd_of_all"][0] < 0.08


@pytest.fixture(scope="module")
def letter_runs():
    """Ten eyes twice, of which the first stops early both times."""
    eye = LetterObserver(healthy_curve())
    return [measured(n // 2, eye, "csf", n, trials=14 if n < 2 else 20) for n in range(20)]


def test_precision_by_trials_is_that_of_the_shortened_runs(letter_runs):
    found = analysis.analyze(loaded(letter_runs), "precision")
    rows = found.table.set_index("trials")
    for count in (5, 20):
        results = [csf.score(scoring.answers(run)[:count], "published", "letters") for run in letter_runs]
        curves = np.array([result.curve for result in results])
        assert rows["hwci"][count] == pytest.approx(statistics.mean(result.hwci for result in results[::2]))
        assert rows["mean_distance"][count] == pytest.approx(np.abs(curves[::2] - curves[1::2]).mean() * 2**-0.5)
    error = statistics.stdev((curves[::2] - curves[1::2]).ravel()) / 2**0.5
    assert rows["standard_error"][20] == pytest.approx(error, rel=0.2)
    assert "differ in length" in found.notes[-1]


def test_plans_omit_the_trials_at_which_estimates_are_only_the_prior(letter_runs):
    found = table(loaded(letter_runs), "detectable")
    assert 1 < found["trials"].min() <= 7


def test_a_few_runs_without_trials_are_left_out_of_what_needs_them(letter_runs):
    found = analysis.analyze(loaded([*letter_runs[2:8], csf_run("x", 1.7)]), "hwci")
    assert (found.left_out, set(found.table["runs"])) == ({"stored without trials": 1}, {6})


@pytest.fixture(scope="module")
def treated():
    """300 eyes, twice before and once after a rise of 0.15, all with the SD of 0.05 that their posteriors claim."""
    rng, runs = np.random.default_rng(2), []
    for eye, truth in enumerate(rng.normal(1.4, 0.15, 300)):
        for condition, rise in (("before", 0), ("before", 0), ("after", 0.15)):
            runs.append(csf_run(eye, truth + rise + rng.normal(0, 0.05), condition=condition))
    return loaded(runs)


def test_detection_is_what_gaussian_theory_gives(treated):
    sd = 0.05 * 2**0.5
    # The change's posterior lies at after − second run from the repeat's, and adds its own width.
    expected = stats.norm.sf((1.96 * sd - 0.15) / (sd * 2**0.5)) + stats.norm.cdf((-1.96 * sd - 0.15) / (sd * 2**0.5))
    assert table(treated, "sensitivity")["sensitivity"][0] == pytest.approx(expected, abs=0.04)
    # Two runs before are combined, and each visit has the default day-to-day SD on top.
    true_sd = 0.05 * 1.5**0.5
    found, false_alarms = table(treated, "verdicts")["share_changed"]
    assert found == pytest.approx(stats.norm.sf((2.054 * np.hypot(true_sd, 0.06 * 2**0.5) - 0.15) / true_sd), abs=0.06)
    assert false_alarms <= 0.01


def test_group_statistics_recover_the_design(treated):
    change = table(treated, "differences").iloc[0]
    assert (change["mean"], change["sd"]) == pytest.approx((0.15, 0.05 * 1.5**0.5), abs=0.01)
    t = change["mean"] / change["sd"] * 300**0.5
    assert table(treated, "anova")["f"][0] == pytest.approx(t**2)
    assert table(treated, "agreement", "statistic")["value"]["ICC(2,1)"] == pytest.approx(0.9, abs=0.025)
    assert table(treated, "power")["observers"][0] == pytest.approx(
        TTestPower().solve_power(change["mean"] / change["sd"], alpha=0.05, power=0.95) + 0.5, abs=1.3
    )
    once, doubled = table(treated, "detectable")["observers_for_0.1"]
    assert (once, doubled) == (pytest.approx(8, abs=1), pytest.approx(22, abs=3))
    assert analysis.plan(treated, effects=[0.1]).table["observers"][0] == once
    assert table(treated, "assumptions")["p_lilliefors"].min() > 0.01


def test_a_plan_takes_the_sd_of_the_change_asked_about_and_not_that_of_repeats():
    rng, runs = np.random.default_rng(1), []
    for eye in range(200):
        runs += [straylight_run(eye, rng.normal(1.5, 0.03), condition="before") for _ in range(2)]
        runs += [straylight_run(eye, rng.normal(1.1, 0.16), condition="after", day=90)]
    assert analysis.plan(loaded(runs)).table["sd"][0] == pytest.approx(0.161, rel=0.1)
    assert table(loaded(runs), "detectable")["sd"][0] == pytest.approx(0.161, rel=0.1)
    assert "within a visit" in analysis.plan(loaded(runs, conditions=["before"])).notes[-1]


def test_two_visits_at_two_luminances_are_drawn_apart_and_joined_within_a_luminance():
    runs = [
        csf_run(eye, base + rise + eye / 100, condition=visit, luminance_cd_m2=luminance, day=day)
        for eye in range(3)
        for visit, rise, day in (("pre", 0, 0), ("post", 0.2, 90))
        for luminance, base in ((3, 1.0), (85, 1.5))
    ]
    figure = analysis.analyze(loaded(runs, luminances=[3, 85]), "conditions").figure()
    lines = [line.get_xydata() for line in figure.axes[0].lines[:6]]
    assert {tuple(line[:, 0]) for line in lines} == {(0, 1), (2, 3)}
    assert [line[1, 1] - line[0, 1] for line in lines] == pytest.approx([0.2] * 6)
    assert figure.get_suptitle() == "Each condition"


@pytest.mark.parametrize("name", ["conditions", "differences", "anova"])
def test_long_names_of_conditions_stay_on_the_page(name):
    names = [f"{weeks} weeks after the second eye's surgery" for weeks in (1, 4, 12)]
    rng = np.random.default_rng(1)
    runs = [csf_run(eye, rng.normal(1.5, 0.1), condition=each) for eye in range(4) for each in names]
    figure = analysis.analyze(loaded(runs), name).figure()
    figure.draw_without_rendering()
    [axes] = figure.axes
    box = axes.get_tightbbox()
    assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
    assert axes.get_position().width > 0.3


def test_glare_losses_are_analysed_and_the_straylight_within_them_counts():
    runs = [run for eye in range(3) for run in glare_test(eye, 0.2 + eye / 10, 1.2)]
    assert table(loaded(runs, test="glare"), "conditions")["mean"][0] == pytest.approx(0.3)
    assert "of them within glare tests: 3" in loaded(runs, test="straylight").description
    assert len(loaded(runs, test="straylight").runs) == 3


def test_results_without_an_interval_are_analysed_as_far_as_they_can_be():
    rng = np.random.default_rng(1)
    runs = [
        straylight_run(eye, rng.normal(1.2, 0.1), sd=None, esd=None, condition=name)
        for eye in range(12)
        for name in "aab"
    ]
    found, skipped = analysis.analyze_all(loaded(runs))
    assert {"agreement", "differences", "detectable"} <= set(found)
    assert "without an interval" in skipped["verdicts"] and "no esd" in skipped["redo"]


def test_broken_assumptions_are_noticed():
    rng, runs = np.random.default_rng(1), []
    for eye in range(80):
        values = (1.4, 1.4 + rng.normal(0, 0.03), 1.4 + rng.exponential(0.3))
        runs += [csf_run(eye, value, condition=name) for value, name in zip(values, "aab", strict=True)]
    found = analysis.analyze(loaded(runs), "assumptions")
    assert found.table["p_lilliefors"][0] < 0.01 < found.table["p_lilliefors"][1]
    assert found.details["trials"]["p_brown_forsythe"][0] < 0.001


def test_a_subjects_two_eyes_count_once():
    rises = {"a": (0.1, 0.3), "b": (0.3, 0.3), "c": (0.5, 0.3)}
    runs = [
        csf_run(subject, 1 + step * rise, eye=eye, condition=str(step))
        for subject, both in rises.items()
        for eye, rise in zip(("left", "right"), both, strict=True)
        for step in (0, 1)
    ]
    # The subjects' means are 0.2, 0.3 and 0.4, so t² is 0.3² / (0.1² / 3).
    assert table(loaded(runs), "anova").iloc[0][["f", "df_error"]].tolist() == pytest.approx([27, 2])


def test_unreliable_runs_are_studied_for_reliability_and_left_out_of_agreement():
    runs = [straylight_run(n // 2, 1 + n**2 / 100) for n in range(8)]
    runs += [straylight_run("x", 1.0), straylight_run("x", 2.2, reliable=False)]
    assert table(loaded(runs), "repeatability")["pairs"][0] == 5
    assert analysis.analyze(loaded(runs), "agreement").left_out == {"unreliable": 1, "in no pair": 1}


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from([straylight_run, csf_run]),
    st.integers(1, 7),
    st.lists(st.sampled_from([None, "a", "b"]), min_size=1, max_size=4),
    st.sampled_from([0.0, 0.1]),
    st.sampled_from([0.0, 0.7, 1.0]),
)
def test_little_or_degenerate_data_gives_a_message_or_numbers(make, eyes, conditions, noise, reliable):
    rng = np.random.default_rng(eyes)
    runs = [
        make(eye, rng.normal(1.2, noise), condition=condition, reliable=bool(rng.random() < reliable))
        for eye in range(eyes)
        for condition in conditions
    ]
    found, skipped = analysis.analyze_all(loaded(runs))
    assert all(reason.endswith(".") for reason in skipped.values())
    for each in found.values():
        assert len(each.table)
        assert not each.table.drop(columns="observers", errors="ignore").isna().any(axis=None), each.table
        assert "nan" not in json.dumps(each.as_dict(), allow_nan=False).replace("luminan", "")


def test_one_pair_is_too_little():
    with pytest.raises(TooLittleData, match="needs 3 eyes with two usable runs, and there are 1"):
        analysis.analyze(loaded([csf_run(1, 1.5), csf_run(1, 1.6)]), "agreement")


def test_the_planner_gives_the_papers_observers():
    assert analysis.plan(0.07).table["observers"][:6].tolist() == [4, 9, 28, 9, 28, 104]
    assert analysis.plan(0.07, observers=112).table["effect"][0] == pytest.approx(0.024, abs=0.0005)


@pytest.mark.parametrize(
    "wrong", [{"source": 0}, {"source": float("nan")}, {"observers": 1}, {"power": 95}, {"effects": [0]}, {"alpha": 5}]
)
def test_impossible_plans_are_refused(wrong):
    with pytest.raises(UsageError):
        analysis.plan(**wrong)


def test_verdicts_are_those_of_the_comparison_of_single_eyes():
    steps = np.linspace(0.1, 0.25, 200)
    eyes = [
        [straylight_run(eye, 1.0 + step * day, day=day, condition=f"day {day}") for day in (0, 1)]
        for eye, step in enumerate(steps)
    ]
    found = analysis.analyze(analysis.load(store_of(run for runs in eyes for run in runs)), "verdicts")
    assert 0 < found.table["share_changed"].item() == np.mean([compare_runs(*runs).changed for runs in eyes]) < 1
