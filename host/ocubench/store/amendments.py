"""Writes one operator's change: to runs' labels, or to a visit's facts. Each run that it affects gets a note."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection

from ocubench.model.event import Event
from ocubench.model.run import StoredRun
from ocubench.model.values import Json
from ocubench.model.visit import Visit
from ocubench.store.rows import events, people, projection, runs, segments, visits

FROM_DETAILS = "from the subject's details"  # The reason of a fact that was stated, rather than corrected.
_NOTED = ("age_years", "lens", "acuity_logmar", "diagnosis")


@dataclass(frozen=True)
class Amendments:
    connection: Connection
    reason: str
    by: str

    def amend(self, run: StoredRun, changes: Mapping[str, Json]) -> None:
        before = run.as_dict()
        self.note(run.id, {name: (before[name], new) for name, new in changes.items()})
        projection.refresh_runs(self.connection, [run.id])
        (key,) = self.connection.execute("SELECT person FROM placed_runs WHERE id = ?", (run.id,)).fetchone()
        projection.refresh_people(self.connection, [key])

    def note(self, run_id: str, changes: Mapping[str, tuple[Json, Json]]) -> None:
        at = events.next_time(self.connection, [run_id])
        noted = [Event(at, name, old, new, self.reason, self.by) for name, (old, new) in changes.items() if old != new]
        events.add(self.connection, run_id, noted)

    def state_facts(self, visit: Visit, facts: Mapping[str, Json]) -> None:
        """Every segment of the visit gets them, or it would fall apart."""
        found = segments.of_visit(self.connection, visit.id)
        person = people.by_key(self.connection, found[0].subject)
        at = people.next_time(self.connection, person.key)
        stated = [Event(at, name, getattr(visit.facts, name), new, self.reason, self.by) for name, new in facts.items()]
        for segment in found:
            events.add(self.connection, segment.id, stated)
        projection.refresh_people(self.connection, [person.key])

    def state_and_note(self, visit: Visit, facts: Mapping[str, Json]) -> None:
        """The visit may have become part of another since it was read, by facts that were stated of that one."""
        [visit] = visits.of_segment(self.connection, visit.id)
        with self.noting_facts(visit.id):
            self.state_facts(visit, facts)

    @contextmanager
    def noting_facts(self, visit_id: str | None) -> Iterator[None]:
        """Each run of the visit notes how the block has changed its facts, wherever the run is by then."""
        before = list(runs.where(self.connection, "visit = ?", visit_id))
        yield
        for old in before:
            new = runs.by_id(self.connection, old.id)
            self.note(old.id, {name: (getattr(old, name), getattr(new, name)) for name in _NOTED})
