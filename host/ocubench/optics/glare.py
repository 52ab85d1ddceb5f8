"""The ring as a steady source of glare."""

from typing import NamedTuple

from ocubench.errors import UsageError
from ocubench.optics.calibration import Ring
from ocubench.optics.flicker import RING_ALONE, Pulses
from ocubench.optics.veil import illuminance_lux

# The ring is calibrated at its longest pulse. Below this share, the edges of a pulse would cost over 2% of its light.
LOWEST_SHARE = 0.05


class SteadyRing(NamedTuple):
    pulses: Pulses
    share: float  # Of its full light.
    lux: float  # At the eye.


def steady_ring(ring: Ring, lux: float | None = None) -> SteadyRing:
    """At this illuminance, or with None fully on."""
    full_lux = illuminance_lux(ring)
    if lux is None:
        return SteadyRing(RING_ALONE, 1.0, round(full_lux, 2))
    if not LOWEST_SHARE * full_lux <= lux <= full_lux:
        raise UsageError(
            f"This unit's ring cannot give {lux:g} lux at the eye. "
            f"Choose {LOWEST_SHARE * full_lux + 0.05:.1f} to {full_lux - 0.05:.1f}."
        )
    share = lux / full_lux
    # It runs cooler and brighter at a lower duty. `flicker_gain` is that gain at half duty.
    gain = 1 + 2 * (ring.flicker_gain - 1) * (1 - share)
    return SteadyRing(Pulses(ring=round(RING_ALONE.ring * share / gain)), share, lux)
