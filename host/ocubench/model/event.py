"""Something that was stated about a subject, a visit or a run. Events are only ever added, so stores merge by union."""

from collections.abc import Iterable
from dataclasses import dataclass

from ocubench.model.values import Json

# The fields of events, other than plain facts such as `age_years` or `eye`, and what `new` holds for each.
EPILEPSY = "epilepsy"  # The answer.
OVERTURNED = "overturned"  # The times of the answers that no longer stand.
WITHDRAWN = "withdrawn"  # True.
REINSTATED = "reinstated"  # The times of the withdrawals that no longer stand.
RETRACTED = "retracted"  # The time and field of each statement that was about somebody else.
JOINED = "joined"  # The key of the subject who is the same person.
MISTYPED = "mistyped"  # As JOINED, but the ID was a slip, and is free for somebody else.
BASELINE = "baseline_visit"  # A visit's ID, or None.
PLAN = "plan"  # Of a visit.
VACATED = "vacated"  # The segment to which a visit's runs were moved. None where it was abandoned without any.
MOVED = "segment"  # The segment that a run now belongs to.
READING = "reading"  # An imported run's labels in words, where a second reading of its row has changed them.
ERASED = "(erased)"  # Stands in place of text that named an erased subject.


@dataclass(frozen=True)
class Event:
    at: str
    field: str
    old: Json
    new: Json
    reason: str | None = None
    by: str | None = None

    def as_dict(self) -> dict[str, Json]:
        return {name: value for name, value in vars(self).items() if name != "by" or value is not None}


def in_order(events: Iterable[Event]) -> list[Event]:
    """The same order in every store, even where two sites acted in the same millisecond."""
    return sorted(events, key=lambda event: (event.at, event.field, str(event.new)))


def latest(events: Iterable[Event], field: str) -> Event | None:
    return next((event for event in reversed(in_order(events)) if event.field == field), None)


def endings(events: Iterable[Event], field: str) -> dict[str, Event]:
    """For each event that was ended by name, by its time, the first event of this field that names it."""
    return {at: event for event in reversed(in_order(events)) if event.field == field for at in event.new}
