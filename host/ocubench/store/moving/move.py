"""What a move concerns, as the store stands before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

from ocubench.model import event, values
from ocubench.model.event import Event
from ocubench.model.facts import LENS_FACTS
from ocubench.model.run import StoredRun
from ocubench.model.segment import Segment
from ocubench.model.subject import Subject
from ocubench.model.visit import Visit
from ocubench.store import subjects
from ocubench.store.retracting import stated_beside
from ocubench.store.rows import runs, segments, visits


@dataclass(frozen=True)
class Move:
    source: Subject  # The wrong person.
    target: Subject  # The right one.
    visit: Visit  # The source's.
    moved: Sequence[StoredRun]
    staying: Sequence[StoredRun]  # The visit's other runs.
    vacated: Sequence[Segment]  # Those of the visit that the move leaves without runs.
    kept: Sequence[Segment]  # The others.
    joined: Sequence[Visit]  # The target's own visits in that sitting.
    own_runs_of_target: Sequence[StoredRun]  # In those visits, without any that came from the source.
    stated_of_target: Sequence[Event]  # In that sitting, but outside those visits.
    spares_target: bool  # A simulated run never changes a person's record.

    @classmethod
    def of(
        cls, connection: Connection, moved: Sequence[StoredRun], visit: Visit, source: Subject, target: Subject
    ) -> Self:
        moved_ids = [run.id for run in moved]
        staying = [run for run in runs.where(connection, "visit = ?", visit.id) if run.id not in moved_ids]
        of_visit = segments.of_visit(connection, visit.id)
        vacated = _segments_of_only(connection, moved_ids) if staying else of_visit
        of_target = visits.where(connection, "person = ? AND simulated = ?", target.key, visit.simulated)
        joined = [other for other in of_target if other.day == visit.day and visit.includes(other.started_at)]
        theirs = [run for other in joined for run in runs.where(connection, "visit = ?", other.id)]
        return cls(
            source=source,
            target=target,
            visit=visit,
            moved=moved,
            staying=staying,
            vacated=vacated,
            kept=[each for each in of_visit if each not in vacated],
            joined=joined,
            own_runs_of_target=[run for run in theirs if moved_from(run) != source.id],
            stated_of_target=stated_beside(connection, target, visit),
            spares_target=visit.simulated and subjects.is_person(connection, target),
        )

    @property
    def changed_lenses(self) -> list[str]:
        """Those that differ between the target's visits in that sitting: there was surgery in between."""
        return [name for name in LENS_FACTS if len({getattr(each.facts, name) for each in self.joined} - {None}) > 1]

    @property
    def both_were_there(self) -> bool:
        """Runs that stay are the source's own, unless the ID may be a slip that is being emptied from its first run."""
        if not self.staying:
            return False
        has_other_visits = self.source.run_count > len(self.moved) + len(self.staying)
        came_first = min(run.started_at for run in self.staying) < min(run.started_at for run in self.moved)
        return has_other_visits or came_first or bool(self.joined or self.stated_of_target)

    @property
    def is_return(self) -> bool:
        """Whether the target had some of these runs before."""
        return any(each.old in (self.target.id, *self.target.former_ids) for each in moves_of(self.moved))


def moves_of(moved: Sequence[StoredRun]) -> list[Event]:
    """The runs' notes of each time that they were given to another subject."""
    return [each for run in moved for each in run.amendments if each.field == "subject"]


def moved_from(run: StoredRun) -> str | None:
    last = event.latest(run.amendments, "subject")
    return last.old if last else None


def _segments_of_only(connection: Connection, run_ids: list[str]) -> list[Segment]:
    """Those that hold some of these runs, and no other."""
    with_runs = "SELECT segment FROM runs WHERE id IN (SELECT value FROM json_each(?1))"
    with_others = "SELECT 1 FROM runs WHERE segment = segments.id AND runs.id NOT IN (SELECT value FROM json_each(?1))"
    return segments.where(connection, f"id IN ({with_runs}) AND NOT EXISTS ({with_others})", values.to_json(run_ids))
