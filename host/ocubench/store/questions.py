"""Refusals that the operator can overrule, or answer with one more fact."""

from typing import ClassVar

from ocubench.errors import OcubenchError, UsageError
from ocubench.model.subject import Subject, could_be_one_age


class Question(OcubenchError):
    """The same call goes ahead when it is given the argument that `answer` names."""

    answer: ClassVar[str]


class DifferentAge(Question):
    """The ID is known with another age, so this may be another person."""

    answer = "same_person"


class SharedSitting(Question):
    """Runs of one sitting were stored under two IDs, so they may be two people's."""

    answer = "same_person"


class SimilarSubject(Question):
    """A new ID is nearly the same as a known one, so this may be that person."""

    answer = "new_subject"


class LensInDoubt(UsageError):
    """The store cannot tell which lens an eye had on the day of a run."""


def require_one_age(person: Subject, moment: str, years: float | None) -> None:
    if not could_be_one_age(known := person.age_at(moment), years):
        raise DifferentAge(
            f"Subject {person.id} is {known:.0f} on record, not {years:.0f}. Is this the same person?",
            "if so, add --same-person; if not, give this person an ID of their own",
        )
