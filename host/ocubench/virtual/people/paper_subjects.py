"""Simulated people like the subjects of the two papers. Any figure that a paper does not give is an assumption."""

import math
from dataclasses import dataclass

import numpy as np

from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.letters import (
    LetterObserver,
    healthy_aulcsf,
    healthy_peak_frequency,
    parabola_curve,
    with_area,
)

GLARE_STUDY_GUESSING = 0.145  # Over both versions of its test.


@dataclass(frozen=True)
class Student:
    """One of a group like Hou 2016's 112, who keeps their rank and their curve's shape at every luminance."""

    offset: float
    dim_offset: float
    peak_factor: float
    bandwidth: float
    truncation: float
    slope: float
    lapse: float

    def at(self, luminance_cd_m2: float) -> LetterObserver:
        dimness = float(np.log(95.4 / luminance_cd_m2) / np.log(95.4 / 2.62))
        peak_frequency = self.peak_factor * healthy_peak_frequency(luminance_cd_m2)
        shape = parabola_curve(100, peak_frequency, self.bandwidth, self.truncation)
        aulcsf = healthy_aulcsf(luminance_cd_m2) + self.offset + self.dim_offset * dimness
        return LetterObserver(with_area(shape, max(aulcsf, 0.01)), self.slope, self.lapse)


def students(count: int = 112, seed: int = 0) -> list[Student]:
    """The paper's SDs, less its measurement error of 0.042: 0.115 between eyes, 0.08 for the loss in dim light."""
    rng = np.random.default_rng(seed)
    return [
        Student(
            offset=rng.normal(0, 0.115),
            dim_offset=rng.normal(0, 0.08),
            peak_factor=rng.lognormal(0, 0.15),
            bandwidth=3.1 * rng.lognormal(0, 0.06),
            truncation=0.3 * rng.lognormal(0, 0.4),
            slope=rng.uniform(2.3, 3.5),
            lapse=rng.uniform(0.02, 0.06),
        )
        for _ in range(count)
    ]


@dataclass(frozen=True)
class Person:
    age_years: float
    cataract: bool
    observer: FlickerObserver


def healthy_log_s(age_years: float, rng: np.random.Generator) -> float:
    return rng.normal(0.87 + math.log10(1 + (age_years / 65) ** 4), 0.10)


def glare_study_person(rng: np.random.Generator, guessing_share: float = GLARE_STUDY_GUESSING) -> Person:
    """Drivers whose published runs give the figures of Coppens 2006; see docs/methods/reproduction.md."""
    age, poorness = rng.uniform(20, 85), math.exp(rng.normal(0, 0.3))
    habit = "guessing" if rng.random() < guessing_share else None
    return Person(age, False, FlickerObserver(healthy_log_s(age, rng), 0.19 * poorness, 0.03 * poorness, habit=habit))
