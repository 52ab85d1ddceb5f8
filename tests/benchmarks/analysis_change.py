"""How often "did this eye change?" says yes, with no true change and with one of 0.29 log."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import cycle, pairwise

import numpy as np

from ocubench.analysis.sample.pairing import eye_of
from ocubench.change import did_change
from ocubench.definitions import definition_of
from ocubench.model import values
from ocubench.store.exchange import open_data
from ocubench.store.exchange.file_columns import Hints
from ocubench.virtual.people.letters import with_area
from tests.benchmarks.publish import publish, table
from tests.made_up import compare_runs, measured, store_of, tilt_at, tilted
from tests.people import letter_populations as letters
from tests.people.flicker_populations import POPULATIONS
from tests.real_curves import FOLDER

CHANGE = 0.29
SEED = 900
DAYS_DRAWN = 20  # For each simulated pair of runs.
TILT = 0.3
DAILY_TILT_SD = 0.04
CASES = [
    ("csf", "high", "letters", "ordinary", 150),
    ("csf", "high", "rings", "ordinary", 150),
    ("csf", "high", "sides", "ordinary", 150),
    ("csf", "standard", "rings", "ordinary", 150),
    ("csf", "standard", "sides", "ordinary", 150),
    ("csf", "standard", "sides", "careless", 150),
    ("csf", "standard", "sides", "shallow", 150),
    ("straylight", "high", None, "ordinary", 300),
    ("straylight", "standard", None, "ordinary", 300),
]
REAL_TRIALS = FOLDER / "jigo_trials.csv"


def shifted(run, by, tilt=0.0):
    result, (value, interval) = run.result, run.result.estimate
    moved = {result.measure.field: value + by, result.measure.interval_field: [end + by for end in interval]}
    if curve := getattr(result, "curve", None):
        rise = (by + tilt_at(result.frequencies, tilt)) * (np.array(curve) > 0)
        moved |= {"curve": (curve + rise).tolist(), "curve_interval": (result.curve_interval + rise[:, None]).tolist()}
    return replace(run, result=type(result)(result.as_dict() | moved))


def is_called_changed(change):
    return change.changed or bool(change.curve_changed)


def observers(test, kind, count):
    """For each eye: itself, itself again, itself made worse, and for contrast itself tilted."""
    if test == "straylight":
        rng = np.random.default_rng(SEED)
        eyes = [POPULATIONS["held out"](rng).observer for _ in range(count)]
        return [(eye, replace(eye), replace(eye, log_s=eye.log_s + CHANGE)) for eye in eyes]
    eyes = letters.population(letters.HELD_OUT_EYES, count, SEED, kind, letters.HELD_OUT_FORMS)
    return [
        (eye, replace(eye), replace(eye, curve=with_area(eye.curve, eye.aulcsf - CHANGE)), tilted(eye, TILT * way))
        for eye, way in zip(eyes, cycle([1, 1, -1, -1]))
    ]


def simulated_row(test, precision, task, kind, count):
    """On eyes that vary from day to day by the default SD."""
    pairs, rng = ([], [], []), np.random.default_rng(SEED)
    for number, states in enumerate(observers(test, kind, count)):
        first, *others = (
            measured(1, observer, test, 4 * number + turn, "adaptive", precision=precision, task=task)
            for turn, observer in enumerate(states)
        )
        for found, other in zip(pairs, others, strict=False):
            found += [(first, other)] * (first.reliable and other.reliable)

    def share(found, verdict):
        sds = 2**0.5 * np.array([definition_of(test).day_to_day_sd, DAILY_TILT_SD])
        days = [(pair, day) for pair in found for day in rng.normal(0, sds, (DAYS_DRAWN, 2))]
        changed = [verdict(compare_runs(first, shifted(other, *day))) for (first, other), day in days]
        return f"{np.mean(changed):.0%}" if found else "-"

    verdicts = (is_called_changed, is_called_changed, lambda change: bool(change.curve_changed))
    return [f"{task or test}, {precision}", f"{kind} ({len(pairs[0])})", *map(share, pairs, verdicts)]


def real_row():
    """Each series' consecutive runs, dated a week apart, alone in a store. The change is added to the later result."""
    series, unchanged, changed = {}, [], []
    with open_data(REAL_TRIALS, hints=Hints(alternatives=2)) as imported:
        for run in imported.runs(with_trials=False):
            series.setdefault((*eye_of(run), run.header.condition), []).append(run)
    for runs in series.values():
        days = (values.timestamp(datetime(2026, 1, 1, tzinfo=UTC) + timedelta(weeks=week)) for week in range(len(runs)))
        runs = [replace(run, started_at=day, ended_at=day, ordered_at=day) for run, day in zip(runs, days, strict=True)]
        with store_of(runs) as store:
            for before, after in pairwise(runs):
                if before.reliable and after.reliable:
                    change = did_change(store, before.id, after.id)
                    unchanged.append(is_called_changed(change))
                    for by in (-CHANGE, CHANGE):
                        changed.append(compare_runs(before, shifted(after, by), change.day_to_day).changed)
    return ["choice, 200 trials", f"real ({len(unchanged)})", *(f"{np.mean(x):.0%}" for x in (unchanged, changed)), "-"]


def main():
    if not REAL_TRIALS.exists():
        raise SystemExit("The real trials are absent: set OCUBENCH_CURVES to the folder that holds jigo_trials.csv.")
    rows = [real_row(), *(simulated_row(*case) for case in CASES)]
    header = ["Test", "People (pairs)", "False alarms", f"Shift of {CHANGE} found", f"Tilt of ±{TILT} found"]
    publish("methods/statistics.md", "change", table(header, rows))


if __name__ == "__main__":
    main()
