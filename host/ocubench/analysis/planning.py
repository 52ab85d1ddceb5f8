"""How many observers does a change take, and how small a change can so many show?"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ocubench.analysis.analyses.frames import pairs_frame, require_spread
from ocubench.analysis.data import Criteria
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.pairing import in_different_visits
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.statistics import power
from ocubench.errors import UsageError

PAPER_SD = 0.07
MAX_OBSERVERS = 1_000_000


def plan(source: Sample | float | None = None, observers: int | None = None, **criteria: Any) -> AnalysisResult:
    """The observers needed for `effects`, or the effect that `observers` can show.

    `source` gives the SD of differences: a study's, a number, or with None that of Hou 2016.
    """
    asked = Criteria(**criteria)
    if observers is not None and not 2 <= observers <= MAX_OBSERVERS:
        raise UsageError(f"A study cannot have {observers} observers. Give 2 to {MAX_OBSERVERS:,}.")
    sd, about, left_out, notes = _sd_of_differences(source)
    rows = []
    for groups, design in ((1, "one group, before and after"), (2, "two groups' changes, in each group")):
        for times in (1, 2):
            if observers is None:
                needs = [
                    (effect, power.observers_needed(abs(effect) / (times * sd), asked.power, asked.alpha, groups))
                    for effect in asked.effects
                ]
            else:
                smallest = float(power.detectable_effect(observers, asked.power, asked.alpha, groups))
                needs = [(times * sd * smallest, observers)]
            rows += [(design, times * sd, *need) for need in needs]
    table = pd.DataFrame(rows, columns=["design", "sd", "effect", "observers"])
    one_group, two_groups = (each for _, each in table[table["sd"] == sd].groupby("design", sort=False))
    answers = [
        f"{one.observers:,} observers detect a mean change of {one.effect:.3g} log with power {asked.power:g} (paired "
        f"t-test, alpha {asked.alpha:g})." + f" Two arms need {two.observers:,} each." * (observers is None)
        for one, two in zip(one_group.itertuples(), two_groups.itertuples(), strict=True)
    ]
    sizes = np.unique(np.geomspace(2, max(2 * table["observers"].max(), 100), 60).astype(int))
    curve = {"observers": sizes, "effect": sd * power.detectable_effect(sizes, asked.power, asked.alpha)}
    return AnalysisResult(
        table,
        left_out,
        [*answers, "The doubled SD stands for patients, who vary more than healthy observers.", *notes],
        {"curve": pd.DataFrame(curve)},
        name="plan",
        title="Observers and the change they can show",
        about=about,
        measure=source.measure.label if isinstance(source, Sample) else "log units",
        simulated=isinstance(source, Sample) and source.simulated,
        criteria=asked,
    )


def _sd_of_differences(source: Sample | float | None) -> tuple[float, str, Counter[str], list[str]]:
    if source is None:
        about = f"SD of differences {PAPER_SD}: AULCSF in Hou 2016, after 50 rows of letters in healthy students"
        return PAPER_SD, about, Counter(), ["For another test or group, give --sd, or a store with repeats."]
    if not isinstance(source, Sample):
        if not 0.001 <= source <= 5:
            raise UsageError(f"An SD of {source:g} is out of range. Give that of the differences, 0.001 to 5 log.")
        return source, f"SD of differences {source:g}, as given", Counter(), []
    sample = source.reliable
    contrasts = sample.changes_to_plan_for()
    sds = {name: require_spread(pairs_frame(pairs)["difference"]).std(ddof=1) for name, pairs in contrasts.items()}
    label = max(sds, key=sds.__getitem__)
    sd, pairs = float(sds[label]), contrasts[label]
    notes = [f"The SD rests on only {len(pairs)} pairs, so these figures are rough."] * (len(pairs) < 30)
    if len(sds) > 1:
        others = "; ".join(f"{name}: {value:.3f}" for name, value in sds.items() if name != label)
        notes.append(f"This is for {label}, whose SD is the largest ({others}). Name two with --condition.")
    if not sample.comparisons() and not any(in_different_visits(*pair) for pair in pairs):
        notes.append("The SD is that of repeats within a visit. A change between visits varies more, and takes more.")
    about = f"SD of differences {sd:.3f} ({label}) in {sample.description}"
    return sd, about, sample.left_out_but(pairs), notes
