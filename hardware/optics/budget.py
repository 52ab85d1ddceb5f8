"""The light budget: from the luminances wanted at the eye back to LED currents and backlight duty."""

import math
from dataclasses import dataclass

from ocubench.optics import design
from ocubench_protocol import limits

LENS_TRANSMITTANCE = 0.99
# For unpolarised light, as makers state them.
SPLITTER_REFLECTANCE = 0.7
SPLITTER_TRANSMITTANCE = 0.3
PANEL_CD_M2 = 1000.0

# Assumed, so a new unit is trimmed by its resistors before it is calibrated.
PAINT_REFLECTANCE = 0.9
OPAL_TRANSMITTANCE = 0.45
OPAL_REFLECTANCE = 0.45
LED_LM_PER_MA = 0.52
FIBRE_TRANSMITTANCE = 0.7
FILM_TRANSMITTANCE = 0.98

# From the ray trace, at the eye. A test holds them to it.
RING_CD_M2_PER_LM = 12.75
FIELD_CD_M2_PER_LM = 68.3
FILTER_CELL_TRANSMITTANCE = 0.78

# A filter makes the dim LED dim. At a fortieth of the current, the charge of its cable would swamp a short pulse.
DIM_FILTER_DENSITY = 1.5
DIM_TRANSMITTANCE = FILTER_CELL_TRANSMITTANCE * 10**-DIM_FILTER_DENSITY
RING_LEDS = 12

FIELD_PATH = LENS_TRANSMITTANCE * SPLITTER_REFLECTANCE
# The luminance of the wall that a missing opal window would bare, over the window's own.
WALL_TO_WINDOW = PAINT_REFLECTANCE / OPAL_TRANSMITTANCE


def display_white_cd_m2(
    passes_s: float = SPLITTER_TRANSMITTANCE,
    passes_p: float = SPLITTER_TRANSMITTANCE,
    panel_deg: float = 0.0,
    film_deg: float = 45.0,
    retardance_deg: float = 90.0,
) -> float:
    """The panel's light is polarised, and a beam splitter passes its s and p parts unequally.

    A quarter-wave film whose axis lies at 45° to the edges makes those parts equal, whatever the panel's own axis.
    """
    film, between = math.radians(2 * film_deg), math.radians(2 * (film_deg - panel_deg))
    retarded = math.cos(math.radians(retardance_deg))
    s_minus_p = math.cos(film) * math.cos(between) + retarded * math.sin(film) * math.sin(between)
    passes = (passes_s + passes_p + s_minus_p * (passes_s - passes_p)) / 2
    return PANEL_CD_M2 * FILM_TRANSMITTANCE * passes * LENS_TRANSMITTANCE


DISPLAY_WHITE_CD_M2 = display_white_cd_m2()


@dataclass(frozen=True)
class Source:
    """The LEDs that one pin switches. Currents are those of all its LEDs together."""

    name: str
    wanted_cd_m2: float
    cd_m2_per_ma: float
    leds: int = 1


RING = Source("Ring", design.RING_CD_M2, LED_LM_PER_MA * RING_CD_M2_PER_LM, RING_LEDS)
BRIGHT = Source("Bright LED", design.BRIGHT_LED_CD_M2, LED_LM_PER_MA * FIELD_CD_M2_PER_LM)
DIM = Source("Dim LED", design.DIM_LED_CD_M2, BRIGHT.cd_m2_per_ma * DIM_TRANSMITTANCE)
SOURCES = (RING, BRIGHT, DIM)


def backlight_setting(background_cd_m2: float) -> tuple[int, float]:
    """The lowest duty that leaves room for full contrast, and the background's share of white there."""
    white_per_step = DISPLAY_WHITE_CD_M2 / limits.BACKLIGHT_STEPS
    duty = max(math.ceil(2 * background_cd_m2 / white_per_step), limits.MIN_BACKLIGHT_DUTY)
    return duty, background_cd_m2 / (duty * white_per_step)
