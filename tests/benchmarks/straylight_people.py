"""The people whom only the final straylight benchmark meets. No test imports this, and nothing is tuned on it."""

import math
from dataclasses import dataclass

from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.paper_subjects import Person


@dataclass(frozen=True)
class ThurstoneObserver(FlickerObserver):
    """Judges each half on its own, on a log scale with heavy-tailed noise. No modulation depth contrast is formed.

    The veil is uneven, so no compensation quite cancels it, and it varies from trial to trial with the tear film.
    """

    unevenness: float = 0.15
    jitter_log: float = 0.015

    def choose(self, left_depth, right_depth, rng):
        if self.habit is not None:
            return super().choose(left_depth, right_depth, rng)
        if rng.random() < 2 * self.lapse:
            return "right" if self.side_bias + rng.logistic() > 0 else "left"
        residual = math.hypot(self.unevenness * 10**self.log_s, self.floor)
        # With this scale, the slope at the 50% point is about that of a logistic observer with the same MDCc.
        scale = 1.9 * self.mdc_c
        left, right = (
            math.log(math.hypot(depth, residual)) + scale * rng.standard_t(5) for depth in (left_depth, right_depth)
        )
        return "right" if right - left + scale * self.side_bias > 0 else "left"

    def answer(self, trial, rng):
        s = 10 ** (self.log_s + rng.normal(0, self.jitter_log))
        return self.choose(abs(s - trial.left), abs(s - trial.right), rng)


def final_person(rng):
    """A clinic's list: 18 to 90 years, a third with cataract, and shapes from a continuum around the paper's."""
    age, cataract = 18 + 72 * rng.beta(2, 1.6), rng.random() < 1 / 3
    healthy = rng.normal(0.87 + math.log10(1 + (age / 65) ** 4), 0.11)
    poorness = rng.normal()
    observer = ThurstoneObserver(
        healthy + (0.9 * rng.beta(1.5, 3) if cataract else 0.0),
        mdc_c=0.16 * math.exp(0.4 * poorness),
        lapse=0.15 * rng.beta(1.2, 4.5 - min(max(poorness, -2), 2)),
        side_bias=rng.uniform(-0.7, 0.7),
        floor=rng.exponential(0.7),
        unevenness=rng.uniform(0.05, 0.25),
    )
    return Person(age, cataract, observer)
