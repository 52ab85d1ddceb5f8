"""Whether a run measured the eye, and if not, the likely cause."""

import math

import numpy as np

from ocubench.csf.areas import AULCSF_BAND, spans_aulcsf_band
from ocubench.csf.model import LAPSE_INDEX, SLOPE_INDEX, SPELL_TRIALS, WIDE_LOG_FREQUENCIES, chance_correct
from ocubench.csf.posterior import Posterior
from ocubench.csf.trials import FREQUENCIES
from ocubench.tasks import DrawnTask
from ocubench.tasks.faults import LOG_ODDS_NEEDED, NOT_MEASURABLE, OUT_OF_RANGE, Fault

WIDEST_INTERVAL = 0.9
MOST_OVERLOOKED = 0.39
EASY_LOG = 0.3  # above threshold
_STIMULI_TO_GIVE_UP = 48
_FAINT_LOG_CONTRAST = math.log10(0.15)  # Any display goes below this, so a run that did not had no need to.


TOO_FEW = Fault(NOT_MEASURABLE, "too few answers", "Run more trials.")
TOO_NARROW = Fault(
    NOT_MEASURABLE, "too few frequencies", "Test three or more, over most of the range from 1.5 to 18 cycles/degree."
)
GUESSING = Fault(NOT_MEASURABLE, "nothing seen, or only guessing", "Check that the subject can see the {stimuli}.")
CARELESS = Fault(NOT_MEASURABLE, "many easy {stimuli} missed", "Offer a rest, and explain the task again.")
DRIFTING = Fault(NOT_MEASURABLE, "performance changed during the run", "Check the subject's position and attention.")
TOO_SENSITIVE = Fault(OUT_OF_RANGE, "the faintest {stimuli} were still seen", "Test at a lower luminance.")
TOO_INSENSITIVE = Fault(OUT_OF_RANGE, "only the largest, strongest {stimuli} were seen", "Check the correction worn.")


def judge(posterior: Posterior, curve: np.ndarray, aulcsf_interval: tuple[float, float]) -> Fault | None:
    """`curve` is the posterior mean at WIDE_LOG_FREQUENCIES."""
    if fault := fault_in_answers(posterior):
        return fault
    if posterior.log_odds_of_seeing < LOG_ODDS_NEEDED:
        return GUESSING if len(posterior.answers) >= posterior.task.trials_to_judge else TOO_FEW
    narrow = not spans_aulcsf_band(posterior.shown["frequency"])
    # Drawn tasks choose their own frequencies, and one that is aimed at a band keeps to it.
    # A poor eye may never get past the coarsest, so only a fixed frequency that was finer counts against them.
    fixed = np.ptp(posterior.shown["frequency"]) == 0 and posterior.shown["frequency"][0] >= AULCSF_BAND[0]
    if narrow and (fixed or not isinstance(posterior.task, DrawnTask)):
        return TOO_NARROW
    # The answers themselves show the unit's limits, so that scoring needs to be told nothing else.
    low, high = aulcsf_interval
    if _faintest_were_seen(posterior, high):
        return TOO_SENSITIVE
    coarsest = min(posterior.shown["frequency"].min(), FREQUENCIES[0])
    past_the_coarsest = math.log10(1.26 * coarsest) < WIDE_LOG_FREQUENCIES
    if curve[past_the_coarsest].max() < max(-posterior.shown["log_contrast"].max(), 0.2):
        return TOO_INSENSITIVE
    if high - low > WIDEST_INTERVAL:
        return TOO_NARROW if narrow and len(posterior.answers) >= posterior.task.trials_to_judge else TOO_FEW
    return None


def _faintest_were_seen(posterior: Posterior, largest_area: float) -> bool:
    """Whether the curve, within AULCSF's band, passes the faintest contrast that the run could go down to."""
    shown = posterior.shown
    faintest = shown["log_contrast"].min()
    if faintest > _FAINT_LOG_CONTRAST:
        return False
    beyond = posterior.log_s_of_shown()[shown["frequency"] >= AULCSF_BAND[0]].max(initial=0) + faintest
    held_at_faintest = np.count_nonzero(shown["log_contrast"] < faintest + 0.15) >= 5
    area_shown = -faintest * math.log10(AULCSF_BAND[1] / AULCSF_BAND[0])
    return bool((held_at_faintest and beyond > 0.2) or (beyond > -0.2 and largest_area > area_shown))


def fault_in_answers(posterior: Posterior) -> Fault | None:
    """What an operator could put right in mid-run."""
    if len(posterior.answers) < posterior.task.trials_to_judge // 2:
        return None
    if fault := posterior.task.habit(posterior.answers):
        return fault
    if posterior.log_odds_of_seeing < -2:
        if posterior.highest_log_odds > 2 * LOG_ODDS_NEEDED:
            return DRIFTING
        return GUESSING if len(posterior.answers) >= posterior.task.trials_to_judge else None
    if _careless(posterior):
        return CARELESS
    return DRIFTING if _drifted(posterior) or _gave_up(posterior) else None


def _careless(posterior: Posterior) -> bool:
    """Whether more is overlooked than the procedure can allow for."""
    model = posterior.model
    if len(model.lapses) > 1:
        overlooked = 1 - (1 - model.lapses) * (1 - model.spell_shares)
        return posterior.mean_of(overlooked, LAPSE_INDEX) > MOST_OVERLOOKED
    # The published model fixes the lapse rate, so easy letters must tell: 30% of them overlooked, against 6%.
    easy = posterior.shown[_above_threshold(posterior) > EASY_LOG]
    careless, attentive = (lapse * (1 - easy["guess"]) for lapse in (0.3, 0.06))
    odds = np.where(easy["correct"], (1 - careless) / (1 - attentive), careless / attentive)
    return bool(np.log(odds).sum() > math.log(50))


def _drifted(posterior: Posterior) -> bool:
    """If the eye stays the same, the running sum of surprises is a Brownian bridge, and keeps near zero."""
    model, shown = posterior.model, posterior.shown
    lapse, in_spells = (posterior.mean_of(values, LAPSE_INDEX) for values in (model.lapses, model.spell_shares))
    slope = posterior.mean_of(model.slopes, SLOPE_INDEX)
    chance = chance_correct(_above_threshold(posterior), shown["guess"], slope, 1 - (1 - lapse) * (1 - in_spells))
    # The misses of a spell come together, and swing the sum further than single ones.
    together = SPELL_TRIALS * len(shown) / len(posterior.answers)
    variance = np.cumsum(chance * (1 - chance) + 2 * together * in_spells * (chance - shown["guess"]) ** 2)
    surprise = np.cumsum(shown["correct"] - chance)
    bridge = surprise - surprise[-1] * variance / variance[-1]
    return bool(np.abs(bridge).max() > 1 + 2 * math.sqrt(variance[-1]))


def _gave_up(posterior: Posterior) -> bool:
    """Whether the answers were guesses for longer than a spell lasts.

    The fit takes that for lost sight, so each answer is set against what was expected before it was given.
    """
    # Until something has been seen, misses are those of the search for a poor eye.
    has_seen = np.maximum.accumulate(posterior.shown["log_odds_before"]) > LOG_ODDS_NEEDED
    shown, fewest = posterior.shown[has_seen], _STIMULI_TO_GIVE_UP
    if not posterior.spells.possible or len(shown) <= fewest:
        return False
    # Guessing is set against carelessness, so that a stretch with a few short spells in it does not count.
    chance = chance_correct(shown["log_s_before"] + shown["log_contrast"], shown["guess"], lapse=0.3)
    odds = np.where(shown["correct"], shown["guess"] / chance, (1 - shown["guess"]) / (1 - chance))
    total = np.cumsum(np.log(odds))
    of_worst_stretch = (total[fewest:] - np.minimum.accumulate(total[:-fewest])).max()
    return bool(of_worst_stretch > LOG_ODDS_NEEDED)


def _above_threshold(posterior: Posterior) -> np.ndarray:
    return posterior.log_s_of_shown() + posterior.shown["log_contrast"]
