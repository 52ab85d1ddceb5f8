"""Looking after the apparatus: the bench's daily check, or a screen's set-up and calibration."""

from typing import Literal

from ocubench.apparatus.screen.record import describe_screen
from ocubench.console.instrument_worker import InstrumentWorker
from ocubench.console.navigation import Navigation, StaleRequest
from ocubench.console.screen_worker import ScreenWorker
from ocubench.console.worker import Worker


class ApparatusActions:
    def __init__(self, navigation: Navigation, worker: Worker) -> None:
        self._navigation, self._worker = navigation, worker
        self._check_offered = False

    def offer_check_if_due(self) -> None:
        """Once each time that it falls due, and between subjects, when nobody is looking in."""
        if not self._worker.status.check_due:
            self._check_offered = False
        elif self._navigation.screen == "find" and not self._check_offered:
            self._navigation.act(self._navigation.screen_version, self.offer_check)

    def offer_check(self) -> str:
        """For a screen, its set-up takes the place of the daily check."""
        self._navigation.outcome, self._check_offered = None, True
        return "setup" if isinstance(self._worker, ScreenWorker) else "check"

    def start_check(self) -> str:
        self._navigation.require("check")  # The screen with the warning.
        assert isinstance(self._worker, InstrumentWorker)
        self._navigation.launch(self._worker.check, then="check")
        return "checking"

    def describe_screen(
        self,
        width_mm: float,
        width_px: int,
        distance_cm: float,
        gamma: float | None = None,
        white_cd_m2: float | None = None,
    ) -> None:
        monitor, self._navigation.outcome = self._monitor_in_setup(), None
        describe_screen(monitor.name, width_mm, width_px, distance_cm, gamma, white_cd_m2)
        monitor.refresh_status()

    def calibrate_screen(self, how: Literal["eye", "spotread"]) -> str:
        monitor = self._monitor_in_setup()
        self._navigation.launch(lambda operator: monitor.calibrate(how, operator), then="setup")
        return "calibrating"

    def _monitor_in_setup(self) -> ScreenWorker:
        if not isinstance(self._worker, ScreenWorker) or self._navigation.screen != "setup":
            raise StaleRequest
        return self._worker
