"""A trial's arms and unpaired groups: their values, and the adjusted differences."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ocubench.analysis.data import LabelledTables
from ocubench.analysis.figures import plot_helpers


def trial(figure: Figure, data: LabelledTables) -> None:
    curves, means = data.details.get("curves"), data.side_tables["visits"]
    by_visit, effects, *rest = plot_helpers.panels(figure, 2 if curves is None else 3)
    figure.set_size_inches(4.2 * (2 + len(rest)), 4.6)
    colours, visits = plot_helpers.colours_of(means["arm"]), list(data.details["eyes"]["visit"].unique())
    for place, (arm, rows) in enumerate(plot_helpers.groups(means, "arm")):
        rows = rows.assign(x=rows["visit"].map(visits.index) + 0.06 * (place - (len(colours) - 1) / 2)).sort_values("x")
        margins = (rows["high"] - rows["mean"]).fillna(0)
        by_visit.errorbar(rows["x"], rows["mean"], margins, fmt="o-", color=colours[arm], capsize=3, label=arm)
    plot_helpers.name_ticks(by_visit, range(len(visits)), visits)
    by_visit.set(ylabel=data.measure, xlim=(-0.4, len(visits) - 0.6), title="Means, with 95% intervals")
    by_visit.legend()
    _differences(effects, data.table)
    if curves is not None:
        named = [plot_helpers.escape(data.headline[name]) for name in ("baseline", "visit")]
        _curves(rest[0], curves, colours, *named)


def groups(figure: Figure, data: LabelledTables) -> None:
    by_age, effects = plot_helpers.panels(figure, 2)
    figure.set_size_inches(9.5, 4.6)
    for group, eyes in plot_helpers.groups(data.details["eyes"].sort_values("group"), "group"):
        by_age.plot(eyes["age_years"], eyes["value"], "o", markersize=4, alpha=0.7, label=group)
    by_age.set(xlabel="Age (years)", ylabel=data.measure, title="Each eye")
    by_age.legend()
    _differences(effects, data.table)


def _differences(axes: Axes, table: pd.DataFrame) -> None:
    several = table["comparison"].nunique() > 1
    names = table["outcome"] + (", " + table["comparison"] if several else "")
    plot_helpers.forest(axes, table, names, f"{'Difference' if several else table['comparison'][0]} (log)")
    axes.set_title("Adjusted, with 95% intervals")


def _curves(axes: Axes, curves: pd.DataFrame, colours: dict[str, str], baseline: str, visit: str) -> None:
    for arm, rows in plot_helpers.groups(curves, "arm"):
        before, after = (rows[rows["visit"] == name].sort_values("frequency_cpd") for name in (baseline, visit))
        axes.plot(before["frequency_cpd"], before["mean"], "--", color=colours[arm])
        axes.plot(after["frequency_cpd"], after["mean"], "o-", color=colours[arm])
        axes.fill_between(after["frequency_cpd"], after["low"], after["high"], color=colours[arm], alpha=0.15, lw=0)
    for style, name in (("--", baseline), ("o-", visit)):
        axes.plot([], [], style, color="0.4", label=name)
    plot_helpers.log_axis(axes, "x")
    axes.set(xlabel="Cycles/degree", ylabel="log sensitivity", title="Group curves, with 95% bands")
    axes.legend()
