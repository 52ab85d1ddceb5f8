"""A new user sets a screen up in the console, and measures an eye with it."""

import mimetypes
import re
import webbrowser
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from ocubench.apparatus.screen import by_eye
from ocubench.apparatus.screen.page import IDLE, Page
from ocubench.measurement.plan import Plan
from ocubench.store import Store
from ocubench.study.protocol import Protocol
from ocubench.tasks.rings import Rings
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.apparatus.screen.viewer import Viewer, add_screen, match_by_eye
from tests.console.driving import SCREEN, admit, click, on, press, serving, start, until

pytestmark = pytest.mark.usefixtures("hurried")


@pytest.mark.slow
def test_from_set_up_to_a_result(browser, monkeypatch):
    monkeypatch.setattr(by_eye, "MIXES", by_eye.MIXES[:2])
    with Store() as store, serving("screen://lab", store) as served, browser.new_context(viewport=SCREEN) as context:
        faults, page = [], context.new_page()
        context.on("weberror", lambda error: faults.append(error.error))
        context.add_init_script("window.open = (link) => void (window.opened = link)")

        page.goto(served.link)
        on(page, "setup")
        page.get_by_label("Width, pixels").fill("2400")
        page.get_by_label("Card's width").fill("342.5")
        page.get_by_label("Width, pixels").fill("1,000")  # The card's width follows.
        page.get_by_label("Distance from the eyes").fill("158")
        page.keyboard.press("Enter")
        page.get_by_text("shows 1.19 to 30.9 cycles/degree").wait_for()
        assert page.get_by_label("Width of the picture").input_value() == "250"
        page.get_by_label("Distance from the eyes").fill("120")  # Not saved, so it must not pass for the distance.
        expect(page.get_by_role("button", name="Calibrate by eye")).to_be_hidden()
        page.get_by_label("Distance from the eyes").fill("158")
        click(page, "Calibrate by eye", "calibrating")
        with closing(Viewer(browser, page.evaluate("opened"))) as viewer:
            match_by_eye(viewer, lambda: served.controller.navigation.operator is None)
            on(page, "setup")
            viewer.reads("Calibrated by eye: gamma")
            page.set_viewport_size(SCREEN | {"height": 600})  # What a browser's bars leave of a small laptop.
            expect(page.get_by_role("button", name="Done")).to_be_in_viewport(ratio=1)
            click(page, "Done", "find")
            admit(page, "007", "40")
            page.get_by_text("Straylight and glare need the bench").wait_for()
            press(page, "Enter", "ready")
            expect(page.locator("main")).to_contain_text("158 cm from the screen")
            expect(page.locator(".aloud")).to_contain_text("arrow key")
            expect(page.locator("#workspace")).not_to_contain_text(re.compile("button|Epilepsy"))
            start(page, "run")
            page.get_by_text("press Enter there to start").wait_for()
            viewer.begin()
            click(page, "Already adapted: skip")
            page.goto("about:blank")  # On one laptop, nobody sees the console meanwhile.
            for _ in range(4 + 2):
                viewer.await_letters()
                viewer.answer(LetterObserver(healthy_curve(), lapse=0.0))
            viewer.await_letters()
            page.goto(served.link)
            on(page, "run")
            press(page, "Escape", "verdict")
            viewer.reads("Stopped by the operator")
            press(page, "t", "results")
        assert "Screen lab at 158 cm" in served.state()["summary"]["instruments"][0]
        assert served.http.get("report").content.startswith(b"%PDF")
        (run,) = store.runs()
        assert (run.trial_count, run.header.apparatus, run.header.luminance_cd_m2) == (2, "screen", None)
        assert served.state()["visit"]["steps"][0]["resumable"]["id"] == run.id
        add_screen(gamma=None, distance_cm=100)
        assert served.state()["visit"]["steps"][0]["resumable"] is None
        assert store.subject("007").epilepsy is None
        assert not faults


def test_the_console_refuses_flicker_on_a_screen_and_offers_the_light_that_it_has():
    add_screen(white_cd_m2=120)
    with Store() as store, serving("screen://lab", store) as served:
        served.post("choose", subject="S1")
        offered = {field["name"]: field["choices"] for field in served.state()["options"]}
        assert [level for level, _ in offered["luminance_cd_m2"]] == [60, 20]
        refusal = served.post("begin", status=400, epilepsy="no", plan={"tests": ["straylight", "csf"]})
        assert "need the bench" in refusal["problem"]


def test_a_study_runs_on_a_screen_as_far_as_the_screen_can_show_it():
    measurements = {
        "usual": {"test": "csf"},
        "glare": {"test": "csf", "luminance_cd_m2": 20, "glare_lux": 10},
        "flicker": {"test": "straylight"},
        "medium": {"test": "csf", "luminance_cd_m2": 20},
    }
    visits = [{"name": name, "measurements": [name], "window_days": [1, 9]} for name in measurements]
    del visits[0]["window_days"]
    protocol = Protocol(name="trial", site="A", measurements=measurements, visits=visits)
    add_screen(white_cd_m2=120)
    with Store() as store, serving("screen://lab", store, protocol) as served:
        served.post("choose", subject="S1")
        for visit, words in (("usual", "cannot show 95"), ("glare", "need the bench"), ("flicker", "need the bench")):
            assert words in served.post("begin", 400, epilepsy="not asked", plan={"condition": visit})["problem"]
        served.post("begin", epilepsy="not asked", confirmed=["off_protocol"], plan={"condition": "medium"})
        served.post("start")
        until(lambda: served.state()["run"].get("waiting_for"))
        served.post("order", command="stop")
        served.reach("verdict")
        add_screen(white_cd_m2=30)
        until(lambda: served.state()["monitor"]["record"]["calibration"]["white_cd_m2"] == 30)
        assert "cannot show 20" in served.post("start", 400)["problem"]


def test_the_stimulus_pages_scripts_keep_their_type_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")
    page = Page()
    script = httpx.get(f"{page.link.replace('?token=', '')}/static/main.js", trust_env=False)
    page.close("Finished")
    assert script.headers["content-type"].startswith("text/javascript")


def test_the_link_on_a_browsers_command_line_holds_no_token_and_works_once(monkeypatch):
    opened = SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    page = Page(opens_browser=True)
    page.show(IDLE)
    link = opened.get(timeout=10)
    first, second = (httpx.get(link, trust_env=False, follow_redirects=True) for _ in range(2))
    page.close("Finished")
    assert page.link.partition("token=")[2] not in link
    assert (first.status_code, str(first.url), second.status_code) == (200, page.link, 401)


@pytest.mark.slow
def test_one_person_goes_from_eye_to_eye_on_the_stimulus_page(browser, monkeypatch):
    monkeypatch.setattr(
        Plan,
        "requests",
        lambda *given, usual=Plan.requests: [replace(x, seed=1, trials=36, adaptation_s=0) for x in usual(*given)],
    )
    monkeypatch.setattr(
        Rings, "scene", lambda task, trial, scene=Rings.scene: shown.append(trial) or scene(task, trial)
    )
    add_screen()
    shown, eye, rng = [], LetterObserver(healthy_curve(), lapse=0.0), np.random.default_rng(1)
    with (
        Store() as store,
        serving("screen://lab", store) as served,
        closing(Viewer(browser, served.state()["monitor"]["link"])) as viewer,
    ):
        served.post("choose", subject="me")
        proposed = {field["name"]: field["value"] for field in served.state()["options"]}
        assert proposed["task"] == "rings" and "start_log_c" not in proposed
        served.post("begin", epilepsy="not asked", plan={"tests": ["csf"], **proposed})
        served.post("start")
        viewer.reads("Cover the left eye")
        viewer.begin()
        for _ in range(4):
            viewer.await_letters()
            viewer.press("ArrowUp")
        while viewer.await_letters(lambda: served.controller.navigation.screen == "verdict"):
            viewer.press(f"Arrow{eye.answer(shown[-1], rng).capitalize()}")
        viewer.reads("95% interval")
        assert len(shown) > 36 + 8  # The failed practice was given again, with nobody at the console.
        expect(viewer.tab.locator("#below p").last).to_contain_text("Press Enter for the next test")  # The bold line.
        viewer.press("Enter")
        viewer.reads("Cover the right eye")
        served.post("order", command="stop")
        served.reach("verdict")
        viewer.reads("Stopped by the operator")
        served.post("leave")
        served.state()
        viewer.reads("No test is running")
