"""The course of a run: adaptation, practice, trials, result."""

import time
import zlib
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace

from ocubench.apparatus import Apparatus, FlickerClearance, Provenance
from ocubench.apparatus.protocol import UNDO
from ocubench.calibration.lamp_test import LampFailed
from ocubench.catalogue import Phrase
from ocubench.definitions import run_test
from ocubench.errors import OcubenchError, Stopped
from ocubench.measurement.ending import finished_words, stopped_words
from ocubench.measurement.operator import Operator, Stage, Status
from ocubench.measurement.trial_loop import TrialLoop
from ocubench.measurement.warming import begin_warm_up
from ocubench.model import values
from ocubench.model.request import Request
from ocubench.model.run import Parent, RunHeader, StoredRun, TrialRecord
from ocubench.model.stimulus import READAPTATION_S, Trial, trial_fields
from ocubench.store import Store
from ocubench_protocol.messages import MAX_ID

RESUME_COMMAND = "ocubench resume"
PRACTICE_ROUNDS = 2
_LOADING_S = 0.4  # Enough to load code that was compiled before.
_UNNOTICED_S = 1.5  # A longer wait is explained to the operator.


class Session:
    """Making one refuses a request that cannot be met, and lights and stores nothing."""

    def __init__(
        self,
        apparatus: Apparatus,
        provenance: Provenance,
        store: Store,
        request: Request,
        operator: Operator,
        parent: Parent | None = None,
    ) -> None:
        self._definition = definition = run_test(request.test)
        self._request = request = definition.completed(request)
        self._store, self._operator, self._parent = store, operator, parent
        clearance = FlickerClearance(store, request.subject, request.epilepsy, apparatus.simulated)
        needed = clearance if definition.flickers else None
        self._stimulus = replace(definition.stimulus(request), language=request.language)
        self._presenter = apparatus.prepare(self._stimulus, request.eye, needed)
        self._run = definition.start(request, self._presenter.limits)
        self.header = self._header(provenance, apparatus.simulated)
        if needed:
            needed.require()
        self.run_id = values.new_run_id(apparatus.simulated)
        self._voice, self._clearance = apparatus.voice, needed
        self._stage: Stage = "adapting"
        self._stored, self._adapted, self._practised = False, False, not request.practice
        self._practice: list[bool | None] = []
        self._pace: tuple[float, float] | None = None  # when the trials began, and the progress then

    def _header(self, provenance: Provenance, simulated: bool) -> RunHeader:
        request = self._request
        settings = {**request.options, **self._presenter.limits, **request.labels}
        if request.max_trials:
            settings["max_trials"] = request.max_trials
        return RunHeader(
            subject=request.subject,
            eye=request.eye,
            test=request.test,
            procedure=request.procedure,
            procedure_version=self._definition.procedure_version(request.procedure),
            seed=self._run.seed,
            simulated=simulated,
            task=settings.pop("task", None),
            luminance_cd_m2=settings.pop("luminance_cd_m2", None),
            glare_lux=settings.pop("glare_lux", None),
            condition=request.condition,
            correction=request.correction,
            planned_trials=request.trials,
            settings=settings,
            **vars(provenance),
        ).checked()

    def continue_from(self, stored: StoredRun) -> None:
        self.run_id, self._stored, self._practised = stored.id, True, True
        for record in stored.trials:
            self._run.next()
            self._run.answer(record.response, self._definition.trial_from_dict(record.stimulus))

    def follow(self) -> None:
        """This run comes straight after another at its light level, so the eye is adapted and the task known."""
        self._adapted = self._practised = True

    def conduct(self, until_progress: float = 1.0) -> StoredRun:
        """Run to the end; or only part of the way, to be called again."""
        if not self._stored and (warning := self._definition.too_short(self._request)):
            self._tell(note=warning)
        warm_up = self._warm_up()
        self._loop = TrialLoop(self._presenter, self._operator, self._voice, self._tell, self._clearance)
        try:
            self._presenter.begin(self._loop)
            self._adapt(warm_up)
            if not self._practised:
                self._practise()
            if not self._stored:
                self._store.begin_run(self.header, self.run_id, self._parent)
                self._stored = True
            self._run_trials(until_progress)
            if until_progress == 1:
                while self._last_row_is_wanted_back():
                    self._undo()
                    self._run_trials(until_progress)
                self._presenter.verify_light()
                self._store.finish_run(self.run_id, self._run.result().as_dict())
                self._loop.say_last(*finished_words(self._store.run(self.run_id), self._request.language))
        except (OcubenchError, KeyboardInterrupt) as cause:
            self._loop.say_last(*stopped_words(cause))
            self._presenter.dark()  # before the store, which may be slow
            raise self._abandon(cause) from None
        except Exception:
            self._loop.say_last(Phrase("run.stopped"))
            self._presenter.dark()
            raise
        else:
            self._presenter.dark()
        finally:
            self._loop.close()
        return self._store.run(self.run_id)

    def _warm_up(self) -> Future[None]:
        """Compiling may go on during the adaptation, unless the ring is lit: it could delay that light's heartbeat."""
        warm_up = begin_warm_up(self._definition)
        if self._adaptation_s() and not self._stimulus.lights_the_ring:
            wait([warm_up], _LOADING_S)
        elif not wait([warm_up], _UNNOTICED_S).done:
            self._tell(note="Getting ready. The first run after installing takes a few seconds longer.")
            warm_up.result()
        return warm_up

    def _adaptation_s(self) -> float:
        duration_s = self._request.adaptation_s
        if duration_s is None:
            duration_s = 0.0 if self.header.simulated else self._stimulus.adaptation_s
        return min(duration_s, READAPTATION_S) if self._adapted else duration_s

    def _adapt(self, warm_up: Future[None]) -> None:
        self._stage, self._pace = "adapting", None
        self._loop.adapt(self._adaptation_s(), is_ready=warm_up.done)
        warm_up.result()
        self._adapted = True

    def _practise(self) -> None:
        """A second round follows more than one mistake. Then the run begins regardless: its verdict will tell."""
        self._stage, self._practised = "practice", True
        trials = self._definition.practice(self._request, self._run.seed, self._presenter.limits)
        self._loop.say(Phrase("run.practice"))
        for round_ in range(PRACTICE_ROUNDS):
            marks: list[bool | None] = [None] * len(trials)
            self._practice = marks
            for number, (trial, right_answer) in enumerate(trials):
                trial_id = _trial_id(f"{self.run_id} practice {round_}", number, trial)
                while (response := self._loop.ask(trial, trial_id).response) == UNDO:
                    self._tell(note="Practice is not scored, so there is nothing to take back.")
                marks[number] = response == right_answer
            if marks.count(False) <= 1:
                break
            self._tell(note="The subject got the practice wrong. Explain the task again.")
            self._loop.say(Phrase("run.practice_wrong", wrong=marks.count(False), trials=len(marks)))
            self._loop.say(*self._definition.instructions(self.header.task, on_screen=True))
        self._loop.say(Phrase("run.begins"))

    def _run_trials(self, until_progress: float) -> None:
        run = self._run
        self._stage, self._pace = "running", (time.monotonic(), run.progress)
        self._tell()  # A resumed run may have no trial left to do so.
        while (until_progress == 1 or run.progress < until_progress) and (trial := run.next()) is not None:
            number, progress = len(run.answers) + 1, run.progress
            trial_id = _trial_id(self.run_id, number, trial)
            reply = self._loop.ask(trial, trial_id)
            if reply.response != UNDO:
                run.answer(reply.response, reply.delivered)
                _, response = run.answers[-1]
                record = TrialRecord(
                    number, trial_fields(reply.delivered), response, reply.reaction_ms, reply.boot_id, trial_id
                )
                self._store.add_trial(self.run_id, record)
                if progress < 0.5 <= run.progress:
                    self._loop.say(Phrase("run.half_way"))
            elif run.answers:
                self._undo()
            self._tell()
            self._presenter.release(trial_id)

    def _undo(self) -> None:
        self._store.undo_trial(self.run_id, len(self._run.answers))
        self._run.undo()
        self._loop.say(Phrase("run.undone"))

    def _last_row_is_wanted_back(self) -> bool:
        """No row follows the last one, during which a slip could be undone."""
        if not self._loop.operator_keyed:
            return False
        self._loop.say_last()
        self._presenter.dark()
        return self._operator.takes_back_last_row()

    def _tell(self, stage: Stage | None = None, seconds_left: float | None = None, note: str | None = None) -> None:
        if seconds_left is None and self._pace and (done := self._run.progress - self._pace[1]) > 0.1:
            seconds_left = (time.monotonic() - self._pace[0]) * (1 - self._run.progress) / done
        status = Status(
            stage=stage or self._stage,
            run=self._run,
            header=self.header,
            run_id=self.run_id if self._stored else None,
            seconds_left=seconds_left,
            note=note,
            part=self._request.part,
            practice=tuple(self._practice),
        )
        self._operator.update(status)

    def _abandon(self, cause: BaseException) -> OcubenchError:
        error = cause if isinstance(cause, OcubenchError) else Stopped("Interrupted.")
        if self._stored and isinstance(error, LampFailed):
            self._store.stop_run(self.run_id, error.args[0])
            # Unless it is excluded, it could be resumed with its spoilt answers once the unit is repaired.
            self._store.exclude_run(self.run_id, "A lamp failed before the run was finished.", by="ocubench")
            error.args = (f"{error.args[0]} This run is excluded and gives no result, so repeat the test.",)
        elif self._stored:
            with suppress(OcubenchError):  # the store may be what failed; the run shows as unfinished anyway
                self._store.stop_run(self.run_id, error.args[0])
            error.args = (f"{error.args[0]} The answers so far are kept.",)
            usual = "repeat the test" if self._parent else f"{RESUME_COMMAND} {self.run_id}"
            error.next_command = f"{error.next_command}; then {usual}" if error.next_command else usual
        return error


def _trial_id(key: str, number: int, trial: Trial) -> int:
    """The same for the same trial of a run, so that a restarted host can claim an answer that the apparatus holds."""
    return zlib.crc32(f"{key} {number} {trial}".encode()) % MAX_ID + 1
