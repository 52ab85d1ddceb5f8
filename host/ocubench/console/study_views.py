"""What a study's protocol adds to the first two screens: who is due, and which visit this is."""

from ocubench.console.wording import explained
from ocubench.console.worker import Worker
from ocubench.errors import UsageError
from ocubench.measurement.plan import FixedPlan
from ocubench.measurement.visit import PlannedVisit
from ocubench.model.values import Json, today
from ocubench.store import Store
from ocubench.study.progress import subject_progress
from ocubench.study.protocol import Protocol
from ocubench.study.roster import Roster

LISTED_AT_MOST = 200


class StudyViews:
    def __init__(self, store: Store, protocol: Protocol) -> None:
        self._store, self._protocol = store, protocol
        self.visit_names = [visit.name for visit in protocol.visits]

    def overview(self, worker: Worker) -> dict[str, Json]:
        """The page asks for `due` whenever this changes, so that typing an ID never waits for a large study's list."""
        return {
            "name": self._protocol.name,
            "site": self._protocol.site,
            "impossible": self._impossible(worker),
            "as_of": (self._store.revision(), str(today()), worker.simulated),
        }

    def due(self, simulated: bool) -> dict[str, Json]:
        """The list begins with the visits whose windows close first."""
        roster = Roster(self._store, self._protocol)
        waiting = list(roster.waiting(simulated))
        waiting.sort(key=lambda row: (row[1].window is None, row[1].window and row[1].window[1]))
        return {
            "waiting": [{"subject": subject, **visit.as_dict()} for subject, visit in waiting[:LISTED_AT_MOST]],
            "more": max(len(waiting) - LISTED_AT_MOST, 0),
            "renaming": roster.renaming(),
        }

    def planning(
        self, subject: str, simulated: bool, taken_up: PlannedVisit | None, chosen: str | None
    ) -> dict[str, Json]:
        found = subject_progress(self._store, self._protocol, subject, simulated)
        under_way = taken_up and isinstance(taken_up.plan, FixedPlan) and taken_up.plan.condition
        offered = found.next_visit(under_way or None)
        return {**found.as_dict(), "name": self._protocol.name, "offered": chosen or (offered and offered.visit)}

    def _impossible(self, worker: Worker) -> str | None:
        """Said before anybody is seated."""
        for name, measurement in self._protocol.measurements.items():
            try:
                worker.require_possible(measurement.request("anyone", self._protocol.eyes[0]))
            except UsageError as error:
                return f"The protocol's measurement {name} cannot be made here. {explained(error)}"
        return None
