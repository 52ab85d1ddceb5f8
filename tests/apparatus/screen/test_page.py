"""The stimulus page in Chromium, as a subject meets it."""

import json
import subprocess
import sys
import time
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest

from ocubench.apparatus.screen import by_eye, presenter, quick_match
from ocubench.apparatus.screen.picture import Painter
from ocubench.definitions.formatter import NO_LUMINANCE, describe
from ocubench.errors import OcubenchError, Stopped
from ocubench.model.visit import Measurement
from ocubench.store import Store
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, parabola_curve
from tests.apparatus.screen.monitor import Monitor
from tests.apparatus.screen.viewer import (
    PATIENCE_S,
    SIZE_PX,
    Viewer,
    add_screen,
    calibrate_by_eye,
    calibrate_by_photometer,
    seen_over_stored,
    start_run,
)

EYE = LetterObserver(healthy_curve(), lapse=0.0)


def until(condition, viewer):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s
        viewer.tab.wait_for_timeout(20)


@pytest.mark.slow
def test_a_run_by_the_public_commands_alone(browser, cli):
    size = ("--width-mm", 250, "--width-px", 1000, "--distance-cm", 158)
    cli("screen", "add", "lab", *size, "--gamma", 2.2, "--white", 220)
    words = "csf --port screen://lab --no-browser --subject 007 --eye left --trials 3 --adapt 0 --json"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "ocubench", *words.split()], text=True, **pipes) as command:
        try:
            with closing(Viewer(browser, command.stderr.readline().strip(), pixel_ratio=1.25)) as viewer:
                viewer.reads("Cover the right eye")
                viewer.blend()
                viewer.answer_all(EYE, lambda: command.poll() is not None, wait_s=0.15)
                viewer.reads("Finished")
                viewer.reads("too few answers")
            run = json.loads(command.stdout.read())
        finally:
            command.kill()
    assert len(viewer.marks) == 4 + 3
    assert (run["apparatus"], run["calibration_kind"], run["simulated"]) == ("screen", "stated", False)
    assert (run["trials"], run["luminance_cd_m2"]) == (3, 95)
    assert "Screen lab at 158 cm" in cli("report", "--json").json["instruments"][0]
    assert "has no certificate" in cli("certificate", run["calibration_id"], status=2).stderr


@pytest.mark.parametrize("pixel_ratio", [1.25, *(pytest.param(ratio, marks=pytest.mark.slow) for ratio in (1, 1.5, 2))])
def test_the_hosts_pixels_are_shown_one_to_one_and_nothing_else_is(sit, hurried, monkeypatch, pixel_ratio):
    painted, paint = [], Painter.paint
    monkeypatch.setattr(Painter, "paint", lambda *given: painted.append(paint(*given)) or painted[-1])
    add_screen()
    seat = sit(pixel_ratio=pixel_ratio)
    start_run(seat)
    seat.viewer.begin()
    seat.viewer.await_letters()
    shot = seat.viewer.screenshot()[:, : SIZE_PX[0]]
    expected, (left, top, width, height) = np.full_like(shot, shot[0, 0]), painted[-1].box
    expected[top : top + height, left : left + width] = painted[-1].rgba[..., :3]
    for left, top, width, height in painted[-1].bars:
        expected[top : top + height, left : left + width] = 0
    assert np.count_nonzero(shot != expected) == 0
    assert not seat.viewer.tab.inner_text("body").strip()


@pytest.mark.slow
def test_an_eye_is_measured_after_calibration_by_eye(sit, hurried, monkeypatch):
    monkeypatch.setattr(by_eye, "MIXES", by_eye.MIXES[:3])
    seat = sit(monitor=Monitor(gamma=2.6, panel="in time"), pixel_ratio=2)
    calibrate_by_eye(seat, add_screen(gamma=None), error_sd=0.01).save()
    made = start_run(seat, task="letters", trials=14)
    seat.viewer.blend()
    seat.viewer.answer_all(EYE, made.done)
    run = made.result()
    # The viewer reads pixels to a percent or two. Three matches, each misjudged and from a random start, add the rest.
    assert seen_over_stored(seat.viewer, run, "contrast") == pytest.approx(1, abs=0.04)
    assert seen_over_stored(seat.viewer, run, "frequency") == pytest.approx(1, abs=0.02)
    assert run.result.aulcsf == pytest.approx(EYE.aulcsf, abs=0.15)  # About 2 SD after 14 rows.
    assert (run.header.luminance_cd_m2, run.header.calibration_kind) == (None, "eye")
    assert NO_LUMINANCE in describe(Measurement.of_run(run)).remarks


@pytest.mark.slow
def test_calibration_by_photometer_reads_the_page(sit, hurried):
    seat = sit(monitor=Monitor(gamma="srgb", white_cd_m2=160))
    calibrate_by_photometer(seat, add_screen(gamma=None), error_sd=0.002).save()
    made = start_run(seat, trials=3)
    seat.viewer.blend()
    seat.viewer.answer_all(EYE, made.done)
    assert seen_over_stored(seat.viewer, made.result(), "contrast") == pytest.approx(1, abs=0.02)
    # The screen is too dim for the usual 95, and the meter's gain may be 3% off.
    assert made.result().header.luminance_cd_m2 == pytest.approx(80, rel=0.04)


def test_a_wrong_gamma_fails_the_quick_match_at_any_distance_and_enter_alone_never_passes(sit, hurried, monkeypatch):
    monkeypatch.setattr(quick_match, "_START_OFF_CODES", (8, 14))
    seat = sit(monitor=Monitor(gamma=1.8))
    for distance_cm in (158, 159):
        record = add_screen(gamma=2.2, distance_cm=distance_cm)
        made = start_run(seat)
        seat.viewer.press("Enter")
        seat.viewer.reads("Blend it in first")
        seat.viewer.blend()
        with pytest.raises(OcubenchError, match="not as it was calibrated"):
            made.result(PATIENCE_S)
        seat.viewer.reads("not as it was calibrated")
    with Store() as store:
        assert [check.result["verdict"] for check in store.checks()] == ["faulty"] * 2
        assert quick_match.last_match(add_screen(distance_cm=160), store) == store.checks(record.port)[-1]
    assert not seat.viewer.await_letters(iter([False, True]).__next__)


def test_the_quick_match_is_asked_for_once_a_day_and_on_a_changed_display(sit, hurried, clock):
    add_screen()
    seat = sit()
    viewer, asked = seat.viewer, []
    for days, hdr in ((0, False), (0, False), (0, True), (1, True)):
        clock(timedelta(days=days))
        viewer.tab.evaluate("(hdr) => void (window.matchMedia = (q) => ({matches: hdr && q.includes('range')}))", hdr)
        made = start_run(seat, trials=1)
        viewer.begin()
        if (days, hdr) == (0, True):
            viewer.reads("blend the square")
            viewer.begin()
        viewer.answer_all(EYE, made.done)
        viewer.reads("That test is finished")
        with Store() as store:
            asked.append(len(store.checks()))
    assert asked == [1, 1, 2, 3]


def test_the_screen_is_kept_awake_while_a_test_is_on_show(sit, hurried):
    add_screen()
    seat = sit()
    seat.viewer.tab.evaluate(
        "window.locks = 0; navigator.wakeLock.request = async () => (locks++, {release: async () => locks--}); 0"
    )
    made = start_run(seat, trials=1)
    seat.viewer.begin()
    seat.viewer.await_letters()
    assert seat.viewer.tab.evaluate("locks") == 1
    seat.viewer.answer(EYE)
    made.result(PATIENCE_S)
    until(lambda: seat.viewer.tab.evaluate("locks") == 0, seat.viewer)


def test_a_wrong_gamma_or_distance_shows_in_what_the_eye_sees(sit, hurried):
    add_screen(gamma=2.2, distance_cm=126)
    seat = sit(monitor=Monitor(gamma=1.8))
    made = start_run(seat, trials=3)
    seat.viewer.begin()
    seat.viewer.answer_all(EYE, made.done)
    assert seen_over_stored(seat.viewer, made.result(), "contrast") == pytest.approx(1.8 / 2.2, rel=0.02)
    assert seen_over_stored(seat.viewer, made.result(), "frequency") == pytest.approx(158 / 126, rel=0.02)


def test_a_changed_page_voids_the_trial_until_it_is_put_right(sit, hurried):
    add_screen()
    seat = sit()
    viewer, made = seat.viewer, start_run(seat, trials=1)

    def metrics(width, height, ratio, screen=None):
        screen_width, screen_height = screen or (width, height)
        size = {"width": width, "height": height, "screenWidth": screen_width, "screenHeight": screen_height}
        viewer.devtools.send("Emulation.setDeviceMetricsOverride", size | {"deviceScaleFactor": ratio, "mobile": False})

    def hide(hidden):
        viewer.tab.evaluate(f"Object.defineProperty(document, 'hidden', {{value: {hidden}, configurable: true}})")

    def send(event):
        viewer.tab.evaluate(f"dispatchEvent(new Event('{event}'))")

    def usual():
        metrics(*SIZE_PX, 1)

    viewer.begin()
    for words, spoil, mend in [
        ("zoom", lambda: metrics(800, 384, 1.25), usual),
        ("zoom", lambda: metrics(800, 384, 1.25), lambda: viewer.press("Enter")),
        ("zoom", usual, lambda: viewer.press("Enter")),
        ("1280 pixels wide", lambda: metrics(1280, 480, 1), usual),
        ("another monitor", lambda: metrics(1000, 600, 1), usual),
        ("hidden", lambda: hide("true"), lambda: hide("false")),
        (
            "link to ocubench is lost",
            lambda: viewer.context.set_offline(True),
            lambda: viewer.context.set_offline(False),
        ),
        ("is paused", lambda: viewer.press("Escape"), lambda: viewer.press("Enter")),
        ("keys no longer reach", lambda: send("blur"), lambda: send("focus")),
    ]:
        viewer.await_letters()
        spoil()
        viewer.reads(words)
        if "keys" not in words:
            viewer.press("ArrowLeft")
        mend()
    viewer.await_letters()
    viewer.tab.reload()
    viewer.onsets = 0
    viewer.await_letters()
    assert not seat.operator.answers
    viewer.press("ArrowRight")
    assert [trial.response for trial in made.result(PATIENCE_S).trials] == ["right"]


def test_another_resolution_never_starts_and_q_ends_the_run(sit, hurried):
    add_screen()
    seat = sit(size_px=(1250, 600), pixel_ratio=1.25)
    made = start_run(seat)
    seat.viewer.begin()
    seat.viewer.reads("This monitor is 1250 pixels wide, but screen lab has 1000")
    seat.viewer.press("q")
    with pytest.raises(Stopped):
        made.result(PATIENCE_S)


@pytest.mark.slow
def test_early_double_and_held_presses_are_no_answers_but_a_gamepads_is(sit, hurried, monkeypatch):
    rules = {"fastest_ms": 1200, "held_ms": 200, "alone_min_ms": 1000, "alone_max_ms": 1000}
    monkeypatch.setattr(presenter, "PRESS_RULES", presenter.PRESS_RULES | rules)
    add_screen()
    seat = sit()
    viewer, made, keyboard = seat.viewer, start_run(seat, trials=1), seat.viewer.tab.keyboard
    viewer.begin()
    viewer.await_letters()
    viewer.press("ArrowLeft")
    viewer.await_letters()
    keyboard.down("ArrowLeft")
    viewer.press("ArrowRight")
    until(lambda: any("held down" in note for note in seat.operator.notes), viewer)
    keyboard.up("ArrowLeft")
    viewer.await_letters()
    viewer.tab.wait_for_timeout(rules["fastest_ms"])
    viewer.tab.evaluate("navigator.getGamepads = () => [null, {buttons: [{pressed: false}, {pressed: true}]}]")
    (trial,) = made.result(PATIENCE_S).trials
    assert trial.response == "right"
    assert trial.reaction_ms >= rules["fastest_ms"]
    assert all(any(words in note for note in seat.operator.notes) for words in ("too soon", "Both buttons"))


def test_a_typed_row_can_be_taken_back_and_a_wrong_letter_holds_its_place(sit, hurried):
    add_screen()
    seat = sit()
    made = start_run(seat, task="letters", trials=2)
    seat.viewer.begin()
    for keys in ("k k k Enter", "u", "c d Enter h Backspace Space Enter", "z b s Enter v n Enter"):
        seat.viewer.await_letters()
        seat.viewer.press(*keys.split())
    assert [list(trial.response) for trial in made.result(PATIENCE_S).trials] == [["C", "D", None], ["Z", "V", "S"]]


@pytest.mark.parametrize("task", ["rings", "gratings"])
def test_a_viewer_finds_the_direction_in_the_pixels_and_presses_its_arrow(sit, hurried, task):
    add_screen()
    seat = sit()
    made = start_run(seat, task=task, trials=6)
    seat.viewer.begin()
    seat.viewer.answer_all(LetterObserver(parabola_curve(2000, 4, 9, 0.1), lapse=0.0), made.done)
    assert [trial.response for trial in made.result().trials] == [x.stimulus["direction"] for x in made.result().trials]


@pytest.mark.slow
def test_a_ring_is_taken_back_in_the_gap_on_any_layout_and_a_latched_pad_blocks_nothing(sit, hurried, monkeypatch):
    monkeypatch.setattr(presenter, "GAP_MS", 400)
    add_screen()
    seat = sit()
    viewer, made = seat.viewer, start_run(seat, task="rings", trials=2)
    viewer.tab.evaluate(
        "window.cross = Array.from({length: 16}, (_, at) => ({pressed: at === 14}));"
        "navigator.getGamepads = () => [{index: 0, buttons: cross}]"
    )
    viewer.begin()
    viewer.await_letters()
    viewer.press("ArrowLeft")
    viewer.tab.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: '\u0433', code: 'KeyU'}))")
    viewer.reads("The last answer was taken back")
    viewer.await_letters()
    viewer.press("ArrowUp")
    viewer.await_letters()
    viewer.tab.evaluate("cross[13].pressed = true")
    assert [trial.response for trial in made.result(PATIENCE_S).trials] == ["up", "down"]
    assert not any("held" in note for note in seat.operator.notes)
