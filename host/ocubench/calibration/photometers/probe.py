"""The unit's own probe: a light sensor at the eye point, whose lux the measured geometry turns into cd/m²."""

import math
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from ocubench.calibration import fitting
from ocubench.calibration.aims import PROBE_PLACES
from ocubench.calibration.journal import Journal
from ocubench.calibration.lights import DARK, FULL, LEDS, Lamp, Light, grey, led
from ocubench.calibration.monitor import PartFailed
from ocubench.calibration.photometers.base import Photometer
from ocubench.calibration.photometers.typed import Typed
from ocubench.calibration.prompts import Prompts
from ocubench.calibration.review import PHOTOMETER
from ocubench.calibration.steps import Step
from ocubench.instrument import Instrument
from ocubench.optics import design
from ocubench.optics.flicker import Pulses
from ocubench.virtual.probe import ProbeModel
from ocubench_protocol.limits import MONITOR_LUX_PER_COUNT

Lux = NDArray[np.float64]  # at the probe, and at the monitor sensor
PROBE, MONITOR = range(2)

_PRECISE_LUX = 400 * MONITOR_LUX_PER_COUNT  # one pair of readings gives this to 0.2%
_MOST_PAIRS, _MOST_PAIRS_FOR_A_SCALE = 8, 24
_MOST_PAIRS_IN_THE_TUBE, _QUICK_PAIRS_IN_THE_TUBE = 64, 16
# Sixteen levels of a dim LED that span one count of the probe, in an order that spreads any first few evenly.
_PEDESTAL_TICKS = [800 + 27 * int(f"{level:04b}"[::-1], 2) for level in range(16)]
_WARM_S, _SWITCH_S = 2.0, 0.25
_SUMS = (
    (led("ring", 4000), grey(255)),
    (led("left_bright"), led("right_bright")),
    (led("left_bright", 4000), led("right_bright", 4000)),
)
_PIVOT_LUX = 3.0
_MAX_EXPONENT_ERROR = 0.02


class Probe(Photometer):
    name = "calibration probe"
    method = "probe"

    def __init__(self, instrument: Instrument, prompts: Prompts) -> None:
        instrument.with_reconnect(instrument.require_probe)
        self._prompts, self._model = prompts, None
        if instrument.identity.simulated and instrument.bench:
            self.virtual, self._model = True, ProbeModel(instrument.bench)
        self._place = self._complaint = ""
        self._exponents: Lux | None = None
        self._cd_m2_per_monitor_lux: dict[str, float] = {}

    def point(self, aim: str, lamp: Lamp, prompts: Prompts) -> None:
        self._cd_m2_per_monitor_lux = {}  # so that the verification finds each scale anew
        if (place := aim if aim in PROBE_PLACES else "eyepiece") != self._place:
            lamp.darken()
            prompts.confirm(PROBE_PLACES[place].how)
            self._place = place
            if self._model:
                self._model.move_to(place)

    def read(self, step: Step, label: str, complaint: str | None) -> float:
        """Only lengths come here: `measure` reads the lights."""
        if self._model:
            return self._model.length_mm(step.name.rpartition("_")[0])
        return Typed(self._prompts).read(step, label, complaint)

    def measure(
        self, step: Step, label: str, complaint: str | None, lamp: Lamp, journal: Journal
    ) -> tuple[float, float]:
        if not step.light:
            return self.read(step, label, complaint), 0.0
        if complaint and complaint != self._complaint:
            lamp.darken()
            self._prompts.say(complaint)
            self._prompts.confirm("The probe will read it again.")
            self._complaint, self._cd_m2_per_monitor_lux = complaint, {}
        if self._place == "eyepiece":
            cd_m2, lux = self._at_the_eye(step.light, lamp, journal)
        else:
            seen_dim = self._place.replace("far", "dim")
            pairs = _QUICK_PAIRS_IN_THE_TUBE if self.quick else _MOST_PAIRS_IN_THE_TUBE
            lux = _added_lux(lamp, step.light, seen_dim, PROBE, pairs)
            cd_m2 = lux[PROBE] / design.TUBE_LUX_PER_CD_M2
        cd_m2 = float(f"{cd_m2:.5g}")
        if self._prompts.present:
            self._prompts.say(f"{label}: {cd_m2:g} {step.unit}")
        return cd_m2, float(lux[MONITOR])

    def _at_the_eye(self, light: Light, lamp: Lamp, journal: Journal) -> tuple[float, Lux]:
        if light.duty or light.pulses.ring:
            lux = self._linear_lux(lamp, light, PROBE)
            return lux[PROBE] / (fitting.display_sr if light.duty else fitting.ring_sr)(journal), lux
        # A half field gives the monitor sensor 17 times the probe's light. So the probe only sets each LED's scale.
        source = LEDS[int(np.argmax(light.pulses))]
        if source not in self._cd_m2_per_monitor_lux:
            full = self._linear_lux(lamp, led(source, FULL), PROBE, _MOST_PAIRS_FOR_A_SCALE)
            self._cd_m2_per_monitor_lux[source] = full[PROBE] / fitting.half_field_sr(journal) / full[MONITOR]
        lux = self._linear_lux(lamp, light, MONITOR)
        return lux[MONITOR] * self._cd_m2_per_monitor_lux[source], lux

    def _linear_lux(self, lamp: Lamp, light: Light, sensor: int, most_pairs: int = _MOST_PAIRS) -> Lux:
        if self._exponents is None:
            self._exponents = _exponents(lamp)
        lux = _added_lux(lamp, light, "right_dim" if light.pulses.left_dim else "left_dim", sensor, most_pairs)
        return np.sign(lux) * _PIVOT_LUX * (abs(lux) / _PIVOT_LUX) ** (1 / self._exponents)


def _added_lux(
    lamp: Lamp, light: Light, pedestal: str, sensor: int, most_pairs: int, precise_lux: float = _PRECISE_LUX
) -> Lux:
    """What the light adds, read as often as `sensor` needs.

    Each pair of readings lies on another faint level of the `pedestal` LED, which averages the sensors' steps away.
    """
    pairs: list[Lux] = []
    for ticks in islice(cycle(_PEDESTAL_TICKS), most_pairs):
        off, on = (replace(each, pulses=each.pulses._replace(**{pedestal: ticks})) for each in (DARK, light))
        off_lux = lamp.probe_lux(off, _SWITCH_S)
        pairs.append(np.subtract(lamp.probe_lux(on, _SWITCH_S if pairs else _WARM_S), off_lux))
        if sum(pair[sensor] for pair in pairs) / math.sqrt(len(pairs)) >= precise_lux:
            break
    return np.mean(pairs, axis=0)


def _exponents(lamp: Lamp) -> Lux:
    """Each sensor's response as a power of the light. On a linear one, two lights together read as their sum."""
    found = []
    for first, second in _SUMS:
        both = replace(second, pulses=Pulses(*np.add(first.pulses, second.pulses).tolist()))
        *parts, together = (
            _added_lux(lamp, light, "left_dim", PROBE, _MOST_PAIRS, 4 * _PRECISE_LUX) for light in (first, second, both)
        )
        if np.min(parts) < 0.02:
            raise PartFailed(PHOTOMETER, "the probe sees too little light. Seat it on the eyepiece, without the tube.")
        shares = np.array(parts) / sum(parts)
        found.append(1 - np.log(together / sum(parts)) / (shares * np.log(shares)).sum(axis=0))
    exponents = np.mean(found, axis=0)
    if abs(exponents - 1).max() > _MAX_EXPONENT_ERROR:
        remedy = "Keep the probe still and shaded; if it persists, replace its sensor."
        raise PartFailed(PHOTOMETER, f"two lights together do not read as their sum. {remedy}")
    return exponents
