"""The one thread that talks to the apparatus: it keeps its status up to date, and does one job at a time."""

import queue
import threading
from collections.abc import Callable
from typing import ClassVar

from ocubench.apparatus import Apparatus
from ocubench.console.change_feed import ChangeFeed
from ocubench.console.instrument_status import InstrumentStatus
from ocubench.console.wording import explained
from ocubench.definitions import TestDefinition, run_tests
from ocubench.model.request import Request
from ocubench.model.run import BENCH
from ocubench.model.values import Json
from ocubench.store import Store
from ocubench.virtual.bench import Bench

IDLE_S = 1.0


class Worker:
    """A subclass sets up its own fields first, because the thread starts here."""

    kind = BENCH
    must_be_watched = True  # A job pauses while no page is in view.
    proposed_options: ClassVar[dict[str, Json]] = {}  # For a new subject.

    def __init__(self, store: Store, feed: ChangeFeed) -> None:
        self._store, self._feed = store, feed
        self.status = InstrumentStatus()
        self._closing = False
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        for job in (self.refresh_status, *(test.warm_up for test in run_tests())):
            self.submit(job)
        self._thread = threading.Thread(target=self._work, name="worker", daemon=True)
        self._thread.start()

    @property
    def bench(self) -> Bench | None:
        """The virtual bench, if that is the apparatus."""
        return None

    @property
    def simulated(self) -> bool:
        return False

    def can_show(self, test: TestDefinition) -> bool:
        return True

    def choices_of(self, option: str) -> dict[Json, str] | None:
        """The only values of an option that it allows, with their names; or None, if it allows any."""
        return None

    def require_possible(self, request: Request) -> None:
        """Refuses what the apparatus is known not to show."""

    def submit(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def close(self) -> None:
        self._closing = True
        self._jobs.put(None)
        self._thread.join(timeout=5)  # a unit that is left alone goes dark by itself

    # For jobs only

    def apparatus(self) -> Apparatus:
        raise NotImplementedError

    def refresh_status(self, afresh: bool = False) -> None:
        raise NotImplementedError

    def _idle(self) -> None:
        self.refresh_status()

    def _disconnect(self) -> None:
        raise NotImplementedError

    def _publish(self, status: InstrumentStatus) -> None:
        if status != self.status:
            self.status = status
            self._feed.announce()

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=IDLE_S)
            except queue.Empty:
                job = self._idle
            if job is None:
                return self._disconnect()
            try:
                job()
            except Exception as error:  # without this thread the page would wait for ever
                explained(error)
