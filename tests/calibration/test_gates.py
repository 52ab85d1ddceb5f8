"""What stops a unit that passed its daily check from measuring: an old calibration, dust, or a lamp that has died."""

import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from ocubench.calibration import clearance, records
from ocubench.calibration.check import daily_check, restore
from ocubench.calibration.lamp_test import require_working_lamps
from ocubench.calibration.lights import LEDS
from ocubench.errors import OcubenchError
from ocubench.instrument import connect
from ocubench.measurement import Operator, Request, measure, resume
from ocubench.store import Store

SCATTER = ("check", "--scatter", "--photometer", "virtual", "--port")


def run(cli, test, port, *more, status=0):
    short = ("--trials", 2) if test == "csf" else ()
    return cli(test, "--subject", "s", "--eye", "left", "--port", port, *short, *more, status=status)


@pytest.mark.slow
def test_a_first_release_calibration_opens_and_measures_nobody(cli, home):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/home/virtual-units", home / "virtual-units")
    port = "virtual://?unit=3"
    assert "0.2 off. To go on: ocubench calibrate" in cli("check", "--port", port, status=1).stderr
    for test in ("straylight", "csf", "glare"):
        assert "no longer trusted" in run(cli, test, port, status=1).stderr
    cli("certificate", "--port", port, "--output", "c.pdf")
    assert "WITHDRAWN" in PdfReader("c.pdf").pages[0].extract_text()
    cli("calibrate", "--port", port, "--photometer", "virtual")
    run(cli, "csf", port)


@pytest.mark.slow
def test_a_failed_scatter_check_bars_the_ring_on_every_computer_until_one_passes(cli, released):
    clean, dusty = "virtual://?unit=7", "virtual://?unit=7&dust=1"
    cli(*SCATTER, dusty, status=1)
    assert "failed its scatter check" in cli("check", "--port", clean).stdout
    for test in ("straylight", "glare"):
        assert "failed its scatter check" in run(cli, test, clean, "--store", "other", status=1).stderr
    assert "scatter" in cli("doctor", "--port", clean, status=1).stdout
    run(cli, "csf", clean)
    cli(*SCATTER, clean)
    with connect(clean) as instrument, Store() as store:
        assert clearance.standing(instrument, store).ring_barred is None
        clearance.require_low_scatter(instrument, released)


def test_wiping_the_unit_does_not_undo_a_failed_scatter_check(cli, released, unit, store, home):
    cli(*SCATTER, "virtual://?unit=7&dust=1", status=1)
    shutil.rmtree(home / "virtual-units")
    restore(instrument := unit(), store)
    assert "scatter check" in clearance.standing(instrument, store).ring_barred


def test_a_scatter_check_is_recorded_on_a_unit_that_holds_no_daily_check(cli, released, unit, store, home):
    (home / "virtual-units/7/last-check").unlink()
    cli(*SCATTER, "virtual://?unit=7&dust=1", status=1)
    assert records.last_check(unit(), released.id).excess_scatter_s == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("test", "source", "gain", "named"),
    [
        *(("straylight", led, 0, led.replace("_", " ").capitalize()) for led in LEDS),
        ("straylight", "right_dim", 0.6, "Right dim"),
        ("straylight", "left_dim", 30, "Left dim"),
        ("csf", "backlight", 0, "Display"),
    ],
)
def test_a_lamp_that_fails_after_the_daily_check_stops_the_next_run(unit, store, test, source, gain, named):
    instrument = unit("")
    assert daily_check(instrument, store).passed
    board = instrument.bench.board
    board.unit = board.unit.with_led(source, gain)
    with pytest.raises(OcubenchError, match=f"^{named}.* of the calibrated light"):
        measure(instrument, store, Request("007", "left", test))
    assert not store.runs()


class LampFails(Operator):
    """After four answers, the source keeps only this share of its light."""

    def __init__(self, board, source, gain):
        self.board, self.failed = board, board.unit.with_led(source, gain)

    def update(self, status):
        if len(status.run.answers) == 4:
            self.board.unit = self.failed


@pytest.mark.parametrize(
    ("test", "source", "gain", "named"),
    [
        ("straylight", "left_dim", 0, "Left dim"),
        ("straylight", "right_bright", 0.6, "Right bright"),
        ("csf", "backlight", 0.1, "Display"),
    ],
)
def test_a_lamp_that_fails_during_a_run_gives_no_result_even_once_it_is_repaired(
    checked_today, store, test, source, gain, named
):
    with connect("virtual://?seed=1&reaction_ms=200") as instrument:
        board = instrument.bench.board
        sound, request = board.unit, Request("007", "left", test, seed=1, trials=8, practice=False)
        with pytest.raises(OcubenchError, match=f"^{named}.* of the calibrated light") as refused:
            measure(instrument, store, request, LampFails(board, source, gain))
        (run,) = store.runs()
        assert (run.result, run.excluded, run.trial_count) == (None, True, 8)
        assert "resume" not in str(refused.value)
        board.unit = sound
        with pytest.raises(OcubenchError, match="Start a new one"):
            resume(instrument, store, run.id)


def test_a_run_is_not_resumed_once_a_check_has_found_a_fault(checked_today, store):
    class Stops(LampFails):
        def update(self, status):
            super().update(status)
            if len(status.run.answers) == 6:
                raise KeyboardInterrupt

    with connect("virtual://?seed=1&reaction_ms=200") as instrument:
        board = instrument.bench.board
        sound, request = board.unit, Request("007", "left", "straylight", seed=1, practice=False)
        with pytest.raises(OcubenchError, match="Interrupted"):
            measure(instrument, store, request, Stops(board, "left_dim", 0))
        assert daily_check(instrument, store).verdict == "faulty"
        board.unit = sound
        assert daily_check(instrument, store).passed
        with pytest.raises(OcubenchError, match="failed a check since"):
            resume(instrument, store, store.runs()[0].id)


def test_the_lamp_test_passes_a_cold_unit_within_a_second_and_ends_dark(released, unit):
    instrument = unit("unit=7&leak=0.05")
    board = instrument.bench.board
    board.unit, began_s = board.unit.with_led("right_dim", 1.08), board.clock.now_s
    require_working_lamps(instrument, released, LEDS)
    assert board.clock.now_s - began_s < 0.55
    assert (board.light, board.display.backlight_duty) == (None, 0)
