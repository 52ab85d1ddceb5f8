import gc
import weakref

import pytest

from ocubench.apparatus.bench import Bench
from ocubench.definitions import run_test, scoring
from ocubench.errors import OcubenchError
from ocubench.instrument import connect, link
from ocubench.measurement import UNDO, Command, Operator, Request, Stopped, measure, resume
from ocubench.measurement.recording import record, replay
from ocubench.model import values
from ocubench.store import Store
from tests.instrument.faults import FaultyWire, Instrument

pytestmark = pytest.mark.usefixtures("checked_today")


class Script(Operator):
    """Calls `act(status)` at every update, and keeps them."""

    def __init__(self, act=lambda status: None):
        self.act, self.statuses, self.next_command = act, [], Command.GO

    def update(self, status):
        self.statuses.append(status)
        self.next_command = self.act(status) or self.next_command

    def command(self):
        return self.next_command


@pytest.fixture
def store():
    with Store(":memory:") as opened:
        yield opened


@pytest.fixture
def unit():
    with connect("virtual://?seed=1&reaction_ms=200") as instrument:
        yield instrument


@pytest.fixture
def taken_for_real(monkeypatch):
    monkeypatch.setattr(link.Identity, "simulated", False)


def asked(test="straylight", **fields):
    return Request("007", "left", test, **{"seed": 1, "trials": 6} | fields)


@pytest.mark.parametrize("answer", [None, "", "yes", "unsure", "n", "no idea"])
def test_only_a_clear_no_allows_flicker(unit, store, taken_for_real, answer):
    lit = []
    unit.bench.board.on_light = lambda: lit.append(True)
    with pytest.raises(OcubenchError, match="seizure"):
        measure(unit, store, asked(epilepsy=answer))
    assert not lit and not store.runs()


@pytest.mark.parametrize("test", ["straylight", "csf"])
def test_a_finished_run_frees_its_estimator_without_the_garbage_collector(unit, store, test):
    estimators = weakref.WeakSet()
    operator = Operator()
    operator.update = lambda status: estimators.add(status.run)
    gc.disable()
    try:
        measure(unit, store, asked(test, practice=False), operator)
        assert not estimators
    finally:
        gc.enable()


def test_a_real_subject_adapts_for_five_minutes_in_dim_light(unit, store, taken_for_real):
    run_test("csf").warm_up()  # Time spent compiling would count towards the five minutes.
    operator = Script(lambda status: Command.SKIP_ADAPTATION if (status.seconds_left or 999) < 297 else None)
    run = measure(unit, store, asked("csf", luminance_cd_m2=2.62, trials=1), operator)
    adapting = [status.seconds_left for status in operator.statuses if status.stage == "adapting" and not status.note]
    assert adapting[0] == 300 and len(adapting) == pytest.approx(75, abs=3) and not run.header.simulated


def test_practice_is_not_part_of_the_run_and_the_result_can_be_scored_again(unit, store):
    run = measure(unit, store, asked(epilepsy=" No\n"))
    assert len(run.trials) == 6 and len(unit.bench.eye.looks) == 11
    assert values.agree(scoring.rescore(run).as_dict(), run.result.as_dict())
    assert run.header.simulated and run.header.calibration_id and run.header.firmware_version


def test_each_trial_is_committed_before_the_next_is_shown(unit, store):
    board, notice, seen = unit.bench.board, unit.bench.board.on_light, []
    board.on_light = lambda: (notice(), board.light and seen.extend(run.trial_count for run in store.runs()))
    measure(unit, store, asked(practice=False))
    assert seen == [0, 1, 2, 3, 4, 5] + [6] * 5  # the closing lamp test lights each LED once


@pytest.mark.parametrize("how", ["operator", "subject", "ctrl-c"])
def test_a_stop_keeps_the_answers_and_the_run_can_be_resumed(unit, store, how):
    def stop(status):
        if len(status.run.answers) == 3 and not stopped:
            stopped.append(how)
            if how == "ctrl-c":
                raise KeyboardInterrupt
            return Command.STOP if how == "operator" else unit.bench.hands.squeeze()
        return None

    stopped = []
    with pytest.raises(Stopped, match="ocubench resume"):
        measure(unit, store, asked(), Script(stop))
    (run,) = store.runs()
    assert (run.status, run.trial_count, unit.bench.board.light) == ("unfinished", 3, None)
    unit.bench.sleep(1)
    with connect("virtual://?seed=1&reaction_ms=200") as other:
        assert resume(unit, store, run.id).result == measure(other, store, asked()).result
    with pytest.raises(OcubenchError, match="is finished"):
        resume(unit, store, run.id)


def test_an_error_in_the_program_leaves_the_unit_dark_too(unit, store):
    with pytest.raises(ZeroDivisionError):
        measure(unit, store, asked("csf", glare=True), Script(lambda status: status.run.answers and 1 / 0))
    assert (unit.bench.board.light, unit.bench.board.display.backlight_duty) == (None, 0)


def test_a_pause_is_dark_and_loses_nothing(unit, store):
    def pause(status):
        if status.stage == "paused":
            lights.append(unit.bench.board.light)
            return Command.GO if len(lights) > 50 else None
        return Command.PAUSE if len(status.run.answers) == 2 and not lights else None

    lights = []
    assert len(measure(unit, store, asked(), Script(pause)).trials) == 6
    assert lights == [None] * 51


def test_no_press_is_never_an_answer(store):
    operator = Script()
    with connect("virtual://?subject=none") as instrument, pytest.raises(Stopped, match="No answer came"):
        measure(instrument, store, asked(practice=False), operator)
    assert store.runs()[0].trial_count == 0
    assert sum("No answer" in (status.note or "") for status in operator.statuses) == 2


@pytest.mark.parametrize("task", ["sides", "letters"])
def test_a_frozen_board_is_never_scored_as_not_seen(store, task):
    class Typist(Operator):
        def typed(self):
            freeze()
            return [None, None, None]

    def freeze():
        board.watchdog_start(10**9)
        board.frozen_until_s = 1e9

    with connect("virtual://?subject=none") as instrument, pytest.raises(OcubenchError, match="No ocubench answers"):
        board = instrument.bench.board
        board.clock.after(1.0, freeze)
        measure(instrument, store, asked("csf", task=task, practice=False), Typist())
    assert store.runs()[0].trial_count == 0


def test_a_display_that_comes_loose_stops_the_run(unit, store):
    def loosen(status):
        unit.bench.board.display.connected = len(status.run.answers) < 2

    with pytest.raises(OcubenchError, match="ribbon cable"):
        measure(unit, store, asked("csf"), Script(loosen))
    assert store.runs()[0].trial_count == 2


def test_typed_rows_with_dont_know_and_undo(store):
    class Typist(Operator):
        rows = iter([UNDO, ["C", None, "K"], ["O", "O", "O"], UNDO, [None, "D", "H"], ["Z", "V", "S"]])

        def typed(self):
            return next(self.rows)

    with connect("virtual://?subject=none") as instrument:
        run = measure(instrument, store, asked("csf", task="letters", trials=3, practice=False), Typist())
    assert [trial.response for trial in run.trials] == [["C", None, "K"], [None, "D", "H"], ["Z", "V", "S"]]
    assert values.agree(scoring.rescore(run).as_dict(), run.result.as_dict())


@pytest.mark.parametrize("fields", [{}, {"test": "csf", "task": "letters", "seed": None}])
def test_a_recording_replays_with_its_faults(store, tmp_path, fields):
    wire, tape = FaultyWire(seed=1), tmp_path / "run.tape"
    wire.plan = {30: "corrupt", 60: "hang-up", 90: "reset", 120: "drop"}.get
    run = record(Bench(Instrument(wire)), store, asked(language="es", **fields), Operator(), tape)
    assert store.subject("007").language == "es"
    assert wire.faults == 4 and '"007"' not in tape.read_text()
    again = replay(tape)
    assert (again.result, again.trials) == (run.result, run.trials)

    whole = tape.read_text()
    tape.write_text(whole.replace('"go"', '"gn"', 1))
    with pytest.raises(OcubenchError, match="is damaged"):
        replay(tape)

    tape.write_text(whole[:-500])
    with pytest.raises(OcubenchError, match="ends before the run"):
        replay(tape)


@pytest.mark.parametrize("lux", [2.0, 10.0])
def test_a_fixed_glare_is_delivered_recorded_and_resumed(unit, store, lux):
    def stop(status):
        lights.extend([unit.bench.board.light.mean_cd_m2[0]] if status.run.answers else [])
        return Command.STOP if status.run.answers else None

    lights = []
    with pytest.raises(Stopped):
        measure(unit, store, asked("csf", luminance_cd_m2=3, glare_lux=lux, trials=2, practice=False), Script(stop))
    assert 0.07087 * lights[0] == pytest.approx(lux, rel=0.03)  # The ring's projected solid angle, 5 to 10 degrees.
    header = resume(unit, store, store.runs()[0].id).header
    assert (header.glare_lux, header.luminance_cd_m2) == (lux, 3)
    with pytest.raises(OcubenchError, match="cannot give 500 lux"):
        measure(unit, store, asked("csf", glare_lux=500))
