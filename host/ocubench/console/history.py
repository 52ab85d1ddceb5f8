"""One subject's stored visits as the operator browses them."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ocubench.definitions.repeats import reportable
from ocubench.errors import OcubenchError, UsageError
from ocubench.model.values import Json
from ocubench.model.visit import Measurement, Visit, is_recent
from ocubench.report.patient.history import history_charts
from ocubench.report.patient.summary import Summary, summarise_visit
from ocubench.store import Store

T = TypeVar("T")


class History:
    def __init__(self, store: Store, subject: str, masked: bool = False) -> None:
        """A masked operator gets no chart and no report, and only the open visit, whose slips are theirs to correct."""
        self._store, self.subject, self.masked = store, subject, masked
        self.visit_id: str | None = None  # The one that the operator opened.
        self._cache: dict[str, tuple[object, Json]] = {}

    def visits(self) -> list[tuple[Visit, list[Measurement]]]:
        """Those that have runs, excluded ones too; newest first."""
        return self._cached("visits", self._read_visits)

    def shown(self) -> tuple[Visit, list[Measurement]] | None:
        """The one that was opened; or else the newest with a result, a person's before a simulated one."""

        def preference(found: tuple[Visit, list[Measurement]]) -> tuple[bool, ...]:
            visit, made = found
            finished = any(each.result is not None and not each.excluded for each in made)
            return visit.id == self.visit_id, not visit.simulated, finished

        return max(self.visits(), key=preference, default=None)

    def summary(self) -> Summary | None:
        """None if the visit on show has no run that counts."""
        if self.masked or not (shown := self.shown()) or all(each.excluded for each in reportable(shown[1])):
            return None
        return self._cached("summary", lambda: summarise_visit(self._store, shown[0], self.baseline_id))

    def charts(self) -> list[dict[str, Json]]:
        shown = None if self.masked else self.shown()
        return self._cached("charts", lambda: history_charts(self._store, shown[0], self.baseline_id)) if shown else []

    @property
    def baseline_id(self) -> str | None:
        """None once that visit has gone to another subject."""
        chosen = (person := self._store.subject(self.subject)) and person.baseline_visit
        with suppress(OcubenchError):
            if chosen and (visit := self._store.visit(chosen)).subject == self.subject:
                return visit.id
        return None

    def measurement_of(self, run_id: str) -> Measurement:
        for _, made in self._read_visits():
            for each in made:
                if any(run.id == run_id for run in each.runs):
                    return each
        raise UsageError(f"That run is no longer one of subject {self.subject}'s. Nothing was changed.")

    def _read_visits(self) -> list[tuple[Visit, list[Measurement]]]:
        with self._store.transaction(write=False):
            visits = {visit.id: (visit, list[Measurement]()) for visit in reversed(self._store.visits(self.subject))}
            for each in self._store.measurements(subject=self.subject):
                visits[str(each.main_run.visit_id)][1].append(each)
        return [found for found in visits.values() if found[1] and (not self.masked or is_recent(found[0].active_at))]

    def _cached(self, name: str, compute: Callable[[], T]) -> T:
        """Every tab asks at every change, and a summary can take a second."""
        key = (self._store.revision(), self.visit_id)
        if name not in self._cache or self._cache[name][0] != key:
            self._cache[name] = key, compute()
        return self._cache[name][1]
