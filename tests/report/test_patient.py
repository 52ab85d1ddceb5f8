import random
from dataclasses import replace
from datetime import date
from functools import cache
from io import BytesIO
from itertools import product

import numpy as np
import pdfplumber
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from ocubench.definitions.glare.result import GlareResult
from ocubench.model.run import Parent
from ocubench.model.values import day_of
from ocubench.report.patient.page import file_name, patient_pdf
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.straylight import norms
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.made_up import csf_run, glare_test, measured, store_of, straylight_run
from tests.portable import is_private


def summary_of(*runs, **options):
    with store_of(runs) as store:
        return summarise_visit(store, find_visit(store, runs[0].header.subject, **options))


def printed(summary):
    pages = PdfReader(BytesIO(patient_pdf(summary))).pages
    return " ".join(word for page in pages for word in page.extract_text().split())


def aged(run, age_years):
    return replace(run, age_years=age_years)


@pytest.mark.parametrize("subject", ['<b>&"', "Zoë Łukasiewicz-Nguyễn", "Ψυχή Иванова", "007", "王小明", "W" * 64])
def test_an_id_prints_as_it_was_typed(subject):
    assert subject.replace(" ", "") in printed(summary_of(straylight_run(subject, 1.0))).replace(" ", "")


def test_a_script_that_the_font_lacks_still_tells_subjects_apart():
    assert printed(summary_of(straylight_run("क1", 1.0, condition="क1", correction="क1"))).count("[U+0915]1") == 3


@settings(max_examples=10)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=20))
def test_any_id_gives_a_report_and_a_plain_file_name(subject):
    summary = summary_of(straylight_run(subject, 1.0, condition=subject))
    assert "log s 1.00" in printed(summary)
    assert not set(file_name(summary)) & set('/\\:*?"<>| ')


def test_the_page_names_interval_procedure_unit_and_calibration():
    run = straylight_run("S1", 1.0, unit_id="e661", calibration_id="c-17", firmware_version="1.2", correction="-2 DS")
    words = printed(summary_of(run))
    for wanted in (
        "95% interval 0.90 to 1.10",
        "Published procedure v1",
        "Unit e661",
        "calibration c-17",
        "wearing -2 DS",
    ):
        assert wanted in words
    assert "SIMULATED" not in words
    assert "SIMULATED" in printed(summary_of(straylight_run("S1", 1.0, simulated=True)))


def test_a_value_without_an_interval_says_so():
    words = printed(summary_of(straylight_run("S1", 1.2, sd=None, esd=None)))
    assert "log s 1.20" in words and "no interval given" in words


def test_a_visit_with_both_eyes_together_has_no_empty_columns():
    assert "Not measured" not in printed(summary_of(csf_run("S1", 1.5, eye="both")))


def test_the_title_names_what_was_measured():
    assert "Straylight" not in printed(summary_of(csf_run("S1", 1.5)))
    assert "Straylight and contrast sensitivity" in printed(summary_of(csf_run("S1", 1.5), straylight_run("S1", 1.0)))


def test_an_unreliable_number_is_shown_nowhere():
    summary = summary_of(
        straylight_run("S1", 1.77, reliable=False), straylight_run("S1", 1.77, reliable=False, day=1),
        csf_run("S1", 1.77, reliable=False, day=1),
    )  # fmt: skip
    assert "1.77" not in printed(summary) + str(summary.as_dict())
    assert summary.charts == []
    assert printed(summary).count("Not reliable") == 2


def test_the_reliable_repeats_that_are_not_excluded_are_combined():
    summary = summary_of(
        straylight_run("S1", 1.1), straylight_run("S1", 1.2), straylight_run("S1", 1.3, reliable=False),
        straylight_run("S1", 1.4, exclusion="wrong eye"), replace(straylight_run("S1", 1.5), result=None),
    )  # fmt: skip
    assert summary.rows[0].cells["left"].finding.headline == "log s 1.15"
    assert "The mean of 2 repeats (1.10 and 1.20)" in printed(summary)


def test_results_with_different_corrections_are_both_shown():
    summary = summary_of(csf_run("S1", 1.1), csf_run("S1", 1.6, correction="-2 DS"))
    assert [row.cells["left"].finding.headline for row in summary.rows] == ["AULCSF 1.10", "AULCSF 1.60"]
    assert len({row.setting for row in summary.rows}) == 2


def since(summary):
    """Each row's comparisons with the baseline and the last visit."""
    lines = [row.cells["left"] for row in summary.rows]
    return [[(x.was, x.verdict) for x in (line.baseline, line.last_visit) if x] for line in lines]


def test_an_undilated_eye_is_compared_with_its_undilated_result():
    summary = summary_of(
        straylight_run("S1", 1.04, condition="undilated"), straylight_run("S1", 1.5, condition="dilated"),
        straylight_run("S1", 0.97, condition="undilated", day=30),
    )  # fmt: skip
    assert since(summary) == [[("1.04", "no clear change")]]


def test_glare_losses_and_the_straylight_within_a_glare_test_are_compared():
    summary = summary_of(*glare_test("S1", 0.2, 1.0), *glare_test("S1", 0.7, 1.5, day=30))
    assert since(summary) == [[("1.00", "changed, worse now")], [("0.20", "changed, worse now")]]


def test_an_earlier_visit_that_cannot_be_compared_says_why():
    summary = summary_of(
        straylight_run("S1", 1.3, apparatus="C-Quant"), straylight_run("S1", 1.77, reliable=False, day=9),
        straylight_run("S1", 1.0, day=30),
    )  # fmt: skip
    words = printed(summary)
    assert since(summary) == [[]] and "1.77" not in words
    assert "the earlier result is unreliable" in words and "differ in apparatus (C-Quant and bench)" in words


def test_today_is_set_against_the_first_and_the_last_result_of_the_same_eye_and_setting():
    summary = summary_of(
        straylight_run("S1", 1.0), straylight_run("S1", 1.9, day=10), straylight_run("S1", 1.42, day=20),
        straylight_run("S1", 0.9, day=25, eye="right"), straylight_run("S1", 0.9, day=26, simulated=True),
        csf_run("S1", 1.1), csf_run("S1", 1.1, day=5, task="sides"), csf_run("S1", 1.1, day=6, luminance_cd_m2=3.0),
        straylight_run("S1", 1.4, day=30), csf_run("S1", 1.7, day=30),
    )  # fmt: skip
    assert since(summary) == [
        [("1.00", "changed, worse now"), ("1.42", "no clear change")],
        [("1.10", "changed, better now")],
    ]
    assert "+0.40 (+0.23 to +0.57)" in printed(summary) and "differ in task (sides and letters)" in printed(summary)


def test_a_slow_decline_shows_against_the_baseline_and_as_a_trend():
    runs = [straylight_run("S1", 1.1 + 0.028 * visit, day=90 * visit) for visit in range(15)]
    assert since(summary_of(*runs)) == [[("1.10", "changed, worse now"), ("1.46", "no clear change")]]
    assert "Getting worse: log s +0.11 a year" in printed(summary_of(*runs))
    with store_of(runs) as store:
        visits = store.visits("S1")
        assert since(summarise_visit(store, visits[-1], visits[4].id))[0][0] == ("1.21", "changed, worse now")


def test_a_change_says_what_else_differed():
    summary = summary_of(straylight_run("S1", 1.0), straylight_run("S1", 1.5, day=2, correction="+2"))
    assert "differ in correction worn" in printed(summary)


def test_surgery_brings_no_warning_and_no_limit_for_surgery():
    before = straylight_run("S1", 2.1, age=70, lens="cataract", condition="preop", correction="-2")
    words = printed(summary_of(before, straylight_run("S1", 1.7, age=70, lens="implant", condition="postop", day=30)))
    assert "changed, better now" in words and "(preop)" in words
    assert "differ in" not in words and "surgery" not in words


def test_an_old_eye_gets_one_verdict():
    words = printed(summary_of(straylight_run("S1", 1.5, age=84)))
    assert "Within the normal range" in words and "Over the" not in words and "orderline" not in words


def test_without_a_norm_it_says_so_and_points_out_a_clear_difference_between_the_eyes():
    def words(left):
        return printed(summary_of(csf_run("S1", left, age=70), csf_run("S1", 1.17, age=70, eye="right")))

    assert "no norm" in words(0.8) and "The left eye is clearly worse than the right, by 0.37 log" in words(0.8)
    assert "clearly" not in words(1.05)


def test_an_excluded_result_says_so_without_its_number():
    words = printed(summary_of(straylight_run("S1", 1.0), straylight_run("S1", 1.77, eye="right", exclusion="blinked")))
    assert "Excluded" in words and "blinked" in words and "Not measured" not in words and "1.77" not in words


def test_a_failed_glare_test_shares_the_other_eyes_section_and_has_a_remedy():
    failed = Parent("g", "glare", GlareResult.without_losses("The straylight part is unreliable: guessing."))
    part = straylight_run("S1", 1.0, eye="right", reliable=False, parent=failed)
    summary = summary_of(part, *glare_test("S1", -0.02, 1.0))
    assert [row.test for row in summary.rows] == ["Straylight", "Glare"]
    words = printed(summary)
    assert "Repeat the whole glare test" in words and "No loss in glare" in words and "-0.02 log" not in words


def test_two_visits_of_one_day_get_two_file_names():
    with store_of([straylight_run("S1", 1.0, day=day) for day in (0.3, 0.55)]) as store:
        assert len({file_name(summarise_visit(store, visit)) for visit in store.visits("S1")}) == 2


@cache
def curve_result(seed):
    return measured("S1", LetterObserver(healthy_curve(3 + 90 * seed)), "csf", seed, trials=15).result


@pytest.mark.parametrize(("visits", "name"), [(1, ""), (2, "W" * 60), (4, "month"), (6, "a long name " * 20)])
def test_no_text_is_printed_over_other_text_or_off_the_page_or_shrunk(visits, name):
    rng, runs = random.Random(visits), []
    for visit, eye in product(range(visits), ("right", "left")):
        about = {"day": 100 * visit, "eye": eye, "age": 70, "condition": name and f"{name} {visit}"}
        about |= {"correction": rng.choice(["+2", f"{name}."]), "lens": rng.choice(["cataract", "implant"])}
        runs += glare_test("S1", rng.uniform(-0.1, 0.9), rng.uniform(0.8, 2.6), **about)
        for luminance in rng.sample([3, 20, 95], 2):
            runs.append(replace(csf_run("S1", 1, luminance_cd_m2=luminance, **about), result=curve_result(visit % 2)))
    for page in pdfplumber.open(BytesIO(patient_pdf(summary_of(*runs)))).pages:
        letters = [each for each in page.chars if each["text"].strip()]
        assert min(round(each["size"], 1) for each in letters if each["upright"]) >= 7
        x0, x1, top, bottom = np.array([[each[side] for each in letters] for side in ("x0", "x1", "top", "bottom")])
        assert x0.min() > 40 and x1.max() < page.width - 40
        across = np.minimum.outer(x1, x1) - np.maximum.outer(x0, x0)
        down = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
        assert [(letters[i]["text"], top[i]) for i, j in np.argwhere((across > 1) & (down > 1)) if i < j] == []


def test_a_persons_runs_come_before_newer_simulated_ones():
    runs = straylight_run("S1", 1.0), straylight_run("S1", 1.5, day=3, simulated=True)
    assert summary_of(*runs).run_ids == [runs[0].id]
    assert summary_of(*runs, simulated=True).run_ids == [runs[1].id]


@pytest.mark.parametrize(
    ("log_s", "age_years", "lens", "words"),
    [
        (0.9, 30, None, "Within the normal range for age 30"),
        (1.47, 65, "cataract", "2.0 times the usual"),
        (1.47, 65, "implant", "Within the normal range for age 65 (0.76 to 1.60; implants, Łabuz 2015)"),
        (1.05, 71, "cataract", "expected to add 0.17 log, leaving log s 1.22"),
        (1.6, 70, "cataract", "expected to remove 0.40 log, leaving log s 1.20; single eyes end up to 0.42"),
        (1.47, None, None, "No age was given"),
        (1.65, 60, None, "considering surgery and for driving."),
        (1.65, 90, None, "the limit proposed for driving is the same for all ages"),
    ],
)
def test_straylight_is_set_against_the_norm_only_where_that_holds(log_s, age_years, lens, words):
    assert words in printed(summary_of(aged(straylight_run("S1", log_s, lens=lens), age_years)))


@pytest.mark.parametrize(("age_years", "above"), [(4, 0.0), (50, 0.0), (70, 1.2), (104, 0.0)])
def test_the_eye_stands_where_it_should_against_the_drawn_norm(age_years, above):
    [chart] = summary_of(aged(straylight_run("S1", norms.age_norm(age_years) + above), age_years)).charts
    norm, [(x, y)] = (next(x["points"] for x in chart["layers"] if x["mark"] == mark) for mark in ("line", "dots"))
    (low, low_text), *_, (high, high_text) = chart["y"]["ticks"]
    nearest = min(norm, key=lambda point: abs(point[0] - x))
    assert 0 < x < 1
    assert (y - nearest[1]) / (high - low) * (float(high_text) - float(low_text)) == pytest.approx(above, abs=0.02)


def test_a_day_of_many_conditions_has_every_result():
    run = measured("S1", LetterObserver(healthy_curve()), "csf", 1, trials=15)
    levels = [
        csf_run("S1", 1, luminance_cd_m2=10.0 + 2 * level, eye=eye) for level in range(12) for eye in ("left", "both")
    ]
    summary = summary_of(*(replace(other, result=run.result) for other in levels), straylight_run("S1", 1.0))
    assert printed(summary).count(f"AULCSF {run.result.aulcsf:.2f}") == 24
    assert list(summary.eyes) == ["right", "left", "both"]


def test_the_command_finds_a_visit_by_subject_day_or_run(cli, tmp_path):
    old, new, other = straylight_run("007", 1.0), straylight_run("007", 1.1, day=9), straylight_run("8", 1.2, day=20)
    store_of([old, new, other], tmp_path / "s").close()

    def reported(*arguments):
        return cli("report", *arguments, "--store", "s", "--json").json["run_ids"]

    assert reported() == [other.id]
    assert reported("--subject", "007") == [new.id]
    assert reported("--subject", "007", "--date", day_of(old.started_at)) == reported(old.id) == [old.id]
    cli("report", "--date", day_of(new.started_at), "--store", "s", status=2)
    assert is_private(tmp_path / f"report-8-{day_of(other.started_at)}.pdf")
    assert "no runs on" in cli("report", "--subject", "8", "--date", date.today(), "--store", "s", status=1).stderr
    assert "no runs" in cli("report", "--subject", "7", "--store", "s", status=1).stderr
    cli("report", old.id, "--subject", "007", "--store", "s", status=2)


def test_the_command_replaces_no_file_unasked(cli, tmp_path):
    assert "no runs to report" in cli("report", status=1).stderr
    store_of([straylight_run("S1", 1.0)], tmp_path / "s").close()
    (tmp_path / "mine.pdf").write_text("mine")
    assert "--overwrite" in cli("report", "--store", "s", "-o", "mine.pdf", status=1).stderr
    assert (tmp_path / "mine.pdf").read_text() == "mine"
    cli("report", "--store", "s", "-o", "s", "--overwrite", status=2)
    cli("report", "--store", "s", "-o", "nowhere/a.pdf", status=1)
    cli("report", "--store", "s", "-o", "mine.pdf", "--overwrite")
    assert len(PdfReader(tmp_path / "mine.pdf").pages) == 1


def test_a_chosen_baseline_acuity_and_diagnosis_reach_the_report_and_the_dataset(cli):
    runs = [straylight_run("S1", value, day=day) for day, value in enumerate((1.0, 1.2, 1.3))]
    runs.append(replace(straylight_run("S1", 1.5, day=9), acuity_logmar=0.3, diagnosis="dry AMD"))
    with store_of(runs, "s") as store:
        store.set_baseline("S1", store.visits("S1")[1].id)
    found = cli("report", "--store", "s", "--json").json
    assert found["rows"][0]["cells"]["left"]["baseline"]["was"] == "1.20"
    assert found["eye_facts"]["left"] == "acuity 0.30 logMAR; dry AMD"
    last = cli("analyze", "dataset", "--store", "s", "--json").json[-1]
    assert (last["acuity_logmar"], last["diagnosis"]) == (0.3, "dry AMD")


def test_a_report_says_that_its_baseline_was_before_surgery():
    runs = [straylight_run("S1", 1.5, lens="cataract")]
    runs += [straylight_run("S1", 1.1, lens="implant", day=day) for day in (30, 60)]
    assert printed(summary_of(*runs)).count("Against 2026-01-01: the lens was replaced") == 1
    assert "replaced" not in printed(summary_of(*runs[1:]))


def test_repeats_of_a_test_that_is_not_registered_here_are_passed_over():
    foreign = [replace(run, header=replace(run.header, test="theirs")) for run in (csf_run("S1", 1), csf_run("S1", 1))]
    assert [row.name for row in summary_of(straylight_run("S1", 1.0), *foreign).rows] == ["straylight"]
