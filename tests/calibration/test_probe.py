import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from ocubench.calibration import budget, clearance, stages
from ocubench.calibration.lights import Lamp
from ocubench.calibration.photometers import probe
from ocubench.errors import OcubenchError
from ocubench.virtual.probe import ProbeModel, flawed_response
from tests.calibration.delivered import Silent, calibrate, compensation_errors_log, letter_errors_percent


@pytest.fixture
def fewer_repeats(monkeypatch):
    """Half of a calibration's readings are of its own scatter. A test that is not of accuracy needs fewer."""
    monkeypatch.setattr(probe, "_MOST_PAIRS_IN_THE_TUBE", 12)


@pytest.mark.slow
def test_a_flawed_probe_calibrates_a_unit_within_its_certificate(unit, store):
    instrument = unit("unit=61")
    instrument.bench.board.monitor.response = flawed_response(np.random.default_rng(61))
    made = calibrate(instrument, store, "probe")
    worst_log = abs(compensation_errors_log(instrument, made, (0.6, 1.2, 1.8, 2.2))).max()
    # The target itself: both sensors are flawed here, and the probe rests on three more measured lengths than a meter.
    assert worst_log < min(0.02, budget.expanded(made.evidence.log_s_budget))
    shown = abs(letter_errors_percent(instrument, made, [2.6, 95], [("D", 3, 0.02), ("N", 18, 0.8)])).max(axis=0)
    assert shown[:3].max() < 3 and shown[-1] < budget.expanded(made.evidence.luminance_budget_percent)


@pytest.mark.slow
def test_the_probe_is_the_default_and_its_readings_can_be_given_again(cli, fewer_repeats):
    port = ("--port", "virtual://?unit=5")
    made = cli("calibrate", *port, "--json").json
    assert made["evidence"]["photometer"] == "calibration probe"
    assert "Probe: colour" in "".join(page.extract_text() for page in PdfReader(made["certificate"]).pages)
    cli("certificate", *port, "--readings", "r.csv", "--output", "c.pdf")
    assert cli("calibrate", *port, "--photometer", "r.csv", "--json").json["left"] == made["left"]


@pytest.mark.parametrize("exponent", [0.99, 1.01])
def test_sums_of_lights_find_each_sensor_s_non_linearity(unit, exponent):
    instrument = unit()
    board = instrument.bench.board
    ProbeModel(instrument.bench).move_to("eyepiece")
    board.probe.response, board.monitor.response = (lambda lux: lux**exponent), float
    assert probe._exponents(Lamp(instrument)) == pytest.approx([exponent, 1], abs=0.001)


@pytest.mark.parametrize(
    ("fault", "named"),
    [("dead=probe", "--photometer typed"), ("crossed=1", "Crossed half fields"), ("dust=5", "Own scatter")],
)
def test_a_fault_fails_by_name(unit, store, fewer_repeats, fault, named):
    with pytest.raises(OcubenchError, match=named):
        calibrate(unit(f"unit=7&{fault}"), store, "probe")


@pytest.mark.slow
@pytest.mark.parametrize(("missed", "named"), [("left_far", "Line it up"), ("eyepiece", "Seat it")])
def test_a_probe_left_in_the_wrong_place_costs_no_calibration(
    released, unit, store, monkeypatch, fewer_repeats, missed, named
):
    instrument, move = unit(), ProbeModel.move_to
    monkeypatch.setattr(ProbeModel, "move_to", lambda self, place: place == missed or move(self, place))
    with pytest.raises(OcubenchError, match=f"Photometer: .*{named}"):
        calibrate(instrument, store, "probe")
    assert clearance.cleared(instrument, store) == released


def test_a_tube_that_sees_both_halves_blames_its_aim_and_costs_no_calibration(released, unit, store, fewer_repeats):
    instrument = unit()
    board = instrument.bench.board
    board.unit = replace(board.unit, build=board.unit.build.model_copy(update={"tube_crosstalk": 0.3}))
    with pytest.raises(OcubenchError, match=r"Photometer: .*Screw the scatter tube down"):
        calibrate(instrument, store, "probe")
    assert clearance.cleared(instrument, store) == released


def test_the_probe_is_moved_three_times(unit, store):
    prompts, instrument = Silent(), unit()
    prompts.confirm = prompts.say
    placed = probe.Probe(instrument, prompts)
    for _, stage in stages.PROCEDURES["probe"].steps.values():
        placed.point(stage.aim, Lamp(instrument), prompts)
    assert [words in said for words, said in zip(("lid", "LEFT", "RIGHT", "seat"), prompts.said, strict=True)] == [
        1
    ] * 4


@pytest.mark.slow
@pytest.mark.parametrize("photometer", ["probe", "virtual"])
def test_the_scatter_check_measures_dust(cli, released, home, photometer):
    asked = ("check", "--scatter", "--photometer", photometer, "--json", "--port")
    # The bounds are half of the 0.2 s units that fail a check.
    assert cli(*asked, "virtual://?unit=7").json["added_s"] == pytest.approx(0, abs=0.1)
    dusty = cli(*asked, "virtual://?unit=7&dust=1", status=1)
    assert dusty.json["added_s"] == pytest.approx(1, abs=0.1) and "Clean" in dusty.stderr
    assert dusty.json["young_eye_error_log"] == pytest.approx(0.0515, abs=0.005)
    assert not list(home.glob("calibrations/unfinished*"))


def test_dust_counts_as_straylight_until_the_unit_is_calibrated_with_it(released, unit):
    instrument = unit()
    board = instrument.bench.board
    board.unit = replace(board.unit, scatter=unit("unit=7&dust=1").bench.board.unit.scatter)
    assert compensation_errors_log(instrument, released, [0.9])[0, 0] == pytest.approx(
        -0.058, abs=0.007
    )  # the calibration's own error


def test_a_certificate_of_the_first_release_keeps_all_its_readings(cli, home):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/home/virtual-units", home / "virtual-units")
    cli("certificate", "--port", "virtual://?unit=3", "--output", "c.pdf", "--readings", "r.csv")
    assert "grey_255_duty_24" in "".join(page.extract_text() for page in PdfReader("c.pdf").pages)
    assert len(Path("r.csv").read_text(encoding="utf-8").splitlines()) == 75
