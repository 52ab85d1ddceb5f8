"""What was true of a subject on the day of a visit."""

import math
import re
from dataclasses import dataclass, fields, replace

from ocubench.errors import UsageError, one_of
from ocubench.model import values
from ocubench.model.values import Json

UNKNOWN_LENS = "unknown"
EYE_FACTS = ("lens", "acuity_logmar", "diagnosis")
LENS_FACTS = ("lens_left", "lens_right")
_AGE_ROUNDING_YEARS = 0.15
_LOGMAR_RANGE = (-0.5, 3.0)
_NUMBER = r"([+-]?\d*\.?\d+)"


@dataclass(frozen=True)
class Facts:
    """None is "not known"."""

    age_years: float | None = None
    lens_left: str | None = None
    lens_right: str | None = None
    acuity_logmar_left: float | None = None
    acuity_logmar_right: float | None = None
    diagnosis_left: str | None = None
    diagnosis_right: str | None = None

    def known(self) -> dict[str, Json]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def of_eye(self, fact: str, eye: str) -> Json:
        """Both eyes have a fact only if they share it."""
        left, right = getattr(self, f"{fact}_left"), getattr(self, f"{fact}_right")
        return right if eye == "right" else left if eye == "left" or left == right else None

    def of_run(self, eye: str) -> dict[str, Json]:
        """Under the names that a run gives them."""
        return {"age_years": self.age_years} | {fact: self.of_eye(fact, eye) for fact in EYE_FACTS}

    def updated(self, other: "Facts") -> "Facts":
        return replace(self, **other.known())

    def same_lenses(self, other: "Facts") -> bool:
        pairs = ((self.lens_left, other.lens_left), (self.lens_right, other.lens_right))
        return all(None in pair or pair[0] == pair[1] for pair in pairs)

    def same_age(self, other: "Facts") -> bool:
        ours, theirs = self.age_years, other.age_years
        return ours is None or theirs is None or abs(ours - theirs) <= _AGE_ROUNDING_YEARS


FACTS = tuple(field.name for field in fields(Facts))


def fields_of(fact: str, eye: str) -> list[str]:
    """The fields of `Facts` that hold one of a run's facts."""
    if fact not in EYE_FACTS:
        return [fact]
    return [f"{fact}_{side}" for side in ("left", "right") if eye in (side, "both")]


def for_eye(eye: str, of_run: dict[str, Json]) -> dict[str, Json]:
    """The inverse of `Facts.of_run`."""
    return {name: value for fact, value in of_run.items() for name in fields_of(fact, eye)}


def checked_facts(typed: dict[str, Json]) -> dict[str, Json]:
    """By the names of `Facts` or of a run. None is left out; an empty text or the lens "unknown" becomes None."""
    checks = {
        "age_years": values.age,
        "lens": lambda lens: None if lens == UNKNOWN_LENS else one_of(lens, "lens status", values.LENSES),
        "acuity_logmar": lambda acuity: parse_acuity(acuity) if isinstance(acuity, str) else logmar(acuity),
        "diagnosis": lambda text: values.optional_text(text, "diagnosis"),
    }
    given = {name: value for name, value in typed.items() if value is not None}
    return {name: checks[name.removesuffix("_left").removesuffix("_right")](value) for name, value in given.items()}


def logmar(value: float) -> float:
    lowest, highest = _LOGMAR_RANGE
    if not lowest <= value <= highest:
        raise UsageError(f"An acuity of {value:g} logMAR is not possible. Give it from {lowest:g} to {highest:g}.")
    return round(value, 2) + 0.0  # Never -0.


def logmar_of_decimal(decimal: float) -> float:
    if decimal <= 0:
        raise UsageError(f"A decimal acuity of {decimal:g} is not possible. Give one above 0, or leave it empty.")
    return logmar(-math.log10(decimal))


def parse_acuity(typed: str) -> float | None:
    """In logMAR. A bare number is refused: 0.5 is fair as a decimal acuity, and poor as logMAR."""
    text = re.sub(r"\s", "", typed).casefold().replace(",", ".").replace("−", "-")
    if not text:
        return None
    if (snellen := re.fullmatch(f"{_NUMBER}/{_NUMBER}", text)) and float(snellen[2]):
        return logmar_of_decimal(float(snellen[1]) / float(snellen[2]))
    for unit, convert in (("logmar", logmar), ("decimal", logmar_of_decimal)):
        if found := re.fullmatch(f"{_NUMBER}{unit}|{unit}{_NUMBER}", text):
            return convert(float(found[1] or found[2]))
    raise UsageError(f"The acuity {typed[:40]!r} is not understood. Write it as 6/12, 0.3 logMAR or 0.5 decimal.")
