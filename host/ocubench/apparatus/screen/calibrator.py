"""Calibrates a screen in the way that was chosen, and saves its record."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext

from ocubench.apparatus.screen import advice, by_eye, by_photometer
from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.record import ScreenRecord
from ocubench.calibration.photometers.base import Photometer
from ocubench.calibration.photometers.ls100 import Ls100
from ocubench.calibration.photometers.spotread import Spotread
from ocubench.calibration.photometers.typed import Typed
from ocubench.calibration.prompts import Prompts
from ocubench.catalogue import ENGLISH
from ocubench.errors import UsageError


def opened_meter(choice: str | None, prompts: Prompts) -> AbstractContextManager[Photometer | None]:
    """None for a calibration by eye."""
    kind, _, rest = (choice or "typed").partition(":")
    match kind.lower().replace("-", ""):
        case "eye" if not rest:
            return nullcontext()
        case "typed":
            return closing(Typed(prompts))
        case "ls100" if rest:
            return closing(Ls100(rest, prompts, Typed(prompts)))
        case "spotread":
            return closing(Spotread(prompts, rest))
    raise UsageError(f"{choice!r} cannot calibrate a screen. Give typed, ls100:PORT, spotread or eye.")


def calibrate_screen(
    record: ScreenRecord, page: Page, meter: Photometer | None, say: Callable[[str], None], source: str = ""
) -> ScreenRecord:
    page.language = ENGLISH  # The operator reads it, whoever was measured last.
    if meter:
        record = record.with_calibration(by_photometer.calibrate(record, page, meter, say, source))
    else:
        record = record.with_calibration(by_eye.calibrate(record, page, say, source))
    record.save()
    page.end("Calibration done", advice.calibration_text(record))
    return record
