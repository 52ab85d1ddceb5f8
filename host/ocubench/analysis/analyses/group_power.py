"""How many observers and trials a change in a group's mean takes (Hou 2016, figures 9 to 12)."""

import numpy as np
import pandas as pd
import scipy

from ocubench.analysis.analyses.frames import require_spread, stacked
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample.pairing import Pair
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.statistics import power
from ocubench.errors import TooLittleData

MIN_EYES = 5
_PAPER_OBSERVERS = 112
_MAX_POSTERIOR_SD = 0.25  # Of the mean posterior, in log units.


def _group_sizes(eyes: int) -> np.ndarray:
    """Every size up to the paper's, and in a larger study 5% steps up to 1,000."""
    beyond = _PAPER_OBSERVERS * 1.05 ** np.arange(1, 45)
    return np.concatenate([np.arange(2, _PAPER_OBSERVERS + 1), beyond[beyond <= eyes].astype(int)])


def _changes(sample: Sample, contrasts: dict[str, list[Pair]]) -> dict[str, np.ndarray]:
    found = {label: sample.history.changes(pairs)[0] for label, pairs in contrasts.items() if len(pairs) >= MIN_EYES}
    if not found:
        raise TooLittleData(f"This needs {MIN_EYES} eyes with two runs, to judge their spread. Measure more eyes.")
    for changes in found.values():
        require_spread(changes[:, -1])
    return found


def _tables(
    sample: Sample, contrasts: dict[str, list[Pair]], table: pd.DataFrame, notes: list[str], **details: pd.DataFrame
) -> Tables:
    used = [pair for pairs in contrasts.values() if len(pairs) >= MIN_EYES for pair in pairs]
    return Tables(table, sample.left_out_but(used), notes + sample.history_notes, details)


def _first_informative(sample: Sample) -> tuple[int, list[str]]:
    """The index of the first trial count to plan with. Earlier estimates barely vary, as they sit near the prior."""
    history = sample.history
    vague = np.flatnonzero(history.sds[:, :-1].mean(axis=0) > _MAX_POSTERIOR_SD)
    first = int(vague[-1]) + 1 if vague.size else 0
    note = f"Fewer than {history.trials[first]} trials are not shown: estimates then lean on the prior, not the eye."
    return first, [note] * (first > 0)


def empirical(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial
    comparisons, rng = sample.required_comparisons(), np.random.default_rng(criteria.seed)
    (first, cautions), rows, grids = _first_informative(sample), [], {}
    for label, changes in _changes(sample, comparisons).items():
        effect, sizes, trials = changes[:, -1].mean(), _group_sizes(len(changes)), sample.history.trials[first:]
        powers = power.empirical_power(changes[:, first:], effect, sizes, criteria.alpha, rng)
        grid = {"observers": np.repeat(sizes, len(trials)), "trials": np.tile(trials, len(sizes))}
        grids[label] = pd.DataFrame(grid | {"power": powers.ravel()})
        for count, column in zip(trials, powers.T, strict=True):
            # A tiny resample can have no spread, and so full power. Take the size after the last one that falls short.
            enough = np.logical_and.accumulate(column[::-1] >= criteria.power)[::-1]
            rows.append((label, effect, count, sizes[enough.argmax()] if enough.any() else None, sizes[-1]))
    table = pd.DataFrame(rows, columns=["comparison", "effect", "trials", "observers", "most_tried"])
    note = (
        f"Observers, one eye each, for power {criteria.power:g} at alpha {criteria.alpha:g} in a paired t-test, taking "
        "the study's mean change as true. No figure means more than were tried."
    )
    table = table.astype({"observers": "Int64"})
    return _tables(sample, comparisons, table, [note, *cautions], grid=stacked(grids, "comparison"))


def _mean_sd(changes: dict[str, np.ndarray]) -> np.ndarray:
    return np.mean([values.std(axis=0, ddof=1) for values in changes.values()], axis=0)


def assumptions(sample: Sample, criteria: Criteria) -> Tables:
    from statsmodels.stats.diagnostic import lilliefors  # At the top, it would cost every analysis 0.1 s and 8 MB.

    sample = sample.by_trial
    contrasts = sample.contrasts()
    changes, rows = _changes(sample, contrasts), []
    for label, values in changes.items():
        final = values[:, -1]
        p_values = scipy.stats.kstest(scipy.stats.zscore(final, ddof=1), "norm").pvalue, lilliefors(final)[1]
        rows.append((label, len(final), final.mean(), final.std(ddof=1), *p_values))
    table = pd.DataFrame(rows, columns=["comparison", "eyes", "mean", "sd", "p_kolmogorov_smirnov", "p_lilliefors"])
    steps = _changes(sample, sample.contrasts(only_neighbours=True))
    by_trials = pd.DataFrame({"trials": sample.history.trials, "sd": _mean_sd(steps)})
    notes = ["A p under 0.05 speaks against normality. Lilliefors' allows for the fitted mean and SD, so trust it."]
    if len(steps) > 1:
        with np.errstate(invalid="ignore", divide="ignore"):  # After one trial, every eye may have the same estimate.
            by_trials["p_brown_forsythe"] = scipy.stats.levene(*steps.values(), center="median").pvalue
        p = by_trials["p_brown_forsythe"].iloc[-1]
        notes.append(f"Equal variance of {', '.join(steps)} (Brown-Forsythe): p = {p:.3f}.")
    finals = stacked({label: pd.DataFrame({"difference": v[:, -1]}) for label, v in changes.items()}, "comparison")
    return _tables(sample, contrasts, table, notes, differences=finals, trials=by_trials)


def detectable(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial
    # A named retest is the paper's design, whose SD is the mean over the retest and the neighbouring conditions.
    contrasts = (sample.contrasts if sample.retest else sample.changes_to_plan_for)(only_neighbours=True)
    changes, (first, cautions) = _changes(sample, contrasts), _first_informative(sample)
    trials, sds, sizes = sample.history.trials[first:], _mean_sd(changes)[first:], _group_sizes(0)
    in_sds = power.detectable_effect(sizes, criteria.power, criteria.alpha)
    rows, grids = [], []
    for times in (1, 2):
        for count, sd in zip(trials, np.maximum(times * sds, 1e-6), strict=True):
            row = {"sd_times": times, "trials": count, "sd": sd}
            needed = {
                f"observers_for_{effect:g}": power.observers_needed(abs(effect) / sd, criteria.power, criteria.alpha)
                for effect in criteria.effects
            }
            rows.append(row | needed)
            grids.append(pd.DataFrame(row | {"observers": sizes, "effect": sd * in_sds}))
    note = (
        f"Observers, one eye each, for power {criteria.power:g} at alpha {criteria.alpha:g}. The SD of differences is "
        f"the mean over {', '.join(changes)}; doubled, it stands for patients, who vary more."
    )
    return _tables(sample, contrasts, pd.DataFrame(rows), [note, *cautions], grid=pd.concat(grids))
