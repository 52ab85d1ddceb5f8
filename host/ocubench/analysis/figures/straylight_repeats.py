"""Coppens 2006, figures 8 to 10, and the share to redo."""

from matplotlib.figure import Figure

from ocubench.analysis.data import LabelledTables
from ocubench.analysis.figures import plot_helpers
from ocubench.analysis.statistics.repeats import correlation, ellipse
from ocubench.model.names import counted

_SD = "Repeated-measure SD (log)"


def repeatability(figure: Figure, data: LabelledTables) -> None:
    pairs, limit = data.details["pairs"], data.criteria.esd_limit
    halves = {f"Both ESD ≤ {limit:g}": pairs[pairs["esd"] <= limit], "The others": pairs[pairs["esd"] > limit]}
    values = pairs[["first", "second"]].to_numpy()
    span = values.min() - 0.1, values.max() + 0.1
    for axes, (name, some) in zip(plot_helpers.panels(figure, 2, sharey=True), halves.items(), strict=True):
        plot_helpers.dots(axes, some["first"], some["second"])
        axes.plot(span, span, color="0.4", linewidth=0.8)
        title, points = f"{name}: {counted(len(some), 'eye')}", some[["first", "second"]].to_numpy()
        if len(some) > 2:
            title += f", r = {correlation(*points.T):.2f}"
            for share, style in ((0.68, "-"), (0.95, "--")):
                axes.plot(*ellipse(points, share).T, style, color=plot_helpers.RED, label=f"{share:.0%}")
            axes.legend(loc="upper left")
        axes.set(title=title, xlabel="First run (log s)", ylabel="Second run (log s)", xlim=span, ylim=span)
    figure.set_size_inches(8.6, 5)


def window(figure: Figure, data: LabelledTables) -> None:
    [axes], curve, row = plot_helpers.panels(figure), data.details["curve"], data.table.iloc[0]
    axes.plot(curve["share_worse"], curve["repeated_measure_sd"], label=f"window of {row['window']:.0f} pairs")
    share = row["share_substandard"]
    axes.axvline(share, color=plot_helpers.RED, linewidth=1, label=f"{share:.1%} substandard")
    plot_helpers.limit_line(axes, row["sd_limit"])
    axes.set(xlabel="Pairs, from the highest ESD to the lowest", ylabel=_SD, xlim=(-0.01, 1), ylim=(0, None))
    plot_helpers.percent_axis(axes, "x")
    axes.legend()


def sd_against_esd(figure: Figure, data: LabelledTables) -> None:
    [axes], curve, bands = plot_helpers.panels(figure), data.details["curve"], data.table
    plot_helpers.dots(axes, curve["esd"], curve["repeated_measure_sd"])
    sd = bands["repeated_measure_sd"]
    margins = [sd - bands["sd_low"], bands["sd_high"] - sd]
    axes.errorbar(
        bands["mean_esd"], sd, margins, fmt="o", color=plot_helpers.RED, label="bands of ESD, with 95% interval"
    )
    axes.plot([], [], ".", color=plot_helpers.BLUE, label="moving window")
    axes.axline((0, 0), slope=1, color="0.4", linewidth=0.8, label="SD = ESD")
    plot_helpers.limit_line(axes, data.criteria.sd_limit)
    axes.set(xlabel="The larger ESD of a pair (log)", ylabel=_SD, xlim=(0, None), ylim=(0, None))
    axes.legend(loc="upper left")


def redo(figure: Figure, data: LabelledTables) -> None:
    [axes], curve = plot_helpers.panels(figure), data.details["curve"]
    axes.step([0, *curve["esd_limit"], 1], [1, *curve["share_to_redo"], 0], where="post")
    for limit, share in data.table[["esd_limit", "share_to_redo"]].to_numpy():
        axes.plot(limit, share, "o", color=plot_helpers.RED)
        axes.annotate(f"{share:.1%}", (limit, share), (4, 6), textcoords="offset points")
    axes.set(xlabel="ESD limit (log)", ylabel="Runs to redo", xlim=(0.02, max(0.2, data.criteria.esd_limit + 0.02)))
    plot_helpers.percent_axis(axes, "y")
