"""What the unit's own sensor sees of each source, and how far that has moved since calibration."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ocubench.calibration.lights import DARK, LEDS, Lamp, grey, led
from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.instrument.errors import Faulted
from ocubench.optics import design
from ocubench_protocol.codes import Fault

PARTS = {
    "ring": "ring",
    "left_bright": "left bright LED",
    "left_dim": "left dim LED",
    "right_bright": "right bright LED",
    "right_dim": "right dim LED",
    "white": "display",
}
RATIO_TOLERANCE_PERCENT = 2.3  # 0.01 log s
LUMINANCE_TOLERANCE_PERCENT = 10.0
CONTRAST_TOLERANCE_PERCENT = 3.0
MAX_DARK_LUX = 0.02
DITHER_NOTE = "The display has 6 bits and dithers the rest. Its mean contrasts hold, but faint letters carry noise."
LEAK_REMEDY = "Close the lid, shade the eyepiece, and seal the seams and cable holes."

SOURCES = {**{name: led(name) for name in LEDS}, "white": grey(255), "near_white": grey(252), "grey": grey(128)}
_DEAD_SHARE = 0.1
_LEAST_STEP = 1.005  # on an 8-bit panel, three codes add at least 1.5% of light
DRAWN_LUX = {
    "ring": design.RING_CD_M2 * design.MONITOR_RING_LUX_PER_CD_M2,
    **dict.fromkeys(("left_bright", "right_bright"), design.BRIGHT_LED_CD_M2 * design.MONITOR_FIELD_LUX_PER_CD_M2),
    **dict.fromkeys(("left_dim", "right_dim"), design.DIM_LED_CD_M2 * design.MONITOR_FIELD_LUX_PER_CD_M2),
    "white": design.DISPLAY_WHITE_CD_M2 * design.MONITOR_DISPLAY_LUX_PER_CD_M2,
}


class PartFailed(OcubenchError):
    def __init__(self, part: str, problem: str) -> None:
        super().__init__(f"{part[0].upper()}{part[1:]}: {problem}")
        self.part = part


@dataclass(frozen=True)
class Drift:
    name: str
    percent: float
    tolerance_percent: float

    @property
    def within(self) -> bool:
        return abs(self.percent) <= self.tolerance_percent


def survey(instrument: Instrument, six_bit: bool) -> dict[str, float]:
    """Lux from each source in turn, above the dark level.

    Raises PartFailed for a leak, a dead source, or a panel of 6 bits unless the host dithers for one (`six_bit`).
    """
    lamp = Lamp(instrument)
    try:
        instrument.with_reconnect(lambda: instrument.clear(Fault.STRAY_LIGHT))  # the lid may have been off
        instrument.begin()
        dark_lux = lamp.sense_lux(DARK)
        if dark_lux > MAX_DARK_LUX:
            raise PartFailed("light leak", f"the monitor sensor sees {dark_lux:.2g} lux in the dark. {LEAK_REMEDY}")
        lux = {name: lamp.sense_lux(light) - dark_lux for name, light in SOURCES.items()}
        # A 6-bit panel shows greys 128 and 131 alike, unless it dithers. Either way it shows 252 and 255 alike.
        drops_bits = dithers(lux) and lamp.sense_lux(grey(131)) - dark_lux < _LEAST_STEP * lux["grey"]
    except Faulted as error:
        if error.fault == Fault.STRAY_LIGHT:
            raise PartFailed("light leak", f"the monitor sensor sees bright light in the dark. {LEAK_REMEDY}") from None
        raise
    lamp.darken()
    dead = [PARTS[name] for name, drawn_lux in DRAWN_LUX.items() if lux[name] < _DEAD_SHARE * drawn_lux]
    if len(dead) == len(PARTS):
        raise OcubenchError("No source gives any light. Plug in the 12 V supply, and uncover the monitor sensor.")
    if dead:
        raise PartFailed(
            " and ".join(dead), "dead; the monitor sensor sees no light from it. Check its cable, driver and fibre."
        )
    if drops_bits and not six_bit:
        raise PartFailed(
            "display",
            "it shows only 6 bits of each colour, too few for faint letters. "
            "Fit an 8-bit panel, or calibrate with --six-bit.",
        )
    return lux


def dithers(lux: Mapping[str, float]) -> bool:
    """Whether greys 252 to 255 are one level, as on a 6-bit panel. A sensor averages dithering itself away."""
    return lux["white"] < _LEAST_STEP * lux.get("near_white", 0)


def drifts(lux: Mapping[str, float], reference_lux: Mapping[str, float]) -> list[Drift]:
    """Straylight rests on each LED's ratio to the ring, so that is held far tighter than any luminance."""
    change = {name: lux[name] / reference_lux[name] for name in PARTS}
    # A contrast is proportional to the display's gamma, and so is the log of grey over white.
    now, then = (math.log(max(seen["grey"] / seen["white"], 1e-6)) for seen in (lux, reference_lux))
    ratios = [
        ("ring", change["ring"], LUMINANCE_TOLERANCE_PERCENT),
        *((f"{PARTS[name]} ÷ ring", change[name] / change["ring"], RATIO_TOLERANCE_PERCENT) for name in LEDS[1:]),
        ("display luminance", change["white"], LUMINANCE_TOLERANCE_PERCENT),
        ("display contrast", now / then, CONTRAST_TOLERANCE_PERCENT),
    ]
    return [Drift(name, round(100 * (ratio - 1), 2) + 0.0, tolerance) for name, ratio, tolerance in ratios]


def beyond_tolerance(found: Sequence[Drift]) -> str:
    """The drifts that are too large, in words; empty if none is."""
    ratios = [drift for drift in found if "÷" in drift.name]
    if not any(drift.within for drift in ratios) and len({drift.percent > 0 for drift in ratios}) == 1:
        ring_percent = 100 / (1 + sum(drift.percent for drift in ratios) / len(ratios) / 100) - 100
        ring = Drift("ring against the half fields", ring_percent, RATIO_TOLERANCE_PERCENT)
        found = [ring, *(drift for drift in found if drift not in ratios)] if not ring.within else found
    return ", ".join(f"{d.name} {d.percent:+.1f}% (tolerance {d.tolerance_percent:g}%)" for d in found if not d.within)
