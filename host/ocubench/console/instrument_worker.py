"""The console's worker for the bench: it connects, polls the unit's status, and makes the daily check."""

import time
from collections.abc import Callable

from ocubench.apparatus import Apparatus, bench
from ocubench.apparatus.bench.stimuli import SceneStimuli
from ocubench.calibration.check import Outcome, daily_check
from ocubench.calibration.clearance import cleared
from ocubench.console.change_feed import ChangeFeed
from ocubench.console.instrument_status import SELF_CHECK, Indicator, InstrumentStatus, status_of
from ocubench.console.web_operator import WebOperator
from ocubench.console.wording import CALL_SOMEONE, explained
from ocubench.console.worker import Worker
from ocubench.definitions import RunTest, definition_of
from ocubench.definitions.formatter import ResultText
from ocubench.instrument import Instrument, connect
from ocubench.instrument.errors import Disrupted, WrongFirmware
from ocubench.instrument.wire import SerialWire, Wire
from ocubench.measurement import Command, Stopped
from ocubench.model.request import Request
from ocubench.model.stimulus import Scenes
from ocubench.optics.calibration import Calibration
from ocubench.store import Store
from ocubench.virtual.bench import Bench

STATUS_HOLDS_S = 60.0  # the day changes, and other programs write to the store


class _StoppableWire(SerialWire):
    """The daily check asks no operator, so it is stopped here, between two transfers."""

    must_stop: Callable[[], bool] | None = None

    def read(self) -> bytes:
        if self.must_stop and self.must_stop():
            self.must_stop = None
            raise Stopped("The check was stopped, and says nothing about the unit.")
        return super().read()


class InstrumentWorker(Worker):
    def __init__(self, port: str | None, store: Store, feed: ChangeFeed) -> None:
        self._port, self._status_until_s = port, 0.0
        self._instrument: Instrument | None = None
        self._virtual_wire: Wire | None = None
        self._calibration: Calibration | None = None  # Known while the unit may measure.
        super().__init__(store, feed)

    @property
    def bench(self) -> Bench | None:
        return self._virtual_wire.bench if self._virtual_wire else None

    @property
    def simulated(self) -> bool:
        return self.status.simulated or (self._port or "").startswith("virtual://")

    def require_possible(self, request: Request) -> None:
        definition, calibration = definition_of(request.test), self._calibration
        stimulus = definition.stimulus(request) if calibration and isinstance(definition, RunTest) else None
        if calibration and isinstance(stimulus, Scenes):
            SceneStimuli(stimulus, calibration)

    # For jobs only

    def apparatus(self) -> Apparatus:
        return bench.Bench(self.instrument())

    def instrument(self) -> Instrument:
        self._instrument = self._instrument or connect(self._port, open_wire=self._open_wire)
        return self._instrument

    def check(self, operator: WebOperator) -> ResultText:
        found = self._daily_check(operator.note, lambda: operator.command() is not Command.GO)
        remarks = [found.reason or "Every light is as it was at calibration."]
        if found.passed:
            return ResultText("reliable", "Passed", remarks=remarks)
        return ResultText("unreliable", "Failed", remarks=remarks)

    def _daily_check(self, say: Callable[[str], None], must_stop: Callable[[], bool]) -> Outcome:
        instrument = self.instrument()
        wire = instrument.wire
        assert isinstance(wire, _StoppableWire)
        wire.must_stop = must_stop
        try:
            return daily_check(instrument, self._store, say)
        finally:
            wire.must_stop = None
            instrument.dark()

    def refresh_status(self, afresh: bool = False) -> None:
        status = self.status
        try:
            self.instrument().report()
            if afresh or time.monotonic() > self._status_until_s:
                status = status_of(self.instrument(), self._store)
                if status.simulated and status.check_due and not status.problem:
                    status = self._check_unasked()
                self._calibration = None if status.problem else cleared(self.instrument(), self._store)
                self._status_until_s = time.monotonic() + STATUS_HOLDS_S
        except Exception as error:  # whatever it is, the page must say so, and the next try may succeed
            status, self._status_until_s = self._status_after(error), 0.0
            self._disconnect()
        self._publish(status)

    def _status_after(self, error: Exception) -> InstrumentStatus:
        if isinstance(error, WrongFirmware):
            unit, advice = "Wrong firmware", CALL_SOMEONE
        elif self._instrument and not isinstance(error, Disrupted):
            unit, advice = "Cannot measure", CALL_SOMEONE
        else:
            unit, advice = "Not connected", f"See that the unit is plugged in. If this stays, {CALL_SOMEONE.lower()}"
        return InstrumentStatus(Indicator(unit, "bad"), problem=f"{explained(error)} {advice}")

    def _check_unasked(self) -> InstrumentStatus:
        """A virtual bench shines on nobody, so it checks itself, at full speed. The seat stays dark meanwhile."""
        assert self.bench
        self._publish(SELF_CHECK)
        with self.bench.unpaced():
            self._daily_check(lambda text: None, lambda: self._closing)
        return status_of(self.instrument(), self._store)

    def _disconnect(self) -> None:
        if self._instrument:
            self._instrument.close()
        self._instrument = None

    def _open_wire(self, name: str) -> Wire:
        """A virtual bench lasts as long as the console, as a real one would. Opening it anew would build another."""
        if self._virtual_wire:
            self._virtual_wire.reopen()
            return self._virtual_wire
        wire = _StoppableWire(name)
        self._virtual_wire = wire if wire.bench else None
        return wire
