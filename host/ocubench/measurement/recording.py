"""A run's wire traffic, captured for support and played back through the same code. It holds no subject ID."""

import json
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ocubench import __version__
from ocubench.apparatus.bench import Bench
from ocubench.apparatus.protocol import Typed, Voice
from ocubench.definitions import run_test
from ocubench.errors import OcubenchError
from ocubench.files import private
from ocubench.instrument import Instrument
from ocubench.instrument.capture import RecordingWire, ReplayWire
from ocubench.instrument.wire import Wire
from ocubench.measurement.measuring import checked_request
from ocubench.measurement.operator import Command, Operator, Status
from ocubench.measurement.session import Session
from ocubench.model import values
from ocubench.model.request import Request
from ocubench.model.run import StoredRun
from ocubench.optics.calibration import Calibration
from ocubench.store import Store

_MAX_LINE_CHARACTERS = 1_000_000


class Heading(BaseModel):
    ocubench_recording: str  # the host's version
    simulated: bool
    run_id: str  # the trials' IDs follow from it
    request: Request
    calibration: Calibration


class _CapturedOperator(Operator):
    """What the operator does steers the run, so it is captured with the wire's traffic."""

    def __init__(self, operator: Operator, wire: Wire) -> None:
        self._operator, self._wire = operator, wire

    def update(self, status: Status) -> None:
        self._operator.update(status)

    def row_shown(self) -> None:
        self._operator.row_shown()

    def command(self) -> Command:
        return Command(self._wire.captured("command", lambda: self._operator.command().value))

    def typed(self) -> Typed | None:
        return self._wire.captured("typed", self._operator.typed)

    def takes_back_last_row(self) -> bool:
        return self._wire.captured("last row", self._operator.takes_back_last_row)


class _CapturedBench(Bench):
    """The unit was admitted before the capture began, with this calibration."""

    def __init__(self, wire: Wire, heading: Heading, voice: Voice | None = None) -> None:
        super().__init__(Instrument(wire))
        self.voice = lambda: wire.captured("spoken", voice or (lambda: None))
        self._wire, self._heading = wire, heading

    def _cleared(self, store: Store) -> Calibration:
        return self._heading.calibration

    def session(self, store: Store, request: Request, operator: Operator) -> Session:
        run_test(request.test).warm_up()  # Or the traffic would depend on how long that takes.
        session = Session(self, self.admit(store), store, request, _CapturedOperator(operator, self._wire))
        session.run_id = self._heading.run_id
        return session


def record(bench: Bench, store: Store, request: Request, operator: Operator, path: Path) -> StoredRun:
    """`measure`, with every byte written to a new file."""
    request = checked_request(store, request, bench.simulated)
    bench.admit(store)
    assert bench.calibration is not None
    request = replace(request, seed=secrets.randbits(31) if request.seed is None else request.seed)
    heading = Heading(
        ocubench_recording=__version__,
        simulated=bench.simulated,
        run_id=values.new_run_id(bench.simulated),
        request=replace(request, subject="recording", condition=None, correction=None),
        calibration=bench.calibration,
    )
    if path.exists():
        raise OcubenchError(f"{path} exists already. Name a new file for the recording.")
    instrument, session = bench.instrument, None
    try:
        with open(path, "x", encoding="utf-8", buffering=1, opener=private) as file:
            file.write(json.dumps(heading.model_dump(mode="json")) + "\n")
            captured = _CapturedBench(RecordingWire(instrument.wire, file), heading, bench.voice)
            instrument.link = captured.instrument.link  # its handshake has replaced the first one
            session = captured.session(store, request, operator)
            return session.conduct()
    finally:
        instrument.link.wire = instrument.wire
        if session is None:  # a refused request leaves no file behind
            path.unlink(missing_ok=True)


def replay(path: Path, watch: Callable[[float, str, bytes], None] = lambda *event: None) -> StoredRun:
    """The run as it went, errors included. No store is touched. `watch` gets the time, the sender and the bytes."""
    with path.open(encoding="utf-8", errors="replace") as file, Store(":memory:") as store:
        lines = iter(lambda: file.readline(_MAX_LINE_CHARACTERS), "")
        try:
            heading = Heading.model_validate_json(next(lines, ""))
        except ValidationError:
            raise OcubenchError(
                f"{path} is not a recording of this version. Make one with the --record option of a test."
            ) from None
        return _CapturedBench(ReplayWire(lines, watch), heading).session(store, heading.request, Operator()).conduct()
