"""Shows trials on the bench through a link that comes and goes. No layer above sees the firmware's states."""

from collections.abc import Callable

from ocubench.apparatus.bench.stimuli import FlickerStimuli, SceneStimuli
from ocubench.apparatus.protocol import Controls, Mishap, Reply
from ocubench.errors import Stopped
from ocubench.instrument import Instrument
from ocubench.instrument.errors import EXPLANATIONS
from ocubench.instrument.link import fault_error
from ocubench.instrument.unit import POLL_MS
from ocubench.instrument.wire import T
from ocubench.model.stimulus import Trial
from ocubench_protocol.codec import Message
from ocubench_protocol.codes import Fault, State

_SIDES = {State.LEFT: "left", State.RIGHT: "right"}
_MISHAPS = {
    State.NO_PRESS: Mishap.NO_PRESS,
    State.TOO_EARLY: Mishap.TOO_EARLY,
    State.BOTH: Mishap.BOTH,
    State.HELD: Mishap.HELD,
}
_RENEW_SCENE_MS = 20_000  # Well before the firmware's deadline ends the light.


class BenchPresenter:
    _controls: Controls

    def __init__(self, instrument: Instrument, stimuli: FlickerStimuli | SceneStimuli) -> None:
        self._instrument, self._stimuli, self.limits = instrument, stimuli, stimuli.limits
        self._scene_left_ms = 0
        self._dark = False
        self._lamps_tested = False

    def begin(self, controls: Controls) -> None:
        self._controls, self._scene_left_ms = controls, 0
        self._instrument.begin()
        if not self._lamps_tested:  # A glare test begins a run again half way, with the eye already adapted.
            self.verify_light()
            self._lamps_tested = True

    def adapt(self) -> float:
        def hold_scene() -> None:
            if self._scene_left_ms <= 0:
                self._set_scene()
            _check(self._instrument.report(POLL_MS))
            self._scene_left_ms -= POLL_MS

        self._with_reconnect(hold_scene)
        return POLL_MS / 1000

    def rest(self) -> None:
        def stay_dark() -> None:
            if not self._dark:
                self._instrument.dark()
            self._dark, self._scene_left_ms = True, 0
            _check(self._instrument.report(POLL_MS))

        self._with_reconnect(stay_dark)

    def present(self, trial: Trial, trial_id: int) -> Reply | Mishap:
        return self._with_reconnect(lambda: self._present(trial, trial_id))

    def release(self, trial_id: int) -> None:
        self._with_reconnect(lambda: self._instrument.release(trial_id))

    def verify_light(self) -> None:
        self._stimuli.test_lamps(self._instrument)

    def dark(self) -> None:
        self._instrument.try_dark()

    def _present(self, trial: Trial, trial_id: int) -> Reply | Mishap:
        instrument, controls = self._instrument, self._controls
        report = instrument.report()
        while report.trial_id == trial_id and report.state == State.SHOWING:
            report = instrument.report(POLL_MS)  # The link broke just after a press, which is still being judged.
        held = report.trial_id == trial_id and report.state in _SIDES
        if not held:
            _check(report)
            if report.trial_id:
                instrument.release(report.trial_id)
            if controls.interrupts():
                return Mishap.INTERRUPTED
            controls.link_changed(True)
            self._set_scene()
        delivered = self._stimuli.arm(instrument, trial, trial_id, held)
        announced = False
        while True:
            report = instrument.report(POLL_MS)
            if report.state in _SIDES:
                return Reply(delivered, _SIDES[report.state], report.reaction_ms, report.boot_id)
            if report.state > State.SHOWING:
                _check(report)
                return _MISHAPS.get(report.state, Mishap.INTERRUPTED)
            if controls.interrupts():
                instrument.dark()  # Polling goes on, to collect a press that came just before.
            elif self._stimuli.keyed and report.state == State.SHOWING:
                if not announced:
                    controls.row_shown()
                    announced = True
                # A row counts only if the board was showing it both before and after it was typed.
                if (typed := controls.typed()) and instrument.report().state == State.SHOWING:
                    instrument.release(trial_id)
                    return Reply(delivered, typed, None, report.boot_id)

    def _set_scene(self) -> None:
        self._dark = False
        self._stimuli.set_scene(self._instrument)
        self._scene_left_ms = _RENEW_SCENE_MS

    def _with_reconnect(self, action: Callable[[], T]) -> T:
        def disrupted() -> None:
            self._scene_left_ms, self._dark = 0, False
            self._controls.link_changed(False)

        return self._instrument.with_reconnect(action, disrupted)


def _check(report: Message) -> None:
    if report.fault == Fault.SUBJECT_STOP:
        raise Stopped(EXPLANATIONS[report.fault])
    if report.fault:
        raise fault_error(report.fault)
