"""Precision and test-retest reliability of contrast curves (Hou 2016, figures 2, 4, 5 and B1 to B3)."""

from typing import cast

import numpy as np
import pandas as pd

from ocubench import csf
from ocubench.analysis.analyses.frames import density, example_eyes, stacked
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.sample import measures
from ocubench.analysis.sample.history import History
from ocubench.analysis.sample.pairing import by_eye, eye_of
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.statistics.repeats import disjoint_correlation, mean_distance
from ocubench.definitions import scoring
from ocubench.errors import TooLittleData

MIN_PAIRS_FOR_R = 10
_NO_TRIALS = "Analyse the store, or a file from `ocubench export --trials`."


def curves(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.reliable
    eyes = by_eye(sample.runs)
    most = max(map(len, eyes.values()))
    fullest = {eye: runs for eye, runs in eyes.items() if criteria.examples or len(runs) == most}
    rows, lines, posteriors, used = [], [], [], []
    for eye in example_eyes({eye: measures.value_of(runs[0]) for eye, runs in fullest.items()}, criteria.examples):
        for condition, cell in sample.cells.items():
            first_two = [run for run in cell if eye_of(run) == eye][:2]
            for number, run in enumerate(map(sample.with_trials, first_two), 1):
                if not measures.can_rescore(run):
                    raise TooLittleData(f"Run {run.id} is without its trials, which this needs. {_NO_TRIALS}")
                result = cast(csf.ContrastScore, scoring.rescore(run))
                names = {"subject": eye[0], "eye": eye[1], "condition": condition, "run": number}
                low, high = np.quantile(result.log_sensitivity_draws(csf.FREQUENCIES), [0.159, 0.841], axis=0)
                line = {"frequency_cpd": csf.FREQUENCIES, "log_sensitivity": result.curve, "low": low, "high": high}
                ends = dict(zip(("aulcsf_low", "aulcsf_high"), result.aulcsf_interval, strict=True))
                rows.append(names | {"aulcsf": result.aulcsf, **ends, "hwci": result.hwci})
                lines.append(pd.DataFrame(names | line))
                posteriors.append(pd.DataFrame(names | density(result.aulcsf_draws).to_dict("list")))
                used.append([run])
    details = {"curves": pd.concat(lines), "posteriors": pd.concat(posteriors)}
    note = "The curves' bands are 68.2% credible intervals. Choose the subjects with --example."
    return Tables(pd.DataFrame(rows), sample.left_out_but(used, "not an example"), [note], details)


def _summary(frame: pd.DataFrame, keys: list[str], value: str, counted: str) -> pd.DataFrame:
    return frame.groupby(keys, sort=False)[value].agg(**{counted: "size"}, mean="mean", sd="std").reset_index()


def hwci(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial.without(lambda run: "without HWCI" if getattr(run.result, "hwci", None) is None else None)
    history, frames = sample.history, {}
    assert history.hwci is not None
    for name, runs in sample.cells.items():
        if len(runs) > 1:
            widths = history.hwci[history.of(runs)]
            frames[name] = pd.DataFrame({"trials": np.tile(history.trials, len(runs)), "hwci": widths.ravel()})
    if not frames:
        raise TooLittleData("This needs 2 reliable runs in one condition. Measure more eyes.")
    each = stacked(frames, "condition")
    left_out = sample.left_out_but([sample.cells[name] for name in frames], "alone in its condition")
    return Tables(
        _summary(each, ["condition", "trials"], "hwci", "runs"), left_out, sample.history_notes, {"runs": each}
    )


def _repeated_curves(sample: Sample, at_least: int) -> tuple[History, np.ndarray, np.ndarray]:
    pairs, history = sample.repeats_of_at_least(at_least), sample.history
    if history.curves is None:
        raise TooLittleData(f"These runs are without their curves, which this needs. {_NO_TRIALS}")
    first, second = map(history.of, zip(*pairs, strict=True))
    return history, history.curves[first], history.curves[second]


def distance(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial
    history, first, second = _repeated_curves(sample, 3)
    rows = [
        (*eye_of(pair[0]), count, value)
        for pair, distances in zip(sample.repeats, mean_distance(first, second), strict=True)
        for count, value in zip(history.trials, distances, strict=True)
    ]
    each = pd.DataFrame(rows, columns=["subject", "eye", "trials", "distance"])
    table = _summary(each, ["trials"], "distance", "pairs")
    return Tables(table, sample.left_out_but(sample.repeats), sample.history_notes, {"pairs": each})


def retest(sample: Sample, criteria: Criteria) -> Tables:
    sample = sample.by_trial
    history, first, second = _repeated_curves(sample, MIN_PAIRS_FOR_R)
    rng = np.random.default_rng(criteria.seed)
    order = rng.permutation(len(first))
    table = {
        "trials": history.trials,
        "pairs": len(first),
        "r": disjoint_correlation(first, second, rng),
        "r_of_strangers": disjoint_correlation(first[order], second[np.roll(order, 1)], rng),
    }
    note = "r_of_strangers pairs each eye with another's retest. It is the floor of r, for all curves fall alike."
    return Tables(pd.DataFrame(table), sample.left_out_but(sample.repeats), [note, *sample.history_notes])


def precision(sample: Sample, criteria: Criteria) -> Tables:
    r = retest(sample, criteria).table["r"].to_numpy()
    sample = sample.by_trial
    history, first, second = _repeated_curves(sample, MIN_PAIRS_FOR_R)
    assert history.hwci is not None
    widths = history.hwci[history.of(pair[0] for pair in sample.repeats)]
    table = {
        "trials": history.trials,
        "hwci": widths.mean(axis=0),
        "hwci_sd": widths.std(axis=0, ddof=1),
        "mean_distance": mean_distance(first, second).mean(axis=0),
        "standard_error": np.concatenate([first, second]).std(axis=(0, 2), ddof=1) * np.sqrt(np.maximum(1 - r, 0)),
    }
    note = "HWCI is what one run claims, here the first; the other two are what its repeat shows."
    return Tables(pd.DataFrame(table), sample.left_out_but(sample.repeats), [note, *sample.history_notes])
