"""The certificate's plots: readings as dots, and the record's model as lines."""

from collections.abc import Mapping

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ocubench.calibration import steps
from ocubench.calibration.lights import FULL
from ocubench.calibration.monitor import PARTS
from ocubench.optics.calibration import Calibration, Display, Evidence
from ocubench.report.colours import ACCENT, IN_TOLERANCE
from ocubench.report.pdf import WIDTH_INCHES


def curves(calibration: Calibration, evidence: Evidence) -> Figure:
    with rc_context({"font.size": 7.5, "axes.titlelocation": "left", "lines.linewidth": 1, "lines.markersize": 3.5}):
        figure = Figure((WIDTH_INCHES, 4.9), layout="constrained")
        (leds, greys), (backlight, verified) = figure.subplots(2, 2)
        share = steps.stop_share(evidence.readings)
        cd_m2 = {name: reading / share for name, reading in evidence.readings.items()}
        _leds(leds, calibration, cd_m2)
        _greys(greys, calibration.display, cd_m2)
        _backlight(backlight, calibration.display)
        _verified(verified, evidence)
    return figure


def _leds(axes: Axes, calibration: Calibration, readings: Mapping[str, float]) -> None:
    for source, series in steps.LED_SERIES.items():
        side, kind = source.split("_")
        curve = getattr(getattr(calibration, side), kind)
        share_per_cd_m2 = 100 * FULL / curve.cd_m2[-1]
        ticks = np.array(curve.ticks)
        (line,) = axes.plot(100 * ticks / FULL, share_per_cd_m2 * np.array(curve.cd_m2) / ticks, label=PARTS[source])
        read = np.array([readings[step.name] - readings.get(steps.DARKS[side].name, 0) for step in series])
        ticks = np.array(steps.LED_TICKS)
        axes.plot(100 * ticks / FULL, 100 * read / read[0] * FULL / ticks, "o", color=line.get_color())
    _log_x(axes, (1, 3, 10, 30, 100))
    axes.set(title="Linearity of the LEDs", xlabel="Pulse width, % of the longest", ylabel="Light per unit width, %")
    axes.legend(frameon=False, fontsize=6.5)


def _greys(axes: Axes, display: Display, readings: Mapping[str, float]) -> None:
    codes = np.arange(256)
    axes.plot(codes, display.share_of_white(np.outer(codes, [1, 1, 1])) * display.white_cd_m2[-1], color=ACCENT)
    axes.plot([*steps.GREY_CODES, 0], [readings[step.name] for step in steps.GREYS], "o", color=ACCENT)
    axes.set(title="Tone curve of the display", xlabel="Grey level", ylabel="cd/m²")


def _backlight(axes: Axes, display: Display) -> None:
    per_step = np.array(display.white_cd_m2) / display.duties
    axes.plot(display.duties, 100 * per_step / per_step[-1], "o-", color=ACCENT)
    _log_x(axes, display.duties)
    axes.set(title="Linearity of the backlight", xlabel="Duty, of 128", ylabel="Light per step, %")


def _verified(axes: Axes, evidence: Evidence) -> None:
    axes.axhspan(-1, 1, color=IN_TOLERANCE)
    numbers = range(1, len(evidence.verified) + 1)
    axes.plot(numbers, [result.error / result.tolerance for result in evidence.verified], "o", color=ACCENT)
    axes.set(
        title="Verification", xlabel="Row of the table", ylabel="Error ÷ tolerance", ylim=(-1.3, 1.3), xticks=numbers
    )


def _log_x(axes: Axes, marks: tuple[int, ...]) -> None:
    axes.set_xscale("log")
    axes.set_xticks(marks, [str(mark) for mark in marks])
    axes.minorticks_off()
