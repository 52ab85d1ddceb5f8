"""Faults of attention and habits of answering, laid over any flicker observer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ocubench.virtual.people.flicker import Compensations, FlickerObserver

_LEARNING_TRIALS = 8
_TIRING_TRIALS = 25


@dataclass
class ObserverWithTraits:
    """An observer whose answers also depend on the run so far. Make a new one for each run.

    `careless` is the share of trials answered without looking. `spell_share` is the share spent in spells of that,
    which last `spell_trials` on average. `learning` is the added noise at the start, and `tiring` that after 25 trials,
    each as a multiple of the usual noise; both also bring lapses. `to_right` and `to_repeat` are the log odds of the
    right button and of the last one pressed, where the person cannot tell.
    """

    observer: FlickerObserver
    careless: float = 0.0
    spell_share: float = 0.0
    spell_trials: float = 4.0
    learning: float = 0.0
    tiring: float = 0.0
    to_right: float = 0.0
    to_repeat: float = 0.0
    _pressed: list[str] = field(default_factory=list, init=False, repr=False)
    _in_spell: bool = field(default=False, init=False, repr=False)

    @property
    def log_s(self) -> float:
        return self.observer.log_s

    def answer(self, trial: Compensations, rng: np.random.Generator) -> str:
        number = len(self._pressed)
        added_noise = self.learning * math.exp(-number / _LEARNING_TRIALS) + self.tiring * number / _TIRING_TRIALS
        last = {"left": -1, "right": 1}[self._pressed[-1]] if self._pressed else 0
        leaning = self.to_right + self.to_repeat * last
        self._step_spell(rng)
        if self._in_spell or self.observer.habit == "guessing" or rng.random() < self.careless + 0.1 * added_noise:
            side = "right" if leaning + rng.logistic() > 0 else "left"
        else:
            s = 10**self.log_s
            left, right = abs(s - trial.left), abs(s - trial.right)
            # Noise and leaning act on the depths' contrast, so that they suit any way of deciding.
            contrast = (right - left) / (right + left) / (1 + added_noise) + leaning * self.observer.mdc_c
            mean, contrast = (left + right) / 2, min(max(contrast, -1), 1)
            side = self.observer.choose(mean * (1 - contrast), mean * (1 + contrast), rng)
        self._pressed.append(side)
        return side

    def _step_spell(self, rng: np.random.Generator) -> None:
        ends = 1 / self.spell_trials
        begins = ends * self.spell_share / (1 - self.spell_share) if self._pressed else self.spell_share
        self._in_spell = rng.random() < (1 - ends if self._in_spell else begins)


# Each draws how strongly one person has the trait.
TRAITS: dict[str, Callable[[np.random.Generator], dict[str, float]]] = {
    "careless": lambda rng: {"careless": rng.uniform(0.12, 0.35)},
    "spells": lambda rng: {"spell_share": 1 / 6, "spell_trials": rng.uniform(2, 6)},
    "tiring": lambda rng: {"tiring": rng.uniform(0.3, 1.2)},
    "learning": lambda rng: {"learning": rng.uniform(0.5, 2.0)},
    "habits": lambda rng: {"to_right": rng.uniform(-1, 1), "to_repeat": rng.uniform(-1, 1)},
}
