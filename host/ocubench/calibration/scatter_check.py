"""The scatter check: whether dust or a trial lens adds straylight that would count as the eye's."""

import math
from dataclasses import asdict, dataclass

from ocubench.calibration import fitting, records, review, stages
from ocubench.calibration.acquisition import Acquisition
from ocubench.calibration.check import Outcome, daily_check
from ocubench.calibration.journal import Journal
from ocubench.calibration.lights import Lamp
from ocubench.calibration.photometers import Photometer
from ocubench.calibration.prompts import Prompts
from ocubench.instrument import Instrument
from ocubench.optics.calibration import Calibration
from ocubench.optics.veil import field_veil_cd_m2_per_s
from ocubench.store import Store

YOUNG_LOG_S = 0.9
MAX_ADDED_S = 0.2  # 0.01 log in a young eye


@dataclass(frozen=True)
class AddedScatter:
    """In s units, beyond what the calibration already cancels."""

    s: float

    @property
    def within(self) -> bool:
        return abs(self.s) <= MAX_ADDED_S

    @property
    def young_eye_error_log(self) -> float:
        return math.log10(1 + self.s / 10**YOUNG_LOG_S)


def scatter_check(instrument: Instrument, store: Store, photometer: Photometer, prompts: Prompts) -> AddedScatter:
    """Measure the scatter and record the verdict. A failure bars straylight and glare until a check passes."""
    calibration = records.adopted(instrument, store)
    if not records.last_check(instrument, calibration.id):
        daily_check(instrument, store, prompts.say)  # the unit keeps both verdicts in one record
    added = _added_scatter(instrument, calibration, photometer, prompts)
    reason = None if added.within else f"Scatter has changed by {added.s:+.2f} s units."
    outcome = Outcome("passed" if added.within else "faulty", reason)
    try:
        check = records.last_check(instrument, calibration.id)
        assert check
        records.write_check(
            instrument, check.model_copy(update={"excess_scatter_s": None if added.within else added.s})
        )
    finally:
        store.add_check(calibration.unit_id, calibration.id, asdict(outcome) | {"added_s": added.s})
    return added


def _added_scatter(
    instrument: Instrument, calibration: Calibration, photometer: Photometer, prompts: Prompts
) -> AddedScatter:
    """Takes the calibration's readings of scatter again."""
    journal = Journal(
        unit_id=calibration.unit_id, virtual_meter=photometer.virtual, method=photometer.method, on_disk=False
    )
    afar, lamp = stages.scatter_stages(photometer.method, review.scatter), Lamp(instrument)
    names = list(dict.fromkeys(step.name for stage in afar for step in stage.steps))
    photometer.quick = True
    instrument.begin()
    acquisition = Acquisition(lamp, photometer, prompts, journal, names)
    for stage in afar:
        acquisition.take(stage)
    lamp.darken()
    added_cd_m2 = [
        fitting.scatter_cd_m2(journal, side, half.bright, calibration.ring) - half.scatter_cd_m2
        for side, half in (("left", calibration.left), ("right", calibration.right))
    ]
    cd_m2_per_s = field_veil_cd_m2_per_s(calibration.ring, calibration.field_radius_deg) * calibration.ring.flicker_gain
    return AddedScatter(round(sum(added_cd_m2) / 2 / cd_m2_per_s, 2) + 0.0)
