"""Takes a stage's readings, and asks again for any that cannot be right."""

from collections.abc import Sequence

import numpy as np

from ocubench.calibration import steps
from ocubench.calibration.journal import Journal
from ocubench.calibration.lights import Lamp
from ocubench.calibration.monitor import PartFailed
from ocubench.calibration.photometers.base import BadReading, Photometer
from ocubench.calibration.prompts import Prompts
from ocubench.calibration.review import PHOTOMETER
from ocubench.calibration.stages import AIM_REMEDY, Stage
from ocubench.calibration.steps import Step
from ocubench.calibration.verification import METER_REMEDY
from ocubench.errors import OcubenchError
from ocubench.optics import design

MAX_TRIES = 10
_MAX_DRIFT_IN_A_STAGE = 0.005
_LEAST_SHARE_OF_MONITOR = 0.5  # a meter set to foot-lamberts shows 0.29


def label(step: Step, names: Sequence[str]) -> str:
    return f"[{names.index(step.name) + 1}/{len(names)}] {step.what}"


class Acquisition:
    def __init__(
        self, lamp: Lamp, photometer: Photometer, prompts: Prompts, journal: Journal, names: Sequence[str]
    ) -> None:
        """`names` are those of all the steps to come, for numbering the prompts."""
        self._names = names
        self._lamp, self._photometer, self._prompts, self._journal = lamp, photometer, prompts, journal
        self._aim = self._title = ""

    def take(self, stage: Stage) -> None:
        """Raises PartFailed if the readings are still inconsistent after the whole stage was read again."""
        journal = self._journal
        for step in stage.steps:
            if step.name not in journal.readings:
                self._read(stage, step)
        if doubt := stage.review(journal):
            for step in doubt.steps:
                self._read(stage, step, f"To be read again. {PartFailed(doubt.part or stage.part, doubt.problem)}")
        if doubt := stage.review(journal):
            before = journal.model_copy(deep=True)
            for step in stage.steps:
                self._read(stage, step, f"The whole series is read again: {doubt.problem}")
            if doubt := stage.review(journal):
                if doubt.part == PHOTOMETER:
                    raise PartFailed(PHOTOMETER, doubt.problem)
                self._require_steady_meter(stage, before)
                raise PartFailed(doubt.part or stage.part, f"{doubt.problem} {stage.remedy}")

    def _require_steady_meter(self, stage: Stage, before: Journal) -> None:
        """A drifting meter spoils any series. Its drift shows against the monitor sensor, which saw both rounds."""
        now = self._journal
        if bright := [step for step in stage.steps if step.low > 5 and before.monitor_lux[step.name] > 0.2]:
            drift = np.median(now.values(bright) / before.values(bright) * before.lux(bright) / now.lux(bright)) - 1
            if abs(drift) > _MAX_DRIFT_IN_A_STAGE:
                raise PartFailed(PHOTOMETER, f"it drifted by {drift:+.1%} within one series. {METER_REMEDY}")

    def _read(self, stage: Stage, step: Step, complaint: str | None = None) -> None:
        """A reading out of range or out of order is accepted as real only if it repeats."""
        if stage.title != self._title:
            self._title = stage.title
            self._prompts.say(stage.title)
        photometer, shown, surprise = self._photometer, self._journal.as_shown(step), None
        for _ in range(MAX_TRIES):
            if stage.aim != self._aim and (complaint or step.name not in photometer.supplied):
                photometer.point(stage.aim, self._lamp, self._prompts)
                self._aim = stage.aim
            try:
                value, lux = photometer.measure(shown, label(step, self._names), complaint, self._lamp, self._journal)
            except BadReading as bad:
                complaint = str(bad)
                continue
            repeated = surprise is not None and abs(value - surprise) <= 0.03 * abs(value) + 0.005
            surprise = value
            if not shown.low <= value <= shown.high:
                failure = self._out_of_range(stage, step, value, lux)
                if repeated:
                    raise failure
                complaint = f"A typo or a wrong reading? {failure}"
            elif step.below and value >= (brighter := self._journal.readings[step.below]) and not repeated:
                complaint = f"{value:g} is out of order: {step.what} must read less than the {brighter:g} before it."
            else:
                return self._journal.note(step, value, lux)
        raise OcubenchError(f"No usable reading of the {step.what} in {MAX_TRIES} tries. {complaint}")

    def _out_of_range(self, stage: Stage, step: Step, value: float, lux: float) -> PartFailed:
        """The monitor sensor's view of the ring follows from the drawing, so it tells a dim ring from a bad meter."""
        if step in steps.RING and lux > 0:
            share = value / steps.stop_share(self._journal.readings) * design.MONITOR_RING_LUX_PER_CD_M2 / lux
            if share < _LEAST_SHARE_OF_MONITOR:
                problem = f"it reads {value:g}, {share:.0%} of what the monitor sensor sees of the ring."
                return PartFailed(PHOTOMETER, f"{problem} {AIM_REMEDY}")
        shown = self._journal.as_shown(step)
        span = f"{max(shown.low, 0):.4g} to {shown.high:.4g}"
        return PartFailed(stage.part, f"{step.what} reads {value:g} {step.unit}, outside {span}. {stage.remedy}")
