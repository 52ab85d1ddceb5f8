"""A simulated person at a screen. They see Chromium's screenshots through a modelled monitor, and press keys."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from queue import Empty, SimpleQueue
from types import SimpleNamespace

import numpy as np
from PIL import Image

from ocubench.apparatus.screen import by_eye, by_photometer
from ocubench.apparatus.screen.apparatus import Screen
from ocubench.apparatus.screen.page import IDLE, Page
from ocubench.apparatus.screen.record import describe_screen
from ocubench.calibration.photometers.base import Photometer
from ocubench.measurement import Command, Operator, measure
from ocubench.model.request import Request
from ocubench.store import Store
from ocubench.virtual.subject import reading
from tests.apparatus.screen.monitor import Monitor

PATIENCE_S = 40
# The smallest screen that shows every frequency.
SIZE_PX, WIDTH_MM, DISTANCE_CM = (1000, 480), 250, 158
# The page marks each onset. That tells the viewer when to look, and nothing of what is there.
_NEXT_ONSET = """(seen) => new Promise((done) => {
  const count = () => performance.getEntriesByName("onset").length;
  if (count() > seen) return done(count());
  const observer = new PerformanceObserver(() => { observer.disconnect(); done(count()); });
  observer.observe({ type: "mark" });
  setTimeout(() => { observer.disconnect(); done(count()); }, 250);
})"""


def add_screen(gamma=2.2, white_cd_m2=220.0, distance_cm=DISTANCE_CM):
    return describe_screen("lab", WIDTH_MM, SIZE_PX[0], distance_cm, gamma, gamma and white_cd_m2)


class Viewer:
    def __init__(self, browser, link, monitor=None, pixel_ratio=1, size_px=SIZE_PX, seed=0):
        self.monitor, self.rng = monitor or Monitor(), np.random.default_rng(seed)
        self.pixel_deg = np.degrees(WIDTH_MM / SIZE_PX[0] / (10 * DISTANCE_CM))
        viewport = {"width": round(size_px[0] / pixel_ratio), "height": round(size_px[1] / pixel_ratio)}
        self.context = browser.new_context(viewport=viewport, device_scale_factor=pixel_ratio)
        self.context.set_default_timeout(1000 * PATIENCE_S)
        self.faults, self.onsets, self.marks = [], 0, []
        self.context.on("weberror", lambda error: self.faults.append(error.error))
        self.tab = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.tab)
        self.tab.goto(link)

    def close(self):
        self.context.close()
        assert not self.faults

    def screenshot(self):
        return np.asarray(Image.open(io.BytesIO(self.tab.screenshot(caret="initial"))).convert("RGB"))

    def reads(self, words):
        self.tab.get_by_text(words).wait_for()

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def begin(self):
        """Past the instructions, by the least move of a quick match that starts near its mark."""
        self.press("ArrowUp", "Enter")

    def await_letters(self, done=lambda: False):
        deadline_s = time.monotonic() + PATIENCE_S
        while not done():
            assert time.monotonic() < deadline_s, self.tab.inner_text("main")
            if (count := self.tab.evaluate(_NEXT_ONSET, self.onsets)) > self.onsets:
                self.onsets = count
                return True
        return False

    def look(self):
        """What stands above each bar."""
        picture = self.screenshot().transpose(2, 0, 1)
        marks = [x.mark for x in reading.read(picture, self.monitor.channel_cd_m2, (self.pixel_deg,) * 2).places]
        self.marks.append(marks)
        return marks

    def answer(self, observer, wait_s=0.0):
        marks = self.look()
        time.sleep(wait_s)
        if len(marks) == 1:
            kind, direction = marks[0].name.split()
            trial = SimpleNamespace(**vars(marks[0]), direction=direction, alternatives=4 if kind == "ring" else 2)
            return self.press(f"Arrow{observer.answer(trial, self.rng).capitalize()}")
        if len(marks) == 2:
            trial = SimpleNamespace(letters=[marks[0] or marks[1]], side="left" if marks[0] else "right")
            return self.press(f"Arrow{observer.answer(trial, self.rng).capitalize()}")
        names = observer.answer(SimpleNamespace(letters=marks, side=None), self.rng)
        return self.press(*(name or "Space" for name in names), "Enter")

    def answer_all(self, observer, done, wait_s=0.0):
        while self.await_letters(done):
            self.answer(observer, wait_s)

    def blend(self, error_sd=0.0):
        """Adjust the square until it is as bright as the stripes beside it, misjudged by this share. Then Enter."""
        error, moved = 1 + self.rng.normal(0, error_sd), 0
        for _ in range(3):
            picture = self.screenshot()
            y, x = (size // 2 for size in picture.shape[:2])
            cd_m2 = self.monitor.cd_m2(picture[y - 8 : y + 8])
            off = np.log(error * cd_m2[:, x + y // 3].mean() / cd_m2[:, x].mean())
            if not (presses := round(off * int(picture[y, x, 1]) / 2.3)):
                break
            self.press(*["ArrowUp" if presses > 0 else "ArrowDown"] * abs(presses))
            moved += presses
        self.press(*["ArrowUp"] * (moved == 0), "Enter")

    def centre_cd_m2(self):
        picture = self.screenshot()
        y, x = (size // 2 for size in picture.shape[:2])
        return float(self.monitor.cd_m2(picture[y - 8 : y + 8, x - 8 : x + 8]).mean())


class Watching(Operator):
    def __init__(self):
        self.order, self.notes, self.answers = Command.GO, [], ()

    def update(self, status):
        self.answers = status.run.answers
        self.notes += [status.note] if status.note else []

    def command(self):
        return self.order


@contextmanager
def seated(browser, **how):
    """A page, a viewer before it, and a thread for the host's side: Playwright must stay in this one."""
    page, host, operator = Page(), ThreadPoolExecutor(1), Watching()
    page.show(IDLE)
    with closing(Viewer(browser, page.link, **how)) as viewer:
        try:
            yield SimpleNamespace(page=page, viewer=viewer, host=host, operator=operator)
        finally:
            operator.order = Command.STOP
            host.shutdown(wait=False)
            page.close("Finished")  # While the viewer is there, or it would wait a second for them.


def start_run(seat, **options):
    """Returns the run's future."""
    request = Request("S1", "right", "csf", **({"adaptation_s": 0, "practice": False, "seed": 1} | options))

    def conduct():
        with Store() as store:
            return measure(Screen("lab", seat.page), store, request, seat.operator)

    run = seat.host.submit(conduct)
    seat.viewer.reads("Press Enter to start")
    return run


def match_by_eye(viewer, done, error_sd=0.0):
    viewer.reads("Calibrate by eye")
    viewer.press("Enter")
    answered, deadline_s = None, time.monotonic() + 5 * PATIENCE_S
    while not done():
        assert time.monotonic() < deadline_s
        title = viewer.tab.inner_text("#above").partition("\n")[0]
        if title.startswith("Match") and title != answered:
            viewer.blend(error_sd)
            answered = title
        time.sleep(0.05)


def calibrate_by_eye(seat, record, error_sd):
    made = seat.host.submit(by_eye.calibrate, record, seat.page, lambda text: None)
    match_by_eye(seat.viewer, made.done, error_sd)
    return record.with_calibration(made.result())


def calibrate_by_photometer(seat, record, error_sd):
    """The meter has the error of an ordinary colorimeter in its gain, and `error_sd` in each reading."""
    asked, read, rng = SimpleQueue(), SimpleQueue(), seat.viewer.rng
    gain = rng.uniform(0.97, 1.03)

    class Meter(Photometer):
        name = "modelled meter"

        def read(self, step, label, complaint):
            asked.put(None)
            return round(read.get(timeout=PATIENCE_S) * gain * (1 + rng.normal(0, error_sd)), 2)

    made = seat.host.submit(by_photometer.calibrate, record, seat.page, Meter(), lambda text: None)
    seat.viewer.reads("Calibrate by photometer")
    seat.viewer.press("Enter")
    while not made.done():
        try:
            asked.get(timeout=0.05)
        except Empty:
            continue
        read.put(seat.viewer.centre_cd_m2())
    return record.with_calibration(made.result())


def seen_over_stored(viewer, run, field):
    seen = [getattr(mark, field) for marks in viewer.marks for mark in marks if mark]
    stored = [letter[field] for trial in run.trials for letter in trial.stimulus["letters"]]
    return float(np.median(np.divide(seen, stored)))
