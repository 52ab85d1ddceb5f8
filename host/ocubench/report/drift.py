"""The drift chart: every daily check of one unit, against its tolerances."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from ocubench.calibration import monitor
from ocubench.folders import data_folder
from ocubench.report.colours import ALARM, IN_TOLERANCE, MUTED
from ocubench.store.units import Check

_PANELS = {
    monitor.RATIO_TOLERANCE_PERCENT: "Straylight: each LED against the ring",
    monitor.CONTRAST_TOLERANCE_PERCENT: "Contrast",
    monitor.LUMINANCE_TOLERANCE_PERCENT: "Luminance",
}


def drift_figure(checks: Sequence[Check], simulated: bool) -> Figure:
    """`checks` are one unit's, oldest first, and at least one."""
    times = [datetime.fromisoformat(check.checked_at).astimezone().replace(tzinfo=None) for check in checks]
    lines: dict[tuple[float, str], list[tuple[datetime, float]]] = defaultdict(list)
    renewals, failures = [], []
    for index, (check, time) in enumerate(zip(checks, times, strict=True)):
        if index and check.calibration_id != checks[index - 1].calibration_id:
            renewals.append(time)
            for points in lines.values():
                points.append((time, float("nan")))  # a new reference starts a new line
        if check.result["verdict"] != "passed":
            failures.append(time)
        for drift in check.result["drifts"]:
            lines[drift["tolerance_percent"], drift["name"]].append((time, drift["percent"]))

    figure = Figure((8.5, 6.5))
    figure.subplots_adjust(left=0.09, right=0.75, top=0.89, bottom=0.08, hspace=0.32)
    figure.suptitle(f"Drift of unit {checks[0].unit_id} since calibration{' (SIMULATED)' if simulated else ''}")
    panels = figure.subplots(len(_PANELS), sharex=True)
    for axes, (tolerance, title) in zip(panels, _PANELS.items(), strict=True):
        axes.axhspan(-tolerance, tolerance, color=IN_TOLERANCE, label=f"within ±{tolerance:g}%")
        for (own_tolerance, name), points in lines.items():
            if own_tolerance == tolerance:
                axes.plot(*zip(*points, strict=True), marker="o", markersize=3, linewidth=1, label=name)
        for marks, colour, label in ((renewals, MUTED, "new calibration"), (failures, ALARM, "failed")):
            if marks:
                axes.vlines(marks, 0, 1, colour, "dotted", label=label, transform=axes.get_xaxis_transform())
        reach = max(1.4 * tolerance, *map(abs, axes.get_ylim()))
        axes.set(ylim=(-reach, reach), ylabel="Change, %")
        axes.set_title(title, loc="left", fontsize=10)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1.05), frameon=False, fontsize=8)
    margin = max((max(times) - min(times)) / 30, timedelta(minutes=5))
    panels[-1].set_xlim(min(times) - margin, max(times) + margin)
    panels[-1].xaxis.set_major_locator(locator := AutoDateLocator())
    panels[-1].xaxis.set_major_formatter(ConciseDateFormatter(locator))
    return figure


def write_chart(checks: Sequence[Check], simulated: bool, path: Path | None = None) -> Path:
    if path is None:
        path = data_folder() / "calibrations" / f"drift-{checks[0].unit_id}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
    drift_figure(checks, simulated).savefig(path, dpi=110)
    return path
