"""The difference between a trial's arms at a visit, adjusted for baseline. Each subject counts once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ocubench.analysis.data import Tables
from ocubench.analysis.designs import effects
from ocubench.analysis.designs.missing import missing_results
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample import pairing
from ocubench.analysis.sample.arms import Arms, arm_names, read_arms
from ocubench.analysis.sample.loading import Reader, Source
from ocubench.analysis.sample.measures import log_sensitivities, value_of
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import NO_CONDITION, Selection, left_out_text
from ocubench.errors import UsageError
from ocubench.tables import Spelling

_METHOD = (
    "Analysis of covariance on each subject's mean over the eyes that have both visits, with robust standard errors. "
    "It holds if who is missing depends only on the arm and the baseline."
)


def trial(
    source: Source,
    test: str | None,
    baseline: str,
    visit: str,
    arms: Arms,
    spelling: Spelling | None = None,
    **selection: Any,
) -> AnalysisResult:
    if baseline == visit:
        raise UsageError("The baseline and the visit are the same. Name two different visits or conditions.")
    reader = Reader(source)
    test, runs = reader.runs(test, "log_sensitivity")
    arm_of = read_arms(arms, {run.header.subject for run in runs}, reader.joined, spelling)
    sample = reader.sample(test, runs, Selection(visits=(baseline, visit), assigned=arm_of, **selection)).reliable
    pairs, table = differences(sample, baseline, visit, arm_of)

    eyes = _eyes(sample, arm_of, baseline)
    summary = _by_arm_and_visit(eyes, arm_names(arm_of))
    is_main = summary["frequency_cpd"].isna()
    analysed = Counter(arm_of[subject] for subject in {pair[0].header.subject for pair in pairs})
    flow = ", ".join(f"{arm} {analysed[arm]} of {list(arm_of.values()).count(arm)}" for arm in arm_names(arm_of))
    notes = [
        *effects.sentences(table, sample, f" at {visit}, adjusted for {baseline}"),
        f"Subjects analysed: {flow}. {_METHOD}",
        _days_between(pairs, baseline, visit),
        *effects.cautions(table),
    ]
    shown = [[run] for name, cell in sample.first_visits.items() if name != NO_CONDITION for run in cell.values()]
    missing = missing_results(reader.store, runs, sample, arm_of, (baseline, visit))
    tables = Tables(
        table,
        sample.left_out_but(shown, "of no visit, or of a visit made again"),
        notes,
        details={"eyes": eyes} | ({} if is_main.all() else {"curves": summary[~is_main]}),
        side_tables={"visits": summary[is_main].drop(columns="frequency_cpd"), "missing": missing},
        headline={"arms": arm_names(arm_of), "baseline": baseline, "visit": visit, **effects.headline(table)},
    )
    return AnalysisResult.of("trial", "Difference between arms", tables, sample.header, sample.description)


def differences(
    sample: Sample, baseline: str, visit: str, arm_of: Mapping[str, str]
) -> tuple[list[pairing.Pair], pd.DataFrame]:
    """The eyes that have both visits, and the arms' differences in them."""
    pairs = pairing.matched(*(sample.first_visits.get(name, {}) for name in (baseline, visit)))
    before, after = [first for first, _ in pairs], [second for _, second in pairs]
    return pairs, effects.group_differences(after, arm_of, before, left_out=left_out_text(sample.left_out))


def _days_between(pairs: Sequence[pairing.Pair], baseline: str, visit: str) -> str:
    days = [(after.day - before.day).days for before, after in pairs if before.day and after.day]
    apart = f"{min(days)} to {max(days)}, median {np.median(days):g}" if days else "unknown"
    return f"Days from {baseline} to {visit}: {apart}. Visits off protocol count too; see `ocubench study status`."


def _eyes(sample: Sample, arm_of: Mapping[str, str], baseline: str) -> pd.DataFrame:
    """Each eye's figures at each visit. Rows without a frequency hold the test's measure."""
    rows = []
    for name in sorted(sample.first_visits.keys() - {NO_CONDITION}, key=list(sample.cells).index):
        for (subject, eye), run in sample.first_visits[name].items():
            figures = {np.nan: value_of(run), **log_sensitivities(run)}
            rows += [(arm_of[subject], name, subject, eye, *figure) for figure in figures.items()]
    frame = pd.DataFrame(rows, columns=["arm", "visit", "subject", "eye", "frequency_cpd", "value"])
    return frame.sort_values("visit", key=lambda visits: visits != baseline, kind="stable", ignore_index=True)


def _by_arm_and_visit(eyes: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Over everyone with a result at that visit; the SD and the 95% interval are of subjects' means."""
    keys = ["arm", "visit", "frequency_cpd"]
    subjects = eyes.groupby([*keys, "subject"], sort=False, dropna=False)["value"].agg(["mean", "size"]).reset_index()
    table = subjects.groupby(keys, sort=False, dropna=False).agg(
        subjects=("mean", "size"), eyes=("size", "sum"), mean=("mean", "mean"), sd=("mean", "std")
    )
    margin = special.stdtrit(table["subjects"] - 1, 0.975) * table["sd"] / np.sqrt(table["subjects"])
    table = table.assign(low=table["mean"] - margin, high=table["mean"] + margin).reset_index()
    return table.sort_values("arm", key=lambda arms: arms.map(names.index), kind="stable", ignore_index=True)
