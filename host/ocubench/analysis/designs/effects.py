"""Differences between groups of people: in a test's measure, and in log S at each frequency."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ocubench.analysis.analyses.frames import require_spread
from ocubench.analysis.sample.arms import arm_names
from ocubench.analysis.sample.measures import log_sensitivities, value_of
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.statistics.ancova import Effect, adjusted_differences
from ocubench.definitions import definition_of
from ocubench.definitions.contrast.result import NOT_SEEN
from ocubench.errors import TooLittleData
from ocubench.model.names import setting_of
from ocubench.model.run import StoredRun
from ocubench.model.values import Json

MIN_SUBJECTS = 3  # In each group.
_FLOOR = (
    "not_seen counts the values that lie on the floor of log S = 0. They count as 0, so a difference there may be "
    f"understated. A frequency that fewer than {MIN_SUBJECTS} subjects see is not tested."
)


def group_differences(
    runs: Sequence[StoredRun],
    group_of: Mapping[str, str],
    baselines: Sequence[StoredRun] = (),
    covariates: Sequence[Sequence[float]] = (),
    left_out: str = "",
) -> pd.DataFrame:
    """Each group against the first. `baselines` and each of the `covariates` match `runs`, which has one for each eye.

    Eyes are nested in people by taking each person's mean. `left_out` explains where too few are left.
    """
    names = arm_names(group_of)
    subjects, subject_of = np.unique([run.header.subject for run in runs], return_inverse=True)
    group = np.array([names.index(group_of[subject]) for subject in subjects], int)
    if (counts := np.bincount(group, minlength=len(names))).min() < MIN_SUBJECTS:
        found = ", ".join(f"{name} {count}" for name, count in zip(names, counts, strict=True))
        raise TooLittleData(
            f"This needs {MIN_SUBJECTS} subjects with reliable results in each group, and has: {found}. {left_out}"
        )

    visits, eyes, rows = [runs, baselines] if baselines else [runs], np.bincount(subject_of), []
    figures = [[{None: value_of(run), **log_sensitivities(run)} for run in visit] for visit in visits]
    frequencies = sorted(filter(None, set.intersection(*(set(own) for visit in figures for own in visit))))
    for cpd in (None, *frequencies):
        values = np.array([[own[cpd] for own in visit] for visit in figures])
        outcome, *adjusted_for = (np.bincount(subject_of, each) / eyes for each in (*values, *covariates))
        if cpd and (outcome >= NOT_SEEN).sum() < MIN_SUBJECTS:
            effects = [Effect(*[np.nan] * 4)] * (len(names) - 1)
        else:
            require_spread(outcome - adjusted_for[0] if baselines else outcome)
            effects = adjusted_differences(np.array(adjusted_for), outcome, group)
        label = f"log S at {cpd:g} cpd" if cpd else definition_of(runs[0].header.test).measure.label
        for other, effect in enumerate(effects, 1):
            used = (group == 0) | (group == other)
            unseen = (values[:, used[subject_of]] < NOT_SEEN).sum() if cpd else 0
            rows.append((label, f"{names[other]} − {names[0]}", used.sum(), eyes[used].sum(), *effect, unseen))
    table = pd.DataFrame(rows, columns=["outcome", "comparison", "subjects", "eyes", *Effect._fields, "not_seen"])
    return table if frequencies else table.drop(columns="not_seen")


def headline(table: pd.DataFrame) -> dict[str, Json]:
    main = table.iloc[0]
    return {"difference": float(main["difference"]), "interval": [main["low"], main["high"]], "p": float(main["p"])}


def sentences(table: pd.DataFrame, sample: Sample, adjustment: str) -> list[str]:
    """One for each comparison of the test's measure."""
    setting = f" ({words})" if (words := setting_of(sample.header)) else ""
    return [
        f"{row.comparison} in {row.outcome}{setting}{adjustment}: {row.difference:+z.3f} (95% interval "
        f"{row.low:+z.3f} to {row.high:+z.3f}, {'p < 0.001' if row.p < 0.001 else f'p = {row.p:.3f}'}). "
        f"{'Higher' if sample.measure.higher_is_better else 'Lower'} is better."
        for row in table[table["outcome"] == table["outcome"][0]].itertuples()
    ]


def cautions(table: pd.DataFrame) -> list[str]:
    several, floored = len(table) > 1, bool(np.any(table.get("not_seen", 0)))
    return ["The p values are not corrected for the number of comparisons."] * several + [_FLOOR] * floored
