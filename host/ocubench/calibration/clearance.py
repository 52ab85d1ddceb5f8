"""The gate before any measurement: a unit needs its own, current calibration, and a check passed within a day."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from ocubench.calibration import records
from ocubench.calibration.check import daily_check
from ocubench.calibration.records import LastCheck, NotCleared, Verdict
from ocubench.instrument import Instrument
from ocubench.optics.calibration import Calibration
from ocubench.store import Store

CHECK_VALID_FOR = timedelta(hours=24)
_CLOCK_SKEW = timedelta(minutes=1)  # between two computers that share a unit
SCATTER_CHECK = "ocubench check --scatter"


class CheckDue(NotCleared):
    """The unit lacks only a fresh check."""


@dataclass(frozen=True)
class Standing:
    """Dates are ISO text. `reason` says why the unit may not measure, and `next_command` what to do at a terminal.

    `check_due` is true if a fresh check is all that it lacks. A virtual unit may still measure: it checks itself.
    `ring_barred` says why a unit that may measure contrast may not measure straylight or glare.
    """

    unit_id: str
    may_measure: bool
    reason: str | None
    next_command: str | None
    calibration_id: str | None
    calibrated: str | None
    due: str | None
    last_check: str | None
    last_verdict: Verdict | None
    checked_today: bool
    check_due: bool
    withdrawn: bool
    ring_barred: str | None


def cleared(instrument: Instrument, store: Store) -> Calibration:
    """The calibration to measure with. A virtual unit makes a due check here, since no eye can be hurt by it."""
    try:
        return _require_cleared(instrument, store)
    except CheckDue:
        if not instrument.identity.simulated:
            raise
    daily_check(instrument, store)
    return _require_cleared(instrument, store)


def require_low_scatter(instrument: Instrument, calibration: Calibration) -> None:
    """For any test that lights the ring, since the unit's scatter would count as the eye's."""
    if why := _why_ring_barred(records.last_check(instrument, calibration.id)):
        raise NotCleared(why, SCATTER_CHECK)


def standing(instrument: Instrument, store: Store) -> Standing:
    """Where the unit stands. Lights nothing."""
    reason, next_command, calibration, check_due = None, None, None, False
    try:
        calibration = _require_cleared(instrument, store)
    except NotCleared as error:
        check_due = isinstance(error, CheckDue)
        if not (check_due and instrument.identity.simulated):
            reason, next_command = error.args[0], error.next_command
        if not isinstance(error, records.NoRecord):
            record = records.newest(instrument)[0]
            calibration = records.stored(store, record.withdrawn) if isinstance(record, records.Withdrawal) else record
    check = records.last_check(instrument, calibration.id) if calibration else None
    return Standing(
        unit_id=instrument.identity.unit_id,
        may_measure=reason is None,
        reason=reason,
        next_command=next_command,
        calibration_id=calibration.id if calibration else None,
        calibrated=str(calibration.made.astimezone().date()) if calibration else None,
        due=str(calibration.due) if calibration else None,
        last_check=check.checked_at.isoformat() if check else None,
        last_verdict=check.verdict if check else None,
        checked_today=bool(check and not _why_stale(check) and check.checked_at.astimezone().date() == date.today()),
        check_due=check_due,
        withdrawn=bool(
            (check and check.verdict in records.FINAL_VERDICTS) or (calibration and records.why_untrusted(calibration))
        ),
        ring_barred=_why_ring_barred(check),
    )


def _require_cleared(instrument: Instrument, store: Store) -> Calibration:
    calibration = records.adopted(instrument, store)
    if why := records.why_untrusted(calibration):
        raise NotCleared(f"The unit's calibration is no longer trusted. {why}", records.CALIBRATE)
    if date.today() > calibration.due:
        raise NotCleared(f"The unit's calibration was due on {calibration.due}.", records.CALIBRATE)
    check = records.last_check(instrument, calibration.id)
    if check and check.verdict != "passed":
        raise NotCleared(f"The unit failed its last check. {check.reason}", "ocubench check")
    if why := _why_stale(check) if check else "The unit has not had its daily check.":
        raise CheckDue(why, "ocubench check, with nobody looking in")
    return calibration


def _why_ring_barred(check: LastCheck | None) -> str | None:
    if not check or (excess_s := check.excess_scatter_s) is None:
        return None
    remedy = "Clean the eyepiece's lens, and clean or take out any trial lens."
    if excess_s < 0:
        remedy = "The unit is cleaner than when it was calibrated, so it needs a new calibration."
    return (
        f"The unit failed its scatter check by {excess_s:+.2f} s units, so it measures neither straylight nor glare. "
        f"{remedy} Then check its scatter again."
    )


def _why_stale(check: LastCheck) -> str | None:
    age, when = datetime.now(UTC) - check.checked_at, f"{check.checked_at.astimezone():%Y-%m-%d %H:%M}"
    if age < -_CLOCK_SKEW:
        return f"The unit's last check is dated {when}, in the future. See that this computer's clock is right."
    if age > CHECK_VALID_FOR:
        return f"The unit's last check, at {when}, is over 24 hours old."
    return None
