"""Gamma correction and bit-stealing: a luminance as a backlight and a grey, and a contrast as a palette."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from ocubench.errors import UsageError
from ocubench.optics.calibration import Display
from ocubench.optics.dither import Dither
from ocubench.optics.glyph import INDEX_VALUES, ZERO_INDEX, Glyph
from ocubench.optics.peak_contrast import peak_weights, reachable, seen_peak

# Each channel may be one code off grey. That makes steps of under 0.1%, where grey alone makes 1.2%.
_NEAR_GREYS = np.unique(
    np.clip(np.arange(256)[:, None, None] + list(product((-1, 0, 1), repeat=3)), 0, 255).reshape(-1, 3), axis=0
)
# Neighbouring indices can round at different thresholds, in shares of a step. That dithers between two steps.
_DITHERS = np.array([np.resize(np.roll((-3, 1, -1, 3), phase), 256) / 8 for phase in range(4)])
_EVEN_GAINS = 1.01 ** np.array(sorted(range(-25, 26), key=abs))[:, None]
# A tilt scales the pattern's peaks and its flanks slightly apart, so that they can round in opposite directions.
_TILTS = [_EVEN_GAINS[:9] * (1 + tilt * (INDEX_VALUES**2 - 0.4)) for tilt in (0.05, -0.05, 0.1, -0.1, 0.15, -0.15)]
_GAINS = np.vstack([_EVEN_GAINS.repeat(256, axis=1), *_TILTS])
DIMMEST_SHARE = 0.025


class Background:
    """The display at one mean luminance. The backlight dims as far as it can, to keep the grey near half of white."""

    def __init__(self, display: Display, luminance_cd_m2: float) -> None:
        duties = np.arange(display.duties[0], display.duties[-1] + 1)
        whites_cd_m2 = display.white_at(duties)
        low, high = DIMMEST_SHARE * whites_cd_m2[0], whites_cd_m2[-1] / 2
        if not low <= luminance_cd_m2 <= high:
            raise UsageError(
                f"This unit cannot show {luminance_cd_m2:g} cd/m². Choose a luminance from {low:.2g} to {int(high)}."
            )
        step = np.searchsorted(whites_cd_m2, 2 * luminance_cd_m2)
        grey, share = display.nearest_grey(luminance_cd_m2 / whites_cd_m2[step])
        self.duty = int(duties[step])
        self.rgb = (grey, grey, grey)
        self.luminance_cd_m2 = float(share * whites_cd_m2[step])
        contrasts = display.share_of_white(_NEAR_GREYS) / share - 1
        order = contrasts.argsort()
        self._contrasts, self._colours = contrasts[order], _NEAR_GREYS[order]
        self._boundaries = (self._contrasts[1:] + self._contrasts[:-1]) / 2
        self._step = float(1 - display.share_of_white((grey, grey, grey - 1)) / display.share_of_white(self.rgb))
        self.max_contrast = float(min(-self._contrasts[0], self._contrasts[-1]))
        self._dither = Dither(display, grey) if display.six_bit else None
        if self._dither:
            self.max_contrast = self._dither.max_contrast

    def image(self, glyph: Glyph, contrast: float) -> tuple[Glyph, bytes, float]:
        """The indices and palette that show this pattern, and the contrast that they give."""
        if not self._dither:
            return glyph, *self.palette(glyph, contrast)
        shape = (INDEX_VALUES / seen_peak(glyph)).astype(np.float32)[glyph.indices]
        indices, rgb, delivered = self._dither.indexed(shape, reachable(glyph, contrast, self.max_contrast))
        dithered = Glyph(indices, np.bincount(indices.ravel(), minlength=256))
        return dithered, _entries(np.resize(rgb, (256, 3))), delivered

    def palette(self, glyph: Glyph, contrast: float) -> tuple[bytes, float]:
        """256 entries of blue, green, red and alpha, and the contrast that they give this glyph.

        A faint pattern gets only a few steps, and rounding to them changes its strength. So several gains and
        dithers are tried. Of those whose pattern, projected on the ideal one, is as strong as was asked, the truest
        peak wins.
        """
        candidates = peak_weights(glyph)
        contrast, ideal = reachable(glyph, contrast, self.max_contrast), INDEX_VALUES / seen_peak(glyph)
        wanted = contrast * ideal
        dithered = _EVEN_GAINS[:9] * wanted + _DITHERS[:, None] * min(self._step, contrast / 4)
        choices = np.searchsorted(self._boundaries, np.vstack([_GAINS * wanted, *dithered]))
        weights = glyph.counts * ideal
        strengths = self._contrasts[choices] @ weights / (ideal @ weights)
        peaks = abs(self._contrasts[choices] @ candidates.T).max(axis=1)
        off = abs(strengths - contrast)
        near = off <= max(off.min(), 0.015 * contrast)
        best = np.where(near, np.maximum(off, abs(peaks - contrast)).clip(0.004 * contrast), np.inf).argmin()
        rgb = self._colours[choices[best]]
        rgb[ZERO_INDEX] = self.rgb
        return _entries(rgb), float(strengths[best])


def _entries(rgb: NDArray[np.integer]) -> bytes:
    return np.column_stack([rgb[:, ::-1], np.full(256, 255)]).astype(np.uint8).tobytes()
