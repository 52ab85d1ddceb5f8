"""A screen end to end in Chromium: contrast read back, the gap at 4K, and AULCSF after each kind of calibration."""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from itertools import product
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from ocubench import csf
from ocubench.apparatus.screen import by_photometer, page, presenter, quick_match
from ocubench.apparatus.screen.picture import Painter
from ocubench.apparatus.screen.views import Showing, Timing
from ocubench.tasks import drawn_task
from tests.apparatus.screen import viewer as viewing
from tests.apparatus.screen.monitor import PANELS, Monitor, read_back
from tests.benchmarks.publish import publish, table
from tests.people.letter_populations import clinic_eye, healthy_eye, population
from tests.scenes import letter_scene

EYES, ROWS = 30, 20
GAMMAS, PIXEL_RATIOS = (1.8, 2.0, 2.2, 2.6, "srgb"), (1, 1.25, 2)
HURRIED = presenter.PRESS_RULES | {"quiet_ms": 0, "fastest_ms": 0, "alone_min_ms": 0}


def shown(seat, painter, letters, side):
    """Put one trial on the page, as the presenter does."""
    window = seat.page.window
    picture = painter.paint(letter_scene(letters, side), window.height_px)
    timing = Timing(gap_ms=0, reading_ms_per_character=0, duration_ms=60_000, **HURRIED | {"alone_min_ms": 80})
    asking = {"answers": list(drawn_task("sides" if side else "letters").answers), "row_length": len(letters)}
    view = Showing(
        rgb=painter.rgb,
        box=picture.box,
        bars=picture.bars,
        before=[],
        keyed=not side,
        **asking,
        timing=timing,
        window=window,
    )
    number = seat.page.show(view, picture.rgba.tobytes())
    seat.viewer.await_letters()
    return number, picture


def heard(seat):
    while not seat.page.window:
        seat.viewer.tab.wait_for_timeout(20)


def contrast(browser):
    painter, errors = Painter(viewing.add_screen(), 95.0), {}
    with viewing.seated(browser, pixel_ratio=1.25) as seat:
        heard(seat)
        for name, frequency in zip(csf.SLOAN_LETTERS, csf.FREQUENCIES[::2], strict=True):
            shots = {}
            for level in (0.5, 0.003, 0.01, 0.1):
                _, picture = shown(seat, painter, [csf.Letter(name, frequency, level)], "left")
                left, top, width, height = picture.box
                shots[level] = seat.viewer.screenshot()[top : top + height, left : left + width]
            for level, panel in product((0.003, 0.01, 0.1), PANELS):
                found = read_back(Monitor(panel=panel), shots[level], shots[0.5], 0.5, Monitor())
                errors.setdefault((panel, level), []).append(abs(found / level - 1))
    names = ("8-bit", "6-bit, drops the low bits", "6-bit, dithers in time", "6-bit, dithers in space")
    rows = [
        [name, *(f"{max(errors[panel, level]):.1%}" for level in (0.003, 0.01, 0.1))]
        for name, panel in zip(names, PANELS, strict=True)
    ]
    print(table(["Worst error on this panel", "At 0.3%", "At 1%", "At 10%"], rows))


@patch.object(quick_match, "_START_OFF_CODES", (1, 1))
@patch.multiple(presenter, GAP_MS=0, READING_MS_PER_CHARACTER=0, PRESS_RULES=HURRIED)
@patch.object(by_photometer, "SETTLE_S", 0)
def accuracy(browser):
    methods = {"Photometer": (viewing.calibrate_by_photometer, 0.003), "Eye": (viewing.calibrate_by_eye, 0.02)}
    found = {name: [] for name in methods}
    for number, eye in enumerate(population((healthy_eye, clinic_eye), EYES, seed=13)):
        rng = np.random.default_rng(number)
        weights = np.array((0.2126, 0.7152, 0.0722)) * rng.lognormal(0, 0.08, 3)
        white_cd_m2, black = rng.uniform(120, 350), rng.uniform(0.0005, 0.004)
        panel = PANELS[number // 2 % 3]
        monitor = Monitor(GAMMAS[number % 5], white_cd_m2, black * white_cd_m2, tuple(weights / weights.sum()), panel)
        with viewing.seated(browser, monitor=monitor, pixel_ratio=PIXEL_RATIOS[number % 3], seed=number) as seat:
            for name, (calibrate, error_sd) in methods.items():
                calibrate(seat, viewing.add_screen(gamma=None), error_sd).save()
                seat.viewer.marks.clear()
                made = viewing.start_run(seat, task="letters", trials=ROWS, seed=number)
                seat.viewer.begin()
                seat.viewer.answer_all(eye, made.done)
                run = made.result()
                gain = viewing.seen_over_stored(seat.viewer, run, "contrast")
                found[name].append((run.result.aulcsf - eye.aulcsf, gain - 1))
                print(number, name, monitor.gamma, panel, np.round(found[name][-1], 3), file=sys.stderr, flush=True)
    rows = []
    for name, pairs in found.items():
        errors, gains = np.transpose(pairs)
        bias = f"{errors.mean():+.3f} ± {errors.std(ddof=1) / np.sqrt(EYES):.3f}"
        rows.append([name, bias, f"{np.sqrt((errors**2).mean()):.3f}", f"{gains.min():+.1%} to {gains.max():+.1%}"])
    header = ["Calibration", "AULCSF bias ± its SE", "RMS error", "Contrast seen, against that stored"]
    publish("methods/stimuli.md", "accuracy", table(header, rows))


if __name__ == "__main__":
    page.LOST_S = viewing.PATIENCE_S
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["OCUBENCH_HOME"] = home
        with closing(playwright.chromium.launch(executable_path=shutil.which("chromium"))) as chromium:
            for part in (contrast, accuracy):
                if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                    part(chromium)
