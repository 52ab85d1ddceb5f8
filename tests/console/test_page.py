"""Chromium at the console, as a technician would use it."""

import re
import time
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from ocubench.apparatus.bench import Bench
from ocubench.csf import SLOAN_LETTERS
from ocubench.errors import OcubenchError
from tests.console.driving import admit, answers_shown, click, on, press, start, until

AWKWARD = 'Šárka <b>&"'
BRIGHTNESS = """async ([x, y]) => {
    const canvas = document.querySelector("canvas"), seen = [];
    for (const end = performance.now() + 400; performance.now() < end; ) {
        await new Promise(requestAnimationFrame);
        seen.push(canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data[1]);
    }
    return seen;
}"""


def stored_answers(served):
    """Those of the only run, which are numbered without gap and are exactly the presses that the eye made."""
    [run] = served.store.runs()
    assert [trial.number for trial in run.trials] == list(range(1, run.trial_count + 1))
    assert [trial.response for trial in run.trials] == [look.response for look in served.bench.eye.looks]
    return run.trial_count


def start_straylight(served, visit, speed):
    served.pace(speed)
    served.begin()
    page = visit(served)
    on(page, "ready")
    return page


def test_a_whole_visit_by_keyboard_ends_in_the_pdf_that_the_command_writes(serve, visit, cli, tmp_path, runs_with):
    runs_with(practice=False, csf={"trials": 14})
    served = serve("virtual://?seed=1&lapse=0&reaction_ms=200&log_s=1.6")
    page = visit(served)
    expect(page.get_by_role("group", name="Instrument")).to_contain_text("Ready")
    admit(page, AWKWARD, "40")
    page.get_by_label("Contrast task").press("l")  # a fifth as many trials as with the buttons
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    for eye, test in [(eye, test) for eye in ("Right", "Left") for test in ("Straylight", "Contrast sensitivity")]:
        on(page, "ready")
        expect(page.locator(".banner")).to_contain_text(f"{eye} eye{test}")
        expect(page.locator(".aloud")).to_contain_text("hold both buttons")
        start(page, "verdict")
        expect(page.locator(".verdict h2")).to_have_text("✓ Reliable")
        page.keyboard.press("Enter")
    on(page, "results")

    expect(page.locator(".who b")).to_have_text(AWKWARD)
    expect(page.get_by_text("Above the normal range for age 40")).to_have_count(2)
    expect(page.locator(".chart")).to_have_count(2)
    assert page.locator("main").evaluate("main => main.scrollHeight <= main.clientHeight")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert served.token not in download.value.url
    written = tmp_path / cli("report", "--json").json["file"]
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == (
        written.name,
        written.read_bytes(),
    )
    sheet = PdfReader(written).pages[0]
    runs = [run for run in served.store.runs(subject=AWKWARD) if run.reliable]
    assert len(runs) == 4
    for words in (AWKWARD, "SIMULATED", *(f"{run.result.estimate.value:.2f}" for run in runs)):
        assert words in sheet.extract_text()

    press(page, "e", "find")
    expect(page.get_by_role("option")).to_contain_text([AWKWARD])
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "details")
    expect(page.get_by_role("heading", level=1)).to_have_text(AWKWARD)


def test_a_new_subjects_first_stimulus_is_six_actions_away_and_after_escape_enter_starts_nothing(serve, visit):
    served = serve("virtual://?subject=none")
    served.pace(1)
    page = visit(served)
    on(page, "find")
    page.keyboard.type("007")
    press(page, "Enter", "details")
    page.keyboard.type("64\n")
    press(page, "n", "ready")
    page.keyboard.press("Enter")
    until(served.lit)
    assert served.store.subject("007").age_years == 64

    press(page, "Escape", "verdict")
    assert not served.lit()
    expect(page.get_by_text("Stopped by the operator")).to_be_visible()
    page.keyboard.press("Enter")
    press(page, "g", "ready")
    expect(page.locator(".banner")).to_contain_text("Contrast")


def test_typing_ahead_of_a_slow_search_still_picks_the_id_that_was_entered(serve, visit):
    page, held = visit(serve()), []
    on(page, "find")
    page.keyboard.type("1")
    expect(page.get_by_role("option")).to_be_visible()
    page.route("**/search", lambda route: held.append(route))
    page.keyboard.type("2\n64")
    until(lambda: page.title() and held)  # any call lets the routes run
    held[0].continue_()
    on(page, "details")
    expect(page.get_by_role("heading", level=1)).to_have_text("12")


@pytest.mark.slow
def test_a_double_click_a_reload_and_a_second_tab_neither_lose_nor_double_anything(serve, visit, runs_with):
    runs_with(trials=12, practice=False)
    served = serve()
    page, second = start_straylight(served, visit, speed=1), visit(served)
    on(second, "ready")
    page.get_by_role("button", name="Start").dblclick()
    answers_shown(page, 1)
    page.reload()
    answers_shown(second, 2)
    second.keyboard.press("p")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    until(lambda: served.state()["run"]["stage"] == "paused")
    assert not served.lit()
    served.pace(1000)
    press(page, "p", "verdict")
    on(second, "verdict")
    assert f"{stored_answers(served)} trials" in second.locator(".verdict").inner_text()

    # The second click of a slow double click lands on the next screen.
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Start").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    click(page, "Results", "results")


@pytest.mark.slow
def test_a_run_that_nobody_watches_pauses_in_the_dark_until_told_to_go_on(serve, visit, unwatched, runs_with):
    runs_with(practice=False)
    served = serve()
    page = start_straylight(served, visit, speed=3)
    page.keyboard.press("Enter")
    answers_shown(page, 1)
    page.close()
    with unwatched():
        until(lambda: served.controller.view()["run"]["stage"] == "paused")
    answered = stored_answers(served)

    page = visit(served)
    expect(page.get_by_text("closed or hidden")).to_be_visible()
    time.sleep(0.3)
    assert (served.lit(), stored_answers(served)) == (False, answered)

    page.keyboard.press("p")
    answers_shown(page, answered + 1)
    page.evaluate("() => Object.defineProperty(document, 'hidden', {value: true})")  # no headless tab ever is
    with unwatched():
        until(lambda: served.controller.view()["run"]["stage"] == "paused")
    assert not served.lit()
    assert stored_answers(served) > answered


@pytest.mark.slow
def test_a_pulled_cable_is_ridden_out_and_after_a_long_pull_the_run_resumes(serve, visit, runs_with):
    runs_with(trials=14, practice=False)
    served = serve()
    page = start_straylight(served, visit, speed=2)
    page.keyboard.press("Enter")
    answers_shown(page, 1)
    served.cable(plugged=False)
    expect(page.get_by_role("heading", name="Reconnecting")).to_be_visible()
    until(lambda: not served.lit())
    served.cable(plugged=True)
    answers_shown(page, 3)

    served.cable(plugged=False)
    served.pace(1000)
    on(page, "verdict")
    expect(page.get_by_role("group", name="Instrument")).to_contain_text("Not connected")
    expect(page.get_by_role("button", name="Resume")).to_be_disabled()
    expect(page.locator("#trouble")).to_contain_text("Check the USB cable")
    served.cable(plugged=True)
    expect(page.get_by_role("group", name="Instrument")).to_contain_text("Ready")
    page.keyboard.press("p")
    expect(page.locator(".verdict")).to_contain_text("trials")
    assert stored_answers(served) == 14


def test_adaptation_counts_down_stands_still_in_a_pause_and_can_be_skipped(serve, visit, runs_with):
    runs_with(adaptation_s=300)
    served = serve()
    served.pace(10)
    served.begin(tests=["csf"])
    page = visit(served)
    start(page, "run")
    expect(page.get_by_role("heading", name="Adapting to the light")).to_be_visible()
    expect(page.locator(".time")).to_have_text(re.compile(r"4:[0-5]\d left"))
    page.keyboard.press("p")
    left_s = until(lambda: (run := served.state()["run"])["stage"] == "paused" and run["seconds_left"])
    time.sleep(0.3)
    expect(page.locator(".time")).to_have_text(f"{left_s // 60}:{left_s % 60:02} left")
    page.keyboard.press("p")
    assert until(lambda: (now_s := served.state()["run"]["seconds_left"]) != left_s and now_s) > left_s - 20
    page.keyboard.press("a")
    expect(page.get_by_role("heading", name="Practice")).to_be_visible()
    assert served.bench.monotonic() < 280


@pytest.mark.slow
def test_the_rows_of_a_subject_who_only_speaks_are_typed_mended_and_undone(serve, visit, runs_with, monkeypatch):
    monkeypatch.setattr(Bench, "voice", property(lambda bench: None, lambda bench, voice: None), raising=False)
    runs_with(trials=3, practice=False)
    served = serve()
    served.pace(4)
    served.begin(tests=["csf"], task="letters")
    page = visit(served)
    start(page, "run")
    page.keyboard.press("F2")
    boxes, answered = page.get_by_label("Letters typed"), page.locator("#answered")

    def row(keys):
        expect(page.locator(".pad.open")).to_be_visible()
        for key in keys.split():
            page.keyboard.press(key)

    row("c b d Enter")
    expect(boxes).to_have_text("CBD")
    expect(page.get_by_text("B is not one of these letters. Ask again for the second letter.")).to_be_visible()
    assert max(page.evaluate(BRIGHTNESS, [0.1, 0.3])) > 100  # the display is in view
    page.keyboard.press("F2")
    row("r Enter Enter")
    expect(answered).to_have_text("1")

    row("p Backspace Space z F8")
    until(lambda: served.state()["run"]["stage"] == "paused")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    page.keyboard.press("Delete")
    expect(page.get_by_text("Nothing was taken back")).to_be_visible()
    page.keyboard.press("F8")
    row("k Enter")
    expect(answered).to_have_text("2")
    row("Delete")
    expect(answered).to_have_text("1")

    expect(page.locator(".pad.open")).to_be_visible()
    said = until(lambda: served.bench.eye.spoken)
    row(" ".join(letter or "?" for letter in said) + " Enter")
    for count, keys in (("2", "h h h Enter"), ("3", "Delete"), ("2", "s v o Enter"), ("3", "Enter")):
        expect(answered).to_have_text(count)
        expect(page.get_by_role("heading", name="That was the last row")).to_be_visible(visible=count == "3")
        row(keys)
    on(page, "verdict")
    [run] = served.store.runs()
    assert [trial.response for trial in run.trials] == [list("CRD"), said, list("SVO")]
    assert [trial.response for trial in served.store.undone_trials(run.id)] == [[None, "Z", "K"], list("HHH")]
    keys = page.locator("button:visible").evaluate_all("buttons => buttons.map(button => button.ariaKeyShortcuts)")
    assert not set(keys) & set(SLOAN_LETTERS)


@pytest.mark.slow
def test_a_rings_direction_is_keyed_with_one_arrow_and_a_full_run_is_resumed(serve, visit, runs_with, monkeypatch):
    monkeypatch.setattr(Bench, "voice", property(lambda bench: None, lambda bench, voice: None), raising=False)
    runs_with(trials=2, practice=False)
    served = serve()
    served.pace(4)
    served.begin(tests=["csf"], task="rings")
    page = visit(served)
    start(page, "run")
    for key, answered in (("ArrowUp", "1"), ("Delete", "0"), ("ArrowLeft", "1"), ("ArrowDown", "2")):
        expect(page.locator(".pad.open")).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator("#answered")).to_have_text(answered)
    expect(page.get_by_role("heading", name="That was the last answer")).to_be_visible()
    with monkeypatch.context() as failing:
        failing.setattr(served.store, "finish_run", Mock(side_effect=OcubenchError("The disk is full.")))
        press(page, "Enter", "verdict")
    served.resume()
    until(lambda: served.store.runs()[0].result)
    on(page, "verdict")
    assert [trial.response for trial in served.store.runs()[0].trials] == ["left", "down"]


@pytest.mark.slow
def test_the_seat_flickers_only_after_its_warning_and_its_arrows_press_the_buttons(serve, visit):
    served = serve()
    page = start_straylight(served, visit, speed=1)
    page.keyboard.press("F2")
    expect(page.get_by_text("A demonstration")).to_be_visible()
    press(page, "Enter", "run")

    def ring():
        until(served.lit)
        return set(page.evaluate(BRIGHTNESS, [0.5, 0.1]))

    assert ring() == {0}
    page.keyboard.press("y")
    page.keyboard.press("f")
    expect(page.get_by_text("can provoke a seizure")).to_be_visible()
    assert ring() == {0}
    page.keyboard.press("y")
    until(lambda: ring() == {0, 255})

    for answered in range(2):
        first, second = until(lambda: served.state()["seat"]["phases_cd_m2"])
        time.sleep(0.3)
        page.keyboard.press("ArrowLeft" if second[1] - first[1] > second[2] - first[2] else "ArrowRight")
        assert max(page.evaluate(BRIGHTNESS, [0.02, 0.3])) < 100  # The surround, lit between trials, must not flash up.
        expect(page.locator(".practice .hit")).to_have_count(answered + 1)
    assert served.bench.eye.looks == []

    served.post("order", command="stop")
    on(page, "verdict")
    expect(page.get_by_role("button", name="Turn flicker off")).to_be_visible()
    press(page, "e", "find")
    expect(page.get_by_role("button", name="Turn flicker on")).to_be_visible()


@pytest.mark.slow
def test_a_subject_who_reverses_the_task_gets_an_explanation_a_hint_and_no_number(serve, visit):
    served = serve("virtual://?seed=1&lapse=0&reaction_ms=200&habit=reversed")
    page = start_straylight(served, visit, speed=20)
    page.keyboard.press("Enter")
    for practised in (5, 10):
        until(lambda: len(served.bench.eye.looks) == practised and served.state()["run"]["stage"] == "paused")  # noqa: B023
        expect(page.get_by_text("Explain the task again")).to_be_visible()
        page.keyboard.press("p")
    assert "weaker flicker" in until(lambda: served.state()["run"].get("hint"))
    on(page, "verdict")
    expect(page.locator(".verdict")).to_contain_text("reversed")
    expect(page.locator("#workspace")).not_to_contain_text("log s")
    page.get_by_role("button", name="Repeat").click()
    on(page, "run")
