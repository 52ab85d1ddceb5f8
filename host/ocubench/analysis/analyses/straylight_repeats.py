"""How well ESD predicts the difference between two straylight runs (Coppens 2006, figures 8 to 10)."""

import numpy as np
import pandas as pd

from ocubench.analysis.analyses.frames import pairs_frame
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.measures import issued
from ocubench.analysis.sample.sample import MIN_PAIRS, Sample
from ocubench.analysis.statistics import ranked
from ocubench.analysis.statistics.repeats import correlation, repeated_measure_sd
from ocubench.errors import TooLittleData

WINDOW = 100
MIN_WINDOW = 10
_ESD_BANDS = (0, 0.05, 0.06, 0.07, 0.08, 0.1, 0.15, 0.25, np.inf)


def pairs_with_esd(sample: Sample, at_least: int) -> pd.DataFrame:
    """One row a pair; `esd` is the larger of its two."""
    pairs = sample.repeats_of_at_least(at_least)
    return pairs_frame(pairs).assign(
        esd=[max(issued(run, "esd") for run in pair) for pair in pairs],
        reliable=[first.reliable and second.reliable for first, second in pairs],
    )


def repeatability(sample: Sample, criteria: Criteria) -> Tables:
    pairs = pairs_with_esd(sample, MIN_PAIRS)
    within = pairs["esd"] <= criteria.esd_limit
    subsets = {
        "all": pairs,
        "both within the ESD limit": pairs[within],
        "one or both over it": pairs[~within],
        "both issued as reliable": pairs[pairs["reliable"]],
    }
    notes = [f"The ESD limit is {criteria.esd_limit:g}. Unreliable runs count here: they are what is studied."]
    rows = []
    for name, some in subsets.items():
        if len(some) < MIN_PAIRS or some[["first", "second"]].nunique().min() < 2:
            notes.append(f"No row for '{name}': its pairs ({len(some)}) are too few, or all alike.")
            continue
        r = float(correlation(some["first"].to_numpy(), some["second"].to_numpy()))
        rows.append((name, len(some), *repeated_measure_sd(some["difference"].to_numpy()), r))
    if not rows:
        raise TooLittleData("Every eye has the same value, so there is no spread. Check for copied runs.")
    table = pd.DataFrame(rows, columns=["subset", "pairs", "repeated_measure_sd", "sd_low", "sd_high", "r"])
    return Tables(table, sample.left_out_but(sample.repeats), notes, {"pairs": pairs})


def _moving_window(sample: Sample) -> tuple[pd.DataFrame, int, pd.DataFrame]:
    pairs = pairs_with_esd(sample, 2 * MIN_WINDOW).sort_values("esd", kind="stable")
    size = min(WINDOW, max(MIN_WINDOW, len(pairs) // 5))
    curve = {
        "share_worse": ranked.share_worse(len(pairs), size),
        "esd": pairs["esd"].rolling(size).mean().to_numpy()[size - 1 :],
        "repeated_measure_sd": ranked.moving_sd(pairs["difference"].to_numpy(), size),
    }
    return pairs, size, pd.DataFrame(curve)


def window(sample: Sample, criteria: Criteria) -> Tables:
    pairs, size, curve = _moving_window(sample)
    share = ranked.share_substandard(pairs["difference"].to_numpy(), size, criteria.sd_limit)
    row = {"pairs": len(pairs), "window": size, "sd_limit": criteria.sd_limit, "share_substandard": share}
    note = f"In {share:.1%} of eyes, the worse of two runs has an ESD at which the SD exceeds {criteria.sd_limit:g}."
    return Tables(pd.DataFrame([row]), sample.left_out_but(sample.repeats), [note], {"curve": curve})


def sd_against_esd(sample: Sample, criteria: Criteria) -> Tables:
    pairs, _, curve = _moving_window(sample)
    rows = [
        (*some["esd"].agg(["min", "max"]), len(some), some["esd"].mean(), *repeated_measure_sd(some["difference"]))
        for _, some in pairs.groupby(pd.cut(pairs["esd"], _ESD_BANDS), observed=True)
        if len(some) >= MIN_PAIRS
    ]
    columns = ["esd_from", "esd_to", "pairs", "mean_esd", "repeated_measure_sd", "sd_low", "sd_high"]
    note = f"A pair has the larger ESD of its two runs. Bands with fewer than {MIN_PAIRS} pairs have no row."
    return Tables(pd.DataFrame(rows, columns=columns), sample.left_out_but(sample.repeats), [note], {"curve": curve})


def redo(sample: Sample, criteria: Criteria) -> Tables:
    esd = np.sort([issued(run, "esd") for run in sample.runs])
    limits = sorted({0.06, 0.08, 0.1, 0.12, 0.15, criteria.esd_limit})
    table = pd.DataFrame({"esd_limit": limits, "runs": len(esd), "to_redo": [(esd > x).sum() for x in limits]})
    refused = np.mean([not run.reliable for run in sample.runs])
    note = f"The instrument's own verdict, which weighs more than ESD, sent back {refused:.1%} of these runs."
    curve = pd.DataFrame({"esd_limit": esd, "share_to_redo": 1 - np.searchsorted(esd, esd, "right") / len(esd)})
    return Tables(table.assign(share_to_redo=table["to_redo"] / len(esd)), sample.left_out, [note], {"curve": curve})
