"""What is known of one screen: its size, its distance and its calibration. Each has a file in the data folder."""

import hashlib
import json
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from pydantic import AwareDatetime, Field, PositiveFloat, PositiveInt, ValidationError

from ocubench.calibration.steps import GAMMAS
from ocubench.errors import OcubenchError, UsageError
from ocubench.files import written_whole
from ocubench.folders import data_folder
from ocubench.model.run import SCREEN_PORT
from ocubench.optics import design, layout
from ocubench.optics.calibration import Record, ToneCurve
from ocubench.store import Store

_NAME = re.compile(r"\w[\w .-]{0,39}(?<! )")
WHITES_CD_M2 = (10.0, 2000.0)
ASSUMED_BLACK = 0.001  # As a share of white, where no meter has read it.
PEAK_FREQUENCY = 3.0  # A screen must reach the curve's peak from both sides. The practice letters lie there too.


class ScreenCalibration(Record):
    kind: Literal["photometer", "eye", "stated"]
    tone: ToneCurve
    white_cd_m2: PositiveFloat | None = None  # An eye cannot tell.
    made: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    aspect: PositiveFloat | None = None  # Width over height of the monitor that was measured.
    source: str = ""  # The meter, and who used it.
    readings: dict[str, float] = Field(default_factory=dict)  # In cd/m², or the greys that were matched.


class ScreenRecord(Record):
    name: str
    width_mm: PositiveFloat
    width_px: PositiveInt
    distance_cm: PositiveFloat
    calibration: ScreenCalibration | None = None

    @property
    def port(self) -> str:
        return SCREEN_PORT + self.name

    @property
    def port_option(self) -> str:
        return f"--port {_quoted(self.port)}"

    @property
    def calibration_id(self) -> str:
        """The geometry counts as part of the calibration, as it does on the bench."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]

    @property
    def pixels_per_deg(self) -> float:
        return math.radians(10 * self.distance_cm) * self.width_px / self.width_mm

    @property
    def max_frequency(self) -> float:
        return layout.max_frequency(self.pixels_per_deg)

    def min_frequency(self, places: int, height_px: float | None = None) -> float:
        """Until a page has said otherwise, the screen is taken to be 16:9."""
        return layout.min_frequency(self.pixels_per_deg, (self.width_px, height_px or self.width_px * 9 / 16), places)

    def calibrated(self) -> ScreenCalibration:
        if self.calibration is None:
            command = f"ocubench calibrate {self.port_option} --photometer eye"
            raise OcubenchError(f"Screen {self.name} is not calibrated, so it measures nobody.", command)
        return self.calibration

    def with_calibration(self, calibration: ScreenCalibration) -> "ScreenRecord":
        return self.model_copy(update={"calibration": calibration})

    def copy_to(self, store: Store) -> None:
        """Runs name their calibration, so the store keeps every one."""
        store.add_calibration(self.port, self.calibration_id, self.model_dump_json())

    def save(self) -> None:
        path = _path(self.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path, overwrite=True) as file:
            file.write(self.model_dump_json(indent=1).encode())


def describe_screen(
    name: str,
    width_mm: float,
    width_px: int,
    distance_cm: float,
    gamma: float | None = None,
    white_cd_m2: float | None = None,
    overwrite: bool = False,
) -> ScreenRecord:
    """Save a screen. It keeps its calibration, which no size is part of; only `overwrite` loses a measured one."""
    _require_possible(width_mm, width_px, distance_cm)
    if (gamma is None) != (white_cd_m2 is None):
        raise UsageError("Give both the gamma and the white, or neither and then calibrate the screen.")
    old = None if overwrite else _read(name)
    calibration = old and old.calibration
    if gamma is not None and white_cd_m2 is not None:
        _require_within("The gamma", gamma, GAMMAS, "")
        _require_within("The white", white_cd_m2, WHITES_CD_M2, "cd/m²")
        if calibration and calibration.kind != "stated":
            raise UsageError(
                f"Screen {name} has a measured calibration, which these figures would replace. Leave them out.",
                "add --overwrite, to replace it",
            )
        if not calibration or (calibration.tone, calibration.white_cd_m2) != (assumed_tone(gamma), white_cd_m2):
            calibration = ScreenCalibration(kind="stated", tone=assumed_tone(gamma), white_cd_m2=white_cd_m2)
    size = {"width_mm": width_mm, "width_px": width_px, "distance_cm": distance_cm}
    record = ScreenRecord.model_validate({"name": name, "calibration": calibration, **size})
    record.save()
    return record


def _require_possible(width_mm: float, width_px: int, distance_cm: float) -> None:
    _require_within("The width", width_mm, (50, 5000), "mm")
    _require_within("The width", width_px, (320, 8192), "pixels")
    _require_within("The distance", distance_cm, (25, 1500), "cm")
    record = ScreenRecord(name="any", width_mm=width_mm, width_px=width_px, distance_cm=distance_cm)
    if record.max_frequency < PEAK_FREQUENCY:
        least_cm = math.ceil(distance_cm * PEAK_FREQUENCY / record.max_frequency)
        raise UsageError(f"At {distance_cm:g} cm these pixels are too coarse. Sit at least {least_cm} cm away.")
    if (coarsest := record.min_frequency(places=2)) > PEAK_FREQUENCY:
        most_cm = math.floor(distance_cm * PEAK_FREQUENCY / coarsest)
        raise UsageError(f"At {distance_cm:g} cm this screen is too small for the letters. Sit within {most_cm} cm.")


def assumed_tone(gamma: float, *bends: float) -> ToneCurve:
    """With the primaries of sRGB. Dithering makes a letter's contrast independent of those."""
    return ToneCurve(gamma=gamma, bends=bends, weights_rgb=design.DISPLAY_WEIGHTS_RGB, black=ASSUMED_BLACK)


def name_in(port: str) -> str:
    return unquote(port[len(SCREEN_PORT) :]).rstrip("/ ")


def load_screen(name: str) -> ScreenRecord:
    if (record := _read(name)) is None:
        known = ", ".join(screen_names())
        raise OcubenchError(f"There is no screen {name}.{f' Known screens: {known}.' * bool(known)}", _adding(name))
    try:
        _require_possible(record.width_mm, record.width_px, record.distance_cm)
    except UsageError as error:
        raise OcubenchError(f"Screen {name} must be described again. {error}", _adding(name)) from None
    return record


def find_screen(name: str) -> ScreenRecord | None:
    """None for one that is unknown or cannot be used."""
    _path(name)
    with suppress(OcubenchError):
        return load_screen(name)
    return None


def screen_names() -> list[str]:
    return sorted(path.stem for path in (data_folder() / "screens").glob("*.json") if _NAME.fullmatch(path.stem))


def _read(name: str) -> ScreenRecord | None:
    if not (path := _path(name)).exists():
        return None
    try:
        record = ScreenRecord.model_validate(json.loads(path.read_bytes()))  # json knows an editor's byte order marks.
    except (ValueError, RecursionError) as error:
        problem = f"The record of screen {name} is damaged ({_damage(error)}). Mend or remove {path}."
        raise OcubenchError(problem, f"{_adding(name)} --overwrite") from None
    # A copied or renamed file still holds the old name, and would be saved over that screen's file.
    return record if record.name.casefold() == name.casefold() else record.model_copy(update={"name": name})


def _damage(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])) or 'the whole file'}: {first['msg']}"
    return f"line {error.lineno}: {error.msg}" if isinstance(error, json.JSONDecodeError) else "it is not JSON text"


def _adding(name: str) -> str:
    return f"ocubench screen add {_quoted(name)} --width-mm W --width-px N --distance-cm D"


def _quoted(word: str) -> str:
    """Double quotes suit every shell, and a name holds nothing that they let through."""
    return f'"{word}"' if " " in word else word


def _path(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r} cannot name a screen. Use up to 40 letters, digits, spaces, dots and dashes.")
    return data_folder() / "screens" / f"{name.casefold()}.json"


def _require_within(what: str, value: float, limits: tuple[float, float], unit: str) -> None:
    low, high = limits
    if not low <= value <= high:
        raise UsageError(f"{what} cannot be {value:g} {unit}".rstrip() + f". Give a value from {low:g} to {high:g}.")
