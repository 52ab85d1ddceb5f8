"""Mistyped IDs and wrong people, at the page."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from ocubench.store import Store
from tests.console.driving import STEADY_EYE, admit, click, on, press, serving, sign, start
from tests.made_up import glare_test, straylight_run
from tests.store.study import record


@pytest.fixture(autouse=True)
def short_runs(runs_with):
    runs_with(trials=4, practice=False)


def test_a_visit_goes_on_whole_under_the_right_id_whose_yes_bars_flicker_at_once(serve, visit):
    served = serve()
    served.store.note_epilepsy("Y002", "yes")
    page = visit(served)
    page.set_viewport_size({"width": 1024, "height": 600})
    admit(page, "Y020", "70")
    lens = page.get_by_label("Right eye's lens")
    lens.select_option("Lens implant")
    lens.press("n")
    expect(lens).to_have_value("implant")
    press(page, "n", "ready")
    page.keyboard.press("n")
    expect(page.get_by_label("Correction worn")).to_have_value("")
    start(page, "verdict")

    click(page, "Put right")
    page.get_by_label("Subject ID").fill("y002")
    sign(page, "Save")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("but there is Y002")
    box = dialog.bounding_box()
    assert box["y"] + box["height"] <= 600
    page.get_by_label("Subject ID").fill("Y002")
    click(dialog, "Save")
    expect(page.locator(".who")).to_contain_text("Y002")
    expect(page.locator(".who")).to_contain_text("Epilepsy: yes")
    expect(page.get_by_role("button", name="Repeat")).to_be_disabled()
    [run] = served.store.runs()
    assert (run.header.subject, run.age_years, run.lens, run.header.correction) == ("Y002", 70, "implant", None)
    assert [each.id for each in served.store.search_subjects()] == ["Y002"]


@pytest.mark.parametrize(("left_between", "owners"), [(True, ["Q1", "Q2"]), (False, ["Q2", "Q2"])])
def test_a_new_id_is_proposed_for_the_other_runs_only_if_nobody_else_can_have_made_them(
    serve, visit, left_between, owners
):
    served = serve()
    served.begin("Q1", tests=["straylight"])
    served.post("start")
    served.reach("verdict")
    if left_between:
        served.post("leave")
        served.begin("Q1", tests=["straylight"])
    served.post("step", step=1)
    served.post("start")
    page = visit(served)
    on(page, "verdict")
    click(page, "Put right")
    page.get_by_label("Subject ID").fill("Q2")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Its other runs: \d\d:\d\d right eye, straylight"))
    sign(page, "Save")
    click(page, "Yes, go ahead")
    expect(page.locator("#notice")).to_contain_text("Check that this is Q1" if left_between else "goes on under Q2")
    assert [run.header.subject for run in served.store.runs()] == owners


@pytest.mark.parametrize("facts", [{"age_years": 69}, {"lens_right": "implant"}])
def test_details_change_a_result_made_before_the_id_was_entered_only_after_a_question(serve, facts):
    served = serve()
    served.post("choose", subject="Q1")
    served.post("begin", epilepsy="no", facts={"age_years": 71, "lens_right": "natural"})
    served.post("start")
    served.reach("verdict")
    served.post("choose", subject="Q1")  # Details, with the same person still in the chair.
    served.post("begin", epilepsy="no", facts={"age_years": 70, "lens_right": "cataract"})
    served.post("leave")
    served.post("choose", subject="Q1")
    refusal = served.post("begin", 400, epilepsy="no", facts=facts)
    assert refusal["question"] == "same_person" and "of that result" in refusal["problem"]
    assert [(run.age_years, run.lens) for run in served.store.runs()] == [(70, "cataract")]
    served.post("begin", epilepsy="no", facts=facts, confirmed=["same_person"])
    [run] = served.store.runs()
    assert (run.age_years, run.lens) == (facts.get("age_years", 70), facts.get("lens_right", "cataract"))


def test_another_condition_spares_that_question_only_for_an_implant(serve):
    served = serve()
    served.store.set_subject("Q1", lens_left="cataract")
    record(served.store, "Q1", simulated=True, condition="preop")
    served.post("choose", subject="Q1")
    postop = {"epilepsy": "no", "plan": {"condition": "postop"}}
    assert served.post("begin", 400, facts={"lens_left": "natural"}, **postop)["question"] == "same_person"
    served.post("begin", facts={"lens_left": "implant"}, **postop)
    assert [run.lens for run in served.store.runs()] == ["cataract"]


@pytest.mark.parametrize("before_leaving", ["nothing", "details", "a night"])
def test_what_was_typed_for_a_visit_with_no_run_is_taken_back(serve, clock, before_leaving):
    served = serve()
    before = served.store.set_subject("S1", age_years=67, lens_left="natural")
    served.post("choose", subject="S1")
    served.post("begin", epilepsy="no", facts={"age_years": 68, "lens_left": "implant", "language": "es"})
    assert served.store.subject("S1").lens_left == "implant"
    if before_leaving == "details":
        served.post("choose", subject="S1")
    elif before_leaving == "a night":
        clock(timedelta(hours=12))
    served.post("leave")
    assert "were not kept" in served.state()["notice"]
    assert (replace(served.store.subject("S1"), epilepsy=None), served.store.visits("S1")) == (before, [])


def test_closing_the_console_takes_it_back_too():
    with Store() as store:
        store.set_subject("S1", lens_left="natural")
        with serving(STEADY_EYE, store) as served:
            served.post("choose", subject="S1")
            served.post("begin", epilepsy="yes", facts={"lens_left": "implant"})
        assert (store.subject("S1").lens_left, store.subject("S1").epilepsy) == ("natural", "yes")
        assert "were not kept" in served.controller.navigation.notice


@pytest.mark.parametrize(("hours", "lens"), [(1, "implant"), (5, "natural")])
def test_a_visit_that_another_console_left_unused_is_taken_back_once_it_has_lapsed(serve, clock, hours, lens):
    served = serve()
    served.store.set_subject("S1", lens_left="natural")
    served.store.plan_visit("S1", True, {})
    served.store.set_subject("S1", lens_left="implant")
    clock(timedelta(hours=hours))
    served.post("choose", subject="S1")
    assert (served.store.subject("S1").lens_left, bool(served.state()["notice"])) == (lens, lens == "natural")
    served.post("leave")
    assert served.store.subject("S1").lens_left == lens


def test_nothing_typed_for_the_wrong_person_is_saved_on_them(serve, visit):
    served = serve()
    served.store.set_subject("S1", age_years=67, lens_left="natural")
    served.begin()
    served.post("leave")
    before, page = served.store.subject("S1"), visit(served)
    for age, way_out in (("68", "Another subject"), ("25", "No, another person")):
        admit(page, "S1", age)
        page.get_by_label("Left eye's lens").select_option("Lens implant")
        if age == "25":
            click(page, "Yes")
        click(page, way_out, "find")
        assert served.store.subject("S1") == before
    admit(page, "S1")
    expect(page.get_by_label("Age in years")).to_have_value("67")


def test_a_draft_ends_when_the_subject_is_left(serve, visit):
    served = serve()
    served.store.set_subject("S1", age_years=67)
    page = visit(served)
    admit(page, "S1", "25")
    click(page, "History", "history")
    served.post("leave")
    admit(page, "S1")
    expect(page.get_by_label("Age in years")).to_have_value("67")


def test_a_former_id_leads_to_the_person_and_a_similar_one_is_asked_about(serve, visit):
    served = serve(runs=[straylight_run("0412", 1.2), straylight_run("Zoë", 1.3)])
    served.store.join_subjects("0412", "Zoë", "one person")
    served.store.set_withdrawn("Zoë", True, "moved away")
    page = visit(served)
    on(page, "find")
    page.keyboard.type("zoe\n")
    expect(page.get_by_text("There is no subject zoe")).to_be_visible()
    expect(page.get_by_role("option").first).to_contain_text("WITHDRAWN")
    page.get_by_label("Subject ID").fill("0412")
    press(page, "Enter", "details")
    expect(page.locator("#notice")).to_have_text("0412 is now part of Zoë.")


def test_every_run_of_a_glare_test_is_listed_and_the_dialog_says_what_goes(serve, visit):
    straylight, ring_on, _ = (replace(run, parent=None) for run in glare_test("S1", 0.3, 1.2))
    parent = replace(glare_test("S1", 0.3, 1.2)[0].parent, result=None)
    served = serve(runs=[replace(straylight, parent=parent), replace(ring_on, parent=parent, result=None)])
    page = visit(served)
    admit(page, "S1")
    press(page, "i", "history")
    rows = page.locator(".runs tr")
    expect(rows).to_contain_text(["Glare", "Contrast sensitivity", "log s 1.20"])
    click(rows.first, "Exclude")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(
        ["Not finished", "straylight: log s 1.20"]
    )
    sign(page, "Exclude")
    click(rows.last, "Include")
    sign(page, "Include")
    expect(rows.last.get_by_role("button", name="Exclude")).to_be_visible()
    assert [run.excluded for run in served.store.runs()] == [True, False]


@pytest.mark.parametrize("lens_before", ["cataract", "unknown"])
def test_a_returning_subject_is_offered_their_last_settings_and_correction(serve, clock, lens_before):
    served = serve()
    served.post("choose", subject="S1")
    facts = {"lens_right": lens_before, "lens_left": "natural"}
    served.post(
        "begin",
        epilepsy="no",
        facts=facts,
        plan={"tests": ["straylight"], "procedure": "published", "condition": "preop"},
    )
    for step in (0, 1):
        served.post("step", step=step)
        served.post("start", correction="-2.00")
        served.reach("verdict")
    clock(timedelta(days=90))
    served.post("leave")
    served.post("choose", subject="S1")
    plan = served.state()["plan"]
    assert (plan["tests"], plan["procedure"], plan["condition"]) == (["straylight"], "published", None)
    served.post("begin", epilepsy="no", facts={"lens_right": "implant"}, plan=plan)
    assert served.state()["visit"]["correction"] is None  # That eye has another lens now.
    served.post("step", step=1)
    assert served.state()["visit"]["correction"] == "-2.00"


def test_a_run_that_was_anothers_ends_the_visit_until_the_question_is_asked_again(serve):
    served = serve()
    served.begin(tests=["straylight"])
    for step in (0, 1):
        served.post("step", step=step)
        served.post("start")
        served.reach("verdict")
    served.store.correct_run(served.store.runs()[0].id, "slip", subject="S2")
    state = served.state()
    assert (state["screen"], state["visit"]) == ("details", None) and "Check that this is S1" in state["notice"]


@pytest.mark.parametrize(("left_between", "standing"), [(False, "yes"), (True, None)])
def test_a_yes_outlasts_a_question_about_the_age_unless_it_was_another_persons(serve, left_between, standing):
    served = serve()
    served.store.set_subject("S1", age_years=71)
    served.post("choose", subject="S1")
    assert served.post("begin", 400, epilepsy="yes", facts={"age_years": 17})["question"] == "same_person"
    if left_between:
        served.post("leave")
        served.post("choose", subject="S1")
    served.post("begin", epilepsy="no")
    assert (served.store.subject("S1").epilepsy, bool(served.state()["notice"])) == (standing, not left_between)
