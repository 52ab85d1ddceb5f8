"""How long the console keeps its operator waiting in a large study, its memory, and the manual's pictures of it.

python -m tests.benchmarks.console [SUBJECTS]
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from resource import getpagesize
from unittest import mock

import numpy as np
from playwright.sync_api import expect, sync_playwright

from ocubench import straylight
from ocubench.console.instrument_worker import InstrumentWorker
from ocubench.instrument.link import Identity
from ocubench.measurement.plan import FixedPlan, Plan
from ocubench.measurement.trial_loop import TrialLoop
from ocubench.model import values
from ocubench.store import Store
from ocubench.study.protocol_file import read_protocol
from ocubench.virtual.subject.hands import Hands
from ocubench.virtual.unit import Unit
from tests.benchmarks.large_store import build_study
from tests.benchmarks.publish import DOCS, machine, publish, table
from tests.console.driving import SCREEN, STEADY_EYE, admit, answers_shown, click, on, press, serving, sign, until
from tests.made_up import store_of, straylight_run

# Notes the time of the first frame that shows each change. Both clocks are this computer's wall clock.
SPY = """() => {
    const now = () => (performance.timeOrigin + performance.now()) / 1000;
    window.seen = {inputs: [], answers: {}, lists: [], due: [], screens: []};
    const note = (event) => event.isTrusted && seen.inputs.push(now());
    for (const type of ["keydown", "click"]) addEventListener(type, note, true);
    new MutationObserver((changes) => {
        const count = document.getElementById("answered")?.textContent;
        const changed = (id) => changes.some((change) => change.target.id === id);
        requestAnimationFrame(() => {
            if (count) seen.answers[count] ??= now();
            if (changed("found")) seen.lists.push(now());
            if (changes.some((change) => change.target.className === "waiting")) seen.due.push(now());
            if (changed("screen")) seen.screens.push(now());
        });
    }).observe(document.body, {childList: true, subtree: true});
}"""
ANSWERS = 20
VISITS = 5
MEMORY_RUNS = 400


def short_runs(kind):
    usual = kind.requests
    short = {"trials": 6, "practice": False, "adaptation_s": 0}
    return mock.patch.object(kind, "requests", lambda *given: [replace(each, **short) for each in usual(*given)])


@contextmanager
def taken_for_real():
    """The study's subjects are people, whom a console on a virtual bench would not list."""
    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(Identity, "simulated", False))
        stack.enter_context(mock.patch.object(InstrumentWorker, "simulated", False))
        stack.enter_context(mock.patch.object(values, "is_virtual_unit", lambda unit_id: False))
        yield


def noting(owner, name, times):
    """Note when each call of a method returns."""
    method = getattr(owner, name)
    return mock.patch.object(owner, name, lambda *given: (method(*given), times.append(time.time()))[0])


def wait_after(page, action, shown="screens"):
    """Seconds from the last key or click of `action` to the frame that shows its new screen, or its new list."""
    action()
    latest = until(lambda: page.evaluate("(shown) => seen[shown].find((at) => at > seen.inputs.at(-1))", shown))
    return latest - page.evaluate("() => seen.inputs.at(-1)")


def begin(page):
    click(page, "No")
    question = page.get_by_role("button", name="Make it all the same")  # Asked if the visit's window is over.
    question.or_(page.locator(".banner")).wait_for()
    if question.is_visible():
        question.click()
    on(page, "ready")


def one_visit(page, subject, found):
    """Look at a subject's five visits, correct one, and measure again."""

    def key(name, screen):
        return wait_after(page, lambda: press(page, name, screen))

    for character in subject:
        found["Search, from each key"].append(wait_after(page, lambda x=character: page.keyboard.press(x), "lists"))
    found["Choosing the subject"].append(key("Enter", "details"))
    found["Results, against four earlier visits"].append(wait_after(page, lambda: click(page, "Results", "results")))
    start_s = time.time()
    with page.expect_download():
        page.keyboard.press("Enter")
    found["PDF"].append(time.time() - start_s)
    found["History"].append(key("i", "history"))
    click(page.locator(".runs tr").first, "Exclude")
    found["Excluding a run"].append(wait_after(page, lambda: sign(page, "Exclude")))
    press(page, "b", "details")
    page.get_by_label("month 12").check()
    found["Beginning the visit"].append(wait_after(page, lambda: begin(page)))
    found["Starting a test"].append(wait_after(page, lambda: page.locator("button.primary:visible").click()))
    on(page, "verdict")
    found["Ending the visit"].append(key("e", "find"))
    found["The list of those due, from that same key"].append(
        wait_after(page, page.locator(".schedule").wait_for, "due")
    )


def clicks(page, folder):
    found = defaultdict(list)
    protocol = read_protocol(folder / "study.toml")
    with Store(folder / "results.sqlite") as store:
        complete = (each.id for each in store.search_subjects("000", 999) if each.run_count == 4 * len(protocol.visits))
        subjects = list(complete)[:VISITS]
        with taken_for_real(), short_runs(FixedPlan), serving(STEADY_EYE, store, protocol) as served:
            until(lambda: served.controller.worker.status.check_due)
            page.goto(served.link)
            on(page, "check")
            page.keyboard.press("F8")
            click(page, "Done", "find")
            page.locator(".schedule").wait_for()
            page.evaluate(SPY)
            for subject in subjects:
                one_visit(page, subject, found)
    return found


def answers(page, served):
    """For each answer: the seconds until it shows, from the unit's report of it and from the button going down."""
    reported, pressed = [], []
    page.evaluate("() => { seen.answers = {} }")
    with noting(TrialLoop, "ask", reported), noting(Hands, "press", pressed):
        press(page, "Enter", "run")
        while (run := served.controller.view()["run"]) and run.get("answered", 0) < ANSWERS:
            time.sleep(0.5)
        press(page, "Escape", "verdict")
    shown = [at for count, at in page.evaluate("() => seen.answers").items() if count != "0"]
    return [[at - max(before for before in times if before < at) for at in shown] for times in (reported, pressed)]


def answer_waits(page, folder):
    found = {}
    with (
        Store(folder / "results.sqlite") as store,
        serving("virtual://?seed=1&lapse=0&reaction_ms=300&speed=1", store) as served,
    ):
        page.goto(served.link)
        expect(page.get_by_text("Passed today")).to_be_visible()
        page.evaluate(SPY)
        served.begin("simulated")
        for step, name in enumerate(("Straylight", "Contrast")):
            served.post("step", step=step)
            time.sleep(0.5)
            reported, pressed = answers(page, served)
            found |= {f"{name} answer and fit, from the unit's report": reported, f"{name}, from the button": pressed}
    return found


def memory_mb(path):
    """Resident memory after each 100 short runs. They come in visits of four, each with its results and PDF."""
    found = {}
    with short_runs(Plan), Store(path) as store, serving(STEADY_EYE, store) as served:
        for made in range(4, MEMORY_RUNS + 1, 4):
            served.post("choose", subject=f"memory {made}", new_subject=True)
            served.post("begin", epilepsy="no")
            for step in range(4):
                served.post("step", step=step)
                served.post("start")
                until(lambda: served.state()["screen"] == "verdict")
            served.post("results")
            served.http.get("report").raise_for_status()
            served.post("leave")
            if made % 100 == 0:
                found[made] = int(Path("/proc/self/statm").read_text().split()[1]) * getpagesize() / 1e6
    return found


def pictures(page, folder):
    alike = {"simulated": True, "procedure": "adaptive", "unit_id": Unit().id.hex()}
    alike["procedure_version"] = straylight.PROCEDURE_VERSION
    earlier = [
        replace(straylight_run("P-0412", log_s, eye=eye, day=day, **alike), age_years=age_years)
        for day, age_years, both in ((-399.6, 64.9, (1.09, 1.13)), (-19.6, 65.9, (1.24, 1.11)))
        for eye, log_s in zip(("right", "left"), both, strict=True)
    ]
    store = store_of(earlier, folder / "small")
    with store, serving("virtual://?seed=1&lapse=0&log_s=1.52&aulcsf=1.4", store) as served:
        page.goto(served.link)
        expect(page.get_by_text("Passed today")).to_be_visible()
        admit(page, "P-0412", "67")
        press(page, "n", "ready")
        for step in range(4):
            on(page, "ready")
            expect(page.get_by_role("button", name="Start")).to_be_enabled()
            served.pace(1 if step == 1 else 1000)  # the time left is worked out from the pace so far
            page.keyboard.press("Enter")
            if step == 1:
                answers_shown(page, 40)
                page.screenshot(path=DOCS / "images" / "console.png")
                served.pace(1000)
            on(page, "verdict")
            if step == 1:  # the other eye is the better one
                served.bench.eye.watcher = replace(served.bench.eye.watcher, log_s=1.16)
                served.bench.eye.reader = served.bench.settings.model_copy(update={"aulcsf": 1.65}).reader()
            page.keyboard.press("Enter")
        on(page, "results")
        page.screenshot(path=DOCS / "images" / "console-results.png")
        press(page, "i", "history")
        page.screenshot(path=DOCS / "images" / "console-history.png")


def main(subjects=3000):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        build_study(folder := Path(name), subjects)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with browser.new_page(viewport=SCREEN) as page:
            found = clicks(page, folder) | answer_waits(page, folder)
        lines = [
            (name, len(seconds), *(f"{1000 * value:.0f}" for value in np.quantile(seconds, [0.5, 1])))
            for name, seconds in found.items()
        ]
        figures = table([f"Wait, in a study of {subjects:,} subjects", "Times", "Median (ms)", "Longest"], lines)
        publish("methods/speed.md", "waits", f"{figures}\n\nChromium {browser.version}; {machine()}.")

        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # One that holds nothing but the console.
            memory = fresh.submit(memory_mb, folder / "results.sqlite").result()
        figures = table(["Runs", *memory], [["Memory (MB)", *(f"{mb:.0f}" for mb in memory.values())]])
        publish("methods/speed.md", "console-memory", figures)
        pictures(browser.new_page(viewport=SCREEN), folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
