"""The console's worker for a screen: it serves the stimulus page, and says whether the screen may measure."""

from collections.abc import Callable
from typing import ClassVar

from ocubench.apparatus import Apparatus
from ocubench.apparatus.screen import advice
from ocubench.apparatus.screen.apparatus import NEEDS_THE_BENCH, Screen, luminances_cd_m2, require_showable_as_asked
from ocubench.apparatus.screen.calibrator import calibrate_screen, opened_meter
from ocubench.apparatus.screen.page import IDLE, Page
from ocubench.apparatus.screen.quick_match import last_match
from ocubench.apparatus.screen.record import ScreenRecord, find_screen, load_screen, name_in
from ocubench.calibration.prompts import Prompts
from ocubench.catalogue import Phrase
from ocubench.console.change_feed import ChangeFeed
from ocubench.console.instrument_status import Indicator, InstrumentStatus
from ocubench.console.web_operator import WebOperator
from ocubench.console.worker import Worker
from ocubench.definitions import TestDefinition, registered
from ocubench.definitions.formatter import ResultText
from ocubench.errors import OcubenchError
from ocubench.measurement import Command
from ocubench.model.request import Request
from ocubench.model.run import SCREEN
from ocubench.model.values import Json, local_time
from ocubench.store import Store


class ScreenWorker(Worker):
    kind = SCREEN
    must_be_watched = False  # On one laptop, the stimulus page hides the console.
    proposed_options: ClassVar = {"task": "rings"}

    def __init__(self, port: str, store: Store, feed: ChangeFeed) -> None:
        self.name = name_in(port)
        self._record = find_screen(self.name)
        self.next_test: Callable[[], Callable[[], None] | None] = lambda: None  # Returns what starts the next test.
        self.page = Page()
        self.page.show(IDLE)
        super().__init__(store, feed)

    @property
    def is_ready(self) -> bool:
        return bool(self._record and self._record.calibration)

    def view(self) -> dict[str, Json]:
        record, window = self._record, self.page.window
        return {
            "name": self.name,
            "link": self.page.link,
            "page_fills_screen": bool(window and window.visible and window.full),
            "record": record and advice.as_dict(record),
            "steady_light": str(advice.STEADY_LIGHT),
            "tests": [test.name for test in registered() if self.can_show(test)],
            "needs_the_bench": NEEDS_THE_BENCH,
        }

    def can_show(self, test: TestDefinition) -> bool:
        return not test.flickers

    def choices_of(self, option: str) -> dict[Json, str] | None:
        if option != "luminance_cd_m2":
            return None
        known = luminances_cd_m2(self._record) if self._record and self.is_ready else []
        return {level: f"{level:g} cd/m²" for level in known} or {None: "Half of white"}

    def require_possible(self, request: Request) -> None:
        require_showable_as_asked(self._record, request)

    def refresh_status(self, afresh: bool = False) -> None:
        """A command may have changed the screen's record meanwhile."""
        before, self._record = self._record, find_screen(self.name)
        self._publish(self._status_of(self._record))
        if self._record != before:
            self._feed.announce()

    def forget_ending(self) -> None:
        """The next subject must not find the last one's result on the page."""
        self.page.ending = self.page.ending and IDLE

    # For jobs only

    def apparatus(self) -> Apparatus:
        self.forget_ending()
        return Screen(self.name, self.page)

    def calibrate(self, how: str, operator: WebOperator) -> ResultText:
        self.page.ending = IDLE  # In case the program fails.
        self.page.must_stop = lambda: operator.command() is Command.STOP
        try:
            with opened_meter(how, Prompts(present=False)) as meter:
                calibrate_screen(load_screen(self.name), self.page, meter, operator.note)
            return ResultText("reliable", "Calibrated")
        except OcubenchError as error:
            self.page.end("Not calibrated", error.args[0])
            raise
        finally:
            self.page.must_stop = None

    def _idle(self) -> None:
        """Someone who measures their own eyes goes from test to test without leaving the stimulus page."""
        super()._idle()
        if ending := self.page.ending:
            if (start := self.next_test()) is None:
                self.page.keep(ending)
            elif self.page.hold(ending.model_copy(update={"below": [*ending.below, Phrase("run.next")], "asks": True})):
                start()

    def _disconnect(self) -> None:
        self.page.close("Finished", "The console has been closed.")

    def _status_of(self, record: ScreenRecord | None) -> InstrumentStatus:
        if record is None or record.calibration is None:
            problem = f"Screen {self.name} is not {'calibrated' if record else 'set up'}, so it measures nobody."
            cannot, none = Indicator("Cannot measure", "bad"), Indicator("None", "bad")
            return InstrumentStatus(cannot, Indicator("Not done yet", "warn"), none, f"{problem} Set it up (F4).")
        page = Indicator("Ready", "good") if self.page.window else Indicator("Page not open", "warn")
        how = advice.CALIBRATED[record.calibration.kind].capitalize()
        calibration = f"{how}, {record.calibration.made.astimezone():%Y-%m-%d}"
        return InstrumentStatus(page, self._match_of(record), Indicator(calibration, "good"))

    def _match_of(self, record: ScreenRecord) -> Indicator:
        if (last := last_match(record, self._store)) is None:
            return Indicator("Before the first test")
        when = local_time(last.checked_at)
        passed = last.result["verdict"] == "passed"
        return Indicator(f"Passed {when}", "good") if passed else Indicator(f"Failed {when}", "bad")
