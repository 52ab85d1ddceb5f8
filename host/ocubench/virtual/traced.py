"""Optical flaws that follow from the unit's drawings. `make hardware` ray-traces them for a few builds."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict


class Build(BaseModel):
    """Each reading is a ratio to what the eye responds to: the ring weighted by its veil, or a half's mean."""

    model_config = ConfigDict(frozen=True)

    ring_spots: tuple[float, float, float]  # a spot meter's three aims
    ring_on_probe: float
    field_middles: tuple[float, float]  # under the bright LED and under the dim one
    field_on_probe: float
    display_on_probe: float
    # Shares of the ring's luminance on a half: to the eye, through the scatter tube, and from that tube's own lens.
    scatter: float
    tube_scatter: float
    tube_flare: float
    tube_lux_per_cd_m2: float
    tube_crosstalk: float

    @property
    def eye_reflection(self) -> float:
        """The lens mirrors the lit eye back to itself, which no photometer sees."""
        return self.scatter - self.tube_scatter


_TRACED = json.loads(Path(__file__).with_name("traced_builds.json").read_bytes())
BUILDS = [Build.model_validate(build) for build in _TRACED["builds"]]
