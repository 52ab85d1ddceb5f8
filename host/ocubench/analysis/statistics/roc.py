"""ROC curves for detecting a change, with a repeat's credible interval as the criterion (Hou 2016, figures 7 and 8)."""

import numpy as np
from scipy.special import ndtr, ndtri

FALSE_ALARMS = np.arange(101) / 100


def roc(changes: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """For each of FALSE_ALARMS, the share of `changes` outside the central interval that holds the rest of `repeats`.

    Both are equally likely values of one eye's difference.
    """
    ordered = np.sort(repeats)
    ends = np.rint(FALSE_ALARMS / 2 * (len(ordered) - 1)).astype(int)
    changes = np.sort(changes)
    inside = np.searchsorted(changes, ordered[-1 - ends], "right") - np.searchsorted(changes, ordered[ends], "left")
    return 1 - np.maximum(inside, 0) / len(changes)


def gaussian_roc(change: np.ndarray, change_sd: np.ndarray, repeat: np.ndarray, repeat_sd: np.ndarray) -> np.ndarray:
    """As `roc`, where both differences are Gaussian. The curves run along a new last axis."""
    offset, sd = (change - repeat)[..., None], change_sd[..., None]
    half_width = repeat_sd[..., None] * ndtri(1 - FALSE_ALARMS / 2)
    return ndtr((offset - half_width) / sd) + ndtr((-offset - half_width) / sd)


def area_under(sensitivities: np.ndarray) -> np.ndarray:
    return np.trapezoid(sensitivities, FALSE_ALARMS)
