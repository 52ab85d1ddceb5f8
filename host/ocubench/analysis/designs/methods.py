"""Agreement between two instruments, procedures or tasks on the same eyes."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ocubench.analysis.analyses.frames import pairs_frame, require_spread
from ocubench.analysis.data import Tables
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample import pairing
from ocubench.analysis.sample.loading import Reader, Source
from ocubench.analysis.sample.sample import MIN_PAIRS, Sample
from ocubench.analysis.sample.selection import (
    APPARATUS_FIELDS,
    LeftOut,
    Selection,
    asked_for,
    left_out_text,
    procedure_of,
)
from ocubench.analysis.statistics import repeats
from ocubench.change.comparable import kinds_of
from ocubench.errors import TooLittleData, UsageError
from ocubench.model.comparability import key_of, mismatch
from ocubench.model.run import IMPORTED, RunHeader, StoredRun

WITHIN_DAYS = 30
_PART_OF_A_METHOD = (*APPARATUS_FIELDS, "procedure", "procedure_version", "task", "alternatives")


def methods(
    source: Source,
    test: str | None,
    names: Sequence[str] = (),
    within_days: float = WITHIN_DAYS,
    retest: Sequence[str] | None = None,
    **selection: Any,
) -> AnalysisResult:
    """`names` are two instruments, procedures or tasks. They may be left out where the store has only two methods."""
    if len(names) not in (0, 2) or isinstance(names, str):
        raise UsageError("Name two methods, such as: C-Quant bench, or published adaptive, or letters sides.")
    if not 0 <= within_days <= 36_500:
        raise UsageError(f"{within_days:g} days apart is not possible. Give 0 to 36,500.")
    reader, reasons = Reader(source), LeftOut()
    test, runs = reader.runs(test)
    runs = asked_for(runs, Selection(**selection, joined=reader.joined), reasons)
    left_out = Counter(reasons.values())
    kinds = _two_kinds(kinds_of(runs, ["procedure_version"]), names, left_out)
    left_out += Counter({"of another method or setting": len(runs) - sum(map(len, kinds))})
    samples = [reader.sample(test, kind, _all_of(kind[0].header)) for kind in kinds]
    labels = _labels(kinds[0][0], kinds[1][0])
    reliable = [sample.reliable for sample in samples]
    longest = timedelta(days=within_days + 0.5)
    pairs = _nearest_pairs(reliable[0], reliable[1], longest)
    frame = pairs_frame(pairs)
    if (subjects := frame["subject"].nunique()) < MIN_PAIRS:
        raise TooLittleData(
            f"This needs {MIN_PAIRS} subjects with a reliable result of one eye by both {' and '.join(labels)} within "
            f"{within_days:g} days, and there are {subjects}. Check that the subject IDs match, or see --within-days."
        )

    repeated = [
        (retest and pairing.repeats(sample.cells, retest)) or pairing.repeats(sample.cells, None, longest)
        for sample in reliable
    ]
    for sample, again in zip(reliable, repeated, strict=True):
        left_out += sample.left_out_but([*pairs, *again])
    differences = require_spread(frame["difference"])
    sd = float(np.sqrt(differences.var(ddof=1) + sum(map(_averaged_away, zip(*pairs, strict=True)))))
    bias = repeats.mean_with_interval(frame.groupby("subject")["difference"].mean().to_numpy())
    lower, upper = repeats.limits_of_agreement(bias[0], sd, subjects)
    estimates = {"bias": bias, "lower limit of agreement": lower, "upper limit of agreement": upper}
    rows = [(name, subjects, len(frame), *estimate) for name, estimate in estimates.items()]
    each = pd.DataFrame(map(_method_row, labels, samples, repeated))
    table = pd.DataFrame(rows, columns=["statistic", "subjects", "eyes", "value", "low", "high"])
    headline = {"names": labels, "bias": float(bias[0]), "limits": [float(lower[0]), float(upper[0])]}
    notes = _notes(labels, pairs, each, within_days)
    tables = Tables(table, left_out, notes, {"pairs": frame}, {"methods": each}, headline)
    about = " against ".join(f"{label} ({each.description})" for label, each in zip(labels, reliable, strict=True))
    return AnalysisResult.of("methods", f"Agreement of {labels[1]} with {labels[0]}", tables, samples[0].header, about)


def _all_of(header: RunHeader) -> Selection:
    """Keeps every run of a set that is already of this kind."""
    return Selection(luminances=list(filter(None, [header.luminance_cd_m2])), glare=header.in_glare, surgery="any")


def _words(run: StoredRun) -> list[str]:
    """Any of these names the run's method."""
    return [word for word in (run.header.apparatus, procedure_of(run), run.header.task) if word and word != IMPORTED]


def _is_named(run: StoredRun, name: str) -> bool:
    words = {word.casefold() for word in _words(run)}
    return name.casefold() in words or {word.strip() for word in name.casefold().split("/")} <= words


def _labels(one: StoredRun, other: StoredRun) -> list[str]:
    first, second = _words(one), _words(other)
    return ["/".join([x for x in own if x not in rest] or own) for own, rest in ((first, second), (second, first))]


def _two_kinds(
    kinds: Sequence[list[StoredRun]], names: Sequence[str], left_out: Counter[str]
) -> tuple[list[StoredRun], list[StoredRun]]:
    """Of those that bear the names, the two that differ in least else, and then share the most eyes."""
    known = list(dict.fromkeys("/".join(_words(kind[0])) for kind in kinds))
    listed = f"The methods are: {', '.join(known) or 'none'}. {left_out_text(left_out)}"
    if not names and len(known) != 2:
        raise TooLittleData(f"Name two methods, each by its instrument, procedure or task. {listed}")
    names = names or known
    named = [[kind for kind in kinds if _is_named(kind[0], name)] for name in names]
    if not all(named):
        raise TooLittleData(f"No usable run is by {names[bool(named[0])]!r}. {listed}")
    candidates = [pair for pair in product(*named) if _may_be_paired(pair[0][0], pair[1][0])]
    if not candidates:
        raise TooLittleData(f"These are not two methods at one luminance and level of glare. {listed}")

    def merit(pair: tuple[list[StoredRun], ...]) -> tuple[int, ...]:
        shared_eyes = len(pairing.by_eye(pair[0]).keys() & pairing.by_eye(pair[1]).keys())
        return shared_eyes >= MIN_PAIRS, len(set(_words(pair[0][0])) & set(_words(pair[1][0]))), shared_eyes

    first, second = max(candidates, key=merit)
    return first, second


def _may_be_paired(one: StoredRun, other: StoredRun) -> bool:
    """Another instrument's log may not record its luminance."""
    unrecorded = ["luminance_cd_m2"] * (None in (one.header.luminance_cd_m2, other.header.luminance_cd_m2))
    keys = key_of(one.header), key_of(other.header)
    return _words(one) != _words(other) and not mismatch(*keys, [*_PART_OF_A_METHOD, *unrecorded])


def _nearest_pairs(one: Sample, other: Sample, longest: timedelta) -> list[pairing.Pair]:
    """For each eye, its first two results that are nearest in days; under one condition where there is a choice."""

    def distance(pair: pairing.Pair) -> tuple[bool, int]:
        return pair[0].header.condition != pair[1].header.condition, pairing.time_between(pair).days

    firsts, seconds = (pairing.by_eye(pairing.by_visit(sample.runs)) for sample in (one, other))
    pairs = []
    for eye, runs in firsts.items():
        near = [pair for pair in product(runs, seconds.get(eye, ())) if pairing.of_one_state(pair, longest)]
        pairs += [min(near, key=distance)] if near else []
    return pairs


def _averaged_away(results: Sequence[StoredRun]) -> float:
    """The variance that combining repeats took out of these results, which limits for single runs must put back."""
    repeated = [run.result.repeats.values for run in results if run.result and run.result.repeats]
    return float(sum(np.var(each) for each in repeated) / len(results))


def _method_row(label: str, sample: Sample, repeated: Sequence[pairing.Pair]) -> dict[str, object]:
    sd, low, high = [np.nan] * 3
    if len(repeated) >= MIN_PAIRS:
        sd, low, high = repeats.repeated_measure_sd(pairs_frame(repeated)["difference"].to_numpy())
    counts = [run.trial_count for run in sample.runs if run.trial_count]
    return {
        "method": label,
        "runs": len(sample.runs),
        "share_reliable": np.mean([run.reliable for run in sample.runs]),
        "mean_trials": np.mean(counts) if counts else np.nan,
        "repeats": len(repeated),
        "repeated_measure_sd": sd,
        "sd_low": low,
        "sd_high": high,
        "repeatability": repeats.REPEATABILITY_IN_SDS * sd,
    }


def _notes(labels: Sequence[str], pairs: Sequence[pairing.Pair], each: pd.DataFrame, within_days: float) -> list[str]:
    notes = [
        f"Differences are {labels[1]} − {labels[0]}. The limits hold 95% of the differences between single runs. "
        "Low and high bound 95% intervals, in which each subject counts once."
    ]
    if unlike := sum(len({run.header.condition for run in pair} - {None}) > 1 for pair in pairs):
        notes.append(f"In {unlike} pairs the two methods were used under different conditions.")
    if each["repeated_measure_sd"].isna().any():
        notes.append(
            f"A method's repeatability needs {MIN_PAIRS} eyes measured twice within {within_days:g} days. "
            "If two visits or conditions are repeats, say so: --retest A B."
        )
    return notes
