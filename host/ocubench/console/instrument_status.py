"""The instrument's state, daily check and calibration, as the top of every screen shows them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from ocubench.calibration import clearance
from ocubench.console.wording import CALL_SOMEONE
from ocubench.instrument import Instrument
from ocubench.instrument.errors import Faulted
from ocubench.store import Store

DUE_SOON = timedelta(days=30)


@dataclass(frozen=True)
class Indicator:
    text: str
    tone: Literal["good", "warn", "bad", "unknown"] = "unknown"


@dataclass(frozen=True)
class InstrumentStatus:
    """`problem` is why nobody can be measured now, and what the operator can do about it."""

    unit: Indicator = Indicator("Connecting")
    check: Indicator = Indicator("Not known")
    calibration: Indicator = Indicator("Not known")
    problem: str | None = None
    simulated: bool = False
    may_check: bool = False
    check_due: bool = False  # A fresh check is all that the unit lacks.


SELF_CHECK = InstrumentStatus(check=Indicator("Checking"), simulated=True)


def status_of(instrument: Instrument, store: Store) -> InstrumentStatus:
    found = clearance.standing(instrument, store)
    problem = found.reason and f"{found.reason} {_next_step(found)}"
    try:
        instrument.begin()
    except Faulted as fault:
        problem = f"{fault.args[0]} Then unplug all its cables, and plug them in again."
    unit = Indicator("Contrast only: scatter", "warn") if found.ring_barred else Indicator("Ready", "good")
    if problem:
        unit = Indicator("Cannot measure", "bad")
    simulated, may_check = instrument.identity.simulated, found.calibrated is not None
    return InstrumentStatus(unit, _check(found), _calibration(found), problem, simulated, may_check, found.check_due)


def _next_step(found: clearance.Standing) -> str:
    if found.check_due:
        return "Make the daily check (F4), with nobody looking in."
    in_date = found.due and date.fromisoformat(found.due) >= date.today()
    if found.last_verdict == "faulty" and in_date and not found.withdrawn:
        return "Then make the daily check again (F4)."
    return f"It must be calibrated. {CALL_SOMEONE}"


def _check(found: clearance.Standing) -> Indicator:
    if found.last_check is None:
        return Indicator("Not done yet", "warn")
    when = datetime.fromisoformat(found.last_check).astimezone()
    if found.last_verdict != "passed":
        return Indicator(f"Failed {when:%Y-%m-%d}", "bad")
    return (
        Indicator(f"Passed today, {when:%H:%M}", "good") if found.checked_today else Indicator("Not done today", "warn")
    )


def _calibration(found: clearance.Standing) -> Indicator:
    if found.due is None:
        return Indicator("None", "bad")
    if found.withdrawn:
        return Indicator(f"{found.calibrated}, withdrawn", "bad")
    left = date.fromisoformat(found.due) - date.today()
    if left > DUE_SOON:
        return Indicator(str(found.calibrated), "good")
    return Indicator(f"{found.calibrated}, due {found.due}", "bad" if left.days < 0 else "warn")
