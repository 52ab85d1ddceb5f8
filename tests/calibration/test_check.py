import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from ocubench.calibration import clearance, records
from ocubench.calibration.check import daily_check, restore
from ocubench.errors import OcubenchError
from ocubench.measurement import Request, measure
from ocubench.store import Store
from tests.calibration.delivered import calibrate


def assert_measures_nobody(instrument, store, why):
    for test in ("straylight", "csf"):
        with pytest.raises(OcubenchError, match=why):
            measure(instrument, store, Request("007", "left", test))
    assert not store.runs()
    assert not clearance.standing(instrument, store).may_measure


def checked(instrument, calibration, hours_ago):
    when = datetime.now(UTC) - timedelta(hours=hours_ago)
    records.write_check(instrument, records.LastCheck(calibration_id=calibration.id, checked_at=when, verdict="passed"))


def test_the_reference_unit_passes(unit, store):
    outcome = daily_check(unit(""), store)
    assert outcome.passed
    assert max(abs(drift.percent) for drift in outcome.drifts) < 0.1


def test_a_unit_brings_its_record_to_another_computer(released, unit, store):
    instrument = unit()
    checked(instrument, released, hours_ago=30)
    before = clearance.standing(instrument, store)
    assert (before.may_measure, before.due, before.checked_today) == (True, str(released.due), False)
    assert records.stored(store, released.id) == released
    assert daily_check(instrument, store).passed
    after = clearance.standing(instrument, store)
    assert (after.last_verdict, after.checked_today) == ("passed", True)


def test_an_uncalibrated_unit_measures_nobody(unit, store):
    assert_measures_nobody(unit(), store, "not calibrated")


def test_a_unit_with_another_s_record_measures_nobody(released, unit, store, home):
    shutil.copytree(home / "virtual-units" / "7", home / "virtual-units" / "8")
    assert_measures_nobody(unit("unit=8"), store, f"holds the calibration of unit {released.unit_id}")


@pytest.mark.parametrize("text", ["{", "[]", '{"unit_id": "7669727400000007"}'])
def test_a_damaged_record_measures_nobody(unit, store, text):
    instrument = unit()
    records.write(instrument, text)
    assert_measures_nobody(instrument, store, "damaged")


def test_an_overdue_unit_measures_nobody(released, unit, store):
    instrument = unit()
    records.write(instrument, released.model_copy(update={"due": date.today() - timedelta(1)}).model_dump_json())
    assert_measures_nobody(instrument, store, "was due on")


@pytest.mark.parametrize(
    ("ageing", "named"),
    [
        ("aged=left_dim&ageing=0.03", r"tolerance: left dim LED ÷ ring -3\.0%"),
        ("aged=ring&ageing=0.04", r"tolerance: ring against the half fields -4\.0% \(tolerance 2\.3%\)\."),
        ("aged=backlight&ageing=0.15", r"tolerance: display luminance -15\.0%"),
    ],
)
def test_drift_stops_measurement_on_every_computer(released, unit, store, tmp_path, ageing, named):
    assert daily_check(unit(f"unit=7&{ageing}"), store).verdict == "drifted"
    assert clearance.standing(unit(), store).last_verdict == "drifted"
    with Store(tmp_path / "elsewhere.sqlite") as elsewhere:
        assert_measures_nobody(unit(), elsewhere, named)


def test_only_a_new_calibration_ends_the_stop(released, unit, store):
    instrument = unit("unit=7&ageing=0.04")
    daily_check(instrument, store)
    for remedy in (daily_check, restore):
        with pytest.raises(OcubenchError, match="withdrawn"):
            remedy(unit(), store)
    calibrate(instrument, store)
    assert daily_check(instrument, store).passed
    assert clearance.standing(instrument, store).may_measure


def test_a_changed_gamma_is_drift(released, unit, store):
    instrument = unit()
    board = instrument.bench.board
    board.unit = replace(board.unit, gammas_rgb=tuple(1.05 * gamma for gamma in board.unit.gammas_rgb))
    assert "display contrast" in daily_check(instrument, store).reason


def test_small_drift_is_measured_and_passes(released, unit, store):
    outcome = daily_check(unit("unit=7&aged=right_bright&ageing=0.015"), store)
    assert outcome.passed
    moved = {drift.name: drift.percent for drift in outcome.drifts if abs(drift.percent) > 0.3}
    assert moved == {"right bright LED ÷ ring": pytest.approx(-1.5, abs=0.05)}


def test_a_cold_unit_is_warmed_before_it_is_condemned(released, unit, store):
    instrument = unit()
    board = instrument.bench.board
    warm, board.unit = board.unit, board.unit.with_led("ring", 1.04)
    assert daily_check(instrument, store, say=lambda text: setattr(board, "unit", warm)).passed


@pytest.mark.parametrize(("fault", "named"), [("leak=1", "Light leak"), ("dead=left_bright", "Left bright LED")])
def test_a_fault_stops_measurement_in_every_store_until_a_check_passes(released, unit, store, fault, named):
    assert daily_check(unit(f"unit=7&{fault}"), store).verdict == "faulty"
    assert_measures_nobody(unit(), Store(":memory:"), named)
    assert daily_check(unit(), store).passed
    assert clearance.cleared(unit(), store) == released


def test_an_unplugged_supply_costs_no_calibration(released, unit, store):
    instrument = unit()
    instrument.bench.board.unit = replace(instrument.bench.board.unit, led_cd_m2=(0,) * 5, white_cd_m2=0)
    with pytest.raises(OcubenchError, match="12 V"):
        daily_check(instrument, store)
    assert clearance.cleared(instrument, store) == released


def test_a_check_survives_a_restart_of_the_board(released, unit, store):
    instrument = unit()
    instrument.bench.board.clock.after(3, instrument.bench.board.press_reset)
    assert daily_check(instrument, store).passed


def test_a_wiped_unit_is_restored_if_its_light_still_agrees(released, unit, store, home):
    with pytest.raises(OcubenchError, match="still holds"):
        restore(unit(), store)
    clearance.cleared(unit(), store)
    shutil.rmtree(home / "virtual-units")
    assert_measures_nobody(unit(), store, "--restore")
    with pytest.raises(OcubenchError, match="no longer fits"):
        restore(unit("unit=7&ageing=0.05"), store)
    with pytest.raises(OcubenchError, match="has no calibration"):
        restore(unit("unit=8"), store)
    assert restore(unit(), store) == clearance.cleared(unit(), store) == released


def test_wiping_does_not_undo_a_withdrawal(released, unit, store, home):
    daily_check(unit("unit=7&ageing=0.05"), store)
    shutil.rmtree(home / "virtual-units")
    with pytest.raises(OcubenchError, match="was withdrawn"):
        restore(unit(), store)


@pytest.mark.parametrize(("hours_ago", "why"), [(24.1, "over 24 hours old"), (-0.5, "in the future")])
def test_a_real_unit_needs_a_check_from_the_last_day(released, unit, store, as_if_real, hours_ago, why):
    instrument, lit = unit(), []
    instrument.bench.board.on_light = lambda: lit.append(True)
    checked(instrument, released, hours_ago)
    with pytest.raises(clearance.CheckDue, match=why):
        clearance.cleared(instrument, store)
    found = clearance.standing(instrument, store)
    assert (found.check_due, found.may_measure, found.checked_today, lit) == (True, False, False, [])
    checked(instrument, released, 23.9)
    assert clearance.cleared(instrument, store) == released


@pytest.mark.parametrize("text", [None, "{", '{"calibration_id": "another"}'])
def test_a_check_that_is_missing_damaged_or_another_s_is_due(released, unit, store, as_if_real, home, text):
    path = home / "virtual-units" / "7" / "last-check"
    path.write_text(text) if text else path.unlink()
    with pytest.raises(clearance.CheckDue, match="has not had"):
        clearance.cleared(unit(), store)


@pytest.mark.parametrize(("fault", "named"), [("dead=left_dim", "Left dim LED: dead"), ("ageing=0.3", "Drift past")])
def test_a_virtual_unit_makes_a_due_check_unasked(unit, store, fault, named):
    assert_measures_nobody(unit(fault), store, named)


def test_a_fresh_check_is_not_repeated_and_checks_do_not_fill_the_flash(unit, store):
    instrument = unit("")
    for _ in range(2):
        clearance.cleared(instrument, store)
    assert len(store.checks()) == 1
    daily_check(instrument, store)
    assert sorted(path.name for path in instrument.bench.flash.iterdir()) == ["calibration-1", "last-check"]


def test_a_check_reports_its_own_outcome_after_the_clock_is_set_back(released, cli, unit, store, monkeypatch):
    checked(unit(), released, hours_ago=-24)
    with monkeypatch.context() as patch:
        patch.setattr("ocubench.model.values.timestamp", lambda: "2999-01-01T00:00:00+00:00")
        store.add_check(released.unit_id, released.id, {"verdict": "passed", "reason": None, "drifts": []})
    failed = cli("check", "--port", "virtual://?unit=7&dead=left_dim", "--json", status=1).json
    assert (failed["verdict"], failed["last_verdict"], failed["may_measure"]) == ("faulty", "faulty", False)
    assert [check.result["verdict"] for check in store.checks()] == ["passed", "faulty"]


def test_a_check_stopped_while_in_doubt_ends_the_earlier_pass(released, unit, store):
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        daily_check(unit("unit=7&ageing=0.1"), store, interrupt)
    assert_measures_nobody(unit(), store, "outside tolerance")


def test_slow_flash_erases_do_not_trip_the_watchdog(unit, store):
    instrument = unit()
    instrument.bench.board.erase_s, boot_id = 0.25, instrument.identity.boot_id
    records.write(instrument, "x" * 5000)
    assert instrument.report().boot_id == boot_id


def test_the_check_tells_a_panel_s_depth(unit, store):
    true, dithered, coarse = (daily_check(unit(f"panel={panel}"), store) for panel in ("8bit", "frc", "6bit"))
    assert (true.passed, true.note, dithered.passed, coarse.verdict) == (True, None, True, "faulty")
    assert "dithers" in dithered.note and "only 6 bits" in coarse.reason
