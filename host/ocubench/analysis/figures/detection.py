"""Hou 2016, figures 6 to 8."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ocubench.analysis.data import LabelledTables
from ocubench.analysis.figures import plot_helpers


def _against_trials(axes: Axes, table: pd.DataFrame, share: str, label: str, colours: dict[str, str]) -> None:
    for name, rows in plot_helpers.groups(table, "comparison"):
        axes.plot(rows["trials"], rows[share], ".-", color=colours[name], label=name)
    plot_helpers.trials_axis(axes, table["trials"])
    axes.set(ylabel=label, ylim=(0, 1.03))
    plot_helpers.percent_axis(axes, "y")


def sensitivity(figure: Figure, data: LabelledTables) -> None:
    table, rocs = data.table, plot_helpers.groups(data.details["roc"], "comparison")
    every, colours = plot_helpers.panels(figure, len(rocs) + 2, 3), plot_helpers.colours_of(table["comparison"])
    counts = plot_helpers.some_trial_counts(table["trials"])
    for axes, (name, roc) in zip(every, rocs, strict=False):
        for grey, count in zip(("0.8", "0.6", "0.35", "0")[-len(counts) :], counts, strict=True):
            line, label = roc[roc["trials"] == count], f"{count} trials" if len(counts) > 1 else "all trials"
            axes.plot(line["false_alarms"], line["sensitivity"], color=grey, label=label)
        axes.plot([0, 1], [0, 1], ":", color="0.4", linewidth=1)
        axes.set(title=f"ROC, {name}", xlabel="1 − specificity", ylabel="Sensitivity")
    every[0].legend(loc="lower right")
    _against_trials(every[-2], table, "sensitivity", "Sensitivity at 95% specificity", colours)
    _against_trials(every[-1], table, "accuracy", "Accuracy (area under ROC)", colours)
    every[-1].legend(loc="lower right")


def examples(figure: Figure, data: LabelledTables) -> None:
    eyes = plot_helpers.eyes(data.details["posteriors"])
    every = plot_helpers.panels(figure, 2 * len(eyes), len(eyes), sharex="row", sharey="row")
    colours = plot_helpers.colours_of(data.table["comparison"])
    growth = dict(plot_helpers.eyes(data.details["sensitivity"]))
    for above, below, (eye, rows) in zip(every, every[len(eyes) :], eyes, strict=False):
        for name, line in plot_helpers.groups(rows, "comparison"):
            above.plot(line["value"], line["density"], color=colours[name], label=name)
        above.axvline(0, color="0.4", linewidth=0.8)
        above.set(title=eye, xlabel=f"Difference in {data.measure}")
        _against_trials(below, growth[eye], "sensitivity", "Sensitivity" if below is every[len(eyes)] else "", colours)
    every[0].set(ylabel="Posterior density", ylim=(0, 1.3 * data.details["posteriors"]["density"].max()))
    every[0].legend(ncols=2, loc="upper center")


def verdicts(figure: Figure, data: LabelledTables) -> None:
    [axes] = plot_helpers.panels(figure)
    colours = plot_helpers.colours_of(data.table["comparison"])
    _against_trials(axes, data.table, "share_changed", "Called changed", colours)
    axes.legend()
