import numpy as np
import pytest

from ocubench.optics.calibration import Ring
from ocubench.optics.veil import field_veil_cd_m2_per_s, veil_cd_m2_per_s
from ocubench.virtual.subject.scatter import veil_share

RING = Ring(cd_m2=1, inner_deg=5, outer_deg=10, monitor_lux_per_cd_m2=0)


def test_the_known_figures():
    assert veil_cd_m2_per_s(RING) == pytest.approx(0.001312, rel=0.001)
    assert np.log10(field_veil_cd_m2_per_s(RING, 1.6) / veil_cd_m2_per_s(RING)) == pytest.approx(0.012, abs=0.001)


@pytest.mark.parametrize("off_axis_deg", [0, 1, 2.85])
def test_the_formula_agrees_with_a_sum_over_the_sphere(off_axis_deg):
    assert veil_cd_m2_per_s(RING, off_axis_deg) == pytest.approx(veil_share((5, 10), off_axis_deg), rel=0.0005)
