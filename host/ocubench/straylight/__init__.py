"""Retinal straylight by compensation comparison (Coppens 2006). Pure computation; see docs/methods/straylight.md."""

from ocubench.straylight import norms
from ocubench.straylight.likelihood import Fits, fit_many
from ocubench.straylight.model import DELTA, MDC_C, psychometric
from ocubench.straylight.published import RANGES, suitable_range
from ocubench.straylight.result import StraylightScore
from ocubench.straylight.run import (
    MAX_TRIALS,
    PROCEDURE_VERSION,
    PROCEDURES,
    Run,
    score,
    start,
    too_short,
    usual_trials,
    warm_up,
)
from ocubench.straylight.trials import Answer, FlickerTrial, practice, trial_from_dict
from ocubench.straylight.verdict import ESD_LIMIT

__all__ = [
    "DELTA",
    "ESD_LIMIT",
    "MAX_TRIALS",
    "MDC_C",
    "PROCEDURES",
    "PROCEDURE_VERSION",
    "RANGES",
    "Answer",
    "Fits",
    "FlickerTrial",
    "Run",
    "StraylightScore",
    "fit_many",
    "norms",
    "practice",
    "psychometric",
    "score",
    "start",
    "suitable_range",
    "too_short",
    "trial_from_dict",
    "usual_trials",
    "warm_up",
]
