"""The answers of pairs of straylight runs, as arrays."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ocubench.model.run import StoredRun

# A half counts as uncompensated up to this share of the other's compensation: a unit does not deliver an exact zero.
_NEGLIGIBLE = 0.02


class FlickerAnswers(NamedTuple):
    """Arrays are [pair, first or second run, trial]. `log_c` is NaN where there was no trial with one half alone."""

    log_c: np.ndarray
    chose_compensated: np.ndarray


def gather(runs: Iterable[StoredRun], pairs: int, longest: int) -> FlickerAnswers:
    """`runs` are the pairs' runs in turn, with their trials."""
    log_c, chose = np.full((2 * pairs, longest), np.nan), np.zeros((2 * pairs, longest), np.int8)
    for row, run in enumerate(runs):
        levels, choices = [], []
        for trial in run.trials:
            left, right = trial.stimulus["left"], trial.stimulus["right"]
            larger, smaller = (left, right) if left > right else (right, left)
            if larger > 0 and smaller <= _NEGLIGIBLE * larger:
                levels.append(math.log10(larger))
                choices.append((trial.response == "right") == (right > left))
        log_c[row, : len(levels)], chose[row, : len(levels)] = levels, choices
    return FlickerAnswers(log_c.reshape(pairs, 2, longest), chose.reshape(pairs, 2, longest))
