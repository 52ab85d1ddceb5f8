"""The straylight procedures' accuracy, verdicts and speed, for the manual. Arguments choose parts."""

import sys
import time

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure

from ocubench import straylight
from ocubench.report.straylight_plot import draw_straylight
from ocubench.run_settings import PRECISIONS
from ocubench.straylight.likelihood import fit
from ocubench.virtual.people.flicker import HABITS, FlickerObserver
from ocubench.virtual.people.paper_subjects import glare_study_person
from tests.benchmarks.publish import DOCS, machine, publish, table
from tests.benchmarks.straylight_people import final_person
from tests.people.flicker_traits import TRAITS
from tests.straylight.simulation import cost, rms, sit, study

PAGE = "methods/straylight.md"
# Seeds that no tuning has seen.
FIRST_SEED = 1_000_000
PEOPLE, FEWER_PEOPLE = 3000, 1000
GLARE_STUDY_RUNS = 9340


def simulate(people, *settings, **changes):
    batches = [range(FIRST_SEED + first, FIRST_SEED + first + 50) for first in range(0, people, 50)]
    return np.rec.array(np.concatenate(Parallel(-1)(delayed(study)(seeds, *settings, **changes) for seeds in batches)))


def efficiency(runs, published):
    """With its standard error, by the bootstrap."""
    rng = np.random.default_rng(0)
    resampled = [
        cost(published[rng.choice(len(published), len(published))]) / cost(runs[rng.choice(len(runs), len(runs))])
        for _ in range(200)
    ]
    return "" if runs is published else f"{cost(published) / cost(runs):.2f} ± {np.std(resampled):.2f}"


def accuracy():
    both = [("adaptive", None, precision, PEOPLE) for precision in PRECISIONS]
    others = [("adaptive", 25, "standard", FEWER_PEOPLE), ("bracket", None, "standard", 500)]
    populations = {
        "final": (final_person, both + others),
        "GLARE study": (glare_study_person, [("adaptive", None, "standard", FEWER_PEOPLE)]),
    }
    rows = []
    for name, (person, cases) in populations.items():
        published = simulate(2 * PEOPLE, "published", None, person)
        studies = {"`published`": published}
        for procedure, trials, precision, people in cases:
            setting = f"`trials={trials}`" if trials else precision
            studies[f"`{procedure}`, {setting}"] = simulate(people, procedure, trials, person, precision=precision)
        for label, runs in studies.items():
            issued = runs[runs.reliable]
            figures = [f"{runs.trials.mean():.1f}", f"{runs.reliable.mean():.1%}", f"{rms(issued.error):.3f}"]
            rows.append(
                [name, label, f"{len(runs):,}", *figures, f"{issued.covered.mean():.1%}", efficiency(runs, published)]
            )
    header = ["People", "Procedure", "Runs", "Trials", "Issued", "RMSE", "Covered", "Efficiency"]
    publish(PAGE, "accuracy", table(header, rows))


def unsteady_people():
    groups = {trait: {"trait": trait} for trait in TRAITS} | {"poor": {"mdc_c": 0.4, "lapse": 0.1}}
    rows = []
    for name, changes in groups.items():
        runs, published = (simulate(600, each, None, final_person, **changes) for each in ("adaptive", "published"))
        rows.append(
            [
                name,
                f"{runs.trials.mean():.0f}",
                *(
                    f"{figure(runs)} ({figure(published)})"
                    for figure in (
                        lambda runs: f"{runs.reliable.mean():.0%}",
                        lambda runs: f"{np.mean(runs.reliable & ~runs.covered):.1%}",
                        lambda runs: f"{runs.error[runs.reliable].mean():+z.3f}",
                        lambda runs: f"{rms(runs.error[runs.reliable]):.3f}",
                    )
                ),
            ]
        )
    publish(PAGE, "unsteady", table(["People", "Trials", "Issued", "Issued but not covered", "Bias", "RMSE"], rows))


def verdicts():
    rows = []
    for procedure, trials in [("adaptive", None), ("adaptive", 25), ("published", 25), ("bracket", None)]:
        row = [f"`{procedure}`", trials or "not fixed"]
        for habit in HABITS:
            runs = simulate(1000 if habit == "guessing" else 200, procedure, trials, habit=habit)
            row.append(f"{runs.reliable.mean():.1%} ({np.mean(runs.verdict == habit):.0%})")
        rows.append(row)
    publish(PAGE, "habits", table(["Procedure", "Trials", "Guessing", "One button", "Reversed"], rows))


def measuring_range():
    rows = []
    for log_s in (0.0, 0.4, 0.8, 1.6, 2.2, 2.5, 2.9):
        runs = simulate(200, person=final_person, log_s=log_s)
        median = f"{np.median(np.abs(runs.error[runs.reliable])):.3f}" if runs.reliable.sum() > 10 else ""
        wrong = np.mean(runs.reliable & (np.abs(runs.error) > 0.2))
        rows.append([log_s, f"{runs.trials.mean():.0f}", f"{runs.reliable.mean():.1%}", median, f"{wrong:.1%}"])
    header = ["True log s", "Trials", "Reliable", "Median error if reliable", "Reliable but 0.2 off"]
    publish(PAGE, "range", table(header, rows))


def esd():
    runs = simulate(FEWER_PEOPLE, "published", mdc_c=0.16, lapse=0.05, side_bias=0, floor=0)
    usual, over = np.mean((runs.esd >= 0.05) & (runs.esd <= 0.07)), np.mean(runs.esd > straylight.ESD_LIMIT)
    print(f"With the paper's observer, {usual:.0%} of ESDs are 0.05 to 0.07 and {over:.0%} exceed 0.08.")


def esd_causes():
    """Whether the observers or the likelihood's bounds decide how many published runs are to be redone."""
    observers = {
        "MDCc 0.16, δ 0.05": FlickerObserver(1.05),
        "MDCc 0.28, δ 0.08": FlickerObserver(1.05, 0.28, 0.08),
        "Guessing": FlickerObserver(1.05, habit="guessing"),
    }
    rows = []
    for name, observer in observers.items():
        runs = [sit(observer, "published", seed=FIRST_SEED + n, start_log_c=2.0) for n in range(1000)]
        esds = np.array([[fit(run.answers, bounds).esd for bounds in ((0.1, 1.7), (-1.1, 2.9))] for run in runs])
        rows.append([name, *(f"{share:.0%}" for share in (esds > 0.1).mean(axis=0))])
    print(table(["Runs with ESD over 0.1", "Bounds 1.6 log apart", "4 log apart"], rows))


def pictures():
    figure = Figure((6.4, 3.8), layout="constrained")
    axes, lengths = figure.subplots(), (16, 20, 25, 35, 50)
    for procedure in straylight.PROCEDURES:
        studies = [simulate(400, procedure, n, final_person) for n in lengths]
        errors = [rms(runs.error[runs.reliable]) for runs in studies]
        axes.loglog(lengths, errors, "o-", label=procedure)
        for length, error, runs in zip(lengths, errors, studies, strict=True):
            axes.annotate(f"{runs.reliable.mean():.0%}", (length, error), (3, 4), textcoords="offset points", size=8)
    axes.minorticks_off()
    axes.set_xticks(lengths, map(str, lengths))
    axes.set_yticks(ticks := (0.015, 0.02, 0.03, 0.05, 0.08), map(str, ticks))
    axes.set(
        xlabel="Fixed number of trials", ylabel="RMSE of issued log s", title="400 simulated people; the share issued"
    )
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(DOCS / "images" / "straylight-error.png", dpi=110)

    figure, run = Figure((6.4, 4.4), layout="constrained"), sit(FlickerObserver(1.2), "published", seed=1)
    draw_straylight(figure, run.answers, run.result())
    figure.savefig(DOCS / "images" / "straylight-run.png", dpi=110)


def numpy_fit(log_c, chose, grid):
    """What one would write first: the same grid, peak and four widths, a run at a time."""
    chances = straylight.psychometric(log_c[:, None] - grid)
    curve = np.log(np.where(chose[:, None], chances, 1 - chances)).sum(axis=0)
    top, widths = curve.argmax(), []
    for z in (1, 2, 3, 4):
        outside = np.concatenate([[-1], np.flatnonzero(curve <= curve[top] - z * z / 2), [grid.size]])
        after = np.searchsorted(outside, top)
        widths.append((outside[after] - outside[after - 1] - 1) * (grid[1] - grid[0]) / (2 * z))
    return grid[top], np.mean(widths)


def timed(work):
    """What it returns, and the least CPU time of three tries."""
    seconds = []
    for _ in range(3):
        began = time.process_time()
        outcome = work()
        seconds.append(time.process_time() - began)
    return outcome, min(seconds)


def speed():
    rows = []
    for procedure in straylight.PROCEDURES:
        runs, seconds = timed(lambda procedure=procedure: study(range(40), procedure))
        rows.append([f"One `{procedure}` step", f"{seconds / runs.trials.sum() * 1e3:.2f} ms"])

    rng = np.random.default_rng(0)
    log_s = rng.uniform(0.9, 1.6, (GLARE_STUDY_RUNS, 1))
    final = rng.normal(log_s + 0.3, 0.1) + 0.05 * np.arange(-5, 6)
    log_c = np.hstack([np.tile(2.5 - 0.1 * np.arange(14), (GLARE_STUDY_RUNS, 1)), final])
    chose, grid = rng.random(log_c.shape) < straylight.psychometric(log_c - log_s), np.linspace(0.6, 2.2, 321)
    fits, fast = timed(lambda: straylight.fit_many(log_c, chose))
    looped, slow = timed(lambda: [numpy_fit(*run, grid) for run in zip(log_c, chose, strict=True)])
    assert np.quantile(np.abs(np.transpose(fits) - looped), 0.99) < 0.004
    rows.append([f"`fit_many`, {GLARE_STUDY_RUNS:,} runs with ESD", f"{fast * 1e3:.0f} ms"])
    rows.append(["The same as a NumPy loop over runs", f"{slow * 1e3:.0f} ms ({slow / fast:.0f} times as long)"])
    publish("methods/speed.md", "straylight-speed", table([f"CPU time on one core ({machine()})", "Time"], rows))


if __name__ == "__main__":
    for part in (speed, esd, esd_causes, accuracy, unsteady_people, verdicts, measuring_range, pictures):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
