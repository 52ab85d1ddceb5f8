"""What `ocubench check` does and prints. Apart from the command, so that --help need not load it."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from ocubench.calibration import clearance, records
from ocubench.calibration.check import daily_check, warn
from ocubench.calibration.photometers import open_photometer
from ocubench.calibration.prompts import Prompts
from ocubench.calibration.scatter_check import MAX_ADDED_S, YOUNG_LOG_S, scatter_check
from ocubench.cli.output import print_json, say
from ocubench.errors import OcubenchError, for_terminal
from ocubench.instrument import connect
from ocubench.report.drift import write_chart
from ocubench.store import Store


def daily(chart: Path | None, yes: bool, port: str | None, store: Path | None, as_json: bool) -> None:
    with connect(port) as instrument, Store(store) as results:
        identity = instrument.identity
        prompts = Prompts.at(instrument, yes)
        records.adopted(instrument, results)  # nobody is asked to stand clear of a check that cannot run
        warn(instrument, prompts)
        outcome = daily_check(instrument, results, prompts.say)
        standing, history = clearance.standing(instrument, results), results.checks(identity.unit_id)
    try:
        chart = write_chart(history, identity.simulated, chart)
    except OSError as error:
        verdict = standing.reason or f"Unit {identity.unit_id} passed."
        raise OcubenchError(f"{verdict} The chart was not written ({error}). Name another with --chart.") from None
    if as_json:
        print_json(asdict(standing) | asdict(outcome) | {"simulated": identity.simulated, "chart": str(chart)})
    else:
        for drift in outcome.drifts:
            word = "within" if drift.within else "BEYOND"
            say(f"{drift.name:26}{drift.percent:+7.2f}%   {word} ±{drift.tolerance_percent:g}%")
        if outcome.note:
            say(outcome.note)
        say(f"Drift chart{' (simulated)' if identity.simulated else ''}: {chart}")
    if standing.reason:
        raise OcubenchError(standing.reason, standing.next_command)
    if not as_json:
        say(f"Unit {identity.unit_id} passed. Its calibration is due on {standing.due}.")
        if standing.ring_barred:
            say(for_terminal(standing.ring_barred, clearance.SCATTER_CHECK))


def scatter(photometer: str | None, port: str | None, store: Path | None, as_json: bool) -> None:
    with connect(port) as instrument, Store(store) as results:
        records.adopted(instrument, results)
        simulated = instrument.identity.simulated
        prompts = Prompts.at(instrument)
        with closing(open_photometer(photometer, instrument, prompts)) as source:
            warn(instrument, prompts)
            added = scatter_check(instrument, results, source, prompts)
        barred = clearance.standing(instrument, results).ring_barred
    error_log = round(added.young_eye_error_log, 3) + 0.0
    if as_json:
        print_json(
            {"added_s": added.s, "young_eye_error_log": error_log, "passed": added.within, "simulated": simulated}
        )
    else:
        say(
            f"Scatter since calibration{' (simulated)' * simulated}: {added.s:+.2f} s units, "
            f"which moves log s {YOUNG_LOG_S} by {error_log:+.3f}."
        )
    if barred:
        raise OcubenchError(
            f"The limit is {MAX_ADDED_S} s units. {barred} If it keeps failing, calibrate anew.",
            clearance.SCATTER_CHECK,
        )
