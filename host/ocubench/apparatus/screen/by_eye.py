"""Calibrates a screen with no meter. Stripes of two greys mix to their mean light, and the eye finds the grey that
looks the same. Each match is one point of the tone curve, but none gives a luminance."""

import random
import statistics
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ocubench.apparatus.screen import advice, guards
from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.record import ScreenCalibration, ScreenRecord, assumed_tone
from ocubench.apparatus.screen.views import Match, Message, Words
from ocubench.calibration.steps import GAMMAS
from ocubench.errors import OcubenchError
from ocubench.optics.calibration import ToneCurve

# The stripes' codes. Some pairs span the usual background closely, since contrast depends on the slope there.
MIXES = ((0, 255), (0, 188), (128, 255), (0, 128), (96, 224), (0, 224))
# A resampled picture blurs the edges of stripes, which darkens narrow ones more than wide ones.
STRIPE_PX, WIDE_STRIPE_PX = 2, 4
RESAMPLED_CODES = 4.5
AGREE_CODES = 4
MOST_ROUNDS = 5
MAX_MISFIT_CODES = 4.0
_START_OFF_CODES = (7, 12)  # Alternately above and below, so that matches left untouched never agree.
_BEND_SD = 0.15  # Few monitors bend more; without this the noise of the matches would bend the curve.
_MATCH_SD_CODES = 1.5
_CODES = np.arange(256)
_HINT = "Your last tries at this one differed. Go past the match each way until the square shows, and stop half way."
_HOW = "Sit back or blur your eyes until the stripes melt. Press ↑ and ↓ until the square is as bright as they are."


class Stripes(NamedTuple):
    dark: int
    light: int
    width_px: int = STRIPE_PX


def calibrate(record: ScreenRecord, page: Page, say: Callable[[str], None], source: str = "") -> ScreenCalibration:
    say("Go on at the stimulus page. It takes about three minutes.")
    lines: list[Words] = [
        advice.STEADY_LIGHT,
        "You will match a grey square to the stripes around it, about 14 times. Look at the screen square on.",
        "Press Enter to begin. Q ends it, and changes nothing.",
    ]
    page.ask(Message(title="Calibrate by eye", lines=lines, asks=True, full_screen=True))
    narrow, wide = Stripes(*MIXES[0]), Stripes(*MIXES[0], WIDE_STRIPE_PX)
    means = _agreed_greys(record, page, say, [*(Stripes(*mix) for mix in MIXES), wide])
    if abs(means[wide] - means[narrow]) > RESAMPLED_CODES:  # Careless matches can do that once.
        means |= _agreed_greys(record, page, say, [narrow, wide])
    if abs(means.pop(wide) - means[narrow]) > RESAMPLED_CODES:
        raise OcubenchError(
            f"Narrow and wide stripes match different greys, so the picture is being resampled, and screen "
            f"{record.name} is left as it was. Set the display to its own resolution (on a Mac, the one that looks "
            "like half of its pixels), turn its sharpness to neutral, and try again."
        )
    return ScreenCalibration(
        kind="eye",
        tone=fit_tone(means),
        aspect=guards.aspect_of(window) if (window := page.window) else None,
        source=source,
        readings={f"mix_{mix.dark}_{mix.light}": grey for mix, grey in means.items()},
    )


def fit_tone(greys: dict[Stripes, float]) -> ToneCurve:
    def residuals(parameters: np.ndarray) -> list[float]:
        tone = assumed_tone(*parameters)
        misfits = [(_mixed_grey(tone, mix) - grey) / _MATCH_SD_CODES for mix, grey in greys.items()]
        return [*misfits, parameters[1] / _BEND_SD]

    fit = least_squares(residuals, [2.2, 0.0], bounds=([1.0, -1.0], [4.0, 1.0]))
    gamma, bend = (round(float(value), 4) for value in fit.x)
    if abs(fit.fun[:-1]).max() * _MATCH_SD_CODES > MAX_MISFIT_CODES or not GAMMAS[0] <= gamma <= GAMMAS[1]:
        raise OcubenchError(
            "The matches fit no monitor's usual curve, so the screen is left as it was. Its brightest or darkest greys "
            "may be clipped. Reset its contrast, sharpness and picture mode, turn off HDR, and try again."
        )
    return assumed_tone(gamma, bend)


def _agreed_greys(
    record: ScreenRecord, page: Page, say: Callable[[str], None], mixes: list[Stripes]
) -> dict[Stripes, float]:
    greys: dict[Stripes, list[int]] = {mix: [] for mix in mixes}
    for _ in range(MOST_ROUNDS):
        for mix in [mix for mix in mixes if not _agree(greys[mix])]:
            guards.wait_out(lambda: guards.fault(record, page.window), page, say, full_screen=True)
            greys[mix].append(page.ask(_match_view(mix, greys)).grey)
    if not all(map(_agree, greys.values())):
        raise OcubenchError(
            f"The matches do not agree with each other, so screen {record.name} is left as it was. "
            "Sit further back, keep your head still, and try again."
        )
    return {mix: statistics.mean(found[-2:]) for mix, found in greys.items()}


def _match_view(mix: Stripes, greys: dict[Stripes, list[int]]) -> Match:
    found, made = greys[mix], sum(map(len, greys.values()))
    centre = statistics.mean(found) if found else _mixed_grey(assumed_tone(2.2), mix)
    start = round(centre + (-1) ** len(found) * random.uniform(*_START_OFF_CODES))
    left = sum(0 if _agree(each) else max(2 - len(each), 1) for each in greys.values())
    return Match(
        rgb=(128, 128, 128),
        title=f"Match {made + 1} of {made + left}",
        lines=[_HOW, _HINT] if len(found) >= 2 else [_HOW],
        below=["Then press Enter."],
        dark=mix.dark,
        light=mix.light,
        stripe_px=mix.width_px,
        grey=min(max(start, 0), 255),
    )


def _agree(greys: list[int]) -> bool:
    return len(greys) >= 2 and abs(greys[-1] - greys[-2]) <= AGREE_CODES


def _mixed_grey(tone: ToneCurve, mix: Stripes) -> float:
    shares = tone.share_of_white(_CODES[:, None].repeat(3, axis=1))
    return float(np.interp((shares[mix.dark] + shares[mix.light]) / 2, shares, _CODES))
