"""What the painter's pixels come to as light, on panels of every kind."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import csf
from ocubench.apparatus.screen.picture import Painter
from ocubench.apparatus.screen.record import ScreenCalibration, ScreenRecord, assumed_tone
from ocubench.optics.dither import Dither
from tests.apparatus.screen.monitor import PANELS, Monitor, read_back
from tests.apparatus.screen.viewer import DISTANCE_CM, SIZE_PX, WIDTH_MM
from tests.scenes import letter_scene


def painter(gamma=2.2, luminance_cd_m2=95.0, distance_cm=DISTANCE_CM):
    calibration = ScreenCalibration(kind="stated", tone=assumed_tone(gamma), white_cd_m2=220)
    size = {"width_mm": WIDTH_MM, "width_px": SIZE_PX[0], "distance_cm": distance_cm}
    return Painter(ScreenRecord(name="lab", calibration=calibration, **size), luminance_cd_m2)


@given(
    st.sampled_from(csf.SLOAN_LETTERS),
    st.sampled_from(csf.FREQUENCIES.tolist()),
    st.sampled_from([0.003, 0.003, 0.01, 0.01, 0.05, 0.3]),
    st.sampled_from([1.8, 2.2, 2.6]),
    st.sampled_from(PANELS),
)
def test_contrast_survives_any_panel(name, frequency, contrast, gamma, panel):
    paints, monitor = painter(gamma), Monitor(gamma, panel=panel)
    faint, strong = (
        paints.paint(letter_scene([csf.Letter(name, frequency, c)], "left"), SIZE_PX[1]) for c in (contrast, 0.5)
    )
    found = read_back(monitor, faint.rgba, strong.rgba, 0.5, Monitor(gamma))
    # Just above the worst of all these cases. A faint letter misses its aim more, but says what it delivered.
    assert found == pytest.approx(contrast, rel={0.003: 0.08, 0.01: 0.03, 0.05: 0.02, 0.3: 0.015}[contrast])
    assert found == pytest.approx(faint.contrasts[0], rel=0.015)


@given(
    st.sampled_from(csf.SLOAN_LETTERS), st.sampled_from(csf.FREQUENCIES.tolist()), st.sampled_from([0.01, 0.01, 0.1])
)
def test_contrast_survives_a_colour_profile(name, frequency, contrast):
    scenes = (letter_scene([csf.Letter(name, frequency, c)], "left") for c in (contrast, 0.5))
    faint, strong = (painter().paint(scene, SIZE_PX[1], has_profile=True).rgba for scene in scenes)
    found = read_back(Monitor(panel="P3"), faint, strong, 0.5, Monitor())
    assert found == pytest.approx(contrast, rel={0.01: 0.03, 0.1: 0.006}[contrast])  # Just above the worst case.


def test_the_coarsest_letter_keeps_its_size_and_contrast_on_a_near_screen():
    paints = painter(distance_cm=30)
    faint, strong = (paints.paint(letter_scene([csf.Letter("K", 0.25, c)], "left"), SIZE_PX[1]) for c in (0.05, 0.5))
    assert faint.frequency == pytest.approx(0.25, rel=0.001)
    assert read_back(Monitor(), faint.rgba, strong.rgba, 0.5, Monitor()) == pytest.approx(0.05, rel=0.005)


def test_the_coloured_dither_would_not():
    scenes = (letter_scene([csf.Letter("K", 3.0, c)], "left") for c in (0.01, 0.5))
    faint, strong = (painter().paint(scene, SIZE_PX[1]).rgba for scene in scenes)
    assert read_back(Monitor(panel="P3"), faint, strong, 0.5, Monitor()) < 0.0095  # Well past the 3% allowed above.


def test_a_letter_of_many_fine_pixels_keeps_its_contrast():
    calibration = ScreenCalibration(kind="stated", tone=assumed_tone(2.2), white_cd_m2=220)
    paints = Painter(
        ScreenRecord(name="uhd", width_mm=600, width_px=3840, distance_cm=150, calibration=calibration), 95
    )
    faint, strong = (paints.paint(letter_scene([csf.Letter("S", 1.19, c)], "left"), 2160).rgba for c in (0.003, 0.5))
    assert read_back(Monitor(), faint, strong, 0.5, Monitor()) == pytest.approx(0.003, rel=0.01)


@pytest.mark.parametrize("weights", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_every_channel_has_the_letters_contrast_so_it_has_no_tint(weights):
    faint, strong = (painter().paint(letter_scene([csf.Letter("K", 1.19, c)], "left"), SIZE_PX[1]) for c in (0.01, 0.5))
    found = read_back(Monitor(weights=weights), faint.rgba, strong.rgba, 0.5, Monitor())
    assert found == pytest.approx(0.01, rel=0.01)


@pytest.mark.parametrize("frequency", csf.FREQUENCIES[::6])
def test_at_zero_contrast_nothing_tells_the_sides_apart(frequency):
    paints = painter()
    left, right = (
        paints.paint(letter_scene([csf.Letter("K", frequency, 0.0)], side), SIZE_PX[1]) for side in ("left", "right")
    )
    assert (left.box, left.bars) == (right.box, right.bars)
    assert (left.rgba[..., :3] == paints.rgb).all()
    assert np.array_equal(left.rgba, right.rgba)


@pytest.mark.parametrize("side", ["left", None])
@pytest.mark.parametrize("height_px", [300, 1000])
def test_letters_too_large_for_the_screen_become_the_largest_that_fit(side, height_px):
    letters = [csf.Letter("O", 1.19, 0.1)] * (1 if side else 3)
    picture = painter(distance_cm=300).paint(letter_scene(letters, side), height_px)
    assert picture.frequency > 1.3
    assert picture.bars[0][2] == pytest.approx(3 * 209.4 / picture.frequency, abs=1)  # Bars are whole pixels.
    for left, top, width, height in (picture.box, *picture.bars):
        assert 0 <= left <= left + width <= SIZE_PX[0] and 0 <= top <= top + height <= height_px
    assert picture.box[1] + picture.box[3] < picture.bars[0][1]


def test_every_tone_curve_shows_no_contrast_as_the_background():
    for gamma in np.linspace(1.8, 2.6, 200):
        pixels, delivered = Dither(assumed_tone(gamma, 0.1), 186).pixels(np.ones((4, 4), np.float32), 0.0)
        assert delivered == 0 and (pixels[..., :3] == 186).all()
