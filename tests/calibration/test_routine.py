import json
import math
from dataclasses import replace
from datetime import timedelta

import pytest

from ocubench.calibration import budget, clearance, lights, stages
from ocubench.calibration.check import daily_check
from ocubench.calibration.journal import Journal
from ocubench.calibration.photometers.virtual import Virtual
from ocubench.errors import OcubenchError
from ocubench.virtual.photometer import SpotMeter
from tests.calibration.delivered import AS_DRAWN, calibrate, compensation_errors_log, letter_errors_percent

METER = stages.PROCEDURES["meter"]
LEVELS = (0.6, 1.2, 1.8, 2.2)
LETTERS = [("D", 3, 0.01), ("H", 6, 0.03), ("N", 12, 0.8)]


class Handled(Virtual):
    """The virtual meter, with something done to each reading: `change(step's name, times asked, value)`."""

    def __init__(self, instrument, change=lambda name, asked, value: value):
        super().__init__(instrument)
        self.change, self.asked, self.complaints, self.aims = change, [], [], []

    def aimed(self, aim):
        self.aims.append(aim)
        super().aimed(aim)

    def read(self, step, label, complaint):
        self.asked.append(step.name)
        self.complaints += [complaint] if complaint else []
        return self.change(step.name, self.asked.count(step.name), super().read(step, label, complaint))


def stopping_at(last):
    def change(name, asked, value):
        if name == last:
            raise KeyboardInterrupt
        return value

    return change


@pytest.mark.parametrize("number", [61, *(pytest.param(number, marks=pytest.mark.slow) for number in (62, 63))])
def test_a_calibrated_unit_delivers_what_is_asked(unit, store, number):
    instrument = unit(f"unit={number}")
    meter = Handled(instrument)
    made = calibrate(instrument, store, meter)
    assert len(meter.asked) <= len(METER.steps) + 1  # Noise may have one reading repeated.
    assert len(meter.aims) == 14
    assert instrument.bench.board.light is None
    assert clearance.cleared(instrument, store) == made
    worst_log = abs(compensation_errors_log(instrument, made, LEVELS)).max()
    # Half the target of 0.02. Of 50 units, the median is 0.006 off and the worst 0.013.
    assert worst_log < min(0.01, budget.expanded(made.evidence.log_s_budget))
    assert abs(letter_errors_percent(instrument, made, [2.6, 95], LETTERS)).max() < 3
    assert abs(compensation_errors_log(instrument, AS_DRAWN, LEVELS)).max() > 0.05


def test_the_reference_unit_is_exact(unit):
    instrument = unit("")
    assert abs(compensation_errors_log(instrument, AS_DRAWN, LEVELS)).max() < 0.0005
    assert abs(letter_errors_percent(instrument, AS_DRAWN, [95], LETTERS[1:])[:, :2]).max() < 1.5  # palette steps


def test_a_ring_that_runs_hot_is_calibrated_as_it_flickers(unit, store):
    instrument = unit()
    board = instrument.bench.board
    board.unit = replace(board.unit, droop=(0.07, *board.unit.droop[1:]))
    assert abs(compensation_errors_log(instrument, calibrate(instrument, store), LEVELS)).max() < 0.007


def test_a_six_bit_panel_is_released_only_if_the_host_dithers_for_it(unit, store):
    instrument = unit("unit=7&panel=6bit")
    with pytest.raises(OcubenchError, match=r"only 6 bits.*--six-bit"):
        calibrate(instrument, store)
    made = calibrate(instrument, store, six_bit=True)
    outcome = daily_check(instrument, store)
    assert (outcome.passed, outcome.note) == (True, None)
    faint, strong = (letter_errors_percent(instrument, made, [2.6, 95], some) for some in (LETTERS[:2], LETTERS[2:]))
    assert abs(faint).max() < 3
    assert abs(strong).max() < 3.5  # On such a panel the peak of an 80% letter just misses the 3% target.


def test_nothing_is_fitted_to_the_verification():
    fitted = {step.light for stage in METER.fitted for step in stage.steps}
    assert [step.name for stage in stages.VERIFYING for step in stage.steps if step.light in fitted] == [
        "ring_half_again"
    ]


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("dead=ring", "Ring: dead"),
        ("dead=right_dim", "Right dim LED: dead"),
        ("dead=display", "display does not answer"),
        ("crossed=1", "Crossed half fields"),
        ("leak=0.04&meter_pupil=8", "Light leak: left half"),
        ("leak=1", "Light leak: the monitor"),
        ("leak=500", "Light leak: the monitor"),
        ("meter_drift=0.05", "Photometer: .*drift"),
        ("aged=left_bright&ageing=0.7", "Left bright LED"),
    ],
)
def test_a_fault_fails_by_name_and_nothing_is_released(unit, store, fault, named):
    instrument = unit(f"unit=7&{fault}")
    with pytest.raises(OcubenchError, match=named):
        calibrate(instrument, store)
    assert instrument.bench.board.light is None
    assert not store.calibrations()
    assert "not calibrated" in clearance.standing(instrument, store).reason


@pytest.mark.parametrize(
    ("changed", "named"),
    [({"scatter": (0.0002, 0.01)}, "Own scatter"), ({"distance_mm": 900}, "Viewing distance")],
)
def test_a_badly_built_unit_fails_by_name(unit, store, changed, named):
    instrument = unit()
    instrument.bench.board.unit = replace(instrument.bench.board.unit, **changed)
    with pytest.raises(OcubenchError, match=named):
        calibrate(instrument, store)


def test_verification_catches_a_spot_that_was_partly_off_the_half(unit, store):
    instrument = unit()
    fitted = {step.name for stage in METER.fitted if stage.aim == "left" for step in stage.steps}
    meter = Handled(instrument, lambda name, asked, value: value * (0.95 if name in fitted else 1))
    with pytest.raises(OcubenchError, match=r"Left bright LED: left compensation at log s .* is \+0\.02"):
        calibrate(instrument, store, meter)


def test_a_meter_that_drifts_within_a_series_is_not_blamed_on_the_led(unit, store):
    instrument = unit()
    meter = Handled(instrument, lambda name, asked, value: value * 1.02 ** sum("bright" in n for n in meter.asked))
    with pytest.raises(OcubenchError, match=r"Photometer: it drifted"):
        calibrate(instrument, store, meter)


def test_a_unit_that_never_settles_fails(unit, store, monkeypatch):
    instrument = unit()
    board, sense = instrument.bench.board, instrument.sense_lux

    def fading():
        board.unit = board.unit.with_led("ring", 0.99)
        return sense()

    monkeypatch.setattr(instrument, "sense_lux", fading)
    with pytest.raises(OcubenchError, match="does not settle"):
        calibrate(instrument, store)


def test_failing_withdraws_the_earlier_calibration_unless_the_meter_is_at_fault(released, unit, store):
    with pytest.raises(OcubenchError, match="Photometer"):
        calibrate(unit("unit=7&meter_drift=-0.1"), store)
    assert clearance.cleared(unit(), store) == released
    with pytest.raises(OcubenchError, match="Crossed"):
        calibrate(unit("unit=7&crossed=1"), store)
    with pytest.raises(OcubenchError, match=r"withdrawn.*Crossed half fields"):
        clearance.cleared(unit(), store)


def test_slips_are_named_and_only_they_are_read_again(unit, store):
    slips = {
        "ring_outer_2": 1.02,
        "left_bright_6000": 10,
        "left_dim_2400": 1.04,
        "right_bright_24164": 0.95,
        "right_dim_14000": 1.8,
        "grey_160": 1.04,
        "right_dim_1600": 0.9,
    }
    instrument = unit()
    meter = Handled(instrument, lambda name, asked, value: value * (slips.get(name, 1) if asked == 1 else 1))
    made = calibrate(instrument, store, meter)
    assert {name for name in meter.asked if meter.asked.count(name) > 1} == {*slips, "ring_outer_1"}
    assert abs(compensation_errors_log(instrument, made, LEVELS)).max() < 0.006
    for words in ("should agree", "A typo", "off the curve", "monitor sensor disagree", "against a tolerance"):
        assert any(words in complaint for complaint in meter.complaints), words


def test_a_reading_out_of_order_is_named(unit, store):
    instrument = unit()

    def change(name, asked, value):
        return stopping_at("grey_184")(name, asked, value * (1.35 if (name, asked) == ("grey_208", 1) else 1))

    meter = Handled(instrument, change)
    with pytest.raises(OcubenchError, match="Interrupted"):
        calibrate(instrument, store, meter)
    assert ["out of order" in complaint for complaint in meter.complaints] == [True]


def test_an_interrupted_calibration_goes_on_where_it_stopped(unit, store):
    first = unit()
    with pytest.raises(OcubenchError, match=r"Interrupted\. 33 readings are kept"):
        calibrate(first, store, Handled(first, stopping_at("left_dim_2400")), meter="A")
    assert first.bench.board.light is None
    second = unit()
    with pytest.raises(OcubenchError, match="begun with the meter 'A'"):
        calibrate(second, store, meter="B")
    meter = Handled(second)
    made = calibrate(second, store, meter)
    assert meter.asked == list(METER.steps)[33:]
    assert made.evidence.photometer.startswith("A ")
    assert not Journal.open(made.unit_id, True, "meter", "", False).readings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "first_asked"),
    [("restart", "ring_inner_1"), ("age", "ring_inner_1"), ("meter", "ring_inner_1"), ("light", "left_far_dark")],
)
def test_stale_readings_are_not_resumed(unit, store, change, first_asked):
    instrument = unit()
    with pytest.raises(OcubenchError):
        calibrate(instrument, store, Handled(instrument, stopping_at("left_dark")))
    journal = Journal.open(instrument.identity.unit_id, True, "meter", "", False)
    journal.started -= timedelta(days=4 if change == "age" else 0)
    journal.save()
    instrument = unit("unit=7&ageing=0.03" if change == "light" else "unit=7")
    meter = Handled(instrument, stopping_at("left_dark"))
    meter.virtual = change != "meter"
    with pytest.raises(OcubenchError):
        calibrate(instrument, store, meter, restart=change == "restart")
    assert meter.asked[0] == first_asked


def test_a_damaged_journal_is_named(unit, store):
    instrument = unit()
    journal = Journal.open(instrument.identity.unit_id, True, "meter", "", False)
    journal.save()
    journal.path.write_text("{")
    with pytest.raises(OcubenchError, match=r"damaged.* Add --restart"):
        calibrate(instrument, store)


def test_a_reading_is_repeated_if_the_unit_restarts_under_it(unit, store):
    instrument = unit()

    def change(name, asked, value):
        if (name, asked) == ("ring_full", 1):
            with instrument.bench.lock:
                instrument.bench.board.press_reset()
        return stopping_at("left_dark")(name, asked, value)

    meter = Handled(instrument, change)
    with pytest.raises(OcubenchError, match=r"Interrupted\. 23 readings"):
        calibrate(instrument, store, meter)
    assert meter.complaints == ["The light went out during that reading. It is on again."]


def test_a_second_calibration_overwrites_nothing(released, unit, store, home):
    instrument = unit()
    clearance.cleared(instrument, store)
    second = calibrate(instrument, store, binocular=True)
    assert clearance.cleared(instrument, store).binocular and not released.binocular
    assert [kept.id for kept in store.calibrations()] == [released.id, second.id]
    in_flash = sorted((home / "virtual-units" / "7").glob("calibration-*"))
    assert [json.loads(file.read_bytes())["id"] for file in in_flash] == [released.id, second.id]


@pytest.mark.parametrize(("until_s", "stays_on"), [(70, True), (90, False)])
def test_the_light_is_held_past_its_deadline_but_not_for_ever(unit, monkeypatch, until_s, stays_on):
    instrument = unit()
    board, lamp, wait = instrument.bench.board, lights.Lamp(instrument), instrument.wait
    monkeypatch.setattr(lights, "_UNATTENDED_S", 80)
    monkeypatch.setattr(lights, "_HEARTBEAT_S", 0)
    lamp.sense_lux(lights.led("ring"))
    monkeypatch.setattr(instrument, "wait", lambda duration_ms: wait(200))  # the heartbeat moves the virtual clock

    def typing():
        with instrument.bench.lock:
            assert instrument.bench.lock.wait_for(lambda: board.clock.now_s > until_s or not board.light, 60)
            return board.light is not None, board.clock.now_s

    (lit, ended_s), vouched = lamp.hold(typing)
    assert (lit, vouched) == (stays_on, stays_on)
    assert ended_s > 70


@pytest.mark.parametrize("pupil_mm", [4, pytest.param(17, marks=pytest.mark.slow), 30])
def test_through_its_stop_any_spot_meter_calibrates_truly(unit, store, pupil_mm):
    instrument = unit(f"unit=64&meter_pupil={pupil_mm}")
    made = calibrate(instrument, store)
    assert abs(compensation_errors_log(instrument, made, LEVELS)).max() < 0.01
    # The meter's own scale is up to 2% off, and its stop's share rests on two readings.
    assert made.display.white_cd_m2[-1] == pytest.approx(instrument.bench.board.unit.white_cd_m2, rel=0.025)


@pytest.mark.parametrize(("uses_stop", "low", "high"), [(True, -0.003, 0.003), (False, 0.1, 0.4)])
def test_without_its_stop_the_eyepiece_hides_more_of_the_ring_than_of_a_half(unit, uses_stop, low, high):
    instrument, read = unit("meter_pupil=20"), {}
    meter = SpotMeter(instrument.bench)
    meter.uses_stop = uses_stop
    build = instrument.bench.board.unit.build
    aims = (("ring", "ring", 300 * build.ring_spots[0]), ("left", "left_bright", 900 * build.field_middles[0]))
    for aim, source, drawn_cd_m2 in aims:
        lights.Lamp(instrument).sense_lux(lights.led(source))
        meter.point_at(aim)
        read[aim] = meter.luminance_cd_m2() / drawn_cd_m2
    assert low < math.log10(read["left"] / read["ring"]) < high


def test_a_meter_in_foot_lamberts_is_not_blamed_on_the_unit(released, unit, store):
    instrument = unit()
    meter = Handled(instrument, lambda name, asked, value: value * (1 if name[-2] == "_" else 0.292))
    with pytest.raises(OcubenchError, match=r"Photometer: .* of what the monitor sensor sees.*cd/m²"):
        calibrate(instrument, store, meter)
    assert clearance.cleared(instrument, store) == released
