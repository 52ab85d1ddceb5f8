"""How often a change in one eye is told from none (Hou 2016, figures 6 to 8)."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ocubench.analysis.analyses.frames import density, example_eyes
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.history import History
from ocubench.analysis.sample.measures import value_of
from ocubench.analysis.sample.pairing import Pair, eye_of
from ocubench.analysis.sample.sample import MIN_PAIRS, Sample
from ocubench.analysis.statistics import posteriors, roc
from ocubench.change.comparison import CERTAINTY, DayToDay
from ocubench.errors import TooLittleData

_AT_5_PERCENT = 5


def _difference(history: History, pair: Pair) -> np.ndarray:
    return posteriors.difference(*map(history.posteriors_of, pair))


def _repeats_and_comparisons(sample: Sample) -> tuple[dict[tuple[str, str], Pair], dict[str, list[Pair]]]:
    """Each eye's repeat, and the comparisons of the eyes that have one: all of single runs, to be alike."""
    comparisons = sample.required_comparisons(single_runs=True)
    repeat_of = {eye_of(pair[0]): pair for pair in reversed(sample.repeats_of_at_least())}
    comparisons = {label: [p for p in pairs if eye_of(p[0]) in repeat_of] for label, pairs in comparisons.items()}
    comparisons = {label: pairs for label, pairs in comparisons.items() if len(pairs) >= MIN_PAIRS}
    if not comparisons:
        raise TooLittleData(f"This needs {MIN_PAIRS} eyes with both a repeat and two conditions. Repeat more eyes.")
    return repeat_of, comparisons


def _mean_rocs(history: History, pairs: list[Pair], repeat_of: dict[tuple[str, str], Pair]) -> np.ndarray:
    """Over these eyes, as [trial count, false-alarm rate]."""
    # Order the repeat so that a run in both pairs has the same sign in each, as H1 in the paper's H1 − L and H1 − H2.
    repeats = [repeat_of[eye_of(first)] for first, _ in pairs]
    repeats = [
        (one, other) if one is pair[0] else (other, one) for pair, (one, other) in zip(pairs, repeats, strict=True)
    ]
    if history.posteriors is None:
        return roc.gaussian_roc(*history.changes(pairs), *history.changes(repeats)).mean(axis=0)
    differences = ([_difference(history, each) for each in both] for both in zip(pairs, repeats, strict=True))
    return np.mean([list(map(roc.roc, *both)) for both in differences], axis=0)


def sensitivity(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial.with_intervals
    (repeat_of, comparisons), history = _repeats_and_comparisons(sample), sample.history
    rows, curves = [], []
    for label, pairs in comparisons.items():
        mean = _mean_rocs(history, pairs, repeat_of)
        for count, curve in zip(history.trials, mean, strict=True):
            rows.append((label, count, len(pairs), curve[_AT_5_PERCENT], roc.area_under(curve)))
            points = {"comparison": label, "trials": count, "false_alarms": roc.FALSE_ALARMS, "sensitivity": curve}
            curves.append(pd.DataFrame(points))
    table = pd.DataFrame(rows, columns=["comparison", "trials", "eyes", "sensitivity", "accuracy"])
    used = [*repeat_of.values(), *(pair for pairs in comparisons.values() for pair in pairs)]
    note = (
        "Sensitivity is the mean share of an eye's posterior change that lies outside the 95% interval of its own "
        "repeat, so specificity is 95% by definition. Accuracy is the area under the ROC curve."
    )
    return Tables(table, sample.left_out_but(used), [note, *sample.history_notes], {"roc": pd.concat(curves)})


def examples(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial.with_intervals
    (repeat_of, comparisons), history = _repeats_and_comparisons(sample), sample.history
    contrasts = {label: {eye_of(pair[0]): pair for pair in pairs} for label, pairs in comparisons.items()}
    values = {eye: value_of(pair[0]) for pairs in contrasts.values() for eye, pair in pairs.items()}
    rows, densities, growth, used = [], [], [], []
    for eye in example_eyes(values, criteria.examples):
        for label, pairs in (contrasts | {sample.repeat_label: repeat_of}).items():
            if pair := pairs.get(eye):
                names = {"subject": eye[0], "eye": eye[1], "comparison": label}
                final = _difference(history, pair)[-1]
                low, high = np.quantile(final, [0.025, 0.975])
                rise = (np.sign(final).mean() + 1) / 2  # Two areas of zero tie, which favours neither direction.
                rows.append(names | {"difference": final.mean(), "low": low, "high": high, "chance_of_rise": rise})
                densities.append(pd.DataFrame(names | density(final).to_dict("list")))
                used.append(pair)
                if label in contrasts:
                    found = _mean_rocs(history, [pair], repeat_of)[:, _AT_5_PERCENT]
                    growth.append(pd.DataFrame(names | {"trials": history.trials, "sensitivity": found}))
    details = {"posteriors": pd.concat(densities), "sensitivity": pd.concat(growth)}
    notes = ["Choose the subjects with --example.", *sample.history_notes]
    return Tables(pd.DataFrame(rows), sample.left_out_but(used, "not an example"), notes, details)


def verdicts(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial.with_intervals
    contrasts, history = sample.contrasts(), sample.history
    variation = DayToDay.of(sample.header)
    rows = []
    for label, pairs in contrasts.items():
        differences, sds = history.changes(pairs)
        probabilities = ndtr(np.abs(differences) / np.hypot(sds, 2**0.5 * variation.sd))
        changed = (probabilities >= CERTAINTY).mean(axis=0)
        rows += [(label, count, len(pairs), share) for count, share in zip(history.trials, changed, strict=True)]
    notes = [
        "The share of eyes that `ocubench analyze change` calls changed. Between conditions that differ it is the "
        f"sensitivity; for {sample.repeat_label} it is 1 − specificity.",
        variation.note,
    ]
    used = [pair for pairs in contrasts.values() for pair in pairs]
    table = pd.DataFrame(rows, columns=["comparison", "trials", "eyes", "share_changed"])
    return Tables(table, sample.left_out_but(used), notes + sample.history_notes)
