"""Simulated populations for the straylight test.

The estimator is tuned on `tuning_person` and `glare_study_person`, and the tests meet `held_out_person`. A third set,
which only the final benchmark meets, is kept with that benchmark.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.paper_subjects import Person, healthy_log_s

# MDCc and lapse of the good, ordinary and poor observers of Coppens 2006.
PAPER_SHAPES = ((0.08, 0.02), (0.16, 0.02), (0.28, 0.08))
CATARACT_SHARE = 0.25


@dataclass(frozen=True)
class WaywardObserver(FlickerObserver):
    """Departs from the estimator's model in form, not only in value. It remembers: make a new one for each run.

    Depth is felt through a power law after the floor is taken off, noise is Gaussian, attention fades over the run,
    and a lapse repeats the last button.
    """

    exponent: float = 1.0
    fatigue_per_trial: float = 0.0
    pressed: list[str] = field(default_factory=list, init=False, compare=False, repr=False)

    def choose(self, left_depth: float, right_depth: float, rng: np.random.Generator) -> str:
        if self.habit is not None:
            return super().choose(left_depth, right_depth, rng)
        lapse = self.lapse * (1 + self.fatigue_per_trial * len(self.pressed))
        if self.pressed and rng.random() < 2 * lapse:
            side = self.pressed[-1]
        else:
            left, right = (max(depth - self.floor, 0.0) ** self.exponent for depth in (left_depth, right_depth))
            contrast = (right - left) / (right + left + self.floor**self.exponent + 1e-12) / self.exponent
            # A Gaussian with this SD is the closest to the standard logistic.
            side = "right" if contrast / self.mdc_c + self.side_bias + rng.normal(0, 1.7) > 0 else "left"
        self.pressed.append(side)
        return side


def tuning_person(rng: np.random.Generator) -> Person:
    """The paper's three observers, with a side bias and a floor."""
    age, cataract = rng.uniform(20, 85), rng.random() < CATARACT_SHARE
    log_s = healthy_log_s(age, rng) + (rng.uniform(0.1, 0.7) if cataract else 0.0)
    mdc_c, lapse = PAPER_SHAPES[rng.choice(3, p=(0.25, 0.5, 0.25))]
    return Person(age, cataract, FlickerObserver(log_s, mdc_c, lapse, rng.normal(0, 0.4), rng.uniform(0, 2)))


def held_out_person(rng: np.random.Generator) -> Person:
    """Older, with denser cataracts, shapes from a continuum, and another way of deciding. For the tests."""
    age, cataract = rng.triangular(20, 65, 85), rng.random() < CATARACT_SHARE
    log_s = healthy_log_s(age, rng) + (min(rng.gamma(3, 0.13), 1.0) if cataract else 0.0)
    poorness = rng.normal()
    observer = WaywardObserver(
        log_s,
        mdc_c=0.16 * math.exp(0.42 * poorness),
        lapse=min(0.03 * math.exp(0.4 * poorness + 0.4 * rng.normal()), 0.12),
        side_bias=rng.laplace(0, 0.3),
        floor=rng.uniform(0, 0.5) + rng.uniform(0, 0.12) * 10**log_s,
        exponent=rng.uniform(0.6, 1.0),
        fatigue_per_trial=rng.uniform(0, 0.04),
    )
    return Person(age, cataract, observer)


POPULATIONS: dict[str, Callable[[np.random.Generator], Person]] = {"tuning": tuning_person, "held out": held_out_person}
