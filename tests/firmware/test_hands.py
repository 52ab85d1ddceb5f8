"""What counts as an answer, to the firmware and to the stimulus page. The simulated contacts bounce on every press."""

import pytest

from ocubench.apparatus.screen.page import STATIC
from ocubench.apparatus.screen.presenter import PRESS_RULES
from ocubench.instrument import connect
from ocubench_protocol.codes import Fault, State
from tests.bench import arm_flicker, until_ended, until_showing


@pytest.fixture
def unit():
    with connect("virtual://?subject=none") as instrument:
        yield instrument


def just_under(rule):
    """In seconds. The firmware sees a contact about 20 ms late, once it has stopped bouncing."""
    return PRESS_RULES[rule] / 1000 - 0.025


def just_over(rule):
    return PRESS_RULES[rule] / 1000 + 0.01


def taps(rest_s):
    return [("left", (0.05 + rest_s) * beat, 0.05) for beat in range(25)]


# Each press has its button, its time from the onset and its length, in seconds. A stimulus lasts 2.
AFTER_THE_ONSET = [
    ([("left", 0.4, 0.1)], "left"),
    ([("right", 0.4, 2.0)], "right"),
    ([("left", 0.4, 0.04), ("left", 0.48, 0.04), ("left", 0.56, 0.04)], "left"),
    ([("left", 0.4, 0.04), ("right", 0.55, 0.1)], "left"),
    ([("left", 0.4, 0.5), ("right", 0.7, 0.1)], "left"),
    ([("right", 1.95, 0.2)], "right"),
    ([("left", 0.17, 0.1)], "left"),
    ([("left", 0.4, 0.1), ("right", 0.4, 0.1)], "both buttons"),
    ([("left", 0.4, 0.3), ("right", 0.55, 0.1)], "both buttons"),
    ([("left", 0.4, 0.03), ("right", 0.45, 0.05)], "both buttons"),
    ([("left", 0.12, 0.1)], "too early"),
    ([("left", 2.05, 0.1)], "no press"),
    ([], "no press"),
    # Each limit that the page is given, from both sides, so the firmware must have the same one.
    ([("left", just_under("fastest_ms"), 0.1)], "too early"),
    ([("left", just_over("fastest_ms"), 0.1)], "left"),
    ([("left", 0.4, 0.03), ("right", 0.4 + just_under("alone_min_ms"), 0.1)], "both buttons"),
    ([("left", 0.4, 0.03), ("right", 0.4 + just_over("alone_min_ms"), 0.1)], "left"),
    ([("left", 0.4, 0.5), ("right", 0.4 + just_under("alone_max_ms"), 0.1)], "both buttons"),
    ([("left", 0.4, 0.5), ("right", 0.4 + just_over("alone_max_ms"), 0.1)], "left"),
]
# These are timed from when the trial is armed, and none of them is an answer.
BEFORE_THE_ONSET = [
    ([("left", 0.15 * beat, 0.05) for beat in range(12)], "no press"),
    ([("right", 0, 2.5)], "no press"),
    ([("right", 0, 10)], "button held"),
    (taps(just_under("quiet_ms")), "button held"),
    (taps(just_over("quiet_ms")), "too early"),
    ([("right", 0, just_under("held_ms") - just_over("quiet_ms"))], "no press"),
    ([("right", 0, just_over("held_ms"))], "button held"),
]
CASES = [(*case, True) for case in AFTER_THE_ONSET] + [(*case, False) for case in BEFORE_THE_ONSET]
OUTCOMES = {
    State.LEFT: "left",
    State.RIGHT: "right",
    State.BOTH: "both buttons",
    State.TOO_EARLY: "too early",
    State.NO_PRESS: "no press",
    State.HELD: "button held",
}
IN_THE_PAGE = """async ([source, timing, presses, fromOnset]) => {
  const { Trial } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  let [nowMs, lit, buttons] = [0, false, { down: [], changedMs: -Infinity }];
  const trial = new Trial(timing, 0, 500, { show: () => ((lit = true), nowMs), hide: () => (lit = false) });
  for (; !trial.answer; nowMs++) {
    const sinceS = (nowMs - (fromOnset ? (trial.onsetMs ?? Infinity) : 0)) / 1000;
    const down = presses.filter(([, atS, forS]) => atS <= sinceS && sinceS < atS + forS).map(([side]) => side);
    if (String(down) !== String(buttons.down)) buttons = { down, changedMs: nowMs };
    trial.update(nowMs, buttons);
  }
  return [trial.answer.response ?? trial.answer.outcome, lit];
}"""


@pytest.mark.parametrize(("presses", "outcome", "from_onset"), CASES)
def test_the_firmware_judges_presses(unit, presses, outcome, from_onset):
    if from_onset:
        arm_flicker(unit, duration_ms=2000)
        until_showing(unit)
    for press in presses:
        unit.bench.hands.press(*press)
    if not from_onset:
        arm_flicker(unit, duration_ms=2000)
    assert OUTCOMES[until_ended(unit).state] == outcome
    assert unit.bench.board.light is None


def test_the_stimulus_page_judges_them_alike(browser):
    source, timing = (STATIC / "press.js").read_text(encoding="utf-8"), PRESS_RULES | {"duration_ms": 2000}
    with browser.new_page() as page:
        found = [page.evaluate(IN_THE_PAGE, [source, timing, presses, from_onset]) for presses, _, from_onset in CASES]
    assert found == [[outcome, False] for _, outcome, _ in CASES]


def test_a_brush_of_a_contact_is_no_press(unit):
    arm_flicker(unit)
    until_showing(unit)
    unit.bench.hands.press("left", 0.3, 0.008)
    unit.bench.hands.press("right", 0.6, 0.1)
    assert until_ended(unit).state == State.RIGHT


def test_the_press_is_stamped_by_the_board_not_the_host(unit):
    arm_flicker(unit)
    until_showing(unit)
    unit.bench.hands.press("left", 0.2)
    unit.bench.sleep(0.34)
    assert until_ended(unit).reaction_ms == pytest.approx(203, abs=8)


def test_a_press_during_a_broken_frame_is_not_missed(unit):
    arm_flicker(unit)
    until_showing(unit)
    unit.wire.write(b"\n@cut")
    unit.bench.hands.press("right", 0.2, 0.05)
    unit.bench.sleep(0.3)
    assert until_ended(unit).state == State.RIGHT


def test_a_tremor_does_not_answer_the_next_trial(unit):
    for beat in range(12):
        unit.bench.hands.press("left", 0.15 * beat, 0.05)
    started_s = unit.bench.monotonic()
    arm_flicker(unit, duration_ms=1000)
    until_showing(unit)
    assert unit.bench.monotonic() - started_s > 0.15 * 11 + 0.05
    assert until_ended(unit).state == State.NO_PRESS


def test_a_held_button_keeps_the_stimulus_off(unit):
    lit = []
    unit.bench.board.on_light = lambda: lit.append(True)
    unit.bench.hands.press("right", 0, 10)
    arm_flicker(unit)
    assert (until_ended(unit).state, lit) == (State.HELD, [])


def test_the_subjects_stop_is_dark_at_once_latches_and_is_no_answer(unit):
    arm_flicker(unit)
    until_showing(unit)
    unit.wait(300)
    unit.bench.hands.squeeze()
    unit.report(30)
    assert unit.bench.board.light is None
    for _ in range(20):
        report = unit.report(100)
    assert (report.state, report.fault, report.buttons) == (State.BOTH, Fault.SUBJECT_STOP, 0)


@pytest.mark.parametrize("wrap_after_ms", range(400, 1300, 150))
def test_the_tick_counter_may_wrap_at_any_point_of_a_trial(wrap_after_ms):
    with connect(f"virtual://?seed=1&reaction_ms=400&uptime_ms={2**30 - wrap_after_ms}") as instrument:
        for trial_id in (1, 2):
            arm_flicker(instrument, trial_id)
            report = until_ended(instrument)
            assert report.state in (State.LEFT, State.RIGHT)
            assert report.reaction_ms == pytest.approx(404, abs=6)
            instrument.release(trial_id)
        assert report.waited_ms == pytest.approx(501, abs=3)
        assert instrument.bench.board.uptime_ms() > 2**30
