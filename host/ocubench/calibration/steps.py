"""Every reading of a calibration: what is lit, and what a sound unit can give."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from ocubench.calibration.lights import DARK, FULL, HALF, Light, led
from ocubench.calibration.monitor import PARTS
from ocubench.optics import design
from ocubench.optics.flicker import Pulses
from ocubench_protocol.limits import BACKLIGHT_STEPS, MIN_BACKLIGHT_DUTY, MIN_PULSE_TICKS, PERIOD_TICKS

SIDES = ("left", "right")
GAINS = (0.55, 1.5)  # of any source, over the drawing's
GAMMAS = (1.5, 3.0)
MAX_DARK_CD_M2 = 0.02
MAX_SCATTER_CD_M2 = 1.0
OPERATING_GREY = 184
_ZERO_CD_M2 = -0.01
_FAR_ZERO_CD_M2 = -0.1
_MOST_LOST_STEPS = 5  # of each backlight pulse, while its driver turns on


@dataclass(frozen=True)
class Step:
    name: str
    what: str
    light: Light | None  # None if the unit stays dark
    low: float
    high: float
    below: str | None = None  # a step that must read more
    unit: str = "cd/m²"
    through_stop: bool = True  # a spot meter reads it through its stop, and so reads low


def _falling(steps: list[Step]) -> tuple[Step, ...]:
    return steps[0], *(replace(step, below=before.name) for before, step in pairwise(steps))


def _lengths(name: str, what: str, drawn_mm: float, places: tuple[str, str], off: float = 0.07) -> tuple[Step, ...]:
    low, high = (1 - off) * drawn_mm, (1 + off) * drawn_mm
    return tuple(
        Step(f"{name}_{number}", f"{what}, {place}", None, low, high, unit="mm", through_stop=False)
        for number, place in enumerate(places, 1)
    )


def _led_step(source: str, ticks: int, name: str = "") -> Step:
    ranges = {"ring": design.RING_CD_M2, "bright": design.BRIGHT_LED_CD_M2, "dim": design.DIM_LED_CD_M2}
    low, high = (gain * ranges[source.split("_")[-1]] * ticks / PERIOD_TICKS for gain in GAINS)
    what = f"{PARTS[source]} at {float(f'{100 * ticks / FULL:.2g}'):g}%"
    # A slow driver may lose up to 60 ticks of each pulse, which matters only for a short one.
    return Step(name or f"{source}_{ticks}", what, led(source, ticks), low * (1 - 60 / ticks), high + MAX_DARK_CD_M2)


def _display_step(name: str, what: str, rgb: tuple[int, int, int], duty: int = BACKLIGHT_STEPS) -> Step:
    white_cd_m2 = design.DISPLAY_WHITE_CD_M2 * duty / BACKLIGHT_STEPS
    least, most = (
        sum(weight * (code / 255) ** gamma for weight, code in zip(design.DISPLAY_WEIGHTS_RGB, rgb, strict=True))
        for gamma in reversed(GAMMAS)
    )
    slack = 1.0 if len(set(rgb)) == 1 else 1.4  # panels differ in their primaries
    low, high = (
        GAINS[0] * least * (1 - _MOST_LOST_STEPS / duty) / (1 - _MOST_LOST_STEPS / BACKLIGHT_STEPS) / slack,
        GAINS[1] * (most + 0.005) * slack,
    )
    return Step(name, what, Light(duty=duty, rgb=rgb), low * white_cd_m2, high * white_cd_m2)


def _grey_step(code: int, duty: int = BACKLIGHT_STEPS) -> Step:
    if duty == BACKLIGHT_STEPS:
        return _display_step(f"grey_{code}", f"display grey {code}", (code, code, code))
    return _display_step(f"grey_{code}_duty_{duty}", f"display grey {code}, backlight {duty}", (code, code, code), duty)


def _far_step(name: str, what: str, light: Light, high: float) -> Step:
    return Step(name, what, light, _FAR_ZERO_CD_M2, high, through_stop=False)


def _diameter_mm(angle_deg: float, distance_mm: float = design.RING_MM) -> float:
    return 2 * design.apparent_mm(distance_mm) * math.tan(math.radians(angle_deg))


# Each length is taken twice, since nothing else would show a slip.
_DIAMETERS, _EDGES = ("across", "up and down"), ("at its left edge", "at its right edge")
RING_INNER = _lengths(
    "ring_inner", "inner diameter of the ring's window", _diameter_mm(design.RING_INNER_DEG), _DIAMETERS
)
RING_OUTER = _lengths(
    "ring_outer", "outer diameter of the ring's window", _diameter_mm(design.RING_OUTER_DEG), _DIAMETERS
)
TO_RING = _lengths("lens_to_ring", "along the tube from the lens to the ring", design.RING_MM - design.LENS_MM, _EDGES)
TO_DISPLAY = _lengths(
    "lens_to_display", "along the tube from the lens to the display", design.VIEWING_DISTANCE_MM, _EDGES
)

# The probe reads illuminance, so it needs the half fields' size too.
FIELD_DIAMETER = _lengths(
    "field_diameter",
    "diameter of the half fields' window",
    _diameter_mm(design.FIELD_RADIUS_DEG, design.FIELD_MM),
    ("across the bar", "beside the bar"),
)
FIELD_BAR = _lengths(
    "field_bar", "width of the bar between the halves", design.FIELD_BAR_MM, ("at one end", "at the other"), 0.7
)
TO_FIELDS = _lengths(
    "lens_to_fields",
    "from the lens to the beam splitter's middle and down to the half fields",
    design.FIELD_MM - design.LENS_MM,
    ("once", "once more"),
)

STOP = (
    Step("screen_open", "white screen, without the stop", None, 20, 5000, through_stop=False),
    Step("screen_stopped", "white screen, through the stop", None, 0.5, 5000, through_stop=False),
)
RING = (_led_step("ring", HALF, "ring_half"), _led_step("ring", FULL, "ring_full"))
# With the top, these make three evenly spaced places, whose mean cancels a ring's uneven brightness.
RING_PLACES = tuple(
    replace(RING[0], name=f"ring_lower_{side}", what=f"{RING[0].what}, lower {side}") for side in reversed(SIDES)
)
DARKS = {side: Step(f"{side}_dark", f"{side} half, all dark", DARK, _ZERO_CD_M2, MAX_DARK_CD_M2) for side in SIDES}

# From 300 mm back the eyepiece hides a part of the light, so scatter is read against a known light from there.
FAR_LIT_TICKS = 2400
FAR_LIT_CD_M2 = design.BRIGHT_LED_CD_M2 * FAR_LIT_TICKS / PERIOD_TICKS
FAR_DARKS = {side: _far_step(f"{side}_far_dark", f"{side} half from afar, all dark", DARK, 1.0) for side in SIDES}
FAR_LITS = {
    side: _far_step(f"{side}_far_lit", f"{side} half from afar, lit", led(f"{side}_bright", FAR_LIT_TICKS), 500)
    for side in SIDES
}
CROSSTALK = _far_step(
    "left_crosstalk", "left half while only the right one is lit", led("right_bright", FAR_LIT_TICKS), 500
)
LED_TICKS = (FULL, 14_000, 6000, 2400, 800, MIN_PULSE_TICKS)
LED_SERIES = {
    source: _falling([_led_step(source, ticks) for ticks in LED_TICKS]) for source in Pulses._fields if source != "ring"
}
SCATTER = {
    side: tuple(
        _far_step(f"{side}_scatter_{number}", what, led("ring"), 50)
        for number, what in enumerate((f"{side} half while only the ring is lit", f"the same {side} half again"), 1)
    )
    for side in SIDES
}

GREY_CODES = (255, 232, 208, OPERATING_GREY, 160, 136, 112, 84, 56, 28)
GREYS = _falling([_grey_step(code) for code in (*GREY_CODES, 0)])
OPERATING, BLACK = GREYS[GREY_CODES.index(OPERATING_GREY)], GREYS[-1]
# Bit-stealing works near the background's grey, so the channels are weighed there.
CHANNELS = (
    _display_step("red", "display red", (OPERATING_GREY, 0, 0)),
    _display_step("green", "display green", (0, OPERATING_GREY, 0)),
    _display_step("blue", "display blue", (0, 0, OPERATING_GREY)),
)
DUTIES = (BACKLIGHT_STEPS, 64, 32, 16, MIN_BACKLIGHT_DUTY)
BACKLIGHT = _falling([_grey_step(255, duty) for duty in DUTIES])  # the first is also the first of GREYS

# These steps only verify the fit.
VERIFY_CONTRASTS = ((_grey_step(196, 82), _grey_step(172, 82)), (_grey_step(220, 82), _grey_step(124, 82)))
VERIFY_LUMINANCES = (_grey_step(180, 18), _grey_step(104, 10))
VERIFY_RING = (_led_step("ring", HALF, "ring_half_again"), _led_step("ring", 3 * FULL // 4))
_VERIFY_LEVELS = (("bright", 1700), ("dim", 10_000), ("dim", 1600))  # near log s 2.2, 1.4 and 0.6
VERIFY_HALVES = {
    side: tuple((f"{side}_{kind}", ticks, _led_step(f"{side}_{kind}", ticks)) for kind, ticks in _VERIFY_LEVELS)
    for side in SIDES
}


def stop_share(readings: Mapping[str, float]) -> float:
    """The share of a luminance that the meter shows through its stop; 1 where there is none."""
    bare, stopped = (readings.get(step.name) for step in STOP)
    return stopped / bare if bare and stopped else 1.0
