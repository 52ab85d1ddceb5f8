import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench.change import DayToDay, did_change
from ocubench.change.comparison import compare
from ocubench.change.history import latest_run
from ocubench.definitions import measurements_of
from ocubench.definitions.glare.result import GlareResult
from ocubench.errors import OcubenchError, UsageError
from ocubench.store import Store
from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, notched
from tests.made_up import compare_runs, csf_run, glare_test, measured, store_of, straylight_run, tilt_at, tilted
from tests.people.letter_populations import TEST_EYES, population


@given(st.floats(-0.4, 0.4), st.floats(0.02, 0.12), st.floats(0.02, 0.12), st.floats(0, 0.1))
def test_gaussian_posteriors_give_the_gaussian_difference(shift, sd_before, sd_after, day_sd):
    change = compare_runs(straylight_run(1, 1.2, sd_before), straylight_run(1, 1.2 + shift, sd_after), DayToDay(day_sd))
    sd = (sd_before**2 + sd_after**2 + 2 * day_sd**2) ** 0.5
    assert change.overall.probability == pytest.approx(NormalDist().cdf(abs(shift) / sd), abs=0.003)
    assert change.overall.interval == pytest.approx((shift - 1.96 * sd, shift + 1.96 * sd), abs=0.03 * sd)


@pytest.mark.parametrize(
    ("make", "after", "start"),
    [
        (straylight_run, 1.6, "Straylight got worse: log s went from 1.30 to 1.60 (+0.30 log, 95% interval +0.16 to"),
        (straylight_run, 1.0, "Straylight got better"),
        (csf_run, 1.0, "Contrast sensitivity got worse"),
        (csf_run, 1.6, "Contrast sensitivity got better"),
        (csf_run, 1.353, "No clear change in contrast sensitivity"),
    ],
)
def test_the_sentence_knows_which_way_is_better(make, after, start):
    change = compare_runs(make(1, 1.3), make(1, after), DayToDay(0))
    assert change.sentence.startswith(start)
    assert change.changed == ("got" in start)
    assert ("rise is 77%" if after == 1.353 else "over 99%") in change.sentence
    assert json.loads(json.dumps(change.as_dict(), allow_nan=False))["changed"] == change.changed


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (csf_run(2, 1.5), "different eyes"),
        (csf_run(1, 1.5, eye="right"), "different eyes"),
        (csf_run(1, 1.5, task="sides"), "task .letters and sides"),
        (straylight_run(1, 1.5), "differ in test"),
        (csf_run(1, 1.5, luminance_cd_m2=20), "95 cd/m² and 20 cd/m²"),
        (csf_run(1, 1.5, simulated=True), "simulated"),
        (csf_run(1, 1.5, settings={"glare": True}), "glare"),
        (csf_run(1, 1.5, settings={"band": [1.5, 6]}), "frequencies aimed at"),
        (csf_run(1, 1.5, procedure="adaptive"), "--across-procedures"),
        (csf_run(1, 1.5, apparatus="screen"), "apparatus"),
        (csf_run(1, 1.5, procedure_version=0), "no trials to score again"),
        (csf_run(1, 1.5, reliable=False), "unreliable"),
        (csf_run(1, 1.5, exclusion="blinked"), "excluded"),
        (replace(csf_run(1, 1.5), result=None), "unfinished"),
        (csf_run(1, 1.5, sd=None), "no interval"),
    ],
)
def test_unlike_runs_are_refused(other, cause):
    with pytest.raises(OcubenchError, match=cause):
        compare_runs(csf_run(1, 1.7), other)


def test_luminances_are_compared_when_asked_and_the_result_says_so():
    change = compare_runs(csf_run(1, 1.7), csf_run(1, 1.3, luminance_cd_m2=3), allowed=["luminance_cd_m2"])
    assert change.changed
    assert any("differ in luminance" in note for note in change.notes)


def test_a_loss_in_one_band_is_placed_there():
    healthy = healthy_curve()
    before = measured(1, LetterObserver(healthy), "csf", 1, "adaptive", 60)
    after = measured(1, LetterObserver(notched(healthy, 15, 0.6, 1.5)), "csf", 2, "adaptive", 60)
    change = compare_runs(before, after, DayToDay(0))
    low, _, high = change.bands
    assert (low.changed, high.changed, high.direction) == (False, True, "fall")
    assert sum(band.difference for band in change.bands) == pytest.approx(change.overall.difference, abs=0.005)


def other_eyes(count, day_sd, days_apart):
    rng = np.random.default_rng(3)
    return [
        straylight_run(f"o{eye}", 1.1 + rng.normal(0, np.hypot(0.05, day_sd)), day=day)
        for eye in range(count)
        for day in (0, days_apart)
    ]


def test_other_peoples_progression_never_changes_a_verdict():
    before, after = straylight_run(1, 1.0), straylight_run(1, 1.22, day=30)
    alone, among = (store_of([*others, before, after]) for others in ([], other_eyes(30, 0.3, 7)))
    assert did_change(alone, None, after.id).as_dict() == did_change(among, None, after.id).as_dict()
    assert did_change(among, None, after.id).changed


def test_the_day_to_day_sd_is_the_tests_default_or_as_given():
    before, after = csf_run(1, 1.5, 0.04), csf_run(1, 1.35, 0.04, day=7)
    store = store_of([before, after])
    change = did_change(store, before.id, after.id)
    assert (change.changed, change.day_to_day) == (False, DayToDay(0.06, "the default for this test"))
    assert "SD 0.060 log, the default" in change.notes[0]
    given_none = did_change(store, before.id, after.id, day_to_day_sd=0)
    assert given_none.changed and "0.000 log, as given" in given_none.notes[0]
    with pytest.raises(UsageError):
        did_change(store, before.id, after.id, day_to_day_sd=float("nan"))


def test_visits_are_compared_with_their_dates_and_not_two_runs_minutes_apart(cli):
    case = Path(__file__).parent / "cases" / "two_runs_a_visit.csv"
    found = cli("analyze", "change", "--subject", "P1", "--file", case, "--json").json
    assert (found["before_date"], found["after_date"], found["changed"]) == ("2025-05-14", "2026-05-14", True)
    assert (len(found["before_run_ids"]), len(found["after_run_ids"])) == (2, 2)
    shown = cli("analyze", "change", "--subject", "P1", "--file", case).stdout
    assert "Before: 2025-05-14" in shown and "Straylight got worse" in shown


def since_last_visit(*runs):
    return did_change(store_of(runs), None, runs[-1].id)


def test_a_comparison_stays_within_a_condition_where_it_can_and_otherwise_names_both():
    undilated, dilated = straylight_run(1, 1.04, condition="undilated"), straylight_run(1, 1.5, condition="dilated")
    today = straylight_run(1, 0.97, condition="undilated", day=30)
    change = since_last_visit(undilated, dilated, today)
    assert (change.overall.before, change.changed) == (1.04, False)
    change = since_last_visit(undilated, straylight_run(1, 1.5, condition="dilated", day=9), today)
    assert change.overall.before == 1.04 and "differ in condition (dilated and undilated)" in change.notes[-1]
    across = since_last_visit(dilated, today)
    assert across.confound is None and "(dilated)" in across.about and "(undilated)" in across.about


def test_runs_of_one_visit_are_compared_only_in_an_eyes_first():
    today = [straylight_run(1, 1.0, day=9), straylight_run(1, 1.02, day=9)]
    assert "Both are of one visit" in since_last_visit(*today).notes[-1]
    dilated = [straylight_run(1, value, day=9, condition="dilated") for value in (1.5, 1.52)]
    assert since_last_visit(*today, *dilated).overall.difference == pytest.approx(0.5)
    with pytest.raises(OcubenchError, match="differ in procedure"):
        since_last_visit(straylight_run(1, 1.5, procedure="adaptive"), *today)


def test_a_visits_result_at_another_luminance_is_not_passed_over_in_silence():
    runs = [csf_run(1, 1.2, day=day, luminance_cd_m2=at) for day in (0, 30) for at in (3, 85, 85)]
    [note] = since_last_visit(*runs).notes[3:]
    assert "3 cd/m²" in note and note.endswith(f"name run {runs[3].id}.")


def test_results_without_an_interval_are_refused_with_what_would_help():
    with pytest.raises(
        OcubenchError, match=r"result of 2026-01-01: .* no interval.* Import the results with their Esd"
    ):
        since_last_visit(straylight_run(1, 1.0, sd=None), straylight_run(1, 1.5, sd=None, day=30))


def test_a_glare_loss_and_the_straylight_within_it_are_compared():
    runs = [*glare_test(1, 0.2, 1.0), *glare_test(1, 0.7, 1.5, day=30)]
    store = store_of(runs)
    for test, was in (("glare", 0.2), ("straylight", 1.0)):
        change = did_change(store, None, latest_run(store, "1", test=test).id)
        assert (change.after.test, change.overall.before, change.trend) == (test, was, "worse")


@pytest.mark.slow
def test_a_glare_test_of_an_older_version_is_scored_again(cli):
    cli("glare", "--subject", "g", "--eye", "left", "--epilepsy", "no", "--port", "virtual://?seed=1", "--seed", 1)
    with Store() as store:
        [issued] = store.measurements(with_trials=True)
    old_runs = [replace(run, header=replace(run.header, procedure_version=0)) for run in issued.runs]
    [old] = measurements_of(old_runs)
    old = replace(old, id="old", result=GlareResult(issued.result.as_dict(), measured_loss=9.0))
    change = compare(old, issued, DayToDay(0))
    assert change.overall.before == pytest.approx(issued.result.measured_loss)


def test_the_import_is_light():
    code = "import sys, ocubench.change; print({'pandas', 'scipy.special', 'matplotlib', 'numba'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_run_of_an_older_version_is_scored_again_and_keeps_its_result():
    old, new = (measured(1, FlickerObserver(1.2), "straylight", seed, procedure_version=seed) for seed in (0, 1))
    issued = replace(old, result=straylight_run(1, 2.0).result)
    change = compare_runs(issued, new)
    assert (change.overall.before, change.changed) == (old.result.log_s, False)
    assert any("scored again" in note for note in change.notes)


def test_an_undated_result_is_compared_only_when_it_is_named(cli, tmp_path):
    for name, date, log_s in (("dated", "2025-01-01", 1.0), ("undated", None, 1.5)):
        heading, cell = (",date", f",{date}") if date else ("", "")
        (tmp_path / f"{name}.csv").write_text(f"subject,eye,log_s,esd{heading}\n1,left,{log_s},0.05{cell}\n")
        cli("import", f"{name}.csv", "--instrument", "C-Quant")
    before, after = (run["id"] for run in cli("runs", "--json").json)
    assert "no date" in cli("analyze", "change", after, status=1).stderr
    assert cli("analyze", "change", before, after, "--json").json["changed"]


def test_a_tilt_is_found_and_placed_and_a_steady_curve_is_left_alone():
    def run(observer, seed):
        return measured(1, observer, "csf", seed, "adaptive", precision="high")

    eyes = population(TEST_EYES, 12, seed=5)
    runs = [(run(eye, n), run(eye, 100 + n), run(tilted(eye, 0.3), 200 + n)) for n, eye in enumerate(eyes)]
    steady, moved = ([compare_runs(each[0], each[turn]) for each in runs] for turn in (1, 2))
    assert sum(change.curve_changed for change in steady) <= 1
    found = [change for change in moved if change.curve_changed]
    assert len(found) >= 8 and all(change.as_dict()["curve_changed"] for change in found)
    regions = [region for change in found for region in change.shape.regions]
    assert all((region.high_cpd < 6) == (region.difference < 0) for region in regions)


@pytest.mark.parametrize(("shift", "tilt", "changed"), [(-0.6, 0, False), (0, 1.0, True), (0.5, 0, False)])
def test_the_floor_makes_no_change_of_shape_and_hides_none(shift, tilt, changed):
    frequencies = np.geomspace(1.19, 31, 19)

    def run(curve):
        bands = np.add.outer(curve, [-0.15, 0.15]).tolist()
        fields = {"frequencies": frequencies.tolist(), "curve": curve.tolist(), "curve_interval": bands}
        made = csf_run(1, 1.0)
        return replace(made, result=type(made.result)(made.result.as_dict() | fields))

    before = 1.6 - 2.5 * np.log10(frequencies / 2) ** 2
    change = compare_runs(run(before), run(before + shift + tilt_at(frequencies, tilt)))
    assert change.curve_changed == changed == change.sentence.startswith("The curve changed shape")
