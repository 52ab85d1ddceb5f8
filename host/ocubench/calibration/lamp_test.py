"""The test before and after each run: every source that the run needs must still give its calibrated light."""

from collections.abc import Iterable

from ocubench.calibration.lights import DARK, Lamp
from ocubench.calibration.monitor import PARTS, SOURCES, PartFailed
from ocubench.instrument import Instrument
from ocubench.optics.calibration import Calibration
from ocubench_protocol.limits import MONITOR_LUX_PER_COUNT

# Wide, because the unit may be cold. Finer drift is the daily check's job.
TOLERANCE = 0.2
_RESOLUTION_LUX = 64 * MONITOR_LUX_PER_COUNT  # of the sensor's fast conversions
_PARTS = PARTS | {"grey": "display"}


class LampFailed(PartFailed):
    """Nobody knows since when, so no answer given since the last passed test can be trusted."""


def require_working_lamps(instrument: Instrument, calibration: Calibration, leds: Iterable[str]) -> None:
    """Light the display and each of these LEDs for a moment. It takes about half a second, and ends dark."""
    lamp = Lamp(instrument)
    dark_lux = lamp.glance_lux(DARK)
    lux = {name: lamp.glance_lux(SOURCES[name]) - dark_lux for name in ("grey", *leds)}
    lamp.darken()
    reference_lux = calibration.monitor_lux
    failed = [
        name for name in lux if abs(lux[name] - reference_lux[name]) > TOLERANCE * reference_lux[name] + _RESOLUTION_LUX
    ]
    if failed:
        shares = ", ".join(f"{max(lux[name], 0) / reference_lux[name]:.0%}" for name in failed)
        raise LampFailed(
            ", ".join(_PARTS[name] for name in failed),
            f"{shares} of the calibrated light. The unit is at fault, not the subject. "
            "See that its 12 V supply is plugged in, then make the daily check.",
        )
