"""log s against the published norms and the proposed limits, and what cataract surgery may remove."""

from collections.abc import Callable
from typing import NamedTuple

from ocubench.model.result import Z_95, Estimate
from ocubench.straylight import norms

_SURGERY = "considering surgery"


class PublishedNorm(NamedTuple):
    title: str
    mean: Callable[[float], float]
    half_range: float

    def expected(self, age_years: float) -> Estimate:
        mean = self.mean(age_years)
        return Estimate(mean, (mean - self.half_range, mean + self.half_range))


OWN_LENS = PublishedNorm("van den Berg 2007", norms.age_norm, Z_95 * norms.NORM_SD)
IMPLANT = PublishedNorm("implants, Łabuz 2015", norms.implant_norm, norms.IMPLANT_HALF_RANGE)


def published_norm(implanted: bool) -> PublishedNorm:
    return IMPLANT if implanted else OWN_LENS


def limits_for(lens: str | None) -> dict[str, float]:
    return {name: limit for name, limit in norms.LIMITS.items() if not (name == _SURGERY and lens == "implant")}


def remarks(log_s: Estimate, age_years: float | None, lens: str | None) -> list[str]:
    expected = None if age_years is None else published_norm(lens == "implant").expected(age_years)
    usual = expected is not None and round(log_s.value, 2) <= round(expected.interval[1], 2)
    # An eye is over a limit only if its whole interval is, as printed.
    over = [name for name, limit in limits_for(lens).items() if round(log_s.interval[0], 2) > limit]
    found = []
    if expected and not usual:
        found.append(f"This is {10 ** (log_s.value - expected.value):.1f} times the usual straylight at this age.")
    if over and not usual:
        found.append(f"Over the proposed limit for {' and for '.join(over[-2:])}.")
    elif "driving" in over:
        found.append("So much is common at this age, but the limit proposed for driving is the same for all ages.")
    if lens == "cataract" and age_years is not None:
        found.append(_after_surgery(log_s.value, age_years))
    return found


def _after_surgery(log_s: float, age_years: float) -> str:
    """The outcome hardly depends on the value before, so it varies as implanted eyes do."""
    gain, margin = norms.expected_improvement(log_s, age_years), norms.IMPLANT_HALF_RANGE
    effect = f"{'remove' if gain >= 0 else 'add'} {abs(gain):.2f} log"
    return (
        f"Cataract surgery is expected to {effect}, leaving log s {log_s - gain:.2f}; "
        f"single eyes end up to {margin} higher or lower (Łabuz 2015)."
    )
