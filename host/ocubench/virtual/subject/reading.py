"""Finds letters, rings and stripes in a picture of luminances, and tells their frequencies and contrasts."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ocubench.virtual.subject import alphabet

Plane = NDArray[np.float64]
Spectrum = NDArray[np.complex128]
_CYCLES_PER_LETTER = 3
# Spectra are compared at these multiples of their own mean frequency, which makes size irrelevant.
_GRID = np.arange(-16, 17) / 7
# A letter is still itself when it lies up to a third of a cycle off centre.
_SHIFTS = np.exp(2j * np.pi * np.outer(np.linspace(-0.3, 0.3, 7), _GRID))
_STRIPES = {"stripes left": 135, "stripes right": 45}  # Degrees from the horizontal, anticlockwise.


@dataclass(frozen=True)
class Mark:
    name: str
    frequency: float  # cycles/degree
    contrast: float


@dataclass(frozen=True)
class Place:
    off_axis_deg: float
    mark: Mark | None


@dataclass(frozen=True)
class View:
    background_cd_m2: float
    places: list[Place]


def read(picture: NDArray[np.uint8], channel_cd_m2: Plane, pixel_deg: tuple[float, float]) -> View:
    """Each dark bar marks a place; whatever differs from the background above it is read.

    A place that stands alone holds a ring or stripes, and any other a letter.
    """

    def luminance(codes: NDArray[np.uint8]) -> Plane:
        return channel_cd_m2[0][codes[0]] + channel_cd_m2[1][codes[1]] + channel_cd_m2[2][codes[2]]

    background = float(luminance(picture[:, 0, 0]))
    differs = (picture != picture[:, :1, :1]).any(axis=0)
    rows = np.flatnonzero(differs.any(axis=1))
    if not background or not len(rows):
        return View(background, [])
    bar_row = differs[rows[-1]]
    bar_top = rows[-1] - (differs[rows[-1] :: -1] != bar_row).any(axis=1).argmax() + 1
    centres = np.flatnonzero(np.diff(bar_row, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)
    borders = [0, *np.rint((centres[1:] + centres[:-1]) / 2).astype(int), picture.shape[2]]
    places, names = [], (*alphabet.RINGS, *_STRIPES) if len(centres) == 1 else alphabet.LETTERS
    for centre, left, right in zip(centres, borders, borders[1:], strict=False):
        region = differs[:bar_top, left:right]
        ys, xs = np.flatnonzero(region.any(axis=1)), left + np.flatnonzero(region.any(axis=0))
        mark = None
        if len(xs) > 1 and len(ys) > 1:
            patch = luminance(picture[:, ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]) / background - 1
            mark = _recognise(patch, pixel_deg, names)
        places.append(Place(float(abs(centre - picture.shape[2] / 2) * pixel_deg[0]), mark))
    return View(background, places)


def _recognise(patch: Plane, pixel_deg: tuple[float, float], names: tuple[str, ...]) -> Mark:
    mean_frequency, spectrum = _analyse(patch, pixel_deg)
    name = max(names, key=lambda name: (_SHIFTS @ (spectrum * _remembered(name)[1].conj()) @ _SHIFTS.T).real.max())
    # Contrast is the peak within the letter's own frequency band, which leaves out a faint letter's rounding steps.
    passed = np.hypot(*np.meshgrid(_GRID, _GRID)) <= 2.1
    synthesis = np.exp(2j * np.pi * np.outer(np.linspace(-2.4, 2.4, 97), _GRID))
    cell = (mean_frequency * (_GRID[1] - _GRID[0])) ** 2
    contrast = abs((synthesis @ (spectrum * passed) @ synthesis.T).real).max() * cell
    return Mark(name, _CYCLES_PER_LETTER * mean_frequency / _remembered(name)[0], float(contrast))


def _analyse(patch: Plane, pixel: tuple[float, float]) -> tuple[float, Spectrum]:
    """The patch's mean frequency, weighted by power, and its spectrum about its own centre on that scale."""
    energy = patch**2
    x, y = (
        np.arange(len(mass)) - np.average(np.arange(len(mass)), weights=mass) for mass in (energy.sum(0), energy.sum(1))
    )

    def spectrum_at(frequencies: Plane) -> Spectrum:
        across, down = (np.exp(-2j * np.pi * np.outer(frequencies, axis)) for axis in (x * pixel[0], y * pixel[1]))
        rows = down.real @ patch + 1j * (down.imag @ patch)
        # A pixel is a lit rectangle, not a point.
        return rows @ across.T * np.outer(*(size * np.sinc(frequencies * size) for size in reversed(pixel)))

    # A first guess from the spread of the ink: a letter holds a few cycles, whatever its size.
    frequency = 1.0 / np.sqrt(np.average((y * pixel[1]) ** 2, weights=energy.sum(1)))
    radii = np.hypot(*np.meshgrid(_GRID, _GRID))
    for _ in range(2):
        power = abs(spectrum_at(_GRID * frequency)) ** 2 * (radii < 1.7)
        frequency *= np.average(radii, weights=power)
    return float(frequency), spectrum_at(_GRID * frequency)


@cache
def _remembered(name: str) -> tuple[float, Spectrum]:
    """How this mark looks: its mean frequency per letter width, and its spectrum."""
    size_px = 48
    seen = _stripes(_STRIPES[name], size_px) if name in _STRIPES else _filtered(name, size_px)
    frequency, spectrum = _analyse(seen, (1 / size_px, 1 / size_px))
    return frequency, spectrum / np.linalg.norm(spectrum)


def _filtered(name: str, size_px: int) -> Plane:
    """Through a band an octave wide."""
    page = np.pad(alphabet.written(name, 2 * size_px).reshape(size_px, 2, size_px, 2).mean(axis=(1, 3)), size_px)
    cycles = np.fft.fftfreq(len(page), 1 / size_px)
    ratio = np.clip(np.hypot(cycles, cycles[:, None]) / _CYCLES_PER_LETTER, 0.5, 2)
    return -np.fft.ifft2(np.fft.fft2(page) * np.cos(np.pi / 2 * np.log2(ratio)) ** 2).real


def _stripes(tilt_deg: float, size_px: int) -> Plane:
    axis = np.arange(-size_px, size_px + 1) * _CYCLES_PER_LETTER / size_px
    cycles = (axis + 1j * axis[::-1, None]) * np.exp(-1j * np.radians(tilt_deg))
    return -np.cos(2 * np.pi * cycles.imag) * np.exp(-(abs(cycles) ** 2))
