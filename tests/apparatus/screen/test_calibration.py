"""Both calibrations against modelled monitors, with a stand-in for the page."""

import os
from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import uniform_filter1d

from ocubench.apparatus.screen import by_eye, by_photometer
from ocubench.apparatus.screen.views import Answer, Match, Window
from ocubench.calibration.photometers.base import BadReading, Photometer
from ocubench.calibration.photometers.spotread import Spotread
from ocubench.calibration.prompts import Prompts
from ocubench.errors import OcubenchError
from tests.apparatus.screen.monitor import Monitor
from tests.apparatus.screen.viewer import SIZE_PX, add_screen
from tests.portable import posix_only

pytestmark = pytest.mark.usefixtures("hurried")
MONITORS = [Monitor(1.8), Monitor(2.6, 90, 0.5), Monitor("srgb", 400, 0), Monitor(2.2, panel="in time")]


class Bystander(Photometer):
    """The page, the meter before it, and a person who matches with an error of 1.5 codes."""

    name = "modelled meter"
    window = Window(
        page="1",
        width_px=SIZE_PX[0],
        height_px=SIZE_PX[1],
        pixel_ratio=1,
        screen_size=SIZE_PX,
        monitor=(0, 0),
        magnified=False,
        full=True,
        visible=True,
        hears_buttons=True,
        hdr=False,
    )

    def __init__(self, monitor, tries=True, blur_px=0.0, slip=lambda number, value: value):
        self._blur_px = blur_px
        self.model, self._tries, self._slip, self._rng, self.count = monitor, tries, slip, np.random.default_rng(1), 0

    def ask(self, view):
        self._view, greys = view, self.model.channel_cd_m2.sum(axis=0)
        if not isinstance(view, Match):
            return Answer(view=0, outcome="ready")
        stripes = np.repeat([view.dark, view.light], 20 * view.stripe_px).astype(float)
        resampled = uniform_filter1d(stripes, max(round(20 * self._blur_px), 1), mode="wrap")  # in codes, not light
        true = np.interp(np.interp(resampled, np.arange(256), greys).mean(), greys, np.arange(256))
        return Answer(view=0, outcome="matched", grey=round(self._rng.normal(true, 1.5)) if self._tries else view.grey)

    def read(self, step, label, complaint):
        self.count += 1
        return self._slip(self.count, float(self.model.cd_m2(np.array([[self._view.patch]]))[0, 0]))


def by_meter(bystander):
    return by_photometer.calibrate(add_screen(gamma=None), bystander, bystander, print)


def contrast_gain(tone, monitor, grey=184):
    """What the monitor gives for a faint contrast, over what the calibration expects."""
    codes = np.array([grey - 8, grey, grey + 8])
    true, expected = monitor.channel_cd_m2.sum(axis=0)[codes], tone.share_of_white(codes[:, None].repeat(3, 1))
    return (true[2] - true[0]) / true[1] / ((expected[2] - expected[0]) / expected[1])


@pytest.mark.parametrize("monitor", MONITORS)
def test_both_calibrations_find_the_monitors_curve(monitor):
    metered = by_meter(Bystander(monitor))
    assert contrast_gain(metered.tone, monitor) == pytest.approx(1, abs=0.02)
    assert metered.white_cd_m2 == pytest.approx(monitor.white_cd_m2, rel=0.02)
    matched = by_eye.calibrate(add_screen(gamma=None), Bystander(monitor), print)
    assert contrast_gain(matched.tone, monitor) == pytest.approx(1, abs=0.06)
    assert matched.white_cd_m2 is None


@pytest.mark.parametrize("factor", [10, 1.12])
def test_a_mistyped_reading_is_asked_for_again(factor):
    made = by_meter(Bystander(Monitor(), slip=lambda number, value: value * (factor if number == 4 else 1)))
    assert made.readings == by_meter(Bystander(Monitor())).readings


def test_what_would_give_a_wrong_calibration_is_refused():
    clipped = replace(Monitor(), clips_at=225)
    with pytest.raises(OcubenchError, match="at first and"):
        by_meter(Bystander(Monitor(), slip=lambda number, value: value * 0.995**number))
    with pytest.raises(OcubenchError, match="left as it was"):
        by_meter(Bystander(clipped))
    with pytest.raises(OcubenchError, match="may be clipped"):
        by_eye.calibrate(add_screen(gamma=None), Bystander(clipped), print)
    with pytest.raises(OcubenchError, match="being resampled"):
        by_eye.calibrate(add_screen(gamma=None), Bystander(Monitor(), blur_px=1.0), print)
    with pytest.raises(OcubenchError, match="do not agree"):
        by_eye.calibrate(add_screen(gamma=None), Bystander(Monitor(), tries=False), print)


@posix_only
def test_spotread_gives_its_luminance_or_its_own_complaint(tmp_path, monkeypatch):
    def installed(script):
        (tmp_path / "spotread").write_text(f"#!/bin/sh\n{script}\n")
        os.chmod(tmp_path / "spotread", 0o755)
        return Spotread(Prompts(present=False), "-y l")

    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OcubenchError, match="Install ArgyllCMS"):
        Spotread(Prompts(present=False))
    line = " Result is XYZ: 91.200000 96.500000 104.000000, D50 Lab: 98.6 -3.2 -18.1"
    meter = installed(f'[ "$*" = "-y l -e -N -O" ] && echo && echo "{line}"')
    assert meter.read(by_photometer.STEPS[0], "white", None) == 96.5
    meter = installed("echo 'Diagnostic: Unknown, inappropriate or no instrument detected' >&2; echo usage >&2; exit 1")
    with pytest.raises(OcubenchError, match="no instrument detected"):
        by_photometer.calibrate(add_screen(gamma=None), Bystander(Monitor()), meter, print)

    meter = installed('printf "Hit Esc or Q to give up:"; read key; echo "$key $ARGYLL_NOT_INTERACTIVE"')
    with pytest.raises(BadReading, match="up:q 1"):
        meter.read(by_photometer.STEPS[0], "white", None)
    meter = installed(f"echo >> {tmp_path}/calls; echo 'Spot read needs a calibration before continuing'")
    with pytest.raises(OcubenchError, match="own calibration was due"):
        by_photometer.calibrate(add_screen(gamma=None), Bystander(Monitor()), meter, print)
    assert (tmp_path / "calls").read_text() == "\n"


def test_a_fault_that_was_put_right_is_not_the_last_thing_said():
    page, said = Bystander(Monitor()), []
    page.window = Bystander.window.model_copy(update={"visible": False})
    page.hold = lambda view: delattr(page, "window")
    by_eye.calibrate(add_screen(gamma=None), page, said.append)
    assert "hidden" in said[-2] and "goes on" in said[-1]
