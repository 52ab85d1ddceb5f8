import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import resample

from ocubench import csf
from ocubench.calibration.records import carried
from ocubench.errors import UsageError
from ocubench.instrument import connect
from ocubench.optics import frame
from ocubench.optics.glyph import INDEX_VALUES
from ocubench.optics.palette import Background
from ocubench.tasks import sloan
from ocubench.virtual.subject import reading
from tests.apparatus.screen.monitor import Monitor, read_back
from tests.bench import until_showing
from tests.scenes import letter_scene

AREA_AND_CENTROID = {
    "C": (11.555, 2.327, 2.5), "D": (14.712, 2.298, 2.5), "H": (13.0, 2.5, 2.5), "K": (12.884, 2.041, 2.603),
    "N": (14.587, 2.5, 2.5), "O": (12.566, 2.5, 2.5), "R": (15.341, 2.332, 2.818), "S": (15.425, 2.5, 2.5),
    "V": (9.938, 2.5, 2.669), "Z": (14.587, 2.5, 2.5),
}  # fmt: skip


@pytest.fixture(scope="module")
def unit():
    with connect("virtual://?subject=none") as instrument:
        yield instrument


def on_the_glass(instrument, letters, side, luminance_cd_m2=95.0, six_bit=False):
    """The scene as composed, the display model's pixels, and their luminances by the unit's own physics."""
    display, board = carried(instrument)[0].display, instrument.bench.board
    background = Background(display.model_copy(update={"six_bit": six_bit}), luminance_cd_m2)
    composed = frame.compose(display, background, letter_scene(letters, side))
    instrument.background(background.duty, background.rgb)
    instrument.show(1, 1000, composed, by_button=False)
    until_showing(instrument)
    picture, levels = board.display.picture(), board.unit.channel_cd_m2(board.display.backlight_duty)
    instrument.release(1)
    return composed, picture, sum(levels[channel][picture[channel]] for channel in range(3))


@pytest.mark.parametrize("name", AREA_AND_CENTROID)
def test_sloan_geometry(name):
    centres = (np.arange(500) + 0.5) / 500 - 0.5
    rows, columns = np.nonzero(sloan.pattern(name).ink(*np.meshgrid(centres, -centres)))
    found = (len(rows) / 1e4, (columns.mean() + 0.5) / 100, 5 - (rows.mean() + 0.5) / 100)
    assert found == pytest.approx(AREA_AND_CENTROID[name], abs=0.011)


def test_the_symmetrical_letters_are_not_mirrored():
    points = {"N": (1.5, 3.7, True), "Z": (1.5, 3.7, False), "S": (0.5, 3.2, True)}
    assert all(sloan.ink(name, np.array(x), np.array(y)) == inked for name, (x, y, inked) in points.items())
    assert not sloan.ink("S", np.array(4.5), np.array(3.2))


@given(
    st.sampled_from(csf.SLOAN_LETTERS),
    st.sampled_from(csf.FREQUENCIES.tolist()),
    st.sampled_from([0.002, 0.002, 0.004, 0.01, 0.013, 0.05, 0.3, 1.0]),
    st.sampled_from([2.62, 20.4, 95.4]),
)
def test_contrast_read_back_from_the_display(unit, name, frequency, contrast, luminance_cd_m2):
    composed, _, cd_m2 = on_the_glass(unit, [csf.Letter(name, frequency, contrast)], "left", luminance_cd_m2)
    (image,), zoom = composed.images, 1 << composed.row.zoom_log2
    ideal = INDEX_VALUES[image.glyph.indices]
    aperture = np.outer(*(np.sinc(np.fft.fftfreq(size)) for size in ideal.shape))
    seen = np.fft.ifft2(np.fft.fft2(ideal) * aperture).real
    peak = abs(resample(resample(seen, 400), 400, axis=1)).max()  # it may lie between the pixels
    contrast = min(contrast, peak)  # a fine letter's pixels are stronger than the letter, and reach black first
    ideal = np.kron(ideal / peak, np.ones((zoom, zoom)))
    shown = cd_m2[composed.row.top_px :, image.left_px :][: ideal.shape[0], : ideal.shape[1]] / cd_m2[0, 0] - 1
    strength = (shown * ideal).sum() / (ideal**2).sum()
    assert cd_m2[0, 0] == pytest.approx(luminance_cd_m2, rel=0.01)  # the nearest grey
    # The palette may trade 1.5% of strength for a truer peak. Below 1% a letter has only a few steps.
    assert strength == pytest.approx(contrast, rel=0.02 if contrast >= 0.01 else 0.05)
    assert strength == pytest.approx(image.contrast, rel=0.015)
    assert abs(shown.mean()) < max(0.01 * contrast, 0.0002)  # a tenth of the faintest letter
    if contrast >= 0.05 and frequency < 8:  # enough steps and pixels for one of them to sit on the peak
        assert abs(shown).max() == pytest.approx(contrast, rel=0.02)


@pytest.mark.parametrize("contrast", [0.003, 0.01, 0.04, 0.3])
@pytest.mark.parametrize("frequency", [1.19, 6.0, 18.0])
@pytest.mark.parametrize(("panel", "six_bit"), [("in time", False), ("drops", True), ("in space", True)])
def test_contrast_survives_a_six_bit_display(unit, panel, six_bit, frequency, contrast):
    (_, strong, _), (composed, faint, _) = (
        on_the_glass(unit, [csf.Letter("K", frequency, level)], "left", six_bit=six_bit) for level in (0.5, contrast)
    )
    letter_rows = slice(composed.row.top_px, composed.row.bar_top_px)
    faint, strong = (picture.transpose(1, 2, 0)[letter_rows] for picture in (faint, strong))
    found = read_back(Monitor(panel=panel), faint, strong, 0.5, Monitor())
    assert found == pytest.approx(contrast, rel=0.03 if contrast >= 0.01 else 0.05)  # 3% is promised from 1% up


@pytest.mark.parametrize("frequency", csf.FREQUENCIES[::3])
def test_an_independent_reader_finds_every_letter_at_its_frequency_and_contrast(unit, frequency):
    board = unit.bench.board
    for names in ("CDH", "KNO", "RSV", "ZZZ"):
        _, picture, _ = on_the_glass(unit, [csf.Letter(name, frequency, 0.2) for name in names], None)
        marks = [
            place.mark for place in reading.read(picture, board.unit.channel_cd_m2(64), board.unit.pixel_deg()).places
        ]
        assert "".join(mark.name for mark in marks) == names
        # The coarsest rows are cut narrower, to fit the screen.
        assert [mark.frequency for mark in marks] == pytest.approx(
            [frequency] * 3, rel=0.06 if frequency < 1.5 else 0.03
        )
        assert [mark.contrast for mark in marks] == pytest.approx([0.2] * 3, rel=0.08 if frequency < 1.5 else 0.03)


def test_the_same_light_reads_the_same_on_finer_pixels(unit):
    _, picture, _ = on_the_glass(unit, [csf.Letter("K", 31.0, 0.2)], "left")
    model, patch = unit.bench.board.unit, picture[:, 270:350, 470:550]
    coarse, fine = (
        reading.read(patch.repeat(n, 1).repeat(n, 2), model.channel_cd_m2(64), np.divide(model.pixel_deg(), n))
        for n in (1, 4)
    )
    assert [view.places[0].mark.contrast for view in (coarse, fine)] == pytest.approx([0.2, 0.2], rel=0.02)


def test_letters_are_round_in_degrees_and_keep_to_their_band(unit):
    _, _, cd_m2 = on_the_glass(unit, [csf.Letter("O", 6.0, 0.5)], "right")
    patch = cd_m2[250:350] / cd_m2[0, 0] - 1
    across_deg, down_deg = unit.bench.board.unit.pixel_deg()
    spreads = [
        np.sqrt(np.cov(np.arange(len(mass)), aweights=mass, ddof=0)) for mass in ((patch**2).sum(0), (patch**2).sum(1))
    ]
    assert spreads[0] * across_deg == pytest.approx(spreads[1] * down_deg, rel=0.005)
    power = abs(np.fft.fft2(patch)) ** 2
    cycles = np.hypot(np.fft.fftfreq(1024, across_deg), np.fft.fftfreq(100, down_deg)[:, None])
    assert power[cycles < 3].sum() / power.sum() < 0.003
    assert power[cycles > 12].sum() / power.sum() < 0.005


@pytest.mark.parametrize("frequency", csf.FREQUENCIES[::6])
def test_at_zero_contrast_nothing_tells_the_sides_apart(unit, frequency):
    left, right = (on_the_glass(unit, [csf.Letter("K", frequency, 0.0)], side)[1] for side in ("left", "right"))
    assert np.array_equal(left, right)
    assert len(np.unique(left)) == 2  # the background and the bars
    _, faint, _ = on_the_glass(unit, [csf.Letter("K", frequency, 0.002)], "left")
    assert 0 < abs(faint.astype(int) - left).max() <= 2


@pytest.mark.parametrize("luminance_cd_m2", [0, -1, 0.01, 500, float("nan")])
def test_a_luminance_out_of_reach_is_refused(unit, luminance_cd_m2):
    with pytest.raises(UsageError, match=r"from 0\.47 to 150"):
        Background(carried(unit)[0].display, luminance_cd_m2)
