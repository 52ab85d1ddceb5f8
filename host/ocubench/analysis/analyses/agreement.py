"""Bland-Altman limits and the intraclass correlation of repeated runs."""

from collections.abc import Sequence
from statistics import median_low

import numpy as np
import pandas as pd

from ocubench.analysis.analyses.frames import pairs_frame, require_spread
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.measures import sd_of
from ocubench.analysis.sample.pairing import Pair, time_between
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.statistics import repeats
from ocubench.model.names import counted

MIN_PAIRS_FOR_EXCESS = 10


def agreement(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.reliable
    pairs = pairs_frame(sample.repeats_of_at_least())
    differences = require_spread(pairs["difference"])
    lower, upper = repeats.limits_of_agreement(differences.mean(), differences.std(ddof=1), len(differences))
    sd = repeats.repeated_measure_sd(differences)
    estimates = {
        "mean difference": repeats.mean_with_interval(differences),
        "lower limit of agreement": lower,
        "upper limit of agreement": upper,
        "repeated-measure SD": sd,
        "coefficient of repeatability": tuple(repeats.REPEATABILITY_IN_SDS * value for value in sd),
        "ICC(2,1)": repeats.intraclass_correlation(pairs[["first", "second"]].to_numpy()),
    }
    rows = [(name, len(pairs), *estimate) for name, estimate in estimates.items()]
    notes = [f"Differences are {sample.repeat_label}; low and high bound the 95% interval."]
    if pairs["subject"].duplicated().any():
        notes.append("Some subjects give more than one pair. The intervals take pairs as independent.")
    if days := median_low(time_between(pair).days for pair in sample.repeats):
        notes.append(
            f"The median time between an eye's runs is {counted(days, 'day')}, so any change in it counts too."
        )
    if len(pairs) >= MIN_PAIRS_FOR_EXCESS and all(run.result and run.result.has_interval for run in sample.runs):
        notes.append(f"Beyond its own noise, a run varies with SD {excess_sd(sample.repeats):.3f}.")
    table = pd.DataFrame(rows, columns=["statistic", "pairs", "value", "low", "high"])
    return Tables(table, sample.left_out_but(sample.repeats), notes, {"pairs": pairs})


def excess_sd(pairs: Sequence[Pair]) -> float:
    variances = np.array([sd_of(first) ** 2 + sd_of(second) ** 2 for first, second in pairs])
    return repeats.excess_sd(pairs_frame(pairs)["difference"].to_numpy(), variances)
