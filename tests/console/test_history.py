"""Earlier visits at the page, putting runs right, and following what others change."""

from dataclasses import replace
from datetime import timedelta

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from ocubench.store import Store
from tests.console.driving import admit, click, on, press, sign
from tests.made_up import csf_run, straylight_run
from tests.store.study import record

FITS = """() => [document.documentElement, ...document.querySelectorAll("header, main, .rows")].every(
    (node) => node.scrollWidth <= node.clientWidth && node.scrollHeight <= node.clientHeight + 1)"""


def saved_pdf(page):
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    return download.value.path()


def text_of(pdf):
    return " ".join(PdfReader(pdf).pages[0].extract_text().split())


def today(served, eye="right", **changes):
    """A straylight run that fulfils a step of the usual plan."""
    usual = {"simulated": True, "procedure": "adaptive", "settings": {"start_log_c": 2.5}}
    return record(served.store, "S1", eye, **usual | changes)


@pytest.mark.slow
def test_any_visit_opens_with_its_pdf_and_a_chosen_baseline(serve, visit, cli):
    runs = [straylight_run("S1", log_s, day=day) for day, log_s in ((0.5, 1.0), (100.5, 1.11), (200.5, 1.52))]
    served = serve(runs=[*runs, replace(straylight_run("S1", 1.0, day=300.5), result=None)])
    page = visit(served)
    admit(page, "S1")
    press(page, "t", "results")
    expect(page.locator("main .figure")).to_have_text("log s 1.52")  # not the stopped run
    visits = page.locator("nav .step")
    expect(visits).to_contain_text(["Not finished", "log s 1.52", "log s 1.11", "log s 1.00"])
    visits.nth(2).click()
    expect(page.locator("main .figure")).to_have_text("log s 1.11")
    words = text_of(saved_pdf(page))
    assert "baseline 2026-01-01" in words
    assert "1.52" not in words

    press(page, "i", "history")
    expect(page.locator(".chart .dots").locator("visible=true").and_(page.locator("circle"))).to_have_count(3)
    click(page, "Use this visit as baseline")
    expect(page.locator(".legend")).to_contain_text("baseline 2026-04-11")
    visits.nth(1).click()
    expect(page.get_by_text("Runs of 2026-07-20")).to_be_visible()
    press(page, "t", "results")
    written = cli("report", runs[2].id, "--baseline", "2026-04-11", "--json").json["file"]
    assert text_of(saved_pdf(page)) == text_of(written)
    assert "baseline 2026-04-11" in text_of(written)


def test_a_run_is_put_right_and_excluded_with_a_reason_and_a_name(serve, visit):
    served = serve(runs=[straylight_run("S1", 1.2), straylight_run("S1", 1.3)])
    first, second = served.store.runs()
    page = visit(served)
    admit(page, "S1")
    press(page, "i", "history")
    rows = page.locator(".runs tr")
    click(rows.first, "Put right")
    page.get_by_label("Eye measured").select_option("Right eye")
    page.get_by_label("Correction worn").fill("2")
    page.get_by_label("Right eye's lens that day").select_option("Lens implant")
    page.get_by_label("Condition").fill("month 1")
    sign(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Type its sign")
    page.get_by_label("Correction worn").fill("+2")
    click(page, "Save")
    expect(rows.first).to_contain_text("Ann: eye was left (A slip)")
    run = served.store.run(first.id)
    assert (run.header.eye, run.header.correction, run.lens, run.header.condition) == (
        "right",
        "+2",
        "implant",
        "month 1",
    )

    click(rows.last, "Exclude")
    page.get_by_label("Reason").fill("Dilated")
    page.get_by_label("Your name").fill("Bo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("button", name="Exclude")).to_be_focused()
    assert not served.store.run(second.id).excluded
    page.keyboard.press("Enter")
    expect(rows.last).to_contain_text("Bo: excluded (Dilated)")
    assert served.store.run(second.id).excluded

    click(rows.first, "Put right")
    page.get_by_label("Subject ID").fill("S2")
    expect(page.get_by_label("For every run of this visit")).not_to_be_checked()
    page.get_by_label("Right eye's lens that day").select_option("Own lens")
    sign(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("There is no subject S2 yet")
    click(page, "Yes, go ahead")
    expect(rows).to_have_count(1)
    assert served.store.run(first.id).header.subject == "S2"


def test_a_correction_that_leaves_another_visit_in_doubt_says_so(serve):
    runs = [replace(straylight_run("S1", 1.2, day=day), lens="implant") for day in (0, 50)]
    served = serve(runs=runs)
    served.post("choose", subject="S1")
    served.post("correct", run=runs[1].id, changes={"lens_left": "natural"}, reason="A slip", by="Ann")
    assert "visit of 2026-01-01 does not fit their record" in served.state()["notice"]


def test_two_ids_are_joined_and_a_yes_follows(serve, visit):
    served = serve(runs=[straylight_run("0412", 1.2), straylight_run("STUDY-0412", 1.3, day=50)])
    served.store.note_epilepsy("0412", "yes")
    page = visit(served)
    admit(page, "0412")
    press(page, "i", "history")
    click(page, "Join another ID")
    page.get_by_label("other ID").first.fill("study-0412")
    expect(page.get_by_text("STUDY-0412: 1 run")).to_be_visible()
    page.get_by_label("The ID that stays").select_option("The other ID")
    sign(page, "Join")
    expect(page.locator(".who b")).to_have_text("STUDY-0412")
    expect(page.locator("nav .step")).to_have_count(2)
    press(page, "b", "details")
    expect(page.get_by_text("The answer was “yes”")).to_be_visible()


def test_the_page_follows_what_another_program_changes(serve, visit):
    served = serve()
    served.store.set_subject("S1", age_years=67)
    served.begin(tests=["straylight", "csf"])
    run_id = today(served)
    today(served, stop_after=2)
    page = visit(served)
    right, left = page.locator(".step").first, page.locator(".step").nth(2)
    expect(right).to_contain_text("log s")
    expect(right).to_contain_text("A repeat was stopped")

    with Store() as outside:
        outside.correct_run(run_id, "wrong eye", eye="left")
        expect(left).to_contain_text("log s")
        expect(right).not_to_contain_text("log s")
        outside.note_epilepsy("S1", "yes")
        expect(page.get_by_role("button", name="Resume")).to_be_disabled()

        click(page, "Details", "details")
        page.keyboard.type("68\n")
        press(page, "t", "results")
        press(page, "b", "details")
        expect(page.get_by_label("Age in years")).to_have_value("68")  # Still a draft.
        assert served.store.subject("S1").age_years == 67
        page.keyboard.press("Enter")
        page.keyboard.press("y")
        expect(page.get_by_role("dialog")).to_contain_text("would change the age of that result")
        click(page, "Yes, the same person", "ready")
        click(page, "Results", "results")
        expect(page.locator(".results")).to_contain_text("for age 68")
        outside.exclude_run(run_id, "blinked")
        expect(page.locator("main")).not_to_contain_text("log s")
    assert run_id not in text_of(saved_pdf(page))


def test_an_earlier_visit_does_not_pass_for_the_one_under_way(serve, visit):
    served = serve(runs=[straylight_run("S1", 1.0, day=-400.5)])
    served.begin()
    served.post("results")
    expect(visit(served).get_by_text("These results are of 2024-11-26, not of this visit")).to_be_visible()


def test_every_screen_fits_a_small_display_and_stop_never_moves(serve, visit):
    curve = {"frequencies": [1.5, 6, 18], "curve": [1.8, 1.6, 0.6], "curve_interval": [[1.7, 1.9]] * 3}
    runs = []
    for eye in ("right", "left"):
        runs += [replace(straylight_run("S" * 64, 1.5, eye=eye, day=day), age_years=67) for day in (0, 300)]
        for level in (95, 20, 2.6):
            run = csf_run("S" * 64, 1.2, eye=eye, day=300, luminance_cd_m2=level)
            runs.append(replace(run, result=type(run.result)(run.result.as_dict() | curve)))
    served = serve(runs=runs)
    served.pace(1)
    page, places = visit(served), []
    page.set_viewport_size({"width": 1024, "height": 768})
    moves = [
        ("find", "leave", {}),
        ("details", "choose", {"subject": "S" * 64}),
        ("results", "results", {}),
        ("check", "check", {}),
        ("ready", "begin", {"epilepsy": "no", "plan": {"tests": ["straylight", "csf", "glare"]}}),
        ("run", "start", {}),
        ("verdict", "order", {"command": "stop"}),
    ]
    for screen, move, fields in moves:
        served.post(move, **fields)
        on(page, screen)
        assert page.evaluate(FITS), screen
        places.append(page.get_by_role("button", name="Stop").bounding_box())
        if screen == "results":
            assert page.locator(".chart").count() >= 5
            sizes = "[...document.querySelectorAll('body *')].map((x) => parseFloat(getComputedStyle(x).fontSize))"
            assert min(page.evaluate(sizes)) >= 12
            assert page.locator(".plot").first.bounding_box()["width"] > 280
    assert places == places[:1] * len(moves)


def test_the_operator_reads_the_subjects_language_beside_the_english(serve, visit):
    served = serve()
    page = visit(served)
    served.post("choose", subject="S1")
    on(page, "details")
    page.get_by_label("Language").select_option("de")
    expect(page.locator(".question")).to_contain_text("Hatten Sie jemals Epilepsie")
    expect(page.locator(".question .english")).to_contain_text("Have you ever had epilepsy")
    assert served.store.subject("S1") is None
    page.get_by_role("button", name="No", exact=True).click()
    on(page, "ready")
    expect(page.locator(".aloud p").first).to_contain_text("Ein heller Ring")
    expect(page.locator(".aloud .english").first).to_contain_text("A bright ring")
    assert served.store.subject("S1").language == "de"


def test_details_that_go_with_a_moved_run_are_named(serve, clock):
    served = serve()
    record(served.store, "S1")
    clock(timedelta(minutes=5))
    served.store.set_subject("S1", diagnosis_left="AMD")
    clock(timedelta(minutes=6))
    run_id = record(served.store, "S1", "right")
    served.post("choose", subject="S1")
    served.post("correct", run=run_id, changes={"subject": "T2"}, reason="A slip", by="Ann", confirmed=["new_subject"])
    assert "went with it (diagnosis)" in served.state()["notice"]
