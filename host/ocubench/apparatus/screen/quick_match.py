"""The check of a screen: one match by eye shows whether the tone curve is still the calibration's."""

import random
from datetime import datetime

from ocubench.apparatus.screen.record import ScreenRecord
from ocubench.apparatus.screen.views import Window
from ocubench.errors import OcubenchError
from ocubench.model import values
from ocubench.store import Store
from ocubench.store.units import Check

TOLERANCE_CODES = 5  # A gamma about 9% off, and so a contrast 0.04 log off.
_START_OFF_CODES = (8, 14)


def last_match(record: ScreenRecord, store: Store) -> Check | None:
    """The latest check of this calibration's tone curve. A new size or distance does not void it."""
    made = record.calibrated().made.isoformat()
    checks = reversed(store.checks(record.port))
    return next((check for check in checks if check.result.get("calibrated_at") == made), None)


class QuickMatch:
    """The viewer matches a grey to black and white stripes, which mix to half of white."""

    def __init__(self, record: ScreenRecord, store: Store) -> None:
        self._record, self._store = record, store
        tone = record.calibrated().tone
        self._expected, _ = tone.nearest_grey((1 + tone.black) / 2)

    def is_due(self, window: Window | None) -> bool:
        """Once a day, after a failure, and on a display that has changed. None is a window not yet known."""
        last = last_match(self._record, self._store)
        if last is None or last.result["verdict"] != "passed":
            return True
        days = {datetime.fromisoformat(moment).astimezone().date() for moment in (last.checked_at, values.timestamp())}
        return len(days) > 1 or (window is not None and last.result["display"] != _display(window))

    def first_grey(self) -> int:
        return self._expected + random.choice((-1, 1)) * random.randint(*_START_OFF_CODES)

    def judge(self, grey: int, window: Window) -> None:
        record, reason = self._record, None
        if abs(grey - self._expected) > TOLERANCE_CODES:
            reason = (
                f"Screen {record.name} is not as it was calibrated: grey {grey} matches the stripes, not "
                f"{self._expected}. Check its tilt, night light, HDR, picture mode and scaling, or calibrate it again."
            )
        found = {
            "verdict": "faulty" if reason else "passed",
            "reason": reason,
            "matched_grey": grey,
            "expected_grey": self._expected,
            "calibrated_at": record.calibrated().made.isoformat(),
            "display": _display(window),
        }
        self._store.add_check(record.port, record.calibration_id, found)
        if reason:
            raise OcubenchError(reason)


def _display(window: Window) -> list[object]:
    return [window.width_px, list(window.monitor), window.hdr, window.has_profile]
