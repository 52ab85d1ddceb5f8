"""What is known of one unit: how its drive becomes light."""

from datetime import date, datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, PositiveFloat

from ocubench.optics import design
from ocubench_protocol.limits import PERIOD_TICKS

# Near the greys that backgrounds use, as a share of the top code.
PIVOT = 0.7


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class LedCurve(Record):
    """Steady luminance against pulse width, from the shortest pulse to the longest."""

    ticks: tuple[int, ...]
    cd_m2: tuple[PositiveFloat, ...]
    monitor_lux_per_cd_m2: float
    droop: float = 0.0  # the share of its light that the LED loses to its own heat, at full duty

    def luminance_cd_m2(self, ticks: int) -> float:
        return float(np.interp(ticks, self.ticks, self.cd_m2)) if ticks else 0.0

    def ticks_for(self, luminance_cd_m2: float) -> int:
        return round(float(np.interp(luminance_cd_m2, self.cd_m2, self.ticks))) if luminance_cd_m2 > 0 else 0

    def flicker_gain(self, ticks: int, other_ticks: int) -> float:
        """Light in one phase of the flicker over steady light. Heat is slow, so it follows the mean of both phases."""
        return (PERIOD_TICKS - self.droop * (ticks + other_ticks) / 2) / (PERIOD_TICKS - self.droop * ticks)


class HalfField(Record):
    bright: LedCurve
    dim: LedCurve
    scatter_cd_m2: float  # what the lit ring adds to this half inside the instrument


class Ring(Record):
    cd_m2: PositiveFloat  # at the longest pulse, which is the only one it uses
    inner_deg: PositiveFloat
    outer_deg: PositiveFloat
    monitor_lux_per_cd_m2: float
    flicker_gain: PositiveFloat = 1.0  # lit half of the time, it runs cooler and brighter


class ToneCurve(Record):
    """How codes become light, on the bench's display or on any monitor."""

    gamma: PositiveFloat
    bends: tuple[float, ...] = ()  # no panel is a pure power law: the exponent is a polynomial about PIVOT
    weights_rgb: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    black: float  # as a share of white

    def share_of_white(self, rgb: ArrayLike) -> NDArray[np.float64]:
        codes = np.arange(256) / 255
        shares = codes ** np.polyval([*reversed(self.bends), self.gamma], codes - PIVOT)
        return self.black + (1 - self.black) * shares[np.asarray(rgb)] @ np.array(self.weights_rgb)

    def nearest_grey(self, share_of_white: float) -> tuple[int, float]:
        """Its code, and the share of white that it really gives."""
        shares = self.share_of_white(np.arange(256)[:, None].repeat(3, axis=1))
        grey = int(abs(shares - share_of_white).argmin())
        return grey, float(shares[grey])


class Display(ToneCurve):
    duties: tuple[int, ...]
    white_cd_m2: tuple[PositiveFloat, ...]  # at each of those backlight duties
    pwm_hz: int = 1000  # the backlight's rate then, for the record; release 0.1.0 used 1 kHz and did not note it
    distance_mm: PositiveFloat
    six_bit: bool = False  # the glass drops the two low bits of a code, or dithers them badly

    def white_at(self, duty: ArrayLike) -> NDArray[np.float64]:
        return np.interp(np.asarray(duty), self.duties, self.white_cd_m2)

    @property
    def pixels_per_deg(self) -> tuple[float, float]:
        """Across and down: the pixels are not square."""
        mm_per_deg = self.distance_mm * np.pi / 180
        return mm_per_deg / design.PIXEL_WIDTH_MM, mm_per_deg / design.PIXEL_HEIGHT_MM


class Verified(Record):
    """A result at a level that was not fitted."""

    name: str
    error: float
    tolerance: float
    unit: str  # "log" or "%"


class Term(Record):
    """One line of an uncertainty budget."""

    source: str
    basis: str
    sd: float


class Evidence(Record):
    """How a calibration was made, and how far it can be trusted."""

    photometer: str
    engineer: str
    simulated: bool
    host_version: str
    firmware_version: str
    readings: dict[str, float]
    verified: tuple[Verified, ...]
    log_s_budget: tuple[Term, ...]
    contrast_budget_percent: tuple[Term, ...]
    luminance_budget_percent: tuple[Term, ...] = ()


class Calibration(Record):
    id: str
    unit_id: str
    sequence: int = 0  # one more than that of the unit's calibration before it
    made: datetime
    due: date
    ring: Ring
    field_radius_deg: PositiveFloat
    left: HalfField
    right: HalfField
    display: Display
    binocular: bool = False  # whether both eyes can see the display at once; in the unit as drawn they cannot
    monitor_lux: dict[str, PositiveFloat]  # what the monitor sensor saw of each source, for the daily check
    evidence: Evidence | None = None  # the reference virtual unit is exact, and was never measured
