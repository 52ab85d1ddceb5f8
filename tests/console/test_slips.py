"""Slips of the hand at the page, each of which must do no harm."""

import pytest
from playwright.sync_api import expect

from ocubench.instrument.link import Identity
from ocubench.store import Store
from tests.console.driving import STEADY_EYE, admit, answers_shown, click, on, press, serving, sign, start, until


def test_keys_typed_into_the_age_answer_nothing_and_replace_a_known_age(serve, visit):
    served = serve()
    served.store.set_subject("S1", age_years=67, lens_left="cataract")
    page = visit(served)
    on(page, "find")
    page.keyboard.type("S1\n")
    on(page, "details")
    for slip in ("67N007\n", "67yo\n", "n/a\n"):
        page.keyboard.type(slip)
        expect(page.get_by_text("The age is not a number")).to_be_visible()
    assert (served.state()["screen"], served.store.subject("S1").epilepsy) == ("details", None)

    page.reload()
    page.get_by_label("Age in years").click()
    page.keyboard.type("68")
    page.get_by_label("Left eye's lens").select_option("Not stated")
    page.get_by_label("Left eye's lens").press("Enter")
    press(page, "u", "ready")
    expect(page.get_by_text("Straylight: left out")).to_be_visible()
    person = served.store.subject("S1")
    assert (person.age_years, person.lens_left, person.epilepsy) == (68, None, "unsure")


def test_a_very_different_age_is_questioned_and_no_key_answers(serve, visit):
    served = serve()
    served.store.set_subject("S1", age_years=67)
    page = visit(served)
    admit(page, "S1", "66")
    press(page, "e", "find")  # the wrong ID, so that was not this subject's age
    admit(page, "S1", "25")
    page.keyboard.press("n")
    expect(page.get_by_role("dialog")).to_contain_text("67 on record, not 25")
    page.keyboard.type("\nyn ")
    assert (served.state()["screen"], served.store.subject("S1").age_years) == ("details", 67)
    click(page, "Yes, the same person", "ready")
    assert served.store.subject("S1").age_years == 25


def test_a_yes_is_overturned_only_apart_from_the_answers_with_a_reason_and_a_name(serve, visit):
    served = serve()
    page = visit(served)
    admit(page, "S1", "30")
    no = page.get_by_role("button", name="No", exact=True).bounding_box()
    press(page, "y", "ready")
    click(page, "End visit", "find")
    admit(page, "S1")
    page.keyboard.press("n")
    mistake = page.get_by_role("button", name="That was a mistake")
    assert mistake.bounding_box()["x"] > no["x"] + 500
    mistake.click()
    click(page, "Overturn the answer")
    page.get_by_label("Reason").fill("Asked about a relative")
    page.get_by_label("Your name").press_sequentially("Ann\n")
    assert served.store.subject("S1").barred_from_flicker

    sign(page, "Overturn the answer", "Asked about a relative")
    expect(page.get_by_text("Ask the question again")).to_be_visible()
    click(page, "No", "ready")
    expect(page.get_by_text("Epilepsy: no")).to_be_visible()
    [answer] = served.store.epilepsy_answers("S1")
    assert (answer.answer, answer.overturned_by, answer.reason) == ("yes", "Ann", "Asked about a relative")


def test_a_correction_goes_to_its_field_and_needs_its_sign(serve, visit, runs_with):
    runs_with(trials=4, practice=False)
    served = serve()
    served.begin(tests=["straylight"])
    page = visit(served)
    on(page, "ready")
    page.evaluate("() => { window.setTimeout = (action) => (window.waited = action) }")
    page.locator(".step").nth(1).click()
    expect(page.locator(".banner")).to_contain_text("Left eye")
    page.keyboard.type("\n1.25")  # Start waits a moment at the second eye
    page.evaluate("() => waited()")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_have_text("Is the correction +1.25 or −1.25? Type its sign first.")
    page.keyboard.press("Home")
    page.keyboard.type("-\n")
    on(page, "verdict")
    assert [(run.header.eye, run.header.correction) for run in served.store.runs()] == [("left", "-1.25")]


def test_after_a_restart_the_id_offers_the_open_visit_and_only_p_resumes(checked_today, visit, runs_with):
    runs_with(trials=12, practice=False)
    with Store() as store:
        with serving(STEADY_EYE, store) as served:
            served.begin(tests=["csf"], luminance_cd_m2=20, condition="dilated")
            served.post("step", step=1)
            served.pace(2)
            served.post("start", correction="-2.00")
            until(lambda: served.state()["run"].get("answered"))
        with serving(STEADY_EYE, store) as served:
            page = visit(served)
            admit(page, "S1")
            expect(page.get_by_text("Left eye, contrast sensitivity, can be resumed")).to_be_visible()
            expect(page.get_by_label("Study condition")).to_have_value("dilated")
            press(page, "n", "ready")
            expect(page.get_by_text("wearing -2.00")).to_be_visible()
            page.keyboard.type("-2.00\n")
            press(page, "p", "verdict")
        [run] = store.runs()
    assert (run.header.eye, run.header.correction, run.header.luminance_cd_m2) == ("left", "-2.00", 20)
    assert (run.status, run.trial_count) == ("finished", 12)


def test_starting_again_is_asked_for_and_keeps_the_interrupted_run(serve, visit, runs_with):
    runs_with(practice=False)
    served = serve()
    served.pace(3)
    served.begin()
    page = visit(served)
    for runs in (1, 2):
        start(page, "run")
        answers_shown(page, 1)
        press(page, "Escape", "verdict")
        assert len(served.store.runs()) == runs
        page.locator(".step").first.click()
        on(page, "ready")
        page.keyboard.type("\na")
        expect(page.get_by_label("Correction worn")).to_be_focused()


def test_a_similar_id_is_questioned_a_slip_is_dropped_and_the_next_subject_starts_afresh(serve, visit):
    served = serve()
    served.store.set_subject("STUDY-0412")
    page = visit(served)
    on(page, "find")
    page.keyboard.type("0412\n\n")
    expect(page.get_by_text("There is no subject 0412. Is it one of these")).to_be_visible()
    page.get_by_role("option", name="Add as a new subject").click()
    unticked = [page.get_by_label(name, exact=True) for name in ("Straylight", "Right eye")]
    for box in unticked:
        box.uncheck()
    page.get_by_label("Study condition").press_sequentially("dilated\n")
    press(page, "n", "ready")
    click(page, "Details", "details")
    expect(unticked[0]).not_to_be_checked()

    click(page, "Another subject", "find")
    expect(page.get_by_text("0412, so it was dropped")).to_be_visible()
    assert [each.id for each in served.store.search_subjects()] == ["STUDY-0412"]
    page.keyboard.type("0412")
    expect(page.get_by_role("option")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "details")
    expect(page.get_by_role("heading", level=1)).to_have_text("STUDY-0412")
    for box in unticked:
        expect(box).to_be_checked()
    expect(page.get_by_label("Study condition")).to_have_value("")


@pytest.fixture
def unchecked_real_unit(monkeypatch):
    monkeypatch.setattr(Identity, "simulated", False)
    with Store() as store, serving(STEADY_EYE, store) as served:
        yield served


def test_a_due_check_is_offered_at_once_and_blocks_start_until_it_is_made(unchecked_real_unit, visit):
    served = unchecked_real_unit
    page = visit(served)
    on(page, "check")
    expect(page.get_by_text("Nobody should be looking")).to_be_visible()
    page.keyboard.type("S1\n")
    press(page, "x", "find")
    admit(page, "S1")
    press(page, "n", "ready")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    expect(page.locator("#trouble")).to_have_text(
        "The unit has not had its daily check. Make the daily check (F4), with nobody looking in."
    )
    assert served.store.checks() == []

    press(page, "F4", "check")
    page.keyboard.press("F8")
    expect(page.get_by_role("button", name="Done")).to_be_visible()
    press(page, "Enter", "ready")
    expect(page.get_by_role("button", name="Start")).to_be_enabled()


@pytest.mark.parametrize("between", ["an overturned answer", "a look at History"])
def test_what_is_typed_under_details_outlasts_another_screen(serve, visit, between):
    served = serve()
    served.store.set_subject("S1", age_years=80, lens_left="cataract")
    if between == "an overturned answer":
        served.store.note_epilepsy("S1", "unsure")
    page = visit(served)
    admit(page, "S1", "81")
    page.get_by_label("Left eye's lens").select_option("Lens implant")
    page.get_by_text("Acuity and diagnosis").click()
    page.get_by_label("Left eye's diagnosis").fill("Capsule opacity")
    page.get_by_label("Right eye", exact=True).uncheck()
    page.get_by_label("Study condition").fill("dilated")
    page.locator("[name=task]").select_option("rings")
    if between == "an overturned answer":
        click(page, "That was a mistake…")
        sign(page, "Overturn the answer")
        expect(page.get_by_text("Ask the question again")).to_be_visible()
    else:
        for _ in range(2):
            click(page, "History", "history")
            click(page, "Details", "details")
            page.get_by_label("Right eye's diagnosis").press_sequentially("x")
    expect(page.get_by_label("Left eye's diagnosis")).to_be_visible()
    click(page, "No", "ready")
    [made] = served.store.visits("S1")
    assert (made.facts.age_years, made.facts.lens_left, made.facts.diagnosis_left) == (81, "implant", "Capsule opacity")
    assert (made.plan["eyes"], made.plan["condition"], made.plan["task"]) == (["left"], "dilated", "rings")


@pytest.mark.parametrize("by_history", [False, True])
def test_details_changed_after_the_tests_are_not_dropped_unasked(serve, visit, runs_with, by_history):
    runs_with(trials=4, practice=False)
    served = serve()
    served.begin(tests=["straylight"], eyes=["left"])
    page = visit(served)
    start(page, "verdict")
    click(page, "Details", "details")
    page.get_by_label("Left eye's lens").select_option("Lens implant")
    if by_history:
        click(page, "History", "history")
    click(page, "Next subject" if by_history else "Another subject")
    expect(page.get_by_role("dialog")).to_contain_text("not stored yet")
    if by_history:
        click(page, "Leave without them", "find")
        admit(page, "S1")
        expect(page.get_by_label("Left eye's lens")).to_have_value("unknown")
    else:
        click(page.get_by_role("dialog"), "Back")
        click(page, "No", "ready")
        click(page, "Details", "details")
        click(page, "Another subject", "find")
    assert served.store.runs()[0].lens == (None if by_history else "implant")
