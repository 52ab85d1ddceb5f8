"""What a screen allows, in the words that terminal, console and stimulus page share."""

import math

from ocubench.apparatus.screen.record import ScreenRecord
from ocubench.catalogue import Phrase
from ocubench.csf.areas import AULCSF_BAND
from ocubench.csf.trials import COARSE_FREQUENCIES, FREQUENCIES
from ocubench.model.values import Json

STEADY_LIGHT = Phrase("screen.steady_light")
CALIBRATED = {"photometer": "by photometer", "eye": "by eye", "stated": "as stated"}
_NEAR_FOCUS_CM = 300


def frequencies(record: ScreenRecord) -> tuple[float, float]:
    """The lowest and highest that the sides task can show, in cycles/degree."""
    finest = FREQUENCIES[record.max_frequency >= FREQUENCIES][-1]
    return max(float(FREQUENCIES[0]), record.min_frequency(places=2)), float(finest)


def distance_for_cm(record: ScreenRecord, frequency: float) -> int:
    return math.ceil(record.distance_cm * frequency / record.max_frequency)


def summary(record: ScreenRecord) -> list[str]:
    low, high = frequencies(record)
    lines = [f"At {record.distance_cm:g} cm, screen {record.name} shows {low:.3g} to {high:.3g} cycles/degree."]
    if high < FREQUENCIES[-1]:
        lines.append(f"For all, up to {FREQUENCIES[-1]:.3g}, sit {distance_for_cm(record, FREQUENCIES[-1])} cm away.")
    if high < 0.99 * AULCSF_BAND[1]:
        enough_cm = distance_for_cm(record, AULCSF_BAND[1])
        lines.append(f"AULCSF needs up to {AULCSF_BAND[1]:g}: nearer than {enough_cm} cm, part of it is extrapolated.")
    if low > FREQUENCIES[0]:
        nearer_cm = math.floor(record.distance_cm * FREQUENCIES[0] / low)
        lines.append(f"The largest letters, of {FREQUENCIES[0]:.3g} cycles/degree, fit only within {nearer_cm} cm.")
    elif len(coarse := COARSE_FREQUENCIES[record.min_frequency(places=2) <= COARSE_FREQUENCIES]):
        lines.append(f"For low vision, a run goes down to {coarse[0]:.2g} cycles/degree.")
    if record.distance_cm < _NEAR_FOCUS_CM:
        lines.append(f"An eye that cannot focus this near needs {100 / record.distance_cm:+.2f} dioptres added.")
    return [*lines, calibration_text(record)]


def as_dict(record: ScreenRecord) -> dict[str, Json]:
    return record.model_dump(mode="json") | {
        "port": record.port,
        "port_option": record.port_option,
        "ready": record.calibration is not None,
        "frequency_range": list(frequencies(record)),
        "distance_for_all_cm": distance_for_cm(record, FREQUENCIES[-1]),
        "summary": summary(record),
    }


def calibration_text(record: ScreenRecord) -> str:
    if (calibration := record.calibration) is None:
        return "Not calibrated yet."
    white_cd_m2 = calibration.white_cd_m2
    white = f", white {white_cd_m2:.4g} cd/m²" if white_cd_m2 else ". That gives contrast, but no luminance"
    return f"Calibrated {CALIBRATED[calibration.kind]}: gamma {calibration.tone.gamma:.2f}{white}."
