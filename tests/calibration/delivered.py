"""What a virtual unit really delivers under a calibration: through the firmware, as the simulated eye gets it."""

from importlib.resources import files
from itertools import count

import numpy as np

from ocubench.calibration import routine
from ocubench.calibration.photometers import open_photometer
from ocubench.calibration.prompts import Prompts
from ocubench.csf import Letter
from ocubench.optics import frame
from ocubench.optics.calibration import Calibration
from ocubench.optics.flicker import FlickerOptics
from ocubench.optics.palette import Background
from ocubench.virtual.subject import reading, scatter
from ocubench_protocol.codes import State
from tests.scenes import letter_scene

AS_DRAWN = Calibration.model_validate_json(files("ocubench.virtual").joinpath("reference_calibration.json").read_text())
_trial_ids = count(1)


class Silent(Prompts):
    def __init__(self):
        super().__init__(present=False)
        self.said = []

    def say(self, text):
        self.said.append(text)


def calibrate(instrument, store, photometer="virtual", **options):
    prompts = Silent()
    if isinstance(photometer, str):
        photometer = open_photometer(photometer, instrument, prompts)
    return routine.calibrate(instrument, store, photometer, prompts, **options)


def _await_light(instrument):
    while instrument.wait().state != State.SHOWING:
        pass
    instrument.wait()


def compensation_errors_log(instrument, calibration, log_levels):
    """Against what was asked, and what the host reports: for a compensated half, and for the sum, which sets s."""
    optics, board, errors = FlickerOptics(calibration), instrument.bench.board, []
    for level in 10 ** np.asarray(log_levels):
        for asked in ((level, 0.0), (0.0, level), (level, 0.3 * level)):
            trial_id = next(_trial_ids)
            applied = instrument.flicker(trial_id, 2000, *optics.drive(*asked), (0, 0))
            _await_light(instrument)
            ring, *halves = board.light.flicker_cd_m2()
            instrument.release(trial_id)
            true = -(halves / (ring * scatter.field_veil_share(board.unit.ring_deg, board.unit.field_radius_deg))).real
            reported = optics.delivered(applied.first_ticks, applied.second_ticks)
            claims = np.array([asked, np.where(asked, reported, 0.0)])
            larger = np.argmax(asked)
            errors += [np.log10(true[larger] / claims[:, larger]), np.log10(true.sum() / claims.sum(axis=1))]
    return np.array(errors)


def letter_errors_percent(instrument, calibration, luminances_cd_m2, letters):
    """For each letter: its peak against what was asked and what is reported; its strength; frequency; background."""
    board, errors = instrument.bench.board, []
    for luminance_cd_m2 in luminances_cd_m2:
        background = Background(calibration.display, luminance_cd_m2)
        instrument.background(background.duty, background.rgb)
        for name, frequency, contrast in letters:
            trial_id = next(_trial_ids)
            picture = frame.compose(
                calibration.display, background, letter_scene([Letter(name, frequency, contrast)], "left")
            )
            instrument.show(trial_id, 2000, picture, by_button=True)
            _await_light(instrument)
            levels = board.channel_cd_m2()
            glass = board.display.picture()
            view = reading.read(glass, levels, board.unit.pixel_deg())
            instrument.release(trial_id)
            seen = view.places[0].mark
            contrasts = seen.contrast / np.array([contrast, picture.images[0].contrast])
            above_bars = glass[:, picture.row.top_px : picture.row.bar_top_px]
            rgb = above_bars[:, (above_bars != glass[:, :1, :1]).any(axis=0)].T
            true = levels[range(3), rgb].sum(axis=1) / view.background_cd_m2 - 1
            meant = calibration.display.share_of_white(rgb) / calibration.display.share_of_white(background.rgb) - 1
            strength = true @ meant / (meant @ meant) * picture.images[0].contrast / contrast
            errors.append([*contrasts, strength, seen.frequency / frequency, view.background_cd_m2 / luminance_cd_m2])
    return 100 * (np.array(errors) - 1)
