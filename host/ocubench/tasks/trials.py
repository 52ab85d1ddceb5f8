"""What is shown and what is answered. A trial's fields are stored as they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple, Self

from ocubench.errors import UsageError

SIDES = ("left", "right")
SLOAN_LETTERS = "CDHKNORSVZ"

Response = str | Sequence[str | None] | bool


@dataclass(frozen=True)
class Letter:
    name: str
    frequency: float  # cycles/degree
    contrast: float  # 0 to 1


@dataclass(frozen=True)
class LetterTrial:
    """One letter on a side, or with no side a row to be read."""

    letters: tuple[Letter, ...]
    side: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "letters", tuple(self.letters))

    @property
    def stimuli(self) -> "tuple[Letter | ChoiceTrial, ...]":
        return self.letters

    @property
    def alternatives(self) -> int:
        return len(SLOAN_LETTERS if self.side is None else SIDES)

    @property
    def right_answer(self) -> Response:
        return self.side or [letter.name for letter in self.letters]

    def as_delivered(self, frequency: float, contrasts: Sequence[float]) -> Self:
        pairs = zip(self.letters, contrasts, strict=True)
        return replace(self, letters=tuple(Letter(letter.name, frequency, contrast) for letter, contrast in pairs))


@dataclass(frozen=True)
class ChoiceTrial:
    """One stimulus that the user draws. Its response is True if the subject chose rightly."""

    frequency: float  # cycles/degree
    contrast: float  # 0 to 1
    alternatives: int

    @property
    def stimuli(self) -> "tuple[Letter | ChoiceTrial, ...]":
        return (self,)

    @property
    def right_answer(self) -> Response:
        return True

    def as_delivered(self, frequency: float, contrasts: Sequence[float]) -> Self:
        return replace(self, frequency=frequency, contrast=contrasts[0])


@dataclass(frozen=True)
class DirectionTrial(ChoiceTrial):
    """One stimulus that points in a direction. Its response is the direction given."""

    direction: str

    @property
    def right_answer(self) -> Response:
        return self.direction


ContrastTrial = LetterTrial | ChoiceTrial


class Answer(NamedTuple):
    trial: ContrastTrial
    response: Response

    @property
    def correct(self) -> tuple[bool, ...]:
        """For each stimulus, whether it was found or named."""
        pairs = zip(parts_of(self.response), parts_of(self.trial.right_answer), strict=True)
        return tuple(given == right for given, right in pairs)


def parts_of(response: Response) -> Sequence[str | bool | None]:
    """One for each stimulus of its trial. None is "don't know"."""
    return [response] if isinstance(response, str | bool) else response


def trial_from_dict(fields: Mapping[str, Any]) -> ContrastTrial:
    """The inverse of `dataclasses.asdict`."""
    try:
        if "letters" in fields:
            letters = [Letter(x["name"], float(x["frequency"]), float(x["contrast"])) for x in fields["letters"]]
            return LetterTrial(tuple(letters), fields["side"])
        shown = float(fields["frequency"]), float(fields["contrast"]), fields["alternatives"]
        return DirectionTrial(*shown, fields["direction"]) if "direction" in fields else ChoiceTrial(*shown)
    except (KeyError, TypeError, ValueError):
        raise UsageError(
            "This is not a contrast trial. It needs a side, and letters with a name, frequency and contrast; "
            "or a frequency, a contrast and a number of alternatives."
        ) from None


def check_alternatives(alternatives: object) -> int:
    if not (isinstance(alternatives, Integral) and int(alternatives) >= 2):
        raise UsageError(f"A choice cannot have {alternatives!r} alternatives. Give a whole number, 2 or more.")
    return int(alternatives)
