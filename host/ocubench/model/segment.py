"""How visits follow from what is stored.

A segment is a stretch of a sitting, as one store recorded it under one ID. Segments never change hands, so stores can
simply pool them. A visit is all of a person's segments that belong to one sitting: usually just one, but more after a
join, a moved run or an import.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import FACTS, Facts
from ocubench.model.subject import LASTING_FACTS
from ocubench.model.values import Json
from ocubench.model.visit import IDLE_LIMIT, Visit


@dataclass(frozen=True)
class Segment:
    id: str
    subject: str  # A key.
    simulated: bool
    started_at: str
    active_at: str
    ordered_at: str
    day: str | None  # On the site's calendar. None where a file gave no date.
    timed: bool  # False where a file gave no time of day.
    first_facts: Facts
    stated: bool  # Whether a file stated those facts. Otherwise they were taken over from the subject.
    events: Sequence[Event] = ()

    @property
    def facts(self) -> Facts:
        changes = {each.field: each.new for each in event.in_order(self.events) if each.field in FACTS}
        return replace(self.first_facts, **changes) if changes else self.first_facts

    def statements(self) -> Iterator[Event]:
        """What it says of the subject. A later correction of its facts counts as of its own day.

        An event with no reason stands for a correction from before format 3, which was about one run alone.
        """
        if self.day is None:
            return
        if self.stated:
            known = self.first_facts.known()
            yield from (Event(self.started_at, name, None, known[name]) for name in LASTING_FACTS if name in known)
        over_at = values.timestamp(datetime.fromisoformat(self.active_at) + IDLE_LIMIT)
        changes = event.in_order(self.events)
        at_first = {each.field: each.old for each in reversed(changes)}
        for each in {each.field: each for each in changes}.values():
            # A slip that was typed into an empty field, and cleared again, says nothing.
            is_cleared_slip = each.new is None and at_first[each.field] is None and not self.stated
            if each.field in LASTING_FACTS and each.reason and not is_cleared_slip:
                yield replace(each, at=min(each.at, over_at))

    def is_near(self, other: "Segment") -> bool:
        return (
            (self.simulated, self.timed) == (other.simulated, other.timed)
            and (self.timed or self.day == other.day)
            and values.elapsed(self.active_at, other.started_at) <= IDLE_LIMIT
            and values.elapsed(other.active_at, self.started_at) <= IDLE_LIMIT
        )

    def continues(self, other: "Segment") -> bool:
        """Another lens means that there was surgery in between, so that is another visit."""
        return self.is_near(other) and self.facts.same_lenses(other.facts) and self.facts.same_age(other.facts)

    def merged_with(self, later: "Segment") -> "Segment":
        return replace(
            self,
            started_at=min(self.started_at, later.started_at),
            active_at=max(self.active_at, later.active_at),
            first_facts=later.facts.updated(self.facts),
            events=(),
        )


def sittings(segments: Iterable[Segment]) -> list[list[Segment]]:
    """One person's segments, grouped by visit, oldest first. The first of each group names the visit."""
    groups: list[list[Segment]] = []
    wholes: list[Segment] = []
    for segment in sorted(segments, key=lambda each: (each.started_at, each.id)):
        found = next((at for at in reversed(range(len(groups))) if wholes[at].continues(segment)), None)
        if found is None:
            groups.append([segment])
            wholes.append(segment)
        else:
            groups[found].append(segment)
            wholes[found] = wholes[found].merged_with(segment)
    return sorted((sorted(group, key=_order) for group in groups), key=lambda group: _order(group[0]))


def _order(segment: Segment) -> tuple[str, str]:
    return segment.ordered_at, segment.id


def with_lasting_implants(visits: Iterable[Visit]) -> list[Visit]:
    """An implant stays one, so a later visit that states no lens for that eye has it too. Files often leave it out."""
    last_stated: dict[tuple[bool, str], str] = {}
    found = []
    for visit in sorted(visits, key=lambda each: each.started_at):
        for name in ("lens_left", "lens_right") if visit.day else ():
            if lens := getattr(visit.facts, name):
                last_stated[visit.simulated, name] = lens
            elif last_stated.get((visit.simulated, name)) == "implant":
                implant: dict[str, Json] = {name: "implant"}
                visit = replace(visit, facts=replace(visit.facts, **implant))
        found.append(visit)
    return found


def visit_of(sitting: Sequence[Segment], subject: str) -> Visit:
    whole = first = sitting[0]
    for segment in sitting[1:]:
        whole = whole.merged_with(segment)
    planned = event.latest((each for segment in sitting for each in segment.events), event.PLAN)
    day = date.fromisoformat(first.day) if first.day else None
    plan = planned.new if planned else None
    return Visit(first.id, subject, first.simulated, whole.started_at, whole.active_at, day, whole.facts, plan)
