"""Which screen is on show, and who may leave it. UI state lives on the server, so all tabs match."""

import threading
from collections.abc import Callable

from ocubench.console.change_feed import ChangeFeed
from ocubench.console.web_operator import WebOperator
from ocubench.console.wording import explained
from ocubench.console.worker import Worker
from ocubench.definitions.formatter import ResultText, not_finished

Action = Callable[..., str | None]  # It returns the screen to show next, or None for the same one afresh.


class StaleRequest(Exception):
    """The action was made on a screen that is gone: a second click, or another tab that was quicker."""


class Navigation:
    def __init__(self, screen: str, worker: Worker, feed: ChangeFeed, before_action: Callable[[], None]) -> None:
        self._worker, self._feed, self._before_action = worker, feed, before_action
        self.lock = threading.RLock()
        self.screen, self.screen_version = screen, 0
        self.notice: str | None = None  # Stays until the next action.
        self.operator: WebOperator | None = None  # Set while a test, a check or a calibration runs.
        self.outcome: ResultText | None = None  # Of a check, a calibration, or a test that ended without a result.

    def act(self, screen_version: int | None, action: Action) -> None:
        """Each screen can be left once, and that of a job only by the job's end."""
        with self.lock:
            self._before_action()
            if screen_version != self.screen_version or self.operator:
                raise StaleRequest
            self.notice = None
            self.show(action() or self.screen)

    def add_notice(self, words: str) -> None:
        self.notice = f"{self.notice} {words}" if self.notice else words

    def require(self, *screens: str) -> None:
        if self.screen not in screens:
            raise StaleRequest

    def show(self, screen: str) -> None:
        self.screen, self.screen_version = screen, self.screen_version + 1
        self._feed.announce()

    def launch(self, job: Callable[[WebOperator], ResultText | None], then: str) -> None:
        """Run a job on the worker's thread. When it ends, its outcome is shown on the screen `then`."""
        self.operator = operator = WebOperator(self._feed, self._worker.must_be_watched)

        def run() -> None:
            try:
                outcome = job(operator)
            except Exception as error:  # Whatever it is, the page must leave the job's screen.
                outcome = not_finished(explained(error))
            self._worker.refresh_status(afresh=True)
            with self.lock:
                self.outcome, self.operator = outcome, None
                self.show(then)

        self._worker.submit(run)
