"""A run's outcome."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ocubench.straylight import verdict
from ocubench.straylight.likelihood import fit, published_bounds
from ocubench.straylight.posterior import Posterior
from ocubench.straylight.trials import Answer

# The adaptive procedures take their ESD over a window as wide as the published one, around their own estimate.
_HALF_WINDOW = 0.8
# A little under 2.5%: the posterior takes the observer to be steady, and is too narrow for one who tires.
_TAIL = 0.02


@dataclass(frozen=True)
class StraylightScore:
    """`sd` and the 95% `interval` come from the posterior; `esd` is the paper's, taken between `fit_bounds`.

    `verdict` is "reliable" or a short code for `reason`. `hint` is advice for the operator in mid-run.
    """

    log_s: float
    sd: float
    interval: tuple[float, float]
    esd: float
    reliable: bool
    reason: str | None
    verdict: str
    hint: str | None
    procedure: str
    trials: int
    fit_bounds: tuple[float, float]

    def as_dict(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


def conclude(answers: Sequence[Answer], posterior: Posterior, procedure: str, start_log_c: float) -> StraylightScore:
    published = procedure == "published"
    window = (posterior.mean - _HALF_WINDOW, posterior.mean + _HALF_WINDOW)
    bounds = published_bounds(start_log_c) if published else window
    best = fit(answers, bounds)
    log_s = best.log_s if published else posterior.mean
    low, high = posterior.quantiles(_TAIL, 1 - _TAIL)
    code = verdict.judge(answers, posterior, best if published else None)
    return StraylightScore(
        log_s=log_s,
        sd=math.hypot(posterior.sd, posterior.mean - log_s),
        interval=(min(low, log_s), max(high, log_s)),
        esd=best.esd,
        reliable=code == "reliable",
        reason=verdict.REASONS.get(code),
        verdict=code,
        hint=None if code == "reliable" else verdict.hint(posterior),
        procedure=procedure,
        trials=len(answers),
        fit_bounds=bounds,
    )
