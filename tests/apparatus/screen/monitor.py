"""A modelled monitor: codes in, light out. It shares no code with the calibration or the rendering."""

from dataclasses import dataclass

import numpy as np

PANELS = ("8-bit", "drops", "in time", "in space")
_BAYER = np.array([[0, 2], [3, 1]])
_SRGB_TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
_P3_WEIGHTS = (0.2290, 0.6917, 0.0793)


@dataclass(frozen=True)
class Monitor:
    gamma: float | str = 2.2  # or "srgb"
    white_cd_m2: float = 220.0
    black_cd_m2: float = 0.22
    weights: tuple[float, float, float] = (0.2126, 0.7152, 0.0722)
    panel: str = "8-bit"  # A 6-bit panel drops the low bits, or dithers them "in time" or "in space". Or "P3".
    clips_at: int = 255

    def _share(self, codes):
        level = np.minimum(codes / self.clips_at, 1)
        if self.gamma == "srgb":
            return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
        return level**self.gamma

    @property
    def channel_cd_m2(self):
        """The mean light of each code, for red, green and blue."""
        codes = np.arange(256)
        if self.panel in ("8-bit", "P3"):
            shares = self._share(codes)
        else:
            steps = self._share(np.arange(64) * 255 / 63)
            shares = steps[codes >> 2] if self.panel == "drops" else np.interp(codes / 4, np.arange(64), steps)
        return np.outer(
            _P3_WEIGHTS if self.panel == "P3" else self.weights,
            self.black_cd_m2 + (self.white_cd_m2 - self.black_cd_m2) * shares,
        )

    def cd_m2(self, picture):
        """Of rows of RGB."""
        codes = picture[..., :3].astype(int)
        if self.panel == "P3":  # The browser converts each colour to the display's profile, and rounds it.
            linear = Monitor("srgb")._share(np.arange(256))
            codes = np.rint(np.interp(linear[codes] @ _SRGB_TO_P3.T, linear, np.arange(256))).astype(int)
        if self.panel == "in space":
            y, x = np.indices(codes.shape[:2])
            codes = np.minimum((codes + _BAYER[y % 2, x % 2][..., None]) & ~3, 252)
        return sum(self.channel_cd_m2[channel][codes[..., channel]] for channel in range(3))


def read_back(monitor, picture, strong_picture, strong_contrast, true_monitor):
    """A picture's contrast, by projection on the same letter when it is strong, where dithering hardly matters."""
    shown, template = (
        through.cd_m2(codes) / through.cd_m2(np.broadcast_to(codes[0, -1], codes.shape)) - 1
        for through, codes in ((monitor, picture), (true_monitor, strong_picture))
    )
    return strong_contrast * float((shown * template).sum() / (template**2).sum())
