import numpy as np
import pytest

from ocubench.calibration.records import carried
from ocubench.instrument import connect
from ocubench.optics.flicker import FlickerOptics
from ocubench.virtual.subject import scatter
from tests.bench import arm_flicker, measured, until_showing


def test_the_surround_damps_the_veil_s_flicker_beside_the_half_fields_and_leaves_them_alone():
    with connect("virtual://?subject=none") as instrument:
        board, surround = instrument.bench.board, FlickerOptics(carried(instrument)[0]).surround
        instrument.surround(surround)
        arm_flicker(instrument)
        until_showing(instrument)
        assert not instrument.wait(500).fault
        cd_m2 = sum(levels[codes] for levels, codes in zip(board.channel_cd_m2(), board.display.picture(), strict=True))
        across_deg, down_deg = board.unit.pixel_deg()
        off_axis_deg = np.hypot((np.arange(1024) - 511.5) * across_deg, (np.arange(600)[:, None] - 299.5) * down_deg)
        veil_cd_m2 = board.light.mean_cd_m2[0] * 10**1.2 * scatter.veil_share(board.unit.ring_deg, 2.0)
    assert cd_m2[off_axis_deg < 1.69].max() < 0.11  # the panel's black
    assert np.unique(cd_m2[off_axis_deg > 1.8]) == pytest.approx([surround.luminance_cd_m2], rel=0.001)
    assert veil_cd_m2 / (veil_cd_m2 + surround.luminance_cd_m2) < 0.07  # on a dark surround it is 1


def test_a_run_records_its_surround():
    run = measured("seed=1&reaction_ms=200", "straylight", trials=2, practice=False)
    assert run.header.settings["surround_cd_m2"] == pytest.approx(50, rel=0.01)
