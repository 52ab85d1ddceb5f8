"""The psychometric function that a study's answers trace, and how much its shape matters (Coppens, figures 5 to 7)."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from ocubench import straylight
from ocubench.analysis.analyses.frames import stacked
from ocubench.analysis.analyses.straylight_repeats import pairs_with_esd
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.sample import MIN_PAIRS, Sample
from ocubench.analysis.statistics import ranked
from ocubench.analysis.statistics.psychometric import binned, fit_shape
from ocubench.analysis.statistics.repeats import repeated_measure_sd
from ocubench.errors import TooLittleData
from ocubench.straylight.likelihood import BELOW_START

GROUPS = 12
MIN_IN_GROUP = 5
SHAPE_GROUPS = (1, 5, 8)  # Of twelve, as in the paper.
_MIN_TRIALS = 5


class _PairTrials(NamedTuple):
    """The pairs whose trials are known, from the lowest ESD up. Arrays are [pair, run] and [pair, run, trial]."""

    pairs: pd.DataFrame
    log_s: np.ndarray
    log_c: np.ndarray
    chose: np.ndarray
    left_out: Counter[str]

    def groups(self) -> list[np.ndarray]:
        """The rows of each group of like ESD."""
        return np.array_split(np.arange(len(self.pairs)), min(GROUPS, len(self.pairs) // MIN_IN_GROUP))

    def around_mean(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.log_c[rows] - self.log_s[rows].mean(axis=1)[:, None, None], self.chose[rows]


def _pair_trials(sample: Sample, at_least: int) -> _PairTrials:
    pairs, answers = pairs_with_esd(sample, at_least), sample.flicker_answers
    known = ((~np.isnan(answers.log_c)).sum(axis=2) >= _MIN_TRIALS).all(axis=1)
    if sample.header.procedure == "bracket":
        raise TooLittleData("The bracket procedure compensates both halves, so it traces no single function.")
    if known.sum() < at_least:
        raise TooLittleData(
            f"This needs the trials of {at_least} pairs of runs, and has those of {known.sum()}. "
            "Analyse the store, or a file from `ocubench export --trials`."
        )
    pairs = pairs[known].sort_values("esd", kind="stable")
    rows = pairs.index.to_numpy()
    without_trials = Counter({"in a pair with too few stored trials": 2 * int((~known).sum())})
    left_out = sample.left_out_but(sample.repeats) + without_trials
    log_s = pairs[["first", "second"]].to_numpy()
    return _PairTrials(pairs, log_s, answers.log_c[rows], answers.chose_compensated[rows], left_out)


def psychometric(sample: Sample, criteria: Criteria) -> Tables:
    found = _pair_trials(sample, MIN_PAIRS)
    kept = (found.pairs["esd"] <= criteria.esd_limit).to_numpy()
    if kept.sum() < MIN_PAIRS:
        raise TooLittleData(
            f"This needs {MIN_PAIRS} pairs with ESD up to {criteria.esd_limit:g}, and there are {kept.sum()}. "
            "Raise --esd-limit, or repeat more eyes."
        )
    log_s, log_c, chose = found.log_s[kept], found.log_c[kept], found.chose[kept]
    shifts = {"own run": log_s, "mean of both": log_s.mean(axis=1, keepdims=True), "fellow run": log_s[:, ::-1]}
    levels = {name: log_c - shift[..., None] for name, shift in shifts.items()}
    rows = [(name, int(kept.sum()), int(np.isfinite(log_c).sum()), *fit_shape(x, chose)) for name, x in levels.items()]
    return Tables(
        pd.DataFrame(rows, columns=["normalised_by", "pairs", "answers", "mdc_c", "delta"]),
        found.left_out + Counter({f"in a pair with ESD over {criteria.esd_limit:g}": 2 * int((~kept).sum())}),
        ["A run's own log s makes the function too steep, and its fellow's too shallow; the truth lies between."],
        {"bins": stacked({name: binned(x, chose) for name, x in levels.items()}, "normalised_by")},
    )


def esd_groups(sample: Sample, criteria: Criteria) -> Tables:
    found = _pair_trials(sample, 2 * MIN_IN_GROUP)
    groups, rows, bins = found.groups(), [], []
    for group, members in enumerate(groups, 1):
        pairs, answers = found.pairs.iloc[members], found.around_mean(members)
        sd = repeated_measure_sd(pairs["difference"].to_numpy())[0]
        rows.append((group, len(pairs), pairs["esd"].min(), pairs["esd"].max(), *fit_shape(*answers), sd))
        bins.append(binned(*answers).assign(group=group))
    columns = ["group", "pairs", "esd_from", "esd_to", "mdc_c", "delta", "repeated_measure_sd"]
    notes = [f"{len(groups)} groups, not {GROUPS}, so that each has {MIN_IN_GROUP} pairs."] * (len(groups) < GROUPS)
    return Tables(pd.DataFrame(rows, columns=columns), found.left_out, notes, {"bins": pd.concat(bins)})


def other_shapes(sample: Sample, criteria: Criteria) -> Tables:
    found = _pair_trials(sample, 2 * MIN_IN_GROUP)
    groups, shapes = found.groups(), {"a priori": (straylight.MDC_C, straylight.DELTA)}
    for place in SHAPE_GROUPS:
        group = (place - 1) * len(groups) // GROUPS
        shapes[f"group {group + 1}"] = fit_shape(*found.around_mean(groups[group]))

    # A published run is fitted within the operator's range. Other procedures have none, so theirs is centred.
    starts = found.log_s.ravel() + np.mean(BELOW_START)
    for index, run in enumerate(run for row in found.pairs.index for run in sample.repeats[row]):
        if run.header.procedure == "published":
            starts[index] = run.header.settings.get("start_log_c", 2.5)
    log_c = np.clip(found.log_c.reshape(len(starts), -1), starts[:, None] - 2.6, starts[:, None] + 2)

    rows, curves = [], {}
    for name, shape in shapes.items():
        fits = straylight.fit_many(log_c, found.chose.reshape(log_c.shape), starts, *shape)
        order = np.argsort(fits.esd.reshape(-1, 2).max(axis=1), kind="stable")
        differences = np.diff(fits.log_s.reshape(-1, 2)).ravel()[order]
        sds, count = ranked.cumulative_sd(differences), len(differences)
        rows.append((name, *shape, sds[-1], ranked.share_to_exclude(differences, criteria.sd_limit)))
        curves[name] = pd.DataFrame({"share_excluded": 1 - np.arange(2, count + 1) / count, "cumulative_sd": sds})
    return Tables(
        pd.DataFrame(rows, columns=["shape", "mdc_c", "delta", "sd_of_all", "share_to_exclude"]),
        found.left_out,
        [f"Every run is fitted again under each shape. Excluding that share brings the SD to {criteria.sd_limit:g}."],
        {"curves": stacked(curves, "shape")},
    )
