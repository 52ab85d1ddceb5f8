"""Bolts and screws. Each makes its own hole in the parts that it passes through."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from manifold3d import Manifold
from numpy.typing import ArrayLike, NDArray

from hardware.enclosure.solids import PLAY_MM, Part, rod, union
from hardware.optics.layout import FIBRE_DIAMETER_MM

CLEARANCE_MM = 3.4
PILOT_MM = 2.6  # an M3 screw cuts its own thread in this
NUT_MM = 2.4
NUT_CORNERS_MM = 6.35
_CORE_MM = 2.4


@dataclass(frozen=True)
class Fastener:
    """`seat` is the point under the head. A bolt has its nut `grip_mm` from there; a screw cuts its own thread."""

    kind: str
    length_mm: float
    seat: ArrayLike
    direction: NDArray[np.float64]
    grip_mm: float | None = None
    head_mm: tuple[float, float] = (5.6, 2.4)  # diameter and height
    extras: str = "nut"

    @property
    def name(self) -> str:
        return f"{self.kind} × {self.length_mm:g}{f' with {self.extras}' if self.grip_mm else ''}"

    @cached_property
    def hole(self) -> Manifold:
        start = np.subtract(self.seat, 0.01 * self.direction)
        return rod(start, self.direction, self.length_mm + 0.5, CLEARANCE_MM if self.grip_mm else PILOT_MM, 16)

    @cached_property
    def part(self) -> Part:
        diameter, height = self.head_mm
        pieces = [
            rod(np.subtract(self.seat, height * self.direction), self.direction, height, diameter, 12),
            rod(np.subtract(self.seat, self.direction), self.direction, self.length_mm + 1, _CORE_MM, 8),
        ]
        if self.grip_mm:
            nut = np.add(self.seat, self.grip_mm * self.direction)
            pieces.append(rod(nut, self.direction, NUT_MM, NUT_CORNERS_MM, 6))
        return Part(self.name, "steel", union(pieces))


def bolt(seat: ArrayLike, direction: NDArray[np.float64], grip_mm: float) -> Fastener:
    length_mm = next(length for length in (8, 12, 16, 20) if length >= grip_mm + NUT_MM + 0.5)
    return Fastener("M3", length_mm, seat, direction, grip_mm)


def wood_screw(seat: ArrayLike, direction: NDArray[np.float64]) -> Fastener:
    return Fastener("Wood screw 3", 20, seat, direction)


def fibre_socket(tip: ArrayLike, direction: NDArray[np.float64]) -> Manifold:
    """A bore that takes the fibre up to a shoulder, and a narrower one for its light."""
    width = FIBRE_DIAMETER_MM
    return rod(tip, direction, 15, width + PLAY_MM) + rod(np.add(tip, direction), -direction, 3, width - PLAY_MM)


def fibre_screw(on_fibre: ArrayLike, outward: NDArray[np.float64]) -> Fastener:
    """Clamps a fibre in its socket."""
    return Fastener("Nylon M3", 6, np.add(on_fibre, (6 + FIBRE_DIAMETER_MM / 2) * outward), -outward)
