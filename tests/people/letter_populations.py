"""Groups of simulated letter observers. Their figures are assumptions, unless a source is named."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from ocubench.virtual.people.letters import (
    Curve,
    LetterObserver,
    parabola_curve,
)

Eye = Callable[[np.random.Generator], Curve]


# For each kind of person, the ranges of the traits that set them apart. No procedure is told any of them.
_ORDINARY = {"slope": (2.3, 3.5), "lapse": (0, 0.06)}
KINDS: dict[str, dict[str, tuple[float, float]]] = {
    "ordinary": {},
    "careless": {"lapse": (0.12, 0.35)},
    "spells": {"spell_share": (0.13, 0.2), "spell_trials": (3, 6)},
    "shallow": {"slope": (1.2, 1.8)},
    "very shallow": {"slope": (0.85, 0.95)},
    "steep": {"slope": (4, 6.4)},
    "learning": {"learning": (0.1, 0.3)},
    "tiring": {"tiring": (0.05, 0.15)},
    "unequal letters": {"letter_sd": (0.05, 0.12)},
    "guessing habits": {"guesses_favourite": (0, 0.6), "guesses_last": (0, 0.6), "dont_know": (0, 0.8)},
}


def observers(
    curves: Sequence[Curve], seed: int, kind: str = "ordinary", forms: Sequence[str] = ("weibull",)
) -> list[LetterObserver]:
    """A person of this kind for each curve, taking the psychometric forms in turn."""
    rng = np.random.default_rng([seed, 1])

    def traits() -> dict[str, Any]:
        return {name: rng.uniform(*limits) for name, limits in (_ORDINARY | KINDS[kind]).items()}

    return [LetterObserver(curve, form=form, **traits()) for curve, form in zip(curves, cycle(forms))]


def population(
    eyes: Sequence[Eye], count: int, seed: int, kind: str = "ordinary", forms: Sequence[str] = ("weibull",)
) -> list[LetterObserver]:
    """`count` observers, taking the kinds of eye in turn."""
    rng = np.random.default_rng(seed)
    return observers([eyes[number % len(eyes)](rng) for number in range(count)], seed, kind, forms)


def healthy_eye(rng: np.random.Generator) -> Curve:
    return parabola_curve(
        10 ** rng.normal(1.95, 0.18), 2.5 * rng.lognormal(0, 0.25), 3 * rng.lognormal(0, 0.12), rng.uniform(0.1, 0.8)
    )


def clinic_eye(rng: np.random.Generator) -> Curve:
    return parabola_curve(
        10 ** rng.uniform(1.0, 1.9), 1.6 * rng.lognormal(0, 0.35), 2.8 * rng.lognormal(0, 0.18), rng.uniform(0.1, 0.8)
    )


def older_eye(rng: np.random.Generator) -> Curve:
    """Around the means of 334 healthy eyes of median age 61 (Choi 2024). A third also have a cataract's loss."""
    loss, blur = (rng.uniform(0.1, 0.5), rng.uniform(0.6, 1)) if rng.random() < 1 / 3 else (0, 1)
    gain, peak = 10 ** rng.normal(1.45 - loss, 0.15), 2.6 * blur * rng.lognormal(0, 0.2)
    return parabola_curve(gain, peak, 2.7 * rng.lognormal(0, 0.1), rng.uniform(0.05, 0.3))


def low_vision_eye(logmar: float, rng: np.random.Generator) -> Curve:
    """A normal curve moved left and down (Chung and Legge 2016), so that it ends at this acuity's frequency."""
    log_gain, bandwidth = rng.normal(1.9 - 0.55 * logmar, 0.15), 2.8 * rng.lognormal(0, 0.08)
    octaves_to_cut_off = bandwidth / 2 * np.sqrt(log_gain / np.log10(2))
    return parabola_curve(10**log_gain, 30 * 10**-logmar / 2**octaves_to_cut_off, bandwidth, rng.uniform(0.2, 0.6))


def exponential_eye(rng: np.random.Generator) -> Curve:
    """A power-law rise and an exponential fall, as in Mannos and Sakrison's curve."""
    log_gain, peak, rise = rng.uniform(1.6, 2.3), rng.uniform(1.8, 4.5), rng.uniform(0.4, 0.8)
    return lambda f: log_gain + rise * (np.log10(np.divide(f, peak)) - (np.divide(f, peak) - 1) / np.log(10))


def hazy_eye(rng: np.random.Generator) -> Curve:
    """Scatter takes the same at every frequency, and blur takes more from the high ones."""
    curve, scatter, blur = exponential_eye(rng), rng.uniform(0.1, 0.6), rng.uniform(3, 12)
    return lambda f: curve(f) - scatter - 0.5 * np.log10(1 + np.divide(f, blur) ** 2)


def patchy_eye(rng: np.random.Generator) -> Curve:
    """A flat-bottomed notch in a curve that ripples."""
    curve, centre, depth = exponential_eye(rng), rng.uniform(0.4, 1.1), rng.uniform(0.25, 0.6)
    half_width, cycles, phase = rng.uniform(0.12, 0.25), rng.uniform(1, 2.5), rng.uniform(0, 2 * np.pi)
    return lambda f: (
        curve(f)
        - depth / (1 + ((np.log10(f) - centre) / half_width) ** 4)
        + 0.05 * np.sin(2 * np.pi * cycles * np.log10(f) + phase)
    )


def inhibited_eye(rng: np.random.Generator) -> Curve:
    """A broad excitation less a narrower inhibition, each a hyperbolic secant."""
    log_gain, reach, power = rng.uniform(1.5, 2.4), rng.uniform(3, 6.5), rng.uniform(0.8, 1.05)
    inhibition, its_reach = rng.uniform(0.5, 0.85), rng.uniform(0.8, 1.7)
    return lambda f: (
        log_gain + np.log10(1 / np.cosh(np.divide(f, reach) ** power) - inhibition / np.cosh(np.divide(f, its_reach)))
    )


def cornered_eye(rng: np.random.Generator) -> Curve:
    """Nearly level up to a corner frequency, then a straight fall on log axes."""
    log_gain, tilt = rng.uniform(1.1, 2.0), rng.uniform(-0.1, 0.35)
    corner, fall = rng.uniform(3, 9), rng.uniform(1.8, 3.2)
    return lambda f: log_gain + tilt * np.log10(f) - fall / 4 * np.log10(1 + np.divide(f, corner) ** 4)


def stepped_eye(rng: np.random.Generator) -> Curve:
    """A loss that lies on one side of some frequency only."""
    curve, edge, depth = inhibited_eye(rng), rng.uniform(0.4, 1.0), rng.uniform(0.2, 0.5)
    sharpness = rng.choice([-1, 1]) * rng.uniform(4, 10)
    return lambda f: curve(f) - depth * (1 + np.tanh(sharpness * (np.log10(f) - edge))) / 2


# The estimator's constants were chosen on healthy, clinic, notched and older eyes, and on TEST_EYES. Only benchmarks
# meet HELD_OUT_EYES, which share neither its curve nor, given HELD_OUT_FORMS, its psychometric function.
TEST_EYES = (exponential_eye, hazy_eye, exponential_eye, hazy_eye, patchy_eye)
HELD_OUT_EYES = (inhibited_eye, cornered_eye, inhibited_eye, cornered_eye, stepped_eye)
HELD_OUT_FORMS = ("logistic", "normal")
