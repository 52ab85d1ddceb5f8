"""The one rule for whether two results may be compared or pooled."""

import math
from collections.abc import Collection
from typing import NamedTuple

from ocubench.model.run import SCREEN, SCREEN_PORT, RunHeader

# A unit delivers a little more or less than was asked. 5% moves AULCSF by about 0.006.
LUMINANCE_TOLERANCE = 0.05
# Two units' rings differ by about this much. It moves a glare loss by 0.03 at most.
GLARE_TOLERANCE = 0.10
# A head moves by more than this. Beyond it the focus differs, and so does the finest detail that can be shown.
DISTANCE_TOLERANCE = 0.05


class Key(NamedTuple):
    """Results with matching keys measure the same thing in the same way."""

    test: str
    simulated: bool
    task: str | None
    alternatives: int | None
    apparatus: str
    calibration_kind: str | None
    procedure: str
    in_glare: bool
    glare_lux: float | None
    band: tuple[float, ...] | None
    luminance_cd_m2: float | None
    distance_cm: float | None  # From a screen.
    screen: str | None  # Where its luminance is unknown, and so may differ from another's.
    binocular: bool
    procedure_version: int


_ASPECTS = {  # For the fields whose names do not read as words.
    "simulated": "whether they are simulated",
    "alternatives": "the number of alternatives",
    "calibration_kind": "the kind of calibration",
    "in_glare": "glare",
    "glare_lux": "the level of glare",
    "band": "the frequencies aimed at",
    "luminance_cd_m2": "luminance",
    "distance_cm": "the distance from the screen",
    "binocular": "viewing with one eye or both",
    "procedure_version": "the procedure's version",
}
_TOLERANCES = {"luminance_cd_m2": LUMINANCE_TOLERANCE, "glare_lux": GLARE_TOLERANCE, "distance_cm": DISTANCE_TOLERANCE}


class Mismatch(NamedTuple):
    field: str  # Of the key.
    one: object
    other: object

    @property
    def aspect(self) -> str:
        return _ASPECTS.get(self.field, self.field)

    def __str__(self) -> str:
        if isinstance(self.one, bool) or self.field == "band":
            return self.aspect
        return f"{self.aspect} ({_shown(self.field, self.one)} and {_shown(self.field, self.other)})"


def key_of(header: RunHeader) -> Key:
    band = header.settings.get("band")
    return Key(
        test=header.test,
        simulated=header.simulated,
        task=header.task,
        alternatives=header.settings.get("alternatives"),
        apparatus=header.apparatus,
        calibration_kind=header.calibration_kind,
        procedure=header.procedure,
        in_glare=header.in_glare,
        glare_lux=header.glare_lux,
        band=tuple(band) if band else None,
        luminance_cd_m2=header.luminance_cd_m2,
        distance_cm=header.settings.get("distance_cm"),
        screen=screen_of_unknown_luminance(header),
        binocular=header.eye == "both",
        procedure_version=header.procedure_version,
    )


def screen_of_unknown_luminance(header: RunHeader) -> str | None:
    if header.apparatus != SCREEN or header.luminance_cd_m2 is not None or not header.unit_id:
        return None
    return header.unit_id.removeprefix(SCREEN_PORT).casefold()


def mismatch(one: Key, other: Key, allowed: Collection[str] = ()) -> Mismatch | None:
    """The first difference, apart from the `allowed` fields; or None if the results may be compared."""
    for field, first, second in zip(Key._fields, one, other, strict=True):
        if field not in allowed and not matches(field, first, second):
            return Mismatch(field, first, second)
    return None


def matches(field: str, one: object, other: object) -> bool:
    if field in _TOLERANCES and isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=_TOLERANCES[field])
    return one == other


def same_luminance(one: float | None, other: float | None) -> bool:
    return matches("luminance_cd_m2", one, other)


def _shown(field: str, value: object) -> str:
    if value is None:
        return "unrecorded"
    unit = {"luminance_cd_m2": "cd/m²", "glare_lux": "lux", "distance_cm": "cm"}.get(field)
    return f"{value:.4g} {unit}" if unit else str(value)
