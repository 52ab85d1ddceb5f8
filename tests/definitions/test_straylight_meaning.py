import pytest

from ocubench.definitions.straylight.meaning import remarks
from ocubench.model.result import Estimate


@pytest.mark.parametrize(("low", "is_over"), [(1.398, False), (1.402, False), (1.408, True)])
def test_intervals_that_print_alike_are_judged_alike(low, is_over):
    said = " ".join(remarks(Estimate(1.5, (low, 1.6)), 50, "natural"))
    assert ("considering surgery" in said) == is_over
