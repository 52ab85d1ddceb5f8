"""Unpaired groups, such as patients and controls, adjusted for age. Each person counts once."""

import math
from typing import Any

import pandas as pd

from ocubench.analysis.data import Tables
from ocubench.analysis.designs import effects
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.arms import Arms, arm_names, listed_ids, read_arms
from ocubench.analysis.sample.loading import Reader, Source
from ocubench.analysis.sample.measures import value_of
from ocubench.analysis.sample.selection import Selection, left_out_text
from ocubench.model.run import StoredRun
from ocubench.tables import Spelling

_METHOD = (
    "Analysis of covariance on each person's mean over their eyes, with robust standard errors. "
    "Each eye gives its first visit; --condition chooses another."
)


def groups(
    source: Source,
    test: str | None,
    groups: Arms,
    spelling: Spelling | None = None,
    adjust_for_acuity: bool = False,
    **selection: Any,
) -> AnalysisResult:
    """Each group against the first in alphabetical order. `groups` is a file, or maps subjects to groups."""
    reader = Reader(source)
    test, runs = reader.runs(test, "log_sensitivity")
    group_of = read_arms(groups, {run.header.subject for run in runs}, reader.joined, spelling, "group")
    asked = Selection(**{"surgery": "any", "assigned": group_of, **selection})

    def unfit(run: StoredRun) -> str | None:
        if asked.lens not in (None, run.lens):
            return "not the lens asked for"
        if adjust_for_acuity and run.acuity_logmar is None:
            return "without an acuity"
        return "without an age (ocubench correct RUN --age)" if run.age_years is None else None

    sample = reader.sample(test, runs, asked).reliable.without(unfit)
    results = sample.one_result_an_eye()
    left_out = sample.left_out_but([results], "of a later visit")
    eyes = pd.DataFrame(
        {
            "group": group_of[run.header.subject],
            "subject": run.header.subject,
            "eye": run.header.eye,
            "age_years": run.age_years,
            "acuity_logmar": math.nan if run.acuity_logmar is None else run.acuity_logmar,
            "value": value_of(run),
        }
        for run in results
    )
    covariates = {"age": eyes["age_years"]} | ({"acuity": eyes["acuity_logmar"]} if adjust_for_acuity else {})
    table = effects.group_differences(results, group_of, (), list(covariates.values()), left_out_text(left_out))

    described = _described(eyes).loc[arm_names(group_of)].reset_index().dropna(axis=1, how="all")
    notes = [*effects.sentences(table, sample, f", adjusted for {' and '.join(covariates)}"), _METHOD]
    if described["youngest"].max() > described["oldest"].min():
        notes.append("The groups' ages do not overlap, so the difference rests on a straight line through the gap.")
    if unmeasured := group_of.keys() - set(eyes["subject"]):
        notes.append(f"Without a result that counts: {listed_ids(unmeasured)}.")
    headline = {"groups": arm_names(group_of), **effects.headline(table)}
    tables = Tables(table, left_out, notes + effects.cautions(table), {"eyes": eyes}, {"people": described}, headline)
    return AnalysisResult.of("groups", "Difference between groups", tables, sample.header, sample.description)


def _described(eyes: pd.DataFrame) -> pd.DataFrame:
    """Unadjusted, over people's means."""
    by_person = eyes.groupby(["group", "subject"])
    people = by_person.mean(numeric_only=True).assign(eyes=by_person.size())
    return people.groupby("group").agg(
        subjects=("value", "size"),
        eyes=("eyes", "sum"),
        mean_age=("age_years", "mean"),
        youngest=("age_years", "min"),
        oldest=("age_years", "max"),
        mean_logmar=("acuity_logmar", "mean"),
        mean=("value", "mean"),
        sd=("value", "std"),
    )
