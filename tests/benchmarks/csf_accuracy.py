"""Accuracy of the contrast sensitivity procedures on simulated observers: tables and a plot for the manual.

Arguments choose parts.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from ocubench import csf
from ocubench.run_settings import PRECISIONS
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, parabola_curve
from tests import real_curves
from tests.benchmarks.publish import DOCS, publish, table
from tests.csf.simulate import Errors, errors, finished, play, rms
from tests.people import letter_populations as groups

PAGE = "methods/contrast-sensitivity.md"
SEED = 2016
TASKS = ("letters", "rings", "sides")  # To a simulated observer, gratings are the same task as sides.
ROWS = (5, 10, 15, 25, 35, 50)
LONG_ROWS = (50, 400)
ANSWERS = (15, 30, 55, 100)
PRESSES = (15, 30, 60, 100, 170)
HARDEST_GROUPS = 3  # The first of these groups, which the manual shows.
UNUSUAL = {
    "careless": ("Overlook 12 to 35% of stimuli", 250),
    "spells": ("Inattentive in spells of 3 to 6 trials, a sixth of the time", 60),
    "shallow": ("Slope 1.2 to 1.8", 150),
    "steep": ("Slope 4 to 6.4", 30),
    "learning": ("Start 0.1 to 0.3 log low, and learn", 30),
    "tiring": ("Lose 0.05 to 0.15 log in 100 stimuli", 30),
    "unequal letters": ("Letters differ by an SD of 0.05 to 0.12 log", 30),
    "guessing habits": ("Guess a favourite, or their last answer", 30),
}


def simulate(observers, procedure, task, marks=None, **options):
    """For each mark, Errors whose fields are arrays. Without marks, the one at the procedure's own stop."""

    def one(seed, observer):
        if marks is None:
            return [errors(finished(observer, procedure, task, seed=seed, **options).result(), observer)]
        runs = enumerate(play(observer, procedure, task, marks[-1], seed), 1)
        return [errors(run.result(), observer) for trials, run in runs if trials in marks]

    found = np.array(Parallel(n_jobs=-1)(delayed(one)(SEED + n, observer) for n, observer in enumerate(observers)))
    return {mark: Errors(*found[:, at].T) for at, mark in enumerate(marks or [None])}


def held_out(count, kind="ordinary"):
    return groups.population(groups.HELD_OUT_EYES, count, SEED, kind, groups.HELD_OUT_FORMS)


def figures(found):
    return [f"{rms(found.aulcsf):.3f}", f"{rms(found.curve):.3f}", f"{found.covered.mean():.0%}"]


def accuracy():
    populations, rows = {"Held out": held_out(700), "Older": groups.population([groups.older_eye], 300, SEED)}, []
    if real_curves.PRESENT:
        populations["Real curves"] = groups.observers(real_curves.real_curves() * 4, SEED)
    for name, observers in populations.items():
        published = simulate(observers, "published", "letters", (25, 50))
        group = f"{name} ({len(observers):,})"
        for precision, rows_matched in zip(PRECISIONS, published, strict=True):
            if precision == "high" and name != "Held out":
                continue
            runs = {"`published`": published[rows_matched]} | {
                f"`{task}`, {precision}": simulate(observers, "adaptive", task, precision=precision)[None]
                for task in TASKS
            }
            for label, found in runs.items():
                issued = found.issued
                gain = f"{published[50].cost / found.cost:.1f}×" if "letters" in label else ""
                lengths = [f"{found.trials.mean():.1f}", f"{found.reliable.mean():.1%}"]
                half_width = f"{issued.half_width.mean() / rms(issued.aulcsf):.2f}"
                rows.append([group, label, *lengths, *figures(issued), half_width, gain])
                group = ""
    header = ["Observers", "Run", "Trials", "Issued", "RMSE", "Curve RMSE", "Covered", "Half-width", "Efficiency"]
    publish(PAGE, "csf-accuracy", table(header, rows))


def unusual_people():
    def cell(observers, task):
        found = simulate(observers, "adaptive", task)[None]
        missed = np.mean((found.reliable > 0) & (found.covered == 0))
        return (
            f"{found.trials.mean():.0f}, {found.reliable.mean():.0%}, {missed:.0%}, {found.issued.aulcsf.mean():+z.3f}"
        )

    rows = []
    for kind, (description, count) in UNUSUAL.items():
        rows.append([f"{description} ({count})", *(cell(held_out(count, kind), task) for task in TASKS)])
    header = ["People", *(f"`{task}`" for task in TASKS)]
    publish(PAGE, "csf-unusual", table(header, rows[:HARDEST_GROUPS]))
    print(table(header, rows[HARDEST_GROUPS:]))


def low_vision(count=50):
    def measured(observer, logmar, task, seed, min_frequency):
        result = finished(observer, "adaptive", task, seed=seed, min_frequency=min_frequency).result()
        is_measured = result.reliable and not result.acuity_is_lower_bound
        return np.log10(result.acuity.value / 30) + logmar if is_measured else np.nan

    rng, rows = np.random.default_rng(SEED), []
    for min_frequency, logmar in ((None, 1.0), (None, 1.3), (0.5, 1.3), (0.25, 1.6)):
        eyes = [groups.low_vision_eye(logmar, rng) for _ in range(count)]
        observers, row = groups.observers(eyes, SEED, forms=groups.HELD_OUT_FORMS), [min_frequency or 1.19, logmar]
        for task in TASKS:
            jobs = (delayed(measured)(each, logmar, task, SEED + n, min_frequency) for n, each in enumerate(observers))
            found = np.array(Parallel(n_jobs=-1)(jobs))
            found = found[~np.isnan(found)]
            row.append(f"{len(found) / count:.0%}" + (f" ({rms(found):.2f})" if len(found) > 10 else ""))
        rows.append(row)
    publish(PAGE, "csf-low-vision", table(["Lowest frequency shown", "logMAR", *(f"`{task}`" for task in TASKS)], rows))


def real_trials():
    runs, rows = list(real_curves.real_runs(SEED)), []
    for procedure in csf.PROCEDURES:
        found = real_curves.real_run_errors(runs, procedure)
        covered = found.groupby(level=0)["covered"].mean()
        shares = [f"{share:.0%}" for share in (found["reliable"].mean(), found["covered"].mean(), *covered)]
        rows.append([f"`{procedure}`", f"{rms(found['error']):.2f}", f"±{found['half_width'].mean():.2f}", *shares])
    header = [f"{len(runs)} runs", "RMSE", "Band", "Issued", "Band covers", *(f"at {cpd:g}" for cpd in covered.index)]
    publish(PAGE, "csf-real-trials", table(header, rows))


def plot():
    observers = held_out(120)
    published, letters = (simulate(observers, procedure, "letters", ROWS) for procedure in ("published", "adaptive"))
    rings, sides = simulate(observers, "adaptive", "rings", ANSWERS), simulate(observers, "adaptive", "sides", PRESSES)
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    lines = {"published, rows": published, "letters, rows": letters, "rings": rings, "sides or gratings": sides}
    for axes, field, title in zip(figure.subplots(1, 2), ("aulcsf", "curve"), ("AULCSF", "Curve"), strict=True):
        for (label, found), colour in zip(lines.items(), ("0.45", "C0", "C2", "C1"), strict=True):
            axes.loglog(list(found), [rms(getattr(x, field)) for x in found.values()], "o-", color=colour, label=label)
        axes.axhline(rms(getattr(published[50], field)), color="0.45", linestyle=":", label="published at 50 rows")
        axes.set(title=title, xlabel="Trials", ylabel="RMSE (log units)", ylim=(0.02, 0.5))
        axes.set(xticks=[5, 10, 20, 50, 160], yticks=[0.02, 0.05, 0.1, 0.2, 0.4])
        for axis in (axes.xaxis, axes.yaxis):
            axis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.legend(frameon=False, loc="lower left", ncols=2, fontsize="small")
    figure.suptitle("Error against trials, on the held-out simulated observers")
    figure.savefig(DOCS / "images" / "csf-error.png", dpi=110)


def long_runs():
    observers = held_out(60)
    found = {procedure: simulate(observers, procedure, "letters", LONG_ROWS) for procedure in csf.PROCEDURES}
    rows = [
        [f"`{procedure}`", trials, *figures(at), f"{at.curve_covered.mean():.0%}"]
        for procedure in found
        for trials, at in found[procedure].items()
    ]
    header = ["Procedure", "Rows", "AULCSF RMSE", "Curve RMSE", "AULCSF interval covers", "Curve band covers"]
    print(table(header, rows))


def verdicts(runs=25):
    def reason(observer, task, seed):
        return finished(observer, "adaptive", task, seed=seed).result().reason

    healthy, rows = LetterObserver(healthy_curve()), []
    for name, observer in {
        "Guesses, or sees nothing": replace(healthy, habit="guessing"),
        "Always gives the same answer": replace(healthy, habit="one_button"),
        "Has the task reversed": replace(healthy, habit="reversed"),
        "Overlooks 55% of stimuli": replace(healthy, lapse=0.55),
        "Peak sensitivity 1,500": LetterObserver(parabola_curve(1500, 3, 3, 0.3)),
        "Peak sensitivity 2, at 0.8 cycles/degree": LetterObserver(parabola_curve(2, 0.8, 2.5, 0.3)),
    }.items():
        reasons = [
            Parallel(n_jobs=-1)(delayed(reason)(observer, task, SEED + n) for n in range(runs)) for task in TASKS
        ]
        usual = Counter(filter(None, reasons[-1])).most_common(1)[0][0]
        rows.append([name, *(f"{each.count(None) / runs:.0%}" for each in reasons), usual])
    header = [f"Issued, of {runs}", *(f"`{task}`" for task in TASKS), "Usual reason with `sides`"]
    print(table(header, rows))


if __name__ == "__main__":
    csf.warm_up()
    for part in (accuracy, unusual_people, low_vision, real_trials, plot, long_runs, verdicts):
        if (part.__name__ in sys.argv[1:] or not sys.argv[1:]) and (real_curves.PRESENT or part is not real_trials):
            part()
