"""The readings of an unfinished calibration, on disk after each one."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from ocubench.calibration.steps import Step, stop_share
from ocubench.errors import OcubenchError
from ocubench.files import written_whole
from ocubench.folders import data_folder

RESUME_WITHIN = timedelta(days=3)
Method = Literal["meter", "probe"]
# Three SDs of a faint reading above its dark level: a meter's last digits, or the mean of the probe's repeats.
RESOLUTIONS_CD_M2: dict[Method, float] = {"meter": 0.003, "probe": 0.03}


class Journal(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    unit_id: str
    virtual_meter: bool
    method: Method
    meter: str = ""
    started: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    survey_lux: dict[str, float] = {}
    dark_lux: float = 0.0
    readings: dict[str, float] = {}  # as the meter showed them
    monitor_lux: dict[str, float] = {}  # beside each reading of light, above the dark level
    on_disk: bool = Field(default=True, exclude=True)

    @classmethod
    def open(cls, unit_id: str, virtual_meter: bool, method: Method, meter: str, restart: bool) -> "Journal":
        """The unit's unfinished calibration, if it can still be used; else a new one."""
        new = cls(unit_id=unit_id, virtual_meter=virtual_meter, method=method, meter=meter)
        if restart or not new.path.exists():
            return new
        try:
            old = cls.model_validate_json(new.path.read_bytes())
        except ValidationError:
            raise OcubenchError(
                f"The unfinished calibration in {new.path} is damaged, or from an earlier release. Add --restart."
            ) from None
        if (old.unit_id, old.virtual_meter) != (unit_id, virtual_meter) or new.started - old.started > RESUME_WITHIN:
            return new
        if not old.readings:
            return new
        if old.method != method:
            raise OcubenchError(f"A calibration was begun with the {old.method}. Go on with that, or add --restart.")
        if meter and old.meter not in ("", meter):
            raise OcubenchError(
                f"A calibration was begun with the meter {old.meter!r}. Use that one, or add --restart."
            )
        old.meter = old.meter or meter
        return old

    @property
    def path(self) -> Path:
        return data_folder() / "calibrations" / f"unfinished-{self.unit_id}.json"

    def values(self, steps: Iterable[Step]) -> NDArray[np.float64]:
        return np.array([self.value(step) for step in steps])

    def value(self, step: Step) -> float:
        """The reading as it would be without the meter's stop."""
        return self.readings[step.name] / self._share(step)

    @property
    def resolution_cd_m2(self) -> float:
        return RESOLUTIONS_CD_M2[self.method] / stop_share(self.readings)

    def as_shown(self, step: Step) -> Step:
        """The step with the range that this photometer can show for it."""
        slack = RESOLUTIONS_CD_M2[self.method] if step.light else 0.0
        return replace(step, low=step.low * self._share(step) - slack, high=step.high * self._share(step) + slack)

    def _share(self, step: Step) -> float:
        return stop_share(self.readings) if step.through_stop else 1.0

    def lux(self, steps: Iterable[Step]) -> NDArray[np.float64]:
        return np.array([self.monitor_lux[step.name] for step in steps])

    def note(self, step: Step, reading: float, monitor_lux: float) -> None:
        self.readings[step.name], self.monitor_lux[step.name] = reading, monitor_lux
        self.save()

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.readings.pop(name, None)

    def save(self) -> None:
        if not self.on_disk:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(self.path, overwrite=True) as file:
            file.write(self.model_dump_json(indent=1).encode())
