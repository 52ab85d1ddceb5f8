"""The factory routine, from an unknown unit to a released one."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial

from ocubench import __version__
from ocubench.calibration import budget, check, fitting, monitor, records, stages, verification
from ocubench.calibration.acquisition import Acquisition, label
from ocubench.calibration.aims import METER_AIMS
from ocubench.calibration.journal import Journal
from ocubench.calibration.lights import DARK, Lamp
from ocubench.calibration.monitor import PartFailed
from ocubench.calibration.photometers import Photometer
from ocubench.calibration.prompts import Prompts
from ocubench.calibration.review import PHOTOMETER
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.instrument.link import Identity
from ocubench.optics import design
from ocubench.optics.calibration import Calibration, Evidence
from ocubench.store import Store

VALID_FOR = timedelta(days=365)
_MAX_CHANGE_BETWEEN_SITTINGS = 0.01


def calibrate(
    instrument: Instrument,
    store: Store,
    photometer: Photometer,
    prompts: Prompts,
    meter: str = "",
    engineer: str = "",
    binocular: bool = False,
    restart: bool = False,
    six_bit: bool = False,
) -> Calibration:
    """Calibrate, or go on where an earlier call stopped. Only a unit that passes gets a record."""
    identity = instrument.identity
    journal = Journal.open(identity.unit_id, photometer.virtual, photometer.method, meter, restart)
    procedure = stages.PROCEDURES[photometer.method]
    journal.forget(photometer.supplied)  # the file may have been corrected since
    with suppress(records.NotCleared):
        records.adopted(instrument, store)
    earlier = records.all_stored(store, identity.unit_id)
    origin = _made_from({name: photometer.supplied.get(name) for name in procedure.of_light}, earlier)
    prompts.say(f"Unit {identity.unit_id}, firmware {identity.firmware_version}: {len(procedure.steps)} readings.")
    if journal.readings:
        prompts.say(f"Going on with the {len(journal.readings)} readings so far. --restart would drop them.")
    try:
        drifts = _take_readings(instrument, photometer, prompts, journal, origin, six_bit)
    except PartFailed as failure:
        raise _reject(instrument, store, journal, failure) from None
    except (OcubenchError, KeyboardInterrupt) as cause:
        why = cause if isinstance(cause, OcubenchError) else "Interrupted."
        raise OcubenchError(f"{why}{_kept(journal)}") from None
    finally:
        instrument.try_dark()

    made = datetime.now(UTC)
    calibration = Calibration(
        id=f"{'sim-' if identity.simulated else ''}{made:%Y%m%d}-{secrets.token_hex(4)}",
        unit_id=identity.unit_id,
        sequence=1 + max((found.sequence for found in earlier), default=0),
        made=made,
        due=origin.due if origin else made.astimezone().date() + VALID_FOR,  # Reused readings keep their due date.
        ring=fitting.ring(journal),
        field_radius_deg=design.FIELD_RADIUS_DEG,
        left=fitting.half_field(journal, "left"),
        right=fitting.half_field(journal, "right"),
        display=fitting.display(journal).model_copy(update={"six_bit": six_bit}),
        binocular=binocular,
        monitor_lux={name: round(lux, 4) for name, lux in journal.survey_lux.items()},
        evidence=_evidence(journal, identity, photometer, engineer),
    )
    text = calibration.model_dump_json()
    store.add_calibration(identity.unit_id, calibration.id, text)
    records.write(instrument, text)
    check.record(instrument, store, calibration, check.Outcome("passed", None, tuple(drifts)))
    journal.path.unlink(missing_ok=True)
    return calibration


def walk(instrument: Instrument, prompts: Prompts) -> None:
    """Show each step's light in turn, for a meter that keeps its own log."""
    lamp, aim, steps = Lamp(instrument), None, stages.PROCEDURES["meter"].steps
    for step, stage in steps.values():
        if aim == "lengths" and stage.aim != "lengths":
            _prepare(instrument, lamp, prompts, six_bit=True)  # The calibration that follows judges the panel.
        requests = [(METER_AIMS[stage.aim].light, METER_AIMS[stage.aim].how)] if stage.aim != aim else []
        aim = stage.aim
        for light, text in [*requests, (step.light, f"{label(step, list(steps))}: note it as {step.name}.")]:
            if not light:
                prompts.confirm(text)
                continue
            lamp.sense_lux(light)
            while not lamp.hold(partial(prompts.confirm, text))[1]:
                prompts.say("The light went out meanwhile. It is on again.")
                lamp.sense_lux(light)


def _prepare(instrument: Instrument, lamp: Lamp, prompts: Prompts, six_bit: bool) -> dict[str, float]:
    """The monitor sensor's survey of the warm unit. It is also made cold, so that a dead part is found at once."""
    check.warn(instrument, prompts)
    prompts.say("Self-test and warm-up")
    monitor.survey(instrument, six_bit)
    if not lamp.warm_up(prompts.say):
        raise PartFailed("ring", "its light does not settle. Keep the room's temperature steady, and check the supply.")
    return monitor.survey(instrument, six_bit)


def _made_from(luminances: Mapping[str, float | None], earlier: Sequence[Calibration]) -> Calibration | None:
    """The unit's first calibration that had these luminances, give or take a few corrected ones."""
    for calibration in earlier:
        then = calibration.evidence.readings if calibration.evidence else {}
        if len(luminances.items() & then.items()) > 0.9 * len(luminances):
            return calibration
    return None


def _changed(lux: Mapping[str, float], before: Mapping[str, float]) -> bool:
    return any(abs(lux[name] / then - 1) > _MAX_CHANGE_BETWEEN_SITTINGS for name, then in before.items())


def _take_readings(
    instrument: Instrument,
    photometer: Photometer,
    prompts: Prompts,
    journal: Journal,
    origin: Calibration | None,
    six_bit: bool,
) -> list[monitor.Drift]:
    lamp, procedure = Lamp(instrument), stages.PROCEDURES[journal.method]
    acquisition = Acquisition(lamp, photometer, prompts, journal, list(procedure.steps))
    for stage in procedure.geometry:
        acquisition.take(stage)
    lux = _prepare(instrument, lamp, prompts, six_bit)
    journal.dark_lux = lamp.sense_lux(DARK)
    if origin and (_changed(lux, origin.monitor_lux) or date.today() > origin.due):
        raise OcubenchError(
            f"These are the readings of calibration {origin.id}, which is overdue or was made before the unit's light "
            "changed. Take new ones."
        )
    if journal.readings.keys().isdisjoint(procedure.of_light):
        journal.survey_lux = lux
    elif _changed(lux, journal.survey_lux):
        prompts.say("The unit's light has changed since the earlier readings, so they are taken again.")
        journal.forget(procedure.of_light)
        journal.survey_lux = lux
    for stage in (*procedure.fitted, *stages.VERIFYING):
        acquisition.take(stage)
    if journal.method == "meter":  # a probe covers the eyepiece by itself
        prompts.confirm("That was the last reading. Shade the eyepiece for the monitor sensor's reference.")
    drifts = monitor.drifts(monitor.survey(instrument, six_bit), journal.survey_lux)
    if beyond := monitor.beyond_tolerance(drifts):
        raise PartFailed("monitor sensor", f"its reference does not repeat: {beyond}. Fix the sensor and its fibres.")
    return drifts


def _reject(instrument: Instrument, store: Store, journal: Journal, failure: PartFailed) -> OcubenchError:
    """Withdraw the earlier calibration, unless the photometer was at fault."""
    journal.forget(stages.PROCEDURES[journal.method].spoilt_by(failure.part))
    journal.save()
    if failure.part != PHOTOMETER:
        with suppress(records.NotCleared):
            earlier = records.adopted(instrument, store)
            check.record(instrument, store, earlier, check.Outcome("rejected", str(failure)))
    return OcubenchError(f"Calibration failed, and the unit is not released. {failure}{_kept(journal)}")


def _kept(journal: Journal) -> str:
    return f" {len(journal.readings)} readings are kept: run the command again to go on." if journal.readings else ""


def _evidence(journal: Journal, identity: Identity, photometer: Photometer, engineer: str) -> Evidence:
    verified = verification.everything(journal)
    return Evidence(
        photometer=f"{journal.meter} ({photometer.name})" if journal.meter else photometer.name,
        engineer=engineer,
        simulated=identity.simulated,
        host_version=__version__,
        firmware_version=identity.firmware_version,
        readings={name: journal.readings[name] for name in stages.PROCEDURES[journal.method].steps},
        verified=verified,
        luminance_budget_percent=budget.luminance_percent(journal),
        log_s_budget=budget.log_s(journal, verified),
        contrast_budget_percent=budget.contrast_percent(journal, verified),
    )
