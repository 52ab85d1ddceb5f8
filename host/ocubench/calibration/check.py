"""The daily check: every source against what the monitor sensor saw of it at calibration."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from ocubench.calibration import monitor, records
from ocubench.calibration.lights import Lamp
from ocubench.calibration.prompts import Prompts
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.optics.calibration import Calibration
from ocubench.store import Store

WARNING = "The unit is about to flash its lights. Nobody should be looking into it."
Say = Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    """A faulty unit measures again once it passes a check. A drifted or rejected one needs a new calibration."""

    verdict: records.Verdict
    reason: str | None = None
    drifts: tuple[monitor.Drift, ...] = ()
    note: str | None = None  # worth knowing, and no reason to stop

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"


_UNFINISHED = Outcome("faulty", "It was outside tolerance, and was stopped while it warmed up. Let it finish.")


def warn(instrument: Instrument, prompts: Prompts) -> None:
    """Before a real unit's first light."""
    if not instrument.identity.simulated:
        prompts.say(WARNING)
        prompts.confirm("Close the lid and shade the eyepiece.")


def daily_check(instrument: Instrument, store: Store, say: Say = lambda text: None) -> Outcome:
    """Check the unit and record the outcome. It flashes, so show WARNING first; it takes about 12 s.

    Raises if the unit has no calibration to be checked against.
    """
    calibration = records.adopted(instrument, store)
    # Mark the unit as failed first, so that an interrupted warm-up does not leave an earlier pass in force.
    outcome = _compare(instrument, calibration, say, lambda: _tell_unit(instrument, store, calibration, _UNFINISHED))
    record(instrument, store, calibration, outcome)
    return outcome


def record(instrument: Instrument, store: Store, calibration: Calibration, outcome: Outcome) -> None:
    try:
        if outcome.verdict in records.FINAL_VERDICTS:
            records.withdraw(instrument, calibration, outcome.reason or "")
        _tell_unit(instrument, store, calibration, outcome)
    finally:
        store.add_check(calibration.unit_id, calibration.id, asdict(outcome))


def _tell_unit(instrument: Instrument, store: Store, calibration: Calibration, outcome: Outcome) -> None:
    check = records.LastCheck(
        calibration_id=calibration.id,
        checked_at=datetime.now(UTC),
        verdict=outcome.verdict,
        reason=outcome.reason,
        excess_scatter_s=records.excess_scatter_s(instrument, store, calibration),
    )
    records.write_check(instrument, check)


def restore(instrument: Instrument, store: Store, say: Say = lambda text: None) -> Calibration:
    """Give a unit whose flash was wiped the store's newest record of it, if its light still agrees with that."""
    unit_id = instrument.identity.unit_id
    try:
        held, _ = records.carried(instrument)
    except records.NoRecord:
        known = records.all_stored(store, unit_id)
    else:
        raise OcubenchError(f"The unit still holds calibration {held.id}. Leave it there.")
    if not known:
        raise OcubenchError(f"The store has no calibration of unit {unit_id}. Name another --store, or calibrate it.")
    calibration = known[-1]
    if reason := records.why_withdrawn(store, calibration):
        raise OcubenchError(f"Calibration {calibration.id} was withdrawn. {reason} Calibrate anew.")
    outcome = _compare(instrument, calibration, say)
    if not outcome.passed:
        raise OcubenchError(f"Calibration {calibration.id} no longer fits the unit. {outcome.reason} Calibrate anew.")
    kept = store.calibration(calibration.id)
    assert kept
    records.write(instrument, kept.json_text)
    record(instrument, store, calibration, outcome)
    return calibration


def _compare(
    instrument: Instrument, calibration: Calibration, say: Say, on_doubt: Callable[[], None] = lambda: None
) -> Outcome:
    six_bit = calibration.display.six_bit
    try:
        drifts = monitor.drifts(lux := monitor.survey(instrument, six_bit), calibration.monitor_lux)
        if monitor.beyond_tolerance(drifts):
            on_doubt()
            # The reference was taken warm, so a cold unit may differ from it without having drifted.
            say("Outside tolerance at first sight. The check is repeated once the unit is warm.")
            Lamp(instrument).warm_up(say)
            drifts = monitor.drifts(monitor.survey(instrument, six_bit), calibration.monitor_lux)
    except monitor.PartFailed as failure:
        return Outcome("faulty", str(failure))
    if beyond := monitor.beyond_tolerance(drifts):
        return Outcome("drifted", f"Drift past tolerance: {beyond}.", tuple(drifts))
    return Outcome("passed", None, tuple(drifts), monitor.DITHER_NOTE if monitor.dithers(lux) and not six_bit else None)
