"""Compares conditions within observers (Hou 2016, figure 3 and its analyses of variance)."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from ocubench.analysis.analyses.frames import pairs_frame, require_spread, stacked
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.history import issued_by_all
from ocubench.analysis.sample.measures import issued, value_of
from ocubench.analysis.sample.sample import MIN_PAIRS, Sample
from ocubench.analysis.statistics.anova import residuals, within_observer
from ocubench.analysis.statistics.repeats import mean_with_interval
from ocubench.definitions.contrast.result import NOT_SEEN
from ocubench.errors import TooLittleData
from ocubench.model.comparability import same_luminance
from ocubench.model.run import StoredRun

_BOTH_EYES = "A subject's two eyes are averaged, so that each subject counts once."


def conditions(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.reliable
    firsts = {name: list(eyes.values()) for name, eyes in sample.first_visits.items()}
    eyes = pd.DataFrame(
        [
            (name, run.header.luminance_cd_m2 or np.nan, run.header.subject, run.header.eye, value_of(run))
            for name, runs in firsts.items()
            for run in runs
        ],
        columns=["condition", "luminance_cd_m2", "subject", "eye", "value"],
    )
    eyes["retest"] = ~eyes["condition"].isin(sample.compared_conditions)
    groups = eyes.groupby("condition", sort=False)
    table = groups["value"].agg(eyes="size", mean="mean", sd="std").reset_index()
    table.insert(1, "luminance_cd_m2", groups["luminance_cd_m2"].median().to_numpy())
    notes = [f"Too few eyes for an SD: {name}." for name in table["condition"][table["eyes"] < 2]]
    table = table[table["eyes"] > 1].dropna(axis=1, how="all")
    if table.empty:
        raise TooLittleData("This needs 2 eyes with a reliable run in one condition. Measure more eyes.")
    if (slope := luminance_slope(table[table["condition"].isin(sample.compared_conditions)])) is not None:
        notes.append(f"{sample.measure.label} rises by {slope:.3f} for ten times the luminance.")
    return Tables(table, sample.left_out_but(firsts.values(), "of a later visit"), notes, {"eyes": eyes})


def luminance_slope(means: pd.DataFrame) -> float | None:
    """The slope of the mean against log luminance, if the conditions span a factor of 1.5 and no two share one."""
    levels = np.log10(means.get("luminance_cd_m2", pd.Series(dtype=float)))
    if levels.isna().any() or any(same_luminance(*pair) for pair in combinations(10**levels, 2)):
        return None
    return float(np.polyfit(levels, means["mean"], 1)[0]) if levels.max() - levels.min() > 0.17 else None


def differences(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.reliable
    contrasts = sample.contrasts()
    frames, rows = {label: pairs_frame(pairs) for label, pairs in contrasts.items()}, []
    for label, frame in frames.items():
        by_subject = require_spread(frame.groupby("subject")["difference"].mean())
        (mean, low, high), p = mean_with_interval(by_subject), scipy.stats.ttest_1samp(by_subject, 0).pvalue
        rows.append((label, len(by_subject), len(frame), mean, frame["difference"].std(), low, high, p))
    table = pd.DataFrame(rows, columns=["comparison", "subjects", "eyes", "mean", "sd", "mean_low", "mean_high", "p"])
    notes = ["p is that of a paired t-test, not corrected for the number of comparisons."]
    notes += [_BOTH_EYES + " The SD is between eyes."] * bool((table["eyes"] > table["subjects"]).any())
    used = [pair for pairs in contrasts.values() for pair in pairs]
    return Tables(table, sample.left_out_but(used), notes, {"pairs": stacked(frames, "comparison")})


def anova(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.reliable
    eyes = [sample.first_visits[name] for name in sample.compared_conditions]
    complete = [[cell[eye] for cell in eyes] for eye in eyes[0] if all(eye in cell for cell in eyes)] if eyes else []
    designs: list[tuple[str, Sequence[str], Sequence[Sequence[StoredRun]]]] = [
        ("condition", sample.compared_conditions, complete),
        ("repeat", sample.retest or ("first run", "second run"), sample.repeats),
    ]
    designs = [(effect, levels, runs) for effect, levels, runs in designs if len(levels) > 1 and _enough(runs)]
    if not designs:
        raise TooLittleData(
            f"This needs {MIN_PAIRS} subjects with an eye measured in every condition, or twice in one. "
            "Name fewer conditions with --condition, or measure more subjects."
        )
    measures: dict[str, Callable[[StoredRun], float]] = {sample.measure.label: value_of}
    if issued_by_all(sample.runs, "curve") is not None:
        # The main effect in a condition × frequency design is the one-way effect on the mean over frequencies.
        measures["mean log S"] = lambda run: float(np.mean(issued(run, "curve")))
    rows, means = [], {}
    for effect, levels, runs in designs:
        for measure, read in measures.items():
            frame = pd.DataFrame([list(map(read, row)) for row in runs], [row[0].header.subject for row in runs])
            values = frame.groupby(level=0).mean().to_numpy()
            require_spread(residuals(values))
            rows.append((effect, ", ".join(levels), measure, len(values), *within_observer(values)))
            if read is value_of:
                means[effect] = _level_means(levels, values)
    columns = ["effect", "levels", "measure", "subjects", "f", "df_effect", "df_error", "p", "p_greenhouse_geisser"]
    used = [row for _, _, runs in designs for row in runs]
    notes = [_BOTH_EYES] * (len({run.header.eye for run in sample.runs}) > 1)
    if "mean log S" in measures:
        curves = np.array([issued(run, "curve") for run in {run.id: run for row in used for run in row}.values()])
        if unseen := int((curves < NOT_SEEN).sum()):
            notes.append(f"Of {curves.size:,} values of log S, {unseen:,} were not seen, and count as 0.")
    left_out = sample.left_out_but(used, "in no complete set")
    return Tables(pd.DataFrame(rows, columns=columns), left_out, notes, {"means": stacked(means, "effect")})


def _enough(runs: Sequence[Sequence[StoredRun]]) -> bool:
    return len({row[0].header.subject for row in runs}) >= MIN_PAIRS


def _level_means(levels: Sequence[str], values: np.ndarray) -> pd.DataFrame:
    """Each level's mean, with Loftus and Masson's 95% interval, which omits the differences between observers."""
    n, k = values.shape
    degrees = (n - 1) * (k - 1)
    margin = scipy.stats.t.ppf(0.975, degrees) * np.sqrt((residuals(values) ** 2).sum() / degrees / n)
    return pd.DataFrame({"level": levels, "mean": values.mean(axis=0), "margin": margin})
