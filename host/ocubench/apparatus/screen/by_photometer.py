"""Calibrates a screen with a meter: the bench's display readings and its fit, with the page as the lamp."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ocubench.apparatus.screen import advice, guards
from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.record import WHITES_CD_M2, ScreenCalibration, ScreenRecord, assumed_tone
from ocubench.apparatus.screen.views import Message, Rgb, Words
from ocubench.calibration import fitting, steps
from ocubench.calibration.acquisition import label
from ocubench.calibration.journal import Journal
from ocubench.calibration.photometers.base import BadReading, Photometer
from ocubench.calibration.review import Doubt
from ocubench.calibration.steps import Step
from ocubench.calibration.verification import CONTRAST_PERCENT
from ocubench.errors import OcubenchError

SETTLE_S = 0.3
MAX_TRIES = 4
# A monitor is less even than the bench's panel, and its meter often a cheaper one.
MAX_MISFIT = 0.03
MAX_NON_ADDITIVITY = 0.05
MAX_DRIFT = 0.03
_MOST_NEAR_WHITE = 0.89  # The second grey's largest share of white. A gamma of 1.5 gives 0.87.
_RESOLUTION_CD_M2 = 0.1
_SURROUND: Rgb = (steps.OPERATING_GREY,) * 3  # It keeps the mean light steady, as it is in a run.
_WHITE = steps.GREYS[0]
_WHITE_AGAIN = replace(_WHITE, name="white_again", what="white again")
_VERIFYING = [replace(step, what=step.what.partition(",")[0]) for pair in steps.VERIFY_CONTRASTS for step in pair]
STEPS = (*steps.GREYS, *steps.CHANNELS, *_VERIFYING, _WHITE_AGAIN)
_REMEDY = (
    "Keep the meter still. Turn off automatic brightness, dynamic contrast and HDR, choose the monitor's standard "
    "picture mode, and calibrate again."
)


def calibrate(
    record: ScreenRecord, page: Page, meter: Photometer, say: Callable[[str], None], source: str = ""
) -> ScreenCalibration:
    say("Press Enter on that page when the meter is in place.")
    lines: list[Words] = [
        advice.STEADY_LIGHT,
        "Put the meter on the square, or aim it there. This window may be small, to leave room for the terminal.",
        "Press Enter when the meter is in place.",
    ]
    page.ask(Message(rgb=_SURROUND, patch=(255, 255, 255), title="Calibrate by photometer", lines=lines, asks=True))
    readings = _Readings(record, page, meter, say)
    readings.take(STEPS)
    journal = readings.journal
    for _ in range(2):
        if doubt := _review(journal):
            readings.take(doubt.steps, f"To be read again: {doubt.problem}")
    if doubt := _review(journal):
        raise OcubenchError(f"Screen {record.name} is left as it was: {doubt.problem} {_REMEDY}")
    tone, grey = fitting.tone_curve(journal), steps.GREYS[steps.GREY_CODES.index(steps.OPERATING_GREY)]
    return ScreenCalibration(
        kind="photometer",
        tone=tone,
        white_cd_m2=round(journal.value(grey) / float(tone.share_of_white(_rgb(grey))), 2),
        aspect=readings.aspect,
        source=", ".join(filter(None, (meter.name, source))),
        readings=journal.readings,
    )


class _Readings:
    def __init__(self, record: ScreenRecord, page: Page, meter: Photometer, say: Callable[[str], None]) -> None:
        self._record, self._page, self._meter, self._say = record, page, meter, say
        self.journal = Journal(unit_id=record.port, virtual_meter=False, method="meter", on_disk=False)
        self.aspect: float | None = None

    def take(self, series: Sequence[Step], complaint: str | None = None) -> None:
        for step in series:
            self._read(self._with_range(step), complaint)
            complaint = None

    def _read(self, step: Step, complaint: str | None) -> None:
        for _ in range(MAX_TRIES):
            self._light(step)
            window = self._page.window
            try:
                value = self._meter.read(step, label(step, [x.name for x in STEPS]), complaint)
            except BadReading as bad:
                complaint = str(bad)
                continue
            if not window or guards.fault_in_a_window(self._record, self._page.window):
                complaint = "The page was hidden or moved during that reading."
            elif not step.low <= value <= step.high:
                complaint = f"{value:g} is outside {max(step.low, 0):.3g} to {step.high:.3g} cd/m². Check the meter."
            else:
                self.aspect = guards.aspect_of(window)
                return self.journal.note(step, value, 0.0)
        raise OcubenchError(f"No usable reading of the {step.what} in {MAX_TRIES} tries. {complaint}")

    def _light(self, step: Step) -> None:
        guards.wait_out(lambda: guards.fault_in_a_window(self._record, self._page.window), self._page, self._say)
        self._page.ask(Message(rgb=_SURROUND, patch=_rgb(step)))
        time.sleep(SETTLE_S)

    def _with_range(self, step: Step) -> Step:
        """The step, with the limits of a plausible reading on a monitor of this white."""
        if step.name in (_WHITE.name, _WHITE_AGAIN.name):
            return replace(step, low=WHITES_CD_M2[0], high=WHITES_CD_M2[1])
        most, least = (float(assumed_tone(gamma).share_of_white(_rgb(step))) for gamma in steps.GAMMAS)
        white_cd_m2 = self.journal.value(_WHITE)
        return replace(step, low=(0.5 * least - 0.001) * white_cd_m2, high=(1.5 * most + 0.03) * white_cd_m2)


def _review(journal: Journal) -> Doubt | None:
    first, again = journal.values([_WHITE, _WHITE_AGAIN])
    if abs(again / first - 1) > MAX_DRIFT:
        return Doubt(f"white read {first:g} at first and {again:g} at the end.", STEPS)
    if journal.value(steps.GREYS[1]) > _MOST_NEAR_WHITE * first:
        return Doubt(
            f"{steps.GREYS[1].what} is nearly white, so the monitor's contrast is set too high.", steps.GREYS[:2]
        )
    fit, greys = fitting.grey_fit(journal), steps.GREYS[:-1]
    if (abs(fit.misfits) > MAX_MISFIT + _RESOLUTION_CD_M2 / journal.values(greys).clip(_RESOLUTION_CD_M2)).any():
        return Doubt(f"{greys[fit.suspect].what} is off the curve through the others.", (greys[fit.suspect],))
    excess = fitting.additivity(journal)
    if not (abs(excess) <= MAX_NON_ADDITIVITY and fitting.channels_cd_m2(journal).min() > 0):
        return Doubt(f"red, green and blue add up to {1 + excess:.0%} of their grey.", steps.CHANNELS)
    tone = fitting.tone_curve(journal)
    for pair in zip(_VERIFYING[::2], _VERIFYING[1::2], strict=True):
        measured, predicted = (
            (light - dark) / (light + dark)
            for light, dark in (journal.values(pair), tone.share_of_white([_rgb(step) for step in pair]))
        )
        if abs(measured / predicted - 1) > 2 * CONTRAST_PERCENT / 100:
            return Doubt(f"a contrast of {predicted:.1%} measures {measured:.1%}.", (*pair, *greys[1:6]))
    return None


def _rgb(step: Step) -> Rgb:
    assert step.light
    return step.light.rgb
