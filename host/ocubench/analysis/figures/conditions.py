"""Hou 2016, figure 3, and the comparisons of conditions."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ocubench.analysis.analyses.conditions import luminance_slope
from ocubench.analysis.data import LabelledTables
from ocubench.analysis.figures import plot_helpers
from ocubench.analysis.sample.selection import luminance_text
from ocubench.model.comparability import same_luminance

_MOST_LINES = 300
_RETEST_OFFSET = 1.15  # So that a retest stands beside its test.


def conditions(figure: Figure, data: LabelledTables) -> None:
    [axes], means = plot_helpers.panels(figure), data.table
    retest = data.details["eyes"].groupby("condition")["retest"].any()[means["condition"]].to_numpy()
    by_luminance = luminance_slope(means[~retest]) is not None
    levels = means.get("luminance_cd_m2", pd.Series(0, means.index)).fillna(0).to_numpy()
    # Each eye's line runs across luminances, or else across the conditions at one luminance.
    series = [np.argsort(levels, kind="stable")] if by_luminance else _by_level(levels)
    x = levels * np.where(retest, _RETEST_OFFSET, 1) if by_luminance else np.argsort(np.concatenate(series))
    eyes = data.details["eyes"].pivot(index=["subject", "eye"], columns="condition", values="value")
    shown = eyes[means["condition"]][:: len(eyes) // _MOST_LINES + 1]
    for places in series:
        lines = shown.to_numpy().T[places]
        axes.plot(x[places], lines, ".-", color=plot_helpers.BLUE, alpha=0.25, linewidth=0.7, markersize=4)
    axes.errorbar(
        x, means["mean"], means["sd"], fmt="o", color=plot_helpers.RED, capsize=4, label="mean ± SD", zorder=3
    )
    if by_luminance:
        plot_helpers.log_axis(axes, "x")
        axes.set_xlabel("Luminance (cd/m²)")
    else:
        labels = [
            name + f" at {luminance_text(level)}" * (len(series) > 1 and "cd/m²" not in name)
            for name, level in zip(means["condition"], levels, strict=True)
        ]
        plot_helpers.name_ticks(axes, x, labels)
        axes.set_xlim(-0.5, len(means) - 0.5)
    axes.set(ylabel=data.measure, title=f"{len(shown):,} of {len(eyes):,} eyes" * (len(shown) < len(eyes)))
    axes.legend()


def _by_level(luminances: np.ndarray) -> list[np.ndarray]:
    """The places of the conditions at each luminance."""
    firsts = [next(level for level in luminances if same_luminance(level, own)) for own in luminances]
    return [np.flatnonzero(np.equal(firsts, level)) for level in dict.fromkeys(firsts)]


def differences(figure: Figure, data: LabelledTables) -> None:
    [axes], table = plot_helpers.panels(figure), data.table
    for place, (_, pairs) in enumerate(plot_helpers.groups(data.details["pairs"], "comparison")):
        plot_helpers.dots(axes, pairs["difference"], place + np.random.default_rng(0).uniform(-0.25, 0.25, len(pairs)))
    means = table.rename(columns={"mean": "difference", "mean_low": "low", "mean_high": "high"})
    plot_helpers.forest(axes, means, table["comparison"], f"Difference in {data.measure}")
    axes.set_title("Each eye, and the mean with its 95% interval")


def anova(figure: Figure, data: LabelledTables) -> None:
    effects, tests = plot_helpers.groups(data.details["means"], "effect"), data.table.groupby("effect").first()
    for axes, (effect, means) in zip(plot_helpers.panels(figure, len(effects), sharey=True), effects, strict=True):
        axes.errorbar(range(len(means)), means["mean"], means["margin"], fmt="o", capsize=4, markersize=3)
        plot_helpers.name_ticks(axes, range(len(means)), means["level"])
        test = tests.loc[effect]
        p = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
        axes.set_title(f"{effect.capitalize()}: F({test['df_effect']}, {test['df_error']}) = {test['f']:.1f}, {p}")
        axes.set(ylabel=f"Mean {data.measure}, with 95% within-observer interval", xlim=(-0.5, len(means) - 0.5))
