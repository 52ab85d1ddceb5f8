"""Stored runs with known values, and with simulated answers."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from itertools import count

import numpy as np

from ocubench import csf, straylight
from ocubench.change.comparison import compare
from ocubench.definitions import run_test
from ocubench.definitions.glare.result import GlareResult
from ocubench.model import values
from ocubench.model.run import Parent, RunHeader, StoredRun, TrialRecord
from ocubench.model.visit import Measurement
from ocubench.store import Store

_numbers = count()


def stored(subject, result, test, day=0, trials=(), lens=None, age=None, exclusion=None, parent=None, **header):
    number = next(_numbers)
    usual = {"task": "letters", "luminance_cd_m2": 95.0} if test == "csf" else {}
    header = replace(RunHeader(str(subject), "left", test, "published", 1, None, False), **usual | header)
    return StoredRun(
        values.run_id(number.to_bytes(10, "little"), header.simulated),
        header,
        values.timestamp(datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day, milliseconds=10 * number)),
        day=(datetime(2026, 1, 1) + timedelta(days=day)).date(),
        result=result and run_test(test).result_type(result),
        lens=lens,
        age_years=age,
        exclusion=exclusion,
        parent=parent,
        trial_count=len(trials),
        trials=list(trials),
    )


def _interval(value, sd):
    return sd and [value - 1.959964 * sd, value + 1.959964 * sd]


def straylight_run(subject, log_s, sd=0.05, esd=0.06, reliable=True, **details):
    interval = _interval(log_s, sd)
    result = {"log_s": log_s, "sd": sd, "interval": interval, "esd": esd, "reliable": reliable}
    return stored(subject, result, "straylight", **details)


def csf_run(subject, aulcsf, sd=0.05, reliable=True, **details):
    interval = _interval(aulcsf, sd)
    result = {"aulcsf": aulcsf, "aulcsf_interval": interval, "hwci": 0.08, "reliable": reliable}
    return stored(subject, result, "csf", **details)


def glare_test(subject, loss, log_s, **details):
    """Its three runs."""
    losses = {"measured_loss": loss, "predicted_loss": loss, "unexplained_loss": 0.0}
    result = losses | {f"{name}_interval": _interval(value, 0.06) for name, value in losses.items()}
    details["parent"] = Parent(f"g{next(_numbers)}", "glare", GlareResult(result | {"reliable": True}))
    ring_on = csf_run(subject, 1.0, luminance_cd_m2=3.0, glare_lux=20.0, settings={"band": [1.5, 6]}, **details)
    return [straylight_run(subject, log_s, **details), ring_on, csf_run(subject, 1.2, luminance_cd_m2=7.0, **details)]


def measured(subject, observer, test, seed, procedure="published", trials=None, precision="standard", **details):
    """A run of the real procedure on a simulated observer."""
    rng = np.random.default_rng([seed, 7])
    if test == "csf":
        run = csf.start(procedure, details.get("task", "letters"), trials, seed, precision=precision)
    else:
        run = straylight.start(procedure, trials, seed, precision=precision)
    while (trial := run.next()) is not None:
        run.answer(observer.answer(trial, rng))
    records = [TrialRecord(n, asdict(trial), response) for n, (trial, response) in enumerate(run.answers, 1)]
    details = {"procedure_version": run_test(test).procedure_version(procedure), **details}
    return stored(subject, run.result().as_dict(), test, trials=records, procedure=procedure, **details)


def compare_runs(before, after, *options, **named):
    return compare(Measurement.of_run(before), Measurement.of_run(after), *options, **named)


def store_of(runs, path=":memory:"):
    store = Store(path)
    store.add_runs(runs)
    return store


def tilt_at(frequencies, by):
    """From −`by` at 1.5 cycles/degree to +`by` at 18."""
    return by * np.log(np.asarray(frequencies) / 27**0.5) / np.log(12**0.5)


def tilted(observer, by):
    return replace(observer, curve=lambda frequency: observer.curve(frequency) + tilt_at(frequency, by))
