"""A pattern's peak as an eye sees it: in the pattern's own frequency band, and possibly between two pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ocubench.optics.glyph import INDEX_VALUES, Glyph

_BAND = 2.05  # the filter's upper edge, over the pattern's RMS frequency
_NEAR_PEAK = 0.94
_MOST_PEAKS = 16
_GAUSS_POINTS, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(3)


@lru_cache(maxsize=512)
def peak_weights(glyph: Glyph) -> NDArray[np.float64]:
    """A row for each place that could be the peak. A row times the 256 palette contrasts is the contrast there."""
    image = INDEX_VALUES[glyph.indices]
    roughness = sum((np.diff(image, axis=axis) ** 2).sum() for axis in (0, 1)) / (image**2).sum()
    edge_per_px = min(0.5, _BAND * np.arcsin(np.sqrt(roughness) / 2) / np.pi)
    down, across = (_pixel_responses(size, edge_per_px) for size in image.shape)
    heights = abs(down @ image @ across.T)
    lowest = _NEAR_PEAK * heights.max()
    rows: list[NDArray[np.generic]] = []
    while len(rows) < _MOST_PEAKS and heights.max() > lowest:
        y, x = np.unravel_index(heights.argmax(), heights.shape)
        rows.append(np.bincount(glyph.indices.ravel(), np.outer(down[y], across[x]).ravel(), minlength=256))
        heights[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5] = 0
    return np.array(rows)


def seen_peak(glyph: Glyph) -> float:
    """The pattern's peak as a share of its strongest pixel."""
    return float(abs(peak_weights(glyph) @ INDEX_VALUES).max())


def reachable(glyph: Glyph, contrast: float, max_contrast: float) -> float:
    """No pixel can be darker than black."""
    return min(contrast, max_contrast * min(seen_peak(glyph), 1.0))


def _pixel_responses(size: int, edge_per_px: float) -> NDArray[np.float64]:
    """What each pixel of a row, integrated over its width, adds at each place, seen through a low-pass filter."""
    offsets_px = (np.linspace(0.1, 0.9, 121)[:, None] * size - np.arange(size))[..., None] + _GAUSS_POINTS / 2
    return edge_per_px * np.sinc(2 * edge_per_px * offsets_px) @ _GAUSS_WEIGHTS
