"""The light at the eye under each single fault, with every source stuck on and at the top of its tolerance."""

import math
from dataclasses import dataclass, replace

from hardware.circuit import drive, power
from hardware.circuit.netlist import Circuit
from hardware.optics import budget, layout

# ISO 15004-2, Group 1, weighted retinal radiance.
LIMIT_MW_CM2_SR = 2.0
# Low for a white LED, and every wavelength is weighted 1: both overstate the hazard.
LM_PER_RADIANT_W = 280.0
GAIN_TOLERANCE = 1.3

# A low estimate of what a sound backlight draws, which again overstates the fault.
BACKLIGHT_W = 2.0


@dataclass(frozen=True)
class Exposure:
    """Luminances at the eye, in cd/m². A half field and the display overlap, so they add."""

    ring: float
    bright: float
    dim: float
    display: float

    @property
    def centre(self) -> float:
        return self.bright + self.dim + self.display

    @property
    def radiance_mw_cm2_sr(self) -> float:
        return max(self.ring, self.centre) / LM_PER_RADIANT_W / 10

    @property
    def margin(self) -> float:
        return LIMIT_MW_CM2_SR / self.radiance_mw_cm2_sr


def _luminance(source: budget.Source, driven: drive.Drive) -> float:
    even = driven.total_ma * source.cd_m2_per_ma
    if driven.leds < source.leds:
        # One LED carries it all. Its patch on the back wall returns a third of the patch's peak illuminance.
        peak_lux = driven.total_ma * budget.LED_LM_PER_MA / (math.pi * (layout.CAVITY_DEPTH_MM / 1000) ** 2)
        even += peak_lux / 3 * budget.PAINT_REFLECTANCE * budget.OPAL_TRANSMITTANCE / math.pi
    return even * GAIN_TOLERANCE


def _brightest(channels: list[drive.Channel], fault: str | None) -> list[float]:
    """Of the ring, a bright LED and a dim LED, each on the side where it is brighter."""
    return [
        max(
            _luminance(source, channel.drive.faults[fault] if fault else channel.drive)
            for channel in channels
            if channel.source == source
        )
        for source in budget.SOURCES
    ]


def exposures(circuit: Circuit) -> dict[str, Exposure]:
    """A fault that could strike several channels is applied to all of them at once."""
    channels = list(drive.channels(circuit).values())
    ring, bright, dim = _brightest(channels, None)
    display = budget.DISPLAY_WHITE_CD_M2 * GAIN_TOLERANCE
    stuck = Exposure(ring, bright, dim, display)
    found = {"Firmware or switch holds all light on": stuck}
    for fault in channels[0].drive.faults:
        lit = _brightest(channels, fault)
        found[fault] = replace(stuck, ring=lit[0], bright=lit[1], dim=lit[2])
    fused_w = power.backlight_branch(circuit).fuse.trip_a * power.SUPPLY_MAX_V
    bare = budget.WALL_TO_WINDOW
    return found | {
        "Opal window falls out": Exposure(ring * bare, bright * bare, dim * bare, display),
        "Dim LED's filter falls off": replace(stuck, dim=dim / budget.DIM_TRANSMITTANCE),
        "Beam splitter falls out": Exposure(ring, 0, 0, display / budget.SPLITTER_TRANSMITTANCE),
        "Backlight takes all that its fuse passes": replace(stuck, display=display * fused_w / BACKLIGHT_W),
    }
