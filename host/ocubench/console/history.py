"""One subject's stored visits as the operator browses them."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from ocubench.definitions.repeats import reportable
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.values import Json
from ocubench.model.visit import Measurement, Visit, is_recent
from ocubench.report.patient.history import history_charts
from ocubench.report.patient.summary import Summary, summarise_visit
from ocubench.store import Store


@dataclass(frozen=True)
class History:
    """As of one revision of the store. Every tab asks at every change, so each part is worked out once."""

    store: Store
    revision: object
    subject: str
    opened_id: str | None  # The visit that the operator chose.
    masked: bool  # Then there is no chart and no report, and only the open visit, so that its slips can be corrected.

    @cached_property
    def visits(self) -> list[tuple[Visit, list[Measurement]]]:
        """Those that have runs, excluded ones too; newest first."""
        with self.store.transaction(write=False):
            visits = {visit.id: (visit, list[Measurement]()) for visit in reversed(self.store.visits(self.subject))}
            for each in self.store.measurements(subject=self.subject):
                visits[str(each.main_run.visit_id)][1].append(each)
        return [found for found in visits.values() if found[1] and (not self.masked or is_recent(found[0].active_at))]

    @cached_property
    def shown(self) -> tuple[Visit, list[Measurement]] | None:
        """The one that was opened; or else the newest with a result, a person's before a simulated one."""

        def preference(found: tuple[Visit, list[Measurement]]) -> tuple[bool, ...]:
            visit, made = found
            finished = any(each.result is not None and not each.excluded for each in made)
            return visit.id == self.opened_id, not visit.simulated, finished

        return max(self.visits, key=preference, default=None)

    @cached_property
    def summary(self) -> Summary | None:
        """None if the visit on show has no run that counts."""
        if self.masked or not self.shown or all(each.excluded for each in reportable(self.shown[1])):
            return None
        return summarise_visit(self.store, self.shown[0], self.baseline_id)

    @cached_property
    def charts(self) -> list[dict[str, Json]]:
        return history_charts(self.store, self.shown[0], self.baseline_id) if self.shown and not self.masked else []

    @cached_property
    def baseline_id(self) -> str | None:
        """None once that visit has gone to another subject."""
        chosen = (person := self.store.subject(self.subject)) and person.baseline_visit
        with suppress(OcubenchError):
            if chosen and (visit := self.store.visit(chosen)).subject == self.subject:
                return visit.id
        return None

    def measurement_of(self, run_id: str) -> Measurement:
        for _, made in self.visits:
            for each in made:
                if any(run.id == run_id for run in each.runs):
                    return each
        raise UsageError(f"That run is no longer one of subject {self.subject}'s. Nothing was changed.")
