"""A person, and how their state follows from their events. No name and no date of birth is kept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import Facts
from ocubench.model.values import Json

YEAR = timedelta(days=365.25)
# Ages are stated in whole years, and people round them. Past this, two ages suggest two people.
SAME_AGE_YEARS = 2.0
LASTING_FACTS = ("age_years", "lens_left", "lens_right")  # Those that each new visit takes from the subject.


@dataclass(frozen=True)
class Subject:
    id: str  # The label that people type.
    key: str = ""  # The identity, which is the same in every store. Empty until the subject is stored.
    former_ids: Sequence[str] = ()  # Those that were joined into this one.
    stated_age_years: float | None = None
    age_stated_at: str | None = None
    lens_left: str | None = None
    lens_right: str | None = None
    run_count: int = 0
    last_run_at: str | None = None
    last_day: str | None = None  # Of the latest visit that has runs.
    epilepsy: str | None = None  # A yes or an unsure that stands; otherwise "no", or None if never asked.
    withdrawn_at: str | None = None  # What was measured is kept.
    withdrawal_reason: str | None = None
    language: str | None = None
    baseline_visit: str | None = None

    @property
    def age_years(self) -> float | None:
        return self.age_at(values.timestamp())

    @property
    def barred_from_flicker(self) -> bool:
        return self.epilepsy not in (None, "no")

    def age_at(self, moment: str) -> float | None:
        if self.stated_age_years is None or self.age_stated_at is None:
            return None
        years = round(self.stated_age_years + values.elapsed(self.age_stated_at, moment) / YEAR, 1)
        return years if 0 <= years <= values.MAX_AGE_YEARS else None

    def facts_at(self, moment: str) -> Facts:
        """What a visit that begins then takes over."""
        return Facts(self.age_at(moment), self.lens_left, self.lens_right)

    def lens(self, eye: str) -> str | None:
        return Facts(None, self.lens_left, self.lens_right).of_eye("lens", eye)


def could_be_one_age(one_years: float | None, other_years: float | None) -> bool:
    return one_years is None or other_years is None or abs(one_years - other_years) <= SAME_AGE_YEARS


@dataclass(frozen=True)
class EpilepsyAnswer:
    at: str
    answer: str
    overturned_at: str | None = None
    overturned_by: str | None = None
    reason: str | None = None


def epilepsy_answers(events: Sequence[Event]) -> list[EpilepsyAnswer]:
    """Oldest first, each with its overturning."""
    ended = event.endings(events, event.OVERTURNED)
    answers = {(each.at, each.new) for each in events if each.field == event.EPILEPSY}
    return [
        EpilepsyAnswer(at, answer, *((end.at, end.by, end.reason) if (end := ended.get(at)) else ()))
        for at, answer in sorted(answers)
    ]


def standing_warnings(events: Sequence[Event]) -> list[Event]:
    """Each yes, unsure and withdrawal that nothing has ended by name. So no clock and no merge can undo one."""
    ended = {
        event.EPILEPSY: event.endings(events, event.OVERTURNED),
        event.WITHDRAWN: event.endings(events, event.REINSTATED),
    }
    warnings = (each for each in events if each.field in ended and each.new != "no")
    return event.in_order(each for each in warnings if each.at not in ended[each.field])


def without_retracted(events: Sequence[Event]) -> list[Event]:
    retracted = {(at, field) for each in events if each.field == event.RETRACTED for at, field in each.new}
    return [each for each in events if (each.at, each.field) not in retracted]


def state_of(events: Sequence[Event]) -> dict[str, Json]:
    """The fields of a `Subject` that follow from events, in whatever order those are given."""
    last = {each.field: each for each in event.in_order(events)}
    state = {name: last[name].new for name in ("lens_left", "lens_right", "language", event.BASELINE) if name in last}
    if age := last.get("age_years"):
        state |= {"stated_age_years": age.new, "age_stated_at": age.at}
    warnings = standing_warnings(events)
    if event.EPILEPSY in last:
        standing = {each.new for each in warnings}
        state["epilepsy"] = next((answer for answer in ("yes", "unsure") if answer in standing), "no")
    if withdrawal := next((each for each in warnings if each.field == event.WITHDRAWN), None):
        state |= {"withdrawn_at": withdrawal.at, "withdrawal_reason": withdrawal.reason}
    return state


@dataclass(frozen=True)
class Identities:
    """Which subjects are one person."""

    people: dict[str, str]  # From the key of each subject in a join to the key that stays.
    mistyped: set[str]  # Keys whose ID no longer leads to the person.

    @classmethod
    def of(cls, joins: Iterable[tuple[str, Event]], labels: Mapping[str, str]) -> "Identities":
        """`joins` are JOINED and MISTYPED events with the keys that own them. `labels` gives each key's ID."""
        groups: dict[str, list[str]] = {}  # The first of a group is the key that stays.
        mistyped: set[str] = set()
        for owner, join in sorted(joins, key=lambda each: (each[1].at, each[0], each[1].new)):
            gone, kept = (groups.setdefault(key, [key]) for key in (owner, join.new))
            if gone is kept:
                continue
            if join.field == event.MISTYPED:
                if labels.get(gone[0]) != labels.get(owner):  # Another site has said who this was, and said it first.
                    continue
                mistyped.update(key for key in gone if labels.get(key) == labels.get(owner))
            kept += gone
            groups.update(dict.fromkeys(gone, kept))
        return cls({key: group[0] for key, group in groups.items()}, mistyped)

    def person(self, key: str) -> str:
        return self.people.get(key, key)
