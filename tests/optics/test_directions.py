"""Rings and gratings as light, on the bench's display and on a monitor. The references are written out here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import csf
from ocubench.calibration.records import carried
from ocubench.instrument import connect
from ocubench.optics import frame
from ocubench.optics.palette import Background
from ocubench.virtual.subject import reading
from tests.apparatus.screen.monitor import PANELS, Monitor, read_back
from tests.apparatus.screen.test_picture import painter
from tests.apparatus.screen.viewer import SIZE_PX
from tests.bench import until_showing
from tests.benchmarks.link import readiness
from tests.scenes import direction_scene

SHOWN = [("rings", each) for each in ("up", "right", "down", "left")] + [("gratings", "left"), ("gratings", "right")]
shown, frequencies = st.sampled_from(SHOWN), st.sampled_from(csf.FREQUENCIES.tolist())
contrasts = st.sampled_from([0.01, 0.01, 0.013, 0.03, 0.1, 0.5])


@pytest.fixture(scope="module")
def unit():
    with connect("virtual://?subject=none") as instrument:
        yield instrument


def on_the_bench(unit, scene, luminance_cd_m2=95.0):
    """The display's pixels as [channel, y, x], the light of each code, and a pixel's size."""
    display, board = carried(unit)[0].display, unit.bench.board
    background = Background(display, luminance_cd_m2)
    unit.background(background.duty, background.rgb)
    unit.show(1, 1000, frame.compose(display, background, scene), by_button=False)
    until_showing(unit)
    seen = board.display.picture(), board.channel_cd_m2(), board.unit.pixel_deg()
    unit.release(1)
    return seen


def on_a_monitor(scene):
    paints = painter()
    painting = paints.paint(scene, SIZE_PX[1])
    picture = np.full((*SIZE_PX[::-1], 3), paints.rgb, np.uint8)
    left, top, width, height = painting.box
    picture[top : top + height, left : left + width] = painting.rgba[..., :3]
    for left, top, width, height in painting.bars:
        picture[top : top + height, left : left + width] = 0
    pixel_deg = 1 / paints._record.pixels_per_deg
    return (picture.transpose(2, 0, 1), Monitor().channel_cd_m2, (pixel_deg,) * 2), painting.frequency


def check_read_back(seen, task, direction, frequency, contrast):
    """3% is the promise. The worst cases come near it, with the reader's own error."""
    (place,) = reading.read(*seen).places
    assert place.mark.name == f"{'ring' if task == 'rings' else 'stripes'} {direction}"
    assert place.mark.frequency == pytest.approx(frequency, rel=0.03)
    assert place.mark.contrast == pytest.approx(contrast, rel=0.03)


@given(shown, frequencies, contrasts, st.sampled_from([3.0, 95.0]))
def test_an_independent_reader_finds_what_the_bench_shows(unit, shown, frequency, contrast, luminance_cd_m2):
    seen = on_the_bench(unit, direction_scene(*shown, frequency, contrast), luminance_cd_m2)
    check_read_back(seen, *shown, frequency, contrast)


@given(shown, st.sampled_from(csf.FREQUENCIES[:-1].tolist()))
def test_and_what_a_monitor_shows(shown, frequency):
    seen, frequency = on_a_monitor(direction_scene(*shown, frequency, 0.3))
    check_read_back(seen, *shown, frequency, 0.3)


@given(shown, frequencies, contrasts, st.sampled_from(PANELS))
def test_faint_ones_keep_their_contrast_on_any_panel(shown, frequency, contrast, panel):
    faint, strong = (painter().paint(direction_scene(*shown, frequency, c), SIZE_PX[1]).rgba for c in (contrast, 0.5))
    assert read_back(Monitor(panel=panel), faint, strong, 0.5, Monitor()) == pytest.approx(contrast, rel=0.02)


def contrast_image(seen):
    """Within 1.1° of the middle, with x to the right and y up, in degrees."""
    picture, levels, (across, down) = seen
    cd_m2 = sum(levels[channel][picture[channel]] for channel in range(3))
    rows, columns = np.indices(cd_m2.shape)
    x, y = (columns - 511.5) * across, (299.5 - rows) * down
    inside = np.hypot(x, y) < 1.1
    return (cd_m2 / cd_m2[0, 0] - 1)[inside], x[inside], y[inside]


@pytest.mark.parametrize(("direction", "lean"), [("left", -1), ("right", 1)])
def test_a_grating_is_a_gabor_whose_top_leans_that_way(unit, direction, lean):
    image, x, y = contrast_image(on_the_bench(unit, direction_scene("gratings", direction, 2.0, 0.2)))
    gabor = -np.cos(2 * np.pi * 2.0 * (x - lean * y) / np.sqrt(2)) * np.exp(-(x**2 + y**2) / (2 * (0.75 / 2.0) ** 2))
    assert np.corrcoef(image, gabor)[0, 1] > 0.97


@pytest.mark.parametrize(("direction", "towards"), [("up", 1j), ("right", 1), ("down", -1j), ("left", -1)])
def test_a_rings_gap_is_its_one_bright_place(unit, direction, towards):
    image, x, y = contrast_image(on_the_bench(unit, direction_scene("rings", direction, 2.0, 0.2)))
    on_the_ring = abs(np.hypot(x, y) - 0.6) < 0.02
    brightest = (x + 1j * y)[on_the_ring][image[on_the_ring].argmax()]
    assert brightest == pytest.approx(0.6 * towards, abs=0.08)


@pytest.mark.parametrize("task", ["rings", "gratings"])
def test_no_upload_makes_the_subject_wait_a_second(task):
    _, waited_ms, _, sent = readiness(task, trials_at_each_frequency=1).T
    assert waited_ms.max() < 1000 and sent.max() > 2000
