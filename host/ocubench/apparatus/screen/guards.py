"""Whether the page is where, and how, the screen's record says."""

import math
from collections.abc import Callable

from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.record import ScreenRecord
from ocubench.apparatus.screen.views import Message, Window
from ocubench.catalogue import Phrase

ZOOMED = Phrase("screen.zoom")  # Pixels are drawn one to one at any zoom, so a run may go on at the new one.
_ROUNDING_PX = 2


def fault(record: ScreenRecord, window: Window | None, began: Window | None = None) -> Phrase | None:
    """Why no trial can be shown now. `began` is the window in which the run began."""
    if window is None:
        return Phrase("screen.no_page")
    if not window.visible:
        return Phrase("screen.hidden")
    if not window.full:
        return Phrase("screen.not_full")
    if window.magnified:
        return Phrase("screen.magnified")
    if began and window.pixel_ratio != began.pixel_ratio:
        return ZOOMED
    if abs(window.width_px - record.width_px) > _ROUNDING_PX:
        return _other_width(record, window.width_px)
    aspect = record.calibration and record.calibration.aspect
    if (aspect and not math.isclose(aspect, aspect_of(window), rel_tol=0.02)) or (
        began and (window.screen_size, window.monitor) != (began.screen_size, began.monitor)
    ):
        return Phrase("screen.other_monitor", screen=record.name)
    return None


def fault_in_a_window(record: ScreenRecord, window: Window | None) -> Phrase | None:
    """For a photometer's fields, which need not fill the screen."""
    if window is None or not window.visible:
        return fault(record, window)
    screen_px = round(window.screen_size[0] * window.pixel_ratio)
    if min(abs(width_px - record.width_px) for width_px in (screen_px, window.width_px)) > _ROUNDING_PX:
        return _other_width(record, screen_px)
    return None


def wait_out(
    find_fault: Callable[[], Phrase | None], page: Page, say: Callable[[str], None], full_screen: bool = False
) -> None:
    """Say what is wrong, on the page and to the operator, until it is put right."""
    said = None
    while problem := find_fault():
        if problem != said:
            say(str(said := problem))
        page.hold(Message(title="Paused", lines=[problem, "Q ends the calibration."], full_screen=full_screen))
    if said:
        say("That is put right, and the calibration goes on.")


def aspect_of(window: Window) -> float:
    return window.screen_size[0] / max(window.screen_size[1], 1)


def _other_width(record: ScreenRecord, found_px: int) -> Phrase:
    return Phrase("screen.other_width", found_px=found_px, screen=record.name, width_px=record.width_px)
