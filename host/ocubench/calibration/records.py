"""What a unit keeps in its flash, its calibration and its last check, and the store's copies of the calibrations."""

from datetime import date
from typing import Any, Literal

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from ocubench.calibration import steps
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.optics.calibration import Calibration, Record
from ocubench.store import Store

Verdict = Literal["passed", "faulty", "drifted", "rejected"]
FINAL_VERDICTS = ("drifted", "rejected")
CALIBRATE = "ocubench calibrate"
_NOT_KEPT = "The unit's flash did not keep the record. Try again; if it persists, replace the Pico."


class NotCleared(OcubenchError):
    """The unit answers, but may not measure."""


class NoRecord(NotCleared):
    """The unit's flash holds no calibration that is its own and readable."""


class Withdrawal(Record):
    """Written after a calibration in the unit's flash, so that no computer measures with it again."""

    unit_id: str
    withdrawn: str
    on: date
    reason: str


class LastCheck(Record):
    """Each check replaces the one before it, so a wrong clock cannot reorder them."""

    calibration_id: str
    checked_at: AwareDatetime
    verdict: Verdict
    reason: str | None = None
    excess_scatter_s: float | None = None  # from a failed scatter check; it stays until a scatter check passes


_RECORD: TypeAdapter[Calibration | Withdrawal] = TypeAdapter(Calibration | Withdrawal)


def newest(instrument: Instrument) -> tuple[Calibration | Withdrawal, str]:
    text, unit_id = instrument.with_reconnect(instrument.read_record), instrument.identity.unit_id
    if not text:
        raise NoRecord(f"Unit {unit_id} is not calibrated.", CALIBRATE)
    try:
        record = _RECORD.validate_json(text)
    except ValidationError:
        raise NoRecord(f"The calibration record of unit {unit_id} is damaged.", CALIBRATE) from None
    if record.unit_id != unit_id:
        raise NoRecord(f"Unit {unit_id} holds the calibration of unit {record.unit_id}.", CALIBRATE)
    return record, text.decode()


def carried(instrument: Instrument) -> tuple[Calibration, str]:
    """The unit's own calibration, and its text as the unit holds it."""
    record, text = newest(instrument)
    if isinstance(record, Withdrawal):
        raise NotCleared(f"The unit's calibration was withdrawn on {record.on}. {record.reason}", CALIBRATE)
    return record, text


def adopted(instrument: Instrument, store: Store) -> Calibration:
    """The unit's own calibration. The store gets its copy here, so a unit brings it to any computer."""
    try:
        calibration, text = carried(instrument)
    except NoRecord as error:
        if store.calibrations(instrument.identity.unit_id):
            raise NoRecord(
                f"{error.args[0]} The store has an earlier record of it.",
                "ocubench calibrate --restore",
            ) from None
        raise
    store.add_calibration(calibration.unit_id, calibration.id, text)
    return calibration


def write(instrument: Instrument, text: str) -> None:
    """Add a record to the unit's flash. The older ones stay there, and no longer count."""
    instrument.with_reconnect(lambda: instrument.write_record(text.encode()))
    if instrument.with_reconnect(instrument.read_record) != text.encode():
        raise OcubenchError(_NOT_KEPT)


def withdraw(instrument: Instrument, calibration: Calibration, reason: str) -> None:
    notice = Withdrawal(unit_id=calibration.unit_id, withdrawn=calibration.id, on=date.today(), reason=reason)
    write(instrument, notice.model_dump_json())


def last_check(instrument: Instrument, calibration_id: str) -> LastCheck | None:
    """None if the unit holds no readable check against this calibration."""
    try:
        check = LastCheck.model_validate_json(instrument.with_reconnect(instrument.read_check))
    except ValidationError:
        return None
    return check if check.calibration_id == calibration_id else None


def write_check(instrument: Instrument, check: LastCheck) -> None:
    instrument.with_reconnect(lambda: instrument.write_check(check.model_dump_json().encode()))
    if last_check(instrument, check.calibration_id) != check:
        raise OcubenchError(_NOT_KEPT)


def stored(store: Store, calibration_id: str) -> Calibration | None:
    kept = store.calibration(calibration_id)
    try:
        return Calibration.model_validate_json(kept.json_text) if kept else None
    except ValidationError:
        raise OcubenchError(f"The store's copy of calibration {calibration_id} is damaged.", CALIBRATE) from None


def all_stored(store: Store, unit_id: str) -> list[Calibration]:
    """Oldest first. By sequence number, and by date where two stores gave out the same number."""
    known = [found for kept in store.calibrations(unit_id) if (found := stored(store, kept.id))]
    return sorted(known, key=lambda found: (found.sequence, found.made))


def why_untrusted(calibration: Calibration) -> str | None:
    """Release 0.1.0 calibrated by a spot meter without the stop. Any later record has a stop's or a probe's step."""
    evidence = calibration.evidence
    if evidence and evidence.readings.keys().isdisjoint((steps.STOP[1].name, steps.FIELD_DIAMETER[0].name)):
        return "It was made by a spot meter without the stop, so its log s may be 0.2 off."
    return None


def why_withdrawn(store: Store, calibration: Calibration) -> str | None:
    """As far as this store knows."""
    final = (result["reason"] for result in _results(store, calibration) if result["verdict"] in FINAL_VERDICTS)
    return next(final, why_untrusted(calibration))


def failed_a_check_since(store: Store, unit_id: str, timestamp: str) -> bool:
    return any(check.checked_at > timestamp and check.result["verdict"] != "passed" for check in store.checks(unit_id))


def excess_scatter_s(instrument: Instrument, store: Store, calibration: Calibration) -> float | None:
    """What the last scatter check found, if it failed. The store answers for a unit that has lost its check."""
    if check := last_check(instrument, calibration.id):
        return check.excess_scatter_s
    scatter_checks = [result for result in _results(store, calibration) if "added_s" in result]
    return scatter_checks[-1]["added_s"] if scatter_checks and scatter_checks[-1]["verdict"] != "passed" else None


def _results(store: Store, calibration: Calibration) -> list[dict[str, Any]]:
    return [check.result for check in store.checks(calibration.unit_id) if check.calibration_id == calibration.id]
