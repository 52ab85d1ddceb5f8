"""Show what most reduces the variance of the reported figures, and stop when they are precise enough."""

import numpy as np

from ocubench.csf import kernels
from ocubench.csf.areas import AULCSF_BAND, Band, area_weights
from ocubench.csf.model import LAPSE_INDEX, LOG_S, chance_table, guess_rate
from ocubench.csf.posterior import Posterior
from ocubench.csf.stimulus_space import StimulusSpace
from ocubench.csf.trials import CONTRASTS, FREQUENCIES, MOST_REPORTED_FREQUENCIES
from ocubench.errors import UsageError
from ocubench.run_settings import Precision
from ocubench.tasks import DrawnTask
from ocubench.tasks.faults import LOG_ODDS_NEEDED

# How far above threshold an easy stimulus lies. A near one also shows up a shallow slope. After misses they move
# to where even a shallow slope has reached 99%, which tells the two causes apart.
_EASY_LOG_BY_LAPSE = ((0.0, 0.13), (0.15, 0.55))
_EASY_WEIGHT_PER_LAPSE = 25  # Someone who has missed easy stimuli gets more, until it is plain how careless they are.
# A stimulus tells most a little above threshold. At threshold itself, a wrong slope or lapse rate biases less.
_STEPS_FAINTER = 3
_FLOOR = -0.3  # Further past the cut-off than this, log S is not worth knowing.
_CURVE, _AREA, _LAPSE = slice(-2), -2, -1  # rows of kernels.figures
_LOG_S = LOG_S.reshape(-1, 2).mean(axis=1, dtype=np.float32)
# Rows worth trying, in contrast steps from the best single letter: they fan out while the threshold is vague.
_ROWS = np.array([(at + fan, at, at - fan) for fan in (2, 5, 9, 14, 21) for at in (-7, -2, 3)])

# A curve peaks at about an eighth of its cut-off. Coarser than the test frequencies, nothing further down is shown.
_LOWEST_SHARE_OF_CUT_OFF = 0.1
_COARSE_WEIGHT = 0.02  # of the variance at each such frequency, against 1 for that of AULCSF
# Low vision can pass for carelessness. A stimulus this coarse, at full contrast, tells them apart.
_LAPSE_TO_GO_COARSE, _EASY_FOR_ALL_CPD = 0.2, 0.4
# The last part of a run makes sure that AULCSF's coarse end was shown, and this many stimuli at the cut-off.
_CLOSING_SHARE, _STIMULI_AT_CUT_OFF = 0.2, 2
# A rise in the log odds of seeing that keeps a run going: a very poor eye starts out like a guesser.
_RISE_TO_GO_ON = 2.5


class Adaptive:
    def __init__(
        self, space: StimulusSpace, band: Band | None, precision: Precision, trials: int | None, max_trials: int | None
    ) -> None:
        plan = space.task.plan_for(space.alternatives)
        stop = plan.stop_at(precision)
        if band:  # Its mean is wanted for a difference between two runs, whose errors add.
            plan, stop = (
                plan._replace(curve_weight=0.06, later_curve_weight=0.06),
                stop._replace(fewest_trials=1.2 * stop.fewest_trials),
            )
        self._plan, self._stop, self._has_band = plan, stop, band is not None
        self.most_trials = max_trials or round(stop.most_trials)
        self._closing_from = (1 - _CLOSING_SHARE) * (trials or min(stop.fewest_trials, self.most_trials))
        self._space, self._stimuli = space, space.task.stimuli_per_trial
        self._is_drawn = isinstance(space.task, DrawnTask)
        self._can_show = np.zeros(len(space.grid), bool)
        self._can_show[space.frequencies] = True
        self._is_coarse = (space.grid < FREQUENCIES[0]) & self._is_drawn
        self._guess, self._contrasts = guess_rate(space.alternatives), CONTRASTS[space.contrasts]
        chances = chance_table(self._guess)[:, space.contrasts]
        self._chances = (chances[::2] + chances[1::2]) / 2
        weights = area_weights(band or AULCSF_BAND, space.grid)
        if band and not weights.any():
            raise UsageError("The band lies outside the frequencies to be tested. Give a band within them.")
        self._area_weights = (weights / weights.sum() if band else weights).astype(np.float32)
        self._area_floor = _FLOOR if band else 0.0
        self._moments_of: np.ndarray | None = None

    def choose(self, posterior: Posterior, rng: np.random.Generator) -> tuple[int, list[float]]:
        self._update_moments(posterior)
        mass = kernels.histograms(self._curves, posterior.weights, len(_LOG_S))
        best_contrasts, stimulus_gains, deviations = kernels.stimulus_gains(mass, _LOG_S, self._chances)
        variances = self._covariance.diagonal() + 1e-5
        # What an answer removes from the variance of one log S, or of the lapse rate, passes on to each reported
        # figure by the square of that figure's regression on it.
        squared_slopes = np.square(self._covariance / variances)
        importance = squared_slopes[_AREA] + self._curve_weights @ squared_slopes[_CURVE]
        trial_gains = stimulus_gains / (1 + (self._stimuli - 1) * stimulus_gains / variances[_CURVE])
        untested = self._untested(posterior)
        at = (
            int(np.where(self._in_use, trial_gains * importance[_CURVE], -1).argmax()) if untested is None else untested
        )
        contrasts = self._near_threshold(best_contrasts[at], mass[at], deviations[at])
        easy_gain = self._gain_of_easy(variances[_LAPSE]) * importance[_LAPSE]
        if untested is not None or easy_gain <= stimulus_gains[at] * importance[at]:
            return at, contrasts
        if not (easy := self._easy(at, np.sqrt(variances[_CURVE]))):
            return at, contrasts
        # In a row, it comes first and the middle contrast goes.
        return easy[0], [easy[1], *contrasts[::2]][: self._stimuli]

    def progress(self, posterior: Posterior) -> float:
        self._update_moments(posterior)
        trials, variances = len(posterior.answers), self._covariance.diagonal()
        variance = variances[_AREA] + (self._curve_weights * self._is_coarse) @ variances[_CURVE]
        # 1 when it is enough. Variance falls about as 1 / trials, so this grows about evenly.
        share = min(self._stop.area_sd**2 / (float(variance) + 1e-9), trials / self._stop.fewest_trials, 1)
        # Odds in between mean poor sight or good luck: go on until it is plain which.
        undecided = min(posterior.lowest_log_odds + _RISE_TO_GO_ON, 0) < posterior.log_odds_of_seeing < LOG_ODDS_NEEDED
        done = share == 1 and not undecided and self._untested(posterior) is None
        return 1.0 if done else max(0.95 * share, trials / self.most_trials)

    def _untested(self, posterior: Posterior) -> int | None:
        """Near the end of a run, a frequency that the result speaks of and that has yet to be shown."""
        if self._has_band or len(posterior.answers) < self._closing_from:
            return None
        # A display may deliver a frequency a little off the one asked for.
        grid, shown = self._space.grid, posterior.shown["frequency"]
        if np.count_nonzero(shown > 0.98 * grid[self._cut_off]) < _STIMULI_AT_CUT_OFF:
            return self._cut_off
        if self._is_drawn:
            start_of_band = int((self._can_show & (grid >= AULCSF_BAND[0])).argmax())
            return start_of_band if self._can_show[start_of_band] and shown.min() > 1.02 * grid[start_of_band] else None
        if len(grid) > MOST_REPORTED_FREQUENCIES:
            return None
        missing = np.flatnonzero(~np.isclose(grid[:, None], shown, rtol=0.02).any(axis=1))
        return int(missing[0]) if len(missing) else None

    def _near_threshold(self, best: int, mass: np.ndarray, deviations: np.ndarray) -> list[float]:
        strongest = len(self._contrasts) - 1
        middle = best if best == strongest else max(best - _STEPS_FAINTER, 0)
        if self._stimuli == 1:
            return [self._contrasts[middle]]
        rows = np.minimum(np.maximum(middle + _ROWS, 0), strongest)
        return self._contrasts[rows[kernels.row_gains(mass, deviations, self._chances, rows).argmax()]].tolist()

    def _easy(self, at: int, sds: np.ndarray) -> tuple[int, float] | None:
        """A frequency and a contrast well above threshold, if there are any. A row keeps to its frequency, `at`."""
        wanted = 10 ** (np.interp(self._lapse, *_EASY_LOG_BY_LAPSE) + sds - self._mean)
        if self._stimuli == 1:
            if self._lapse > _LAPSE_TO_GO_COARSE and self._is_coarse.any():
                return int(np.abs(self._space.grid - _EASY_FOR_ALL_CPD).argmin()), self._contrasts[-1]
            at = int(np.where(self._in_use, wanted, np.inf).argmin())
        if wanted[at] >= 1.4 * self._contrasts[-1]:
            return None
        return at, self._contrasts[self._contrasts[:-1].searchsorted(wanted[at])]

    def _gain_of_easy(self, lapse_variance: float) -> float:
        """What an easy stimulus removes from the variance of the lapse rate, weighted.

        Near threshold, someone who often looks away passes for one with poorer sight. Only easy stimuli tell.
        """
        missed = (1 - self._guess) * self._lapse
        removed = (lapse_variance * (1 - self._guess)) ** 2 / (missed * (1 - missed))
        return removed * self._plan.easy_weight * (1 + _EASY_WEIGHT_PER_LAPSE * self._lapse)

    def _update_moments(self, posterior: Posterior) -> None:
        """Those of the curve, its area and the lapse rate, found once for each state of the posterior."""
        if self._moments_of is posterior.weights:
            return
        self._moments_of = posterior.weights
        grid = self._space.grid
        figures = kernels.figures(
            posterior.curves_at(grid), _FLOOR, self._area_weights, self._area_floor,
            posterior.parameters[LAPSE_INDEX], posterior.spells.overlooked,
        )  # fmt: skip
        self._curves = figures[_CURVE]
        mean, self._covariance = kernels.moments(figures, posterior.weights)
        self._mean, self._lapse = mean[_CURVE], float(mean[_LAPSE])

        seen, showable = (self._mean > 0).nonzero()[0], self._space.frequencies
        self._cut_off = min(max(int(seen[-1]) + 1 if len(seen) else 0, showable.start), showable.stop - 1)
        self._in_use = self._can_show & ~(self._is_coarse & (grid < _LOWEST_SHARE_OF_CUT_OFF * grid[self._cut_off]))
        visibility = np.minimum(np.maximum(1 - self._mean / _FLOOR, 0.1), 1)
        plan, area_sd = self._plan, np.sqrt(self._covariance[_AREA, _AREA])
        is_past = len(posterior.answers) > plan.standard.usual_trials and area_sd < plan.standard.area_sd
        usual_weight = (plan.later_curve_weight if is_past else plan.curve_weight) / np.count_nonzero(~self._is_coarse)
        self._curve_weights = self._in_use * visibility * np.where(self._is_coarse, _COARSE_WEIGHT, usual_weight)
