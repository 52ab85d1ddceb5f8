"""How long the console's page keeps its operator waiting, and the manual's pictures of it.

python -m tests.benchmarks.console [RUNS]
"""

import os
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from datetime import datetime
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np
from playwright.sync_api import expect, sync_playwright

from ocubench import straylight
from ocubench.measurement.trial_loop import TrialLoop
from ocubench.model import values
from ocubench.store import Store
from ocubench.virtual.subject.hands import Hands
from ocubench.virtual.unit import Unit
from tests.benchmarks.publish import DOCS, machine, publish, table
from tests.benchmarks.store import build
from tests.console.driving import SCREEN, admit, answers_shown, on, press, serving
from tests.made_up import store_of, straylight_run

# Notes the time of the first frame that shows each change. Both clocks are this computer's wall clock.
SPY = """() => {
    const now = () => (performance.timeOrigin + performance.now()) / 1000;
    window.seen = {keys: [], answers: {}, lists: [], screens: {}};
    addEventListener("keydown", () => seen.keys.push(now()), true);
    new MutationObserver((changes) => {
        const count = document.getElementById("answered")?.textContent, screen = document.body.dataset.screen;
        const listed = changes.some((change) => change.target.id === "found");
        requestAnimationFrame(() => {
            if (count) seen.answers[count] ??= now();
            if (listed) seen.lists.push(now());
            seen.screens[screen] ??= now();
        });
    }).observe(document.body, {childList: true, subtree: true});
}"""
ANSWERS = 40


def noting(owner, name, times):
    """Note when each call of a method returns."""
    method = getattr(owner, name)
    return mock.patch.object(owner, name, lambda *given: (method(*given), times.append(time.time()))[0])


def searches(page, subjects):
    waits = []
    for text in [*(f"{number:06}" for number in np.random.default_rng(0).integers(subjects, size=6)), "nobody"]:
        for character in text:
            page.evaluate("() => { seen.lists = [] }")
            page.keyboard.press(character)
            while not (seen := page.evaluate("() => seen"))["lists"]:
                time.sleep(0.1)
            waits.append(seen["lists"][0] - seen["keys"][-1])
        page.get_by_label("Subject ID").fill("")
        time.sleep(0.3)
    return waits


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


def results(page):
    press(page, "t", "results")
    time.sleep(0.2)
    seen, start_s = page.evaluate("() => seen"), time.time()
    with page.expect_download():
        page.keyboard.press("Enter")
    return [seen["screens"]["results"] - seen["keys"][-1]], [time.time() - start_s]


def add_later_visits(store, subject):
    """Both tests on both eyes, on three more days."""
    examples = {run.header.test: run for run in store.runs(subject=subject)}.values()
    with store.transaction():
        for day, eye, run in product(range(1, 4), ("left", "right"), examples):
            new = {"id": values.run_id(os.urandom(10), False), "header": replace(run.header, eye=eye)}
            new["result"] = run.result.as_dict() | {"reliable": True}
            store.add_runs([replace(run, started_at=values.timestamp(datetime(2026, 6, day)), **new)])


def waits(page, folder, run_count):
    build(folder / "large", run_count)
    with (
        Store(folder / "large") as store,
        serving("virtual://?seed=1&lapse=0&reaction_ms=300&speed=1", store) as served,
    ):
        page.goto(served.link)
        expect(page.get_by_text("Ready")).to_be_visible()
        time.sleep(5)  # the console warms up while the first subject sits down
        page.evaluate(SPY)
        found = {f"Search of {run_count:,} runs, from each key": searches(page, run_count // 4)}
        add_later_visits(store, "000122")
        admit(page, "000122")
        found["Results, against three earlier visits"], found["PDF"] = results(page)
        press(page, "b", "details")
        page.keyboard.press("Enter")
        press(page, "n", "ready")
        for step, name in enumerate(("Straylight", "Contrast")):
            served.post("step", step=step)
            time.sleep(0.5)
            reported, pressed = answers(page, served)
            found |= {f"{name} answer and fit, from the unit's report": reported, f"{name}, from the button": pressed}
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
                answers_shown(page, ANSWERS)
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


def main(run_count=100_000):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        found = waits(browser.new_page(viewport=SCREEN), Path(folder), run_count)
        lines = [
            (name, len(seconds), *(f"{1000 * value:.0f}" for value in np.quantile(seconds, [0.5, 0.95, 1])))
            for name, seconds in found.items()
        ]
        figures = table(["Wait", "Times", "Median (ms)", "95th percentile", "Longest"], lines)
        publish("methods/speed.md", "waits", f"{figures}\n\nChromium {browser.version}; {machine()}.")
        pictures(browser.new_page(viewport=SCREEN), Path(folder))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
