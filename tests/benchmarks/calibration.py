"""Calibrates 50 virtual units by probe and by spot meter, and judges their light. A number picks other units."""

import os
import sys
import tempfile

import numpy as np
from joblib import Parallel, delayed

from ocubench.calibration import budget
from ocubench.csf import SLOAN_LETTERS
from ocubench.instrument import connect
from ocubench.store import Store
from ocubench.virtual.probe import flawed_response
from tests.benchmarks.publish import machine, publish, table
from tests.benchmarks.timing import command_cost
from tests.calibration.delivered import AS_DRAWN, calibrate, compensation_errors_log, letter_errors_percent

UNITS = 50
LOG_LEVELS = np.linspace(0.6, 2.2, 17)
LUMINANCES_CD_M2 = (2.6, 20.4, 95.0)
CONTRASTS = (0.01, 0.013, 0.02, 0.03, 0.05, 0.1, 0.3, 0.9)
FREQUENCIES = (1.5, 3.0, 6.0, 12.0, 18.0)
PUPILS_MM = np.linspace(4, 30, UNITS)
QUANTITIES = (
    ("Compensation, as requested", "{:.3f}", "0.02 log"),
    ("Compensation, as stored", "{:.3f}", "0.02 log"),
    ("Peak contrast, as requested", "{:.1f}%", "3%"),
    ("Peak contrast, as stored", "{:.1f}%", "3%"),
    ("Overall contrast, as requested", "{:.1f}%", "3%"),
    ("Spatial frequency", "{:.1f}%", ""),
    ("Background luminance", "{:.1f}%", ""),
)
CERTIFIED = [1, 3, 6]  # the quantities that a certificate bounds


def worst_errors(instrument, calibration, letters):
    flicker = compensation_errors_log(instrument, calibration, LOG_LEVELS)
    shown = letter_errors_percent(instrument, calibration, LUMINANCES_CD_M2, letters)
    return [*abs(flicker).max(axis=0), *abs(shown).max(axis=0), (abs(shown[:, 0]) > 3).sum()]


def one_unit(number, photometer):
    """The unit's largest errors, then the bounds that its certificate states, with and without its drift."""
    rng, pupil_mm = np.random.default_rng(number), PUPILS_MM[number % UNITS]
    letters = [(rng.choice(list(SLOAN_LETTERS)), rng.choice(FREQUENCIES), contrast) for contrast in CONTRASTS]
    with tempfile.TemporaryDirectory() as home:
        os.environ["OCUBENCH_HOME"] = home
        with connect(f"virtual://?unit={number}&subject=none&meter_pupil={pupil_mm}") as instrument, Store() as store:
            if not photometer:
                return worst_errors(instrument, AS_DRAWN, letters), None
            instrument.bench.board.monitor.response = flawed_response(rng)
            made = calibrate(instrument, store, photometer)
            errors = worst_errors(instrument, made, letters)
    evidence = made.evidence
    budgets = (evidence.log_s_budget, evidence.contrast_budget_percent, evidence.luminance_budget_percent)
    return errors, [[budget.expanded(terms[:end]) for terms in budgets] for end in (None, -1)]


def certificates(name, errors, bounds):
    log_s, contrast, luminance = np.median(bounds[:, 0], axis=0)
    within = (errors[:, None, CERTIFIED] <= bounds).all(axis=2).sum(axis=0)
    stated = f"±{log_s:.3f} in log s, ±{contrast:.1f}% in contrast, ±{luminance:.0f}% in luminance"
    return [name, stated, *within, int(errors[:, -1].sum())]


def main(first=1):
    errors, rows = [], []
    for name, photometer in (("", None), ("Probe", "probe"), ("Spot meter", "virtual")):
        units = Parallel(-1)(delayed(one_unit)(first + index, photometer) for index in range(UNITS))
        errors.append(np.array([unit[0] for unit in units]))
        if photometer:
            rows.append(certificates(name, errors[-1], np.array([unit[1] for unit in units])))
    spreads = [
        [name, *(f"{spelt.format(np.median(e[:, i]))}, {spelt.format(e[:, i].max())}" for e in errors), target]
        for i, (name, spelt, target) in enumerate(QUANTITIES)
    ]
    with tempfile.TemporaryDirectory() as home:
        os.environ["OCUBENCH_HOME"] = home
        calibrate_s, check_s = (
            command_cost(name, "--port", "virtual://?unit=1").cpu_s for name in ("calibrate", "check")
        )
    letters = UNITS * len(LUMINANCES_CD_M2) * len(CONTRASTS)
    header = ["Error", "Uncalibrated", "Probe", "Spot meter", "Target"]
    within = ["Units within it", "Without its allowance for drift", f"Peaks over 3% off, of {letters}"]
    text = (
        f"{table(header, spreads)}\n\n{table(['', 'Median certificate', *within], rows)}\n\n"
        f"Units {first} to {first + UNITS - 1} all passed calibration. On a virtual unit, `calibrate` takes "
        f"{calibrate_s:.1f} s of CPU time and `check` takes {check_s:.1f} s ({machine()})."
    )
    publish("methods/stimuli.md", "calibration", text) if first == 1 else print(text)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
