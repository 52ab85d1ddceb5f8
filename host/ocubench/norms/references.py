"""An age norm and a retest study. Each holds only a fit and counts: no ID, no date of a visit and no eye's result."""

import math
from datetime import datetime
from typing import Annotated, Literal, Self

import numpy as np
import scipy  # It loads `special` on first use, so that `runs` stays quick where there is no norm.
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, FiniteFloat, field_serializer, model_validator

from ocubench.model.comparability import Key, key_of, mismatch
from ocubench.model.result import Estimate
from ocubench.model.run import RunHeader

MIN_PEOPLE = 20
NAME_PATTERN = r"\w(?:[\w .-]{0,38}\w)?"
Sd = Annotated[float, Field(ge=0, le=100)]


class _SiteReference(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str = Field(pattern=f"^{NAME_PATTERN}$")
    made_at: Annotated[datetime, AwareDatetime]
    key: Key
    setting: str = Field(max_length=200, pattern=r"^\P{C}*$")  # The key in words.
    people: int = Field(ge=MIN_PEOPLE)
    eyes: int

    @field_serializer("key")
    def _by_name(self, key: Key) -> dict[str, object]:
        return key._asdict()

    def holds_for(self, header: RunHeader) -> bool:
        """A reference cannot be scored again, so it serves every version of its procedure."""
        return not mismatch(self.key, key_of(header), ["procedure_version"])


class AgeFit(BaseModel, frozen=True, defer_build=True):
    """A polynomial in the decades from `centre_years`, lowest power first, and the SD of single eyes around it."""

    centre_years: FiniteFloat
    coefficients: list[FiniteFloat] = Field(min_length=1)
    covariance: list[list[FiniteFloat]]
    sd: Sd = Field(gt=0)
    degrees: int = Field(ge=1)

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if {len(self.covariance), *map(len, self.covariance)} != {len(self.coefficients)}:
            raise ValueError("the covariance does not suit the coefficients")
        return self

    def expected(self, age_years: float) -> Estimate:
        mean, sd = self._prediction(age_years)
        margin = float(scipy.special.stdtrit(self.degrees, 0.975)) * sd
        return Estimate(mean, (mean - margin, mean + margin))

    def percentile(self, value: float, age_years: float) -> float:
        mean, sd = self._prediction(age_years)
        return 100 * float(scipy.special.stdtr(self.degrees, (value - mean) / sd))

    def _prediction(self, age_years: float) -> tuple[float, float]:
        """The mean and SD for a new eye, which include the doubt about the fit."""
        terms = ((age_years - self.centre_years) / 10) ** np.arange(len(self.coefficients))
        return float(terms @ self.coefficients), math.sqrt(self.sd**2 + max(terms @ self.covariance @ terms, 0))


class AgeNorm(_SiteReference):
    kind: Literal["age norm"] = "age norm"
    implanted: bool
    ages_years: tuple[int, int]  # From the youngest's last birthday to the oldest's next.
    measure: AgeFit
    curve: dict[Annotated[float, Field(gt=0, le=1000)], AgeFit] = {}  # Of log S, by cycles/degree.

    @property
    def title(self) -> str:
        return f"norm “{self.name}”"

    def expected(self, age_years: float) -> Estimate | None:
        youngest, oldest = self.ages_years
        return self.measure.expected(age_years) if youngest <= age_years <= oldest else None

    def __str__(self) -> str:
        eyes = f"{self.eyes} {'implanted' if self.implanted else 'healthy'} eyes of {self.people} people"
        ages = "aged {} to {}".format(*self.ages_years)
        return f"{self.name}: an age norm for {self.setting}, from {eyes} {ages}; SD {self.measure.sd:.3f}"


class RetestStudy(_SiteReference):
    kind: Literal["retest study"] = "retest study"
    day_to_day_sd: Sd

    def __str__(self) -> str:
        eyes = f"{self.eyes} eyes of {self.people} people"
        return f"{self.name}: a retest study of {self.setting}, in {eyes}; day-to-day SD {self.day_to_day_sd:.3f}"


Reference = AgeNorm | RetestStudy
