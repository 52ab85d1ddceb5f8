"""What `calibrate` and `certificate` do and print. Apart from the commands, so that --help need not load it."""

from contextlib import closing
from pathlib import Path

from ocubench.calibration import check, records, routine
from ocubench.calibration.budget import expanded
from ocubench.calibration.photometers import open_photometer
from ocubench.calibration.photometers.sheet import write_sheet
from ocubench.calibration.prompts import Prompts
from ocubench.calibration.verification import spelt
from ocubench.cli.output import print_json, say
from ocubench.errors import OcubenchError, UsageError
from ocubench.instrument import connect
from ocubench.model.run import SCREEN_PORT
from ocubench.optics.calibration import Calibration
from ocubench.report.certificate import write_certificate
from ocubench.store import Store
from ocubench.tables import Spelling


def walk_sheet(sheet: Path, yes: bool, port: str | None, as_json: bool) -> None:
    with connect(port) as instrument:
        write_sheet(sheet, instrument.identity.unit_id, {})
        if (prompts := Prompts.at(instrument, yes)).present:
            routine.walk(instrument, prompts)
    if as_json:
        print_json({"sheet": str(sheet)})
    else:
        say(f"Fill in {sheet}, then run: ocubench calibrate --photometer {sheet}")


def restore(yes: bool, port: str | None, store: Path | None) -> Calibration:
    with connect(port) as instrument, Store(store) as results:
        check.warn(instrument, prompts := Prompts.at(instrument, yes))
        return check.restore(instrument, results, prompts.say)


def calibrate(
    photometer: str | None,
    spelling: Spelling | None,
    yes: bool,
    port: str | None,
    store: Path | None,
    *,
    meter: str,
    engineer: str,
    **options: bool,
) -> Calibration:
    with connect(port) as instrument, Store(store) as results:
        prompts, simulated = Prompts.at(instrument, yes), instrument.identity.simulated
        if meter and not photometer:
            photometer = "virtual" if simulated else "typed"
        with closing(open_photometer(photometer, instrument, prompts, spelling)) as source:
            if yes and not (simulated or source.supplied):
                raise UsageError(
                    "Someone must place the photometer, so --yes needs a filled-in CSV file. Leave it out."
                )
            return routine.calibrate(instrument, results, source, prompts, meter, engineer, **options)


def announce(made: Calibration, as_json: bool) -> None:
    assert made.evidence
    log_s, contrast = expanded(made.evidence.log_s_budget), expanded(made.evidence.contrast_budget_percent)
    try:
        pdf = write_certificate(made)
    except OSError as error:
        raise OcubenchError(
            f"The unit is calibrated, but: {error}. Run `ocubench certificate --output FILE`."
        ) from None
    if as_json:
        totals = {"log_s_uncertainty": log_s, "contrast_uncertainty_percent": contrast}
        return print_json(
            made.model_dump(mode="json") | totals | {"simulated": made.evidence.simulated, "certificate": str(pdf)}
        )
    for result in made.evidence.verified:
        say("{:36}{:>12}   within {}".format(result.name, *spelt(result)))
    say(f"Unit {made.unit_id} is released with calibration {made.id}, due on {made.due}.")
    say(f"Uncertainty (k = 2): {log_s:.3f} in log s, {contrast:.1f}% in contrast.")
    return say(f"Certificate{' (simulated)' if made.evidence.simulated else ''}: {pdf}")


def certificate(
    calibration: str | None,
    output: Path | None,
    readings: Path | None,
    port: str | None,
    store: Path | None,
    as_json: bool,
) -> None:
    for path in (output, readings):
        if path and path.exists():
            raise OcubenchError(f"{path} exists. Name another file.")
    with Store(store, readonly=calibration is not None) as results:
        if calibration is None:
            with connect(port) as instrument:
                found = records.adopted(instrument, results)
        elif (row := results.calibration(calibration)) and row.unit_id.startswith(SCREEN_PORT):
            raise UsageError("That calibration is a screen's, which has no certificate. See `ocubench screen list`.")
        elif kept := records.stored(results, calibration):
            found = kept
        else:
            known = ", ".join(kept.id for kept in results.calibrations()[-5:]) or "none"
            raise OcubenchError(f"The store has no calibration {calibration!r}. Its newest: {known}.")
        withdrawn = records.why_withdrawn(results, found)
    if not found.evidence:
        raise OcubenchError("The default virtual unit is exact, and was never measured. Calibrate virtual://?unit=1.")
    pdf = write_certificate(found, output, withdrawn)
    if readings:
        write_sheet(readings, found.unit_id, found.evidence.readings)
    if as_json:
        print_json({"id": found.id, "certificate": str(pdf), "readings": readings and str(readings)})
    else:
        say(f"Certificate: {pdf}")
