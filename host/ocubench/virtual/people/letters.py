"""A simulated person who looks at filtered letters. Shares no code with the estimator."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist
from typing import Any, Protocol

import numpy as np

from ocubench.errors import UsageError

Curve = Callable[[Any], Any]  # cycles/degree, one or an array -> log10 sensitivity

ALPHABET = "CDHKNORSVZ"
HABITS = (None, "guessing", "one_button", "reversed")
OPPOSITE = {"left": "right", "right": "left", "up": "down", "down": "up"}
LEARNING_STIMULI = 25  # the time constant of learning
# Each letter's legibility, in SDs from the mean. Round letters are taken to be the hard ones.
_LEGIBILITY = dict(zip("OCSDRKNHVZ", np.linspace(-1.57, 1.57, 10).tolist(), strict=True))

# The chance of seeing, from slope times the natural log of contrast over threshold. Every form passes 63% at
# threshold, and is equally steep there.
_AT_THRESHOLD, _GRADIENT, _NORMAL = 1 - 1 / math.e, 1 / math.e, NormalDist()
_PROBIT = _NORMAL.inv_cdf(_AT_THRESHOLD)
FORMS: dict[str, Callable[[float], float]] = {
    "weibull": lambda z: -math.expm1(-math.exp(min(z, 5))),
    "logistic": lambda z: 0.5 + 0.5 * math.tanh((math.log(math.e - 1) + z / _AT_THRESHOLD) / 2),
    "normal": lambda z: _NORMAL.cdf(_PROBIT + z * _GRADIENT / _NORMAL.pdf(_PROBIT)),
}

# Hou 2016 gives the mean AULCSF at 2.62, 20.4 and 95.4 cd/m². The shapes that carry those areas are our assumption.
_LOG_LUMINANCES = np.log10([2.62, 20.4, 95.4])
_AULCSF_BY_LOG_LUMINANCE = np.polyfit(_LOG_LUMINANCES, [1.29, 1.58, 1.71], 2)
_PEAK_FREQUENCY_BY_LOG_LUMINANCE = np.polyfit(_LOG_LUMINANCES, [1.7, 2.15, 2.5], 1)


def parabola_curve(peak_gain: float, peak_frequency: float, bandwidth: float, truncation: float) -> Curve:
    """Sensitivity halves `bandwidth` / 2 octaves from the peak, and falls at most `truncation` log units below it."""

    def curve(frequency: Any) -> Any:
        octaves = np.log2(np.divide(frequency, peak_frequency))
        loss = math.log10(2) * (2 * octaves / bandwidth) ** 2
        return math.log10(peak_gain) - np.where(octaves < 0, np.minimum(loss, truncation), loss)

    return curve


def notched(curve: Curve, frequency: float, depth: float, width_octaves: float) -> Curve:
    """`curve` with a Gaussian dip, `width_octaves` wide at half its depth."""
    return lambda f: curve(f) - depth * 0.5 ** ((2 * np.log2(np.divide(f, frequency)) / width_octaves) ** 2)


def area_under(curve: Curve) -> float:
    """AULCSF: the area above log S = 0, over log frequency from 1.5 to 18 cycles/degree."""
    frequencies = np.geomspace(1.5, 18, 200)
    return float(np.trapezoid(np.maximum(curve(frequencies), 0), np.log10(frequencies)))


def with_area(curve: Curve, aulcsf: float) -> Curve:
    """`curve` moved up or down until it has this AULCSF."""
    shift = 0.0

    def moved(frequency: Any) -> Any:
        return curve(frequency) + shift

    for _ in range(100):
        gap = aulcsf - area_under(moved)
        if abs(gap) < 1e-6:
            break
        shift += gap / math.log10(18 / 1.5)
    return moved


def healthy_aulcsf(luminance_cd_m2: float) -> float:
    # The fitted parabola would turn down above about 1,000 cd/m², where real eyes level off.
    return max(float(np.polyval(_AULCSF_BY_LOG_LUMINANCE, min(math.log10(luminance_cd_m2), 3))), 0.01)


def healthy_peak_frequency(luminance_cd_m2: float) -> float:
    return max(float(np.polyval(_PEAK_FREQUENCY_BY_LOG_LUMINANCE, math.log10(luminance_cd_m2))), 0.5)


def healthy_curve(luminance_cd_m2: float = 95.0) -> Curve:
    """The average young eye: in dim light its curve sinks and its peak moves to lower frequencies."""
    shape = parabola_curve(100, healthy_peak_frequency(luminance_cd_m2), 3.1, 0.3)
    return with_area(shape, healthy_aulcsf(luminance_cd_m2))


class Stimulus(Protocol):
    @property
    def frequency(self) -> float: ...

    @property
    def contrast(self) -> float: ...


class Letter(Stimulus, Protocol):
    @property
    def name(self) -> str: ...


Response = str | bool | Sequence[str | None]


@dataclass
class _Memory:
    stimuli: int = 0
    inattentive: bool | None = None
    last_answer: str | None = None


@dataclass(frozen=True)
class LetterObserver:
    """Spells, learning and tiring carry on from trial to trial. `dataclasses.replace` gives a rested copy."""

    curve: Curve
    slope: float = 2.74
    lapse: float = 0.04
    habit: str | None = None
    dont_know: float = 0.0  # how often an unseen letter gets "don't know" in place of a guess
    form: str = "weibull"
    spell_share: float = 0.0  # of trials that fall in spells of inattention, when nothing is seen
    spell_trials: float = 4.0  # a spell's mean length
    learning: float = 0.0  # log S that is lacking at first
    tiring: float = 0.0  # log S lost in every 100 stimuli
    letter_sd: float = 0.0  # of log S between letters
    guesses_favourite: float = 0.0  # how often a guess is "left", or the first letter, without a thought
    guesses_last: float = 0.0  # how often it repeats the last answer
    _memory: _Memory = field(default_factory=_Memory, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.habit not in HABITS:
            raise UsageError(f"Unknown habit {self.habit!r}. Use guessing, one_button or reversed.")

    @cached_property
    def aulcsf(self) -> float:
        return area_under(self.curve)

    def loss_after(self, stimuli: int) -> float:
        """How far log S lies below `curve`, for want of practice and through tiredness."""
        return self.learning * math.exp(-stimuli / LEARNING_STIMULI) + self.tiring * stimuli / 100

    def sees(self, frequency: float, contrast: float, rng: np.random.Generator, name: str = "") -> bool:
        log_s = float(self.curve(frequency)) + self.letter_sd * _LEGIBILITY.get(name, 0)
        above_threshold = math.log10(max(contrast, 1e-30)) + log_s - self.loss_after(self._memory.stimuli)
        self._memory.stimuli += 1
        return bool(rng.random() < (1 - self.lapse) * FORMS[self.form](self.slope * math.log(10) * above_threshold))

    def answer(self, trial: Any, rng: np.random.Generator) -> Response:
        """To a trial of any task, on an ideal display. For a bare choice it is whether the choice was right."""
        if direction := getattr(trial, "direction", None):
            return self.point(trial, direction, trial.alternatives, rng)
        if hasattr(trial, "letters"):
            first = trial.letters[0]
            return self.point(first, trial.side, 2, rng, first.name) if trial.side else self.read(trial.letters, rng)
        saw = self._attends(rng) and self.habit != "one_button" and self.sees(trial.frequency, trial.contrast, rng)
        return (saw or rng.random() < 1 / trial.alternatives) != (self.habit == "reversed")

    def read(self, row: Sequence[Letter], rng: np.random.Generator) -> list[str | None]:
        """A name for each letter, or None for "don't know"."""
        attends = self._attends(rng)
        seen = [attends and self.sees(letter.frequency, letter.contrast, rng, letter.name) for letter in row]
        if self.habit == "one_button":
            return [ALPHABET[0]] * len(seen)
        names = [self._name(letter.name, saw, rng) for letter, saw in zip(row, seen, strict=True)]
        return names[::-1] if self.habit == "reversed" else names

    def point(
        self, shown: Stimulus, direction: str, alternatives: int, rng: np.random.Generator, name: str = ""
    ) -> str:
        """The answer to a pattern whose side, gap or lean is `direction`."""
        saw = self._attends(rng) and self.sees(shown.frequency, shown.contrast, rng, name)
        if self.habit == "one_button":
            return "left"
        answer = self._memory.last_answer = direction if saw else self._guess(tuple(OPPOSITE)[:alternatives], rng)
        return OPPOSITE[answer] if self.habit == "reversed" else answer

    def _attends(self, rng: np.random.Generator) -> bool:
        return self.habit != "guessing" and not self._in_spell(rng)

    def _in_spell(self, rng: np.random.Generator) -> bool:
        if not self.spell_share:
            return False
        ends = 1 / self.spell_trials
        chances = {None: self.spell_share, True: 1 - ends, False: ends * self.spell_share / (1 - self.spell_share)}
        self._memory.inattentive = bool(rng.random() < chances[self._memory.inattentive])
        return self._memory.inattentive

    def _name(self, name: str, saw: bool, rng: np.random.Generator) -> str | None:
        if not saw and rng.random() < self.dont_know:
            return None
        self._memory.last_answer = name if saw else self._guess(ALPHABET, rng)
        return self._memory.last_answer

    def _guess(self, choices: Sequence[str], rng: np.random.Generator) -> str:
        if self.guesses_last and self._memory.last_answer in tuple(choices) and rng.random() < self.guesses_last:
            return str(self._memory.last_answer)
        if self.guesses_favourite and rng.random() < self.guesses_favourite:
            return choices[0]
        return choices[int(rng.integers(len(choices)))]
