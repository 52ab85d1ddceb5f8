"""How each kind of trial becomes light on the bench, and what was delivered."""

from dataclasses import replace
from typing import cast

import numpy as np

from ocubench import straylight
from ocubench.apparatus.clearance import FlickerClearance
from ocubench.calibration.lamp_test import require_working_lamps
from ocubench.calibration.lights import LEDS
from ocubench.csf.areas import AULCSF_BAND
from ocubench.instrument import Instrument
from ocubench.model.stimulus import USUAL_LUMINANCE_CD_M2, Scenes, Trial
from ocubench.model.values import Json
from ocubench.optics import frame, layout, veil
from ocubench.optics.calibration import Calibration
from ocubench.optics.flicker import FlickerOptics
from ocubench.optics.glare import SteadyRing, steady_ring
from ocubench.optics.palette import Background
from ocubench.tasks.trials import ContrastTrial

FLICKER_MS = 8000
PRESSED_MS = 20_000
KEYED_MS = 55_000


class FlickerStimuli:
    keyed = False

    def __init__(self, calibration: Calibration, clearance: FlickerClearance) -> None:
        self._calibration, self._clearance = calibration, clearance
        self._optics = FlickerOptics(calibration)
        self.limits: dict[str, Json] = {
            "max_compensation": min(1000.0, round(self._optics.max_compensation)),
            "surround_cd_m2": round(self._optics.surround.luminance_cd_m2, 1),
        }

    def test_lamps(self, instrument: Instrument) -> None:
        self._clearance.require()  # Lighting the LEDs in turn is a flicker too.
        require_working_lamps(instrument, self._calibration, LEDS)

    def set_scene(self, instrument: Instrument) -> None:
        instrument.surround(self._optics.surround)

    def arm(self, instrument: Instrument, trial: Trial, trial_id: int, held: bool) -> Trial:
        """Send the trial, and return it as delivered. A board that holds its answer does not show it again."""
        wanted = cast(straylight.FlickerTrial, trial)
        phases = self._optics.drive(wanted.left, wanted.right)
        counts = [self._optics.monitor_counts(pulses) for pulses in phases]
        self._clearance.require()
        applied = instrument.flicker(trial_id, FLICKER_MS, *phases, counts)
        left, right = self._optics.delivered(applied.first_ticks, applied.second_ticks)
        return replace(wanted, left=left if wanted.left else 0.0, right=right if wanted.right else 0.0)


class SceneStimuli:
    def __init__(self, stimulus: Scenes, calibration: Calibration) -> None:
        self._task, self.keyed = stimulus.task, stimulus.keyed
        self._calibration = calibration
        luminance_cd_m2 = stimulus.luminance_cd_m2 or USUAL_LUMINANCE_CD_M2
        self._background = Background(calibration.display, luminance_cd_m2)
        self._ring = steady_ring(calibration.ring, stimulus.glare_lux) if stimulus.glare else None
        self._ring_counts = FlickerOptics(calibration).monitor_counts(self._ring.pulses) if self._ring else 0
        self.limits: dict[str, Json] = {
            # The brightest grey sets the top; the last step of the grid may fall a fraction short.
            "contrast_range": (0.002, min(1.0, round(self._background.max_contrast, 2))),
            "max_frequency": layout.max_frequency(min(calibration.display.pixels_per_deg)),
            "luminance_cd_m2": luminance_cd_m2,
            "delivered_luminance_cd_m2": self._background.luminance_cd_m2,
            **(_glare(stimulus, self._ring, calibration) if self._ring else {}),
        }

    def test_lamps(self, instrument: Instrument) -> None:
        """The display alone. The firmware watches a steady ring."""
        require_working_lamps(instrument, self._calibration, leds=())

    def set_scene(self, instrument: Instrument) -> None:
        instrument.background(self._background.duty, self._background.rgb)
        if self._ring:
            instrument.lamp(self._ring.pulses, self._ring_counts)

    def arm(self, instrument: Instrument, trial: Trial, trial_id: int, held: bool) -> Trial:
        wanted = cast(ContrastTrial, trial)
        scene = self._task.scene(wanted)
        composed = frame.compose(self._calibration.display, self._background, scene)
        if not held:
            instrument.show(trial_id, KEYED_MS if self.keyed else PRESSED_MS, composed, by_button=not self.keyed)
        return wanted.as_delivered(scene.frequency, [image.contrast for image in composed.images])


def _glare(stimulus: Scenes, ring: SteadyRing, calibration: Calibration) -> dict[str, float]:
    """The veil grows away from the centre, so it is averaged over the places where the band's pictures stand."""
    frequencies = np.geomspace(*stimulus.band or AULCSF_BAND, 9)
    places_deg = np.abs([stimulus.task.sample_scene(frequency).places_deg for frequency in frequencies])
    return {
        "glare_lux": ring.lux,
        "veil_cd_m2_per_s": ring.share * veil.veil_cd_m2_per_s(calibration.ring, places_deg),
        "instrument_veil_cd_m2": ring.share * (calibration.left.scatter_cd_m2 + calibration.right.scatter_cd_m2) / 2,
    }
