"""One contrast sensitivity run: the curve with its 95% band, over the letters that were shown."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from ocubench.csf import Answer, ContrastScore
from ocubench.csf.areas import AULCSF_BAND
from ocubench.definitions.contrast.result import ContrastResult
from ocubench.model.values import Json
from ocubench.report.colours import ACCENT, ALARM, INK, MUTED

TICKS = (1.5, 3, 6, 12, 18, 30)


def draw_csf(axes: Axes, result: ContrastScore | Mapping[str, Json], answers: Sequence[Answer] = ()) -> None:
    """Draw a result, or its stored `as_dict()`. An unreliable one gets its reason, and no curve and no value."""
    fields = ContrastResult(**(result.as_dict() if isinstance(result, ContrastScore) else result)).as_shown()
    axes.set(xscale="log", xlim=(1.08, 34), ylim=(-0.08, 3))
    axes.set(xlabel="Spatial frequency (cycles/degree)", ylabel="log sensitivity")
    axes.set_xticks(TICKS, [f"{tick:g}" for tick in TICKS])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    if fields["reliable"]:
        if "curve" in fields:  # A result imported from a table has none.
            _draw_curve(axes, fields)
        low, high = fields["aulcsf_interval"]
        title = f"AULCSF {fields['aulcsf']:.2f}  (95% interval {low:.2f} to {high:.2f})"
    else:
        characters = int(axes.bbox.width / axes.figure.dpi * 12)
        title = textwrap.fill((fields["reason"] or "not measurable").capitalize(), characters)
    # A stored reason may have come from an imported file, so a $ in it is no formula.
    axes.set_title(title, color=INK if fields["reliable"] else ALARM, fontsize="medium", parse_math=False)
    _draw_answers(axes, answers)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="best", fontsize="small", frameon=False)


def _draw_curve(axes: Axes, fields: Mapping[str, Json]) -> None:
    frequencies, curve = fields["frequencies"], fields["curve"]
    low, high = np.transpose(fields["curve_interval"])
    counted = np.geomspace(*AULCSF_BAND, 100)
    height = np.interp(np.log(counted), np.log(frequencies), curve).clip(0)
    axes.plot(frequencies, curve, color=ACCENT, label="estimate")
    axes.fill_between(frequencies, low, high, color=ACCENT, alpha=0.25, linewidth=0, label="95% band")
    axes.fill_between(counted, height, color=MUTED, alpha=0.1, linewidth=0, label="AULCSF", zorder=0)


def _draw_answers(axes: Axes, answers: Sequence[Answer]) -> None:
    """Each letter stands at the sensitivity that it takes to see it, so misses belong above the curve."""
    # Hits are moved a little to the left and misses to the right, so that neither hides the other.
    for wanted, marker, nudge, label in ((True, "o", 0.98, "right"), (False, "x", 1.02, "wrong")):
        points = [
            (letter.frequency * nudge, -np.log10(letter.contrast))
            for answer in answers
            for letter, correct in zip(answer.trial.stimuli, answer.correct, strict=True)
            if correct == wanted and letter.contrast > 0
        ]
        if points:
            axes.plot(*np.transpose(points), marker, color=INK, markersize=3.5, alpha=0.55, label=label)
