"""A result as issued: its figures as attributes, under the names that the manual shows."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr
from pydantic_core import from_json, to_json

from ocubench.errors import UsageError
from ocubench.model.values import Json

if TYPE_CHECKING:
    from ocubench.tables import Row

Z_95 = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]  # 95%


class Measure(NamedTuple):
    """The one figure that a test reports."""

    field: str
    interval_field: str
    label: str
    higher_is_better: bool

    def course(self, difference: float) -> Literal["better", "worse"]:
        return "better" if (difference > 0) == self.higher_is_better else "worse"


class Estimate(NamedTuple):
    value: float
    interval: Interval

    @property
    def sd(self) -> float:
        """Of the Gaussian whose 95% interval is as wide."""
        return (self.interval[1] - self.interval[0]) / (2 * Z_95)


class Part(NamedTuple):
    """One of the parts that a measure is the sum of."""

    estimate: Estimate
    share: float  # Of the whole's day-to-day SD.


class Norm(Protocol):
    @property
    def title(self) -> str: ...

    def expected(self, age_years: float) -> Estimate | None:
        """The mean of healthy eyes, and the range that holds 95% of them. None where the norm does not reach."""


class Verdict(NamedTuple):
    usable: bool
    cause: str | None = None
    remedy: str | None = None


class Repeats(BaseModel, frozen=True):
    """The results that a combined one is the weighted mean of."""

    ids: list[str]
    values: list[float]
    weights: list[float]
    agree: bool | None  # None where they have no intervals.


class Result(BaseModel):
    """Each test has a subclass, which names its measure and declares its figures.

    Any figure may be None: another instrument, or an earlier release, gives fewer.
    """

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
    measure: ClassVar[Measure]
    plausible: ClassVar[Interval] = (-math.inf, math.inf)  # A value outside is in other units, or a slip.
    other_columns: ClassVar[tuple[str, ...]] = ()  # Figures that only other instruments' results have.
    extra_columns: ClassVar[Mapping[str, type]] = {}  # Those of `extra_cells` that every export has.

    reliable: bool | None = None
    verdict_code: str | None = Field(default=None, alias="verdict")
    reason: str | None = None
    advice: str | None = None
    procedure: str | None = None
    trials: int | None = None
    repeats: Repeats | None = None
    _issued: bytes = PrivateAttr(default=b"")  # As JSON, which takes a fifth of the memory.

    def __init__(self, issued: Mapping[str, Json] | None = None, /, **fields: Json) -> None:
        fields = {**(issued or {}), **fields}
        super().__init__(**fields)
        self._issued = to_json(fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.as_dict() == other.as_dict()

    @classmethod
    def fields_from(cls, row: "Row") -> dict[str, Json] | None:
        """Another instrument's result, from a row of its log. None if the row has none."""
        name, (lowest, highest) = cls.measure.field, cls.plausible
        if (value := row.optional_number(name)) is None:
            return None
        if not lowest <= value <= highest:
            raise UsageError(
                f"{row.heading(name)} {value:g} is not possible: no eye has that. "
                f"Give it from {lowest:g} to {highest:g}, or leave the cell empty."
            )
        low, high = row.optional_number(f"{name}_lower"), row.optional_number(f"{name}_upper")
        if (low is None) != (high is None):
            raise UsageError(f"the interval of {row.heading(name)} has only one end. Give both, or neither.")
        if low is not None and high is not None and not low <= value <= high:
            raise UsageError(f"{row.heading(name)} {value:g} lies outside its own interval. Correct the row.")
        interval = None if low is None or high is None or low == high else [low, high]
        return {name: value, cls.measure.interval_field: interval, "reliable": True, "reason": None}

    def as_dict(self) -> dict[str, Json]:
        """Exactly as issued, which is how it is stored."""
        return from_json(self._issued)

    def as_shown(self) -> dict[str, Json]:
        """The attributes as JSON values, for output."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    @property
    def verdict(self) -> Verdict:
        return Verdict(bool(self.reliable), self.reason, self.advice)

    @property
    def has_interval(self) -> bool:
        """Another instrument may give only a value."""
        return getattr(self, self.measure.interval_field, None) is not None

    @property
    def disagreeing(self) -> list[float]:
        """The values of its repeats, if they disagree. Their mean may then describe none of them."""
        return self.repeats.values if self.repeats and self.repeats.agree is False else []

    @property
    def estimate(self) -> Estimate:
        """Show it only where the verdict is usable. Without `has_interval`, the interval is the value alone."""
        return self.figure(self.measure.field, self.measure.interval_field)

    def figure(self, field: str, interval_field: str | None = None) -> Estimate:
        value = getattr(self, field)
        low, high = getattr(self, interval_field or f"{field}_interval", None) or (value, value)
        return Estimate(float(value), (float(low), float(high)))

    def extra_cells(self) -> dict[str, Json]:
        """Further columns of an export. An import reads their figures from `details`."""
        return {}

    def published_norm(self, implanted: bool) -> Norm | None:
        return None

    def parts(self) -> dict[str, Part]:
        return {}

    def headline(self) -> str:
        return f"{self.measure.label} {self.estimate.value:z.2f}"

    def remarks(self, age_years: float | None, lens: str | None) -> list[str]:
        """What a usable result means for this eye beyond its norm, in plain sentences."""
        return []

    def details(self) -> list[str]:
        """Further figures of a usable result, as lines for a terminal."""
        return []
