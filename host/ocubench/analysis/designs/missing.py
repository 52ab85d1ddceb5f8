"""Who lacks a result in a trial, and why."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ocubench.analysis.sample.sample import Sample
from ocubench.model.comparability import key_of, mismatch
from ocubench.model.run import StoredRun
from ocubench.model.subject import Subject
from ocubench.model.values import day_of
from ocubench.store import Store


def missing_results(
    store: Store, runs: Sequence[StoredRun], sample: Sample, arm_of: Mapping[str, str], visits: Sequence[str]
) -> pd.DataFrame:
    """A row for each eye and visit without a result. `analysed` says whether the subject counts by their other eye."""
    made: dict[str, list[StoredRun]] = {subject: [] for subject in arm_of}
    for run in runs:
        if run.header.condition in visits:
            made.setdefault(run.header.subject, []).append(run)
    results = {visit: sample.first_visits.get(visit, {}) for visit in visits}
    rows: list[tuple[str | bool | None, ...]] = []
    studied_eyes = {run.header.eye for run in sample.runs}
    for subject, own in made.items():
        if subject not in arm_of:
            rows.append((subject, None, None, None, "not in the arms file", False))
            continue
        eyes: Sequence[str | None] = sorted({run.header.eye for run in own} & studied_eyes)
        analysed = any(all((subject, eye) in results[visit] for visit in visits) for eye in eyes)
        for visit in visits:
            for eye in eyes or [None]:
                if (subject, eye) not in results[visit]:
                    attempts = [run for run in own if run.header.condition == visit and eye in (None, run.header.eye)]
                    why = _why(attempts, sample, store.subject(subject))
                    rows.append((subject, arm_of[subject], eye, visit, why, analysed))
    frame = pd.DataFrame(rows, columns=["subject", "arm", "eye", "visit", "why", "analysed"])
    return frame.sort_values(["arm", "subject"], kind="stable", ignore_index=True)


def _why(attempts: Sequence[StoredRun], sample: Sample, subject: Subject | None) -> str:
    """The fault of the last attempt that was made as the trial's runs were; failing that, why there is none."""
    differences = [mismatch(key_of(run.header), key_of(sample.header), ["procedure_version"]) for run in attempts]
    if alike := [run for run, difference in zip(attempts, differences, strict=True) if not difference]:
        run = alike[-1]
        reason = sample.reasons.get(run.id, "of another setting")
        return f"{reason}: {run.exclusion}" if run.excluded else reason
    if subject and subject.withdrawn_at:
        return f"withdrew on {day_of(subject.withdrawn_at)}: {subject.withdrawal_reason}"
    return f"measured only otherwise: differs in {differences[-1]}" if attempts else "not measured"
