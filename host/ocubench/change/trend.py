"""How fast an eye changes: a straight line through its visits."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date

import numpy as np

from ocubench.change.comparison import DayToDay, eye_fields, eye_text, signed_range
from ocubench.definitions import definition_of
from ocubench.errors import TooLittleData
from ocubench.model.result import Z_95, Estimate, Interval
from ocubench.model.run import RunHeader
from ocubench.model.subject import YEAR
from ocubench.model.values import Json

MIN_VISITS = 3
_CURVED = 2.5  # Of the mean squared residual in SDs, past which a straight line is called in question.


@dataclass(frozen=True)
class Point:
    day: str
    years: float  # Since the first visit.
    value: float
    interval: Interval
    fitted: float


@dataclass(frozen=True)
class Trend:
    header: RunHeader  # Of the newest result.
    slope_per_year: float
    interval: Interval
    visits: tuple[Point, ...]
    day_to_day: DayToDay
    notes: tuple[str, ...]

    @property
    def direction(self) -> str | None:
        """Better or worse; None where the interval holds zero."""
        if self.interval[0] <= 0 <= self.interval[1]:
            return None
        return definition_of(self.header.test).measure.course(self.slope_per_year)

    @property
    def sentence(self) -> str:
        verdict = f"Getting {self.direction}" if self.direction else "No clear trend"
        return (
            f"{verdict}: {definition_of(self.header.test).measure.label} {self.slope_per_year:+z.2f} a year "
            f"(95% interval {signed_range(self.interval)}), over {len(self.visits)} visits since {self.visits[0].day}."
        )

    @property
    def about(self) -> str:
        return eye_text(self.header)

    def as_dict(self) -> dict[str, Json]:
        fields = asdict(self)
        del fields["header"]
        return eye_fields(self.header) | fields | {"direction": self.direction, "sentence": self.sentence}


def fit_trend(
    results: Sequence[tuple[date, Estimate]], header: RunHeader, day_to_day: DayToDay, notes: Sequence[str] = ()
) -> Trend:
    """Weighted least squares. The interval widens where the visits scatter more than their errors explain."""
    days, estimates = zip(*sorted(results), strict=True) if results else ((), ())
    if len(set(days)) < MIN_VISITS:
        needed = f"A trend needs comparable results on {MIN_VISITS} dates, and this eye has {len(set(days))}."
        raise TooLittleData(" ".join([needed, *notes, "Two visits can be compared."]), "ocubench analyze change")
    years = np.array([(day - days[0]) / YEAR for day in days])
    values = np.array([each.value for each in estimates])
    sds = np.hypot([each.sd for each in estimates], day_to_day.sd)
    line, covariance = np.polyfit(years, values, 1, w=1 / sds, cov="unscaled")
    fitted = np.polyval(line, years)
    scatter = (((values - fitted) / sds) ** 2).sum() / (len(days) - 2)
    slope, margin = float(line[0]), Z_95 * float(np.sqrt(covariance[0, 0] * max(scatter, 1)))
    if scatter > _CURVED:
        notes = [*notes, "The visits lie further from a straight line than noise explains, so the interval is wider."]
    visits = tuple(
        Point(day.isoformat(), float(at), estimate.value, estimate.interval, float(on_line))
        for day, at, estimate, on_line in zip(days, years, estimates, fitted, strict=True)
    )
    return Trend(header, slope, (slope - margin, slope + margin), visits, day_to_day, (day_to_day.note, *notes))
