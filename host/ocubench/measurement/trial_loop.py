"""Gets one real answer to one trial, through pauses and slips of the hand."""

from collections import Counter
from collections.abc import Callable

from ocubench.apparatus import FlickerClearance, Mishap, Presenter, Reply
from ocubench.apparatus.protocol import Typed, Voice
from ocubench.catalogue import Phrase, WordedStop
from ocubench.measurement.operator import Command, Operator
from ocubench.model.stimulus import Trial

# What to say when a stimulus must be shown again, and how often that may happen to one trial.
ADVICE = {
    Mishap.NO_PRESS: ("No answer came. Ask the subject to choose even when unsure.", 3),
    Mishap.TOO_EARLY: ("That press came too soon to count. Ask the subject to look first.", 10),
    Mishap.BOTH: ("Both buttons were pressed. Ask the subject to press one at a time.", 10),
    Mishap.HELD: ("A button is held down. Ask the subject to let go, or check that it is not stuck.", 5),
}


class TrialLoop:
    """It is also the presenter's `Controls`. `tell` takes the fields of a Status that differ from the usual."""

    def __init__(
        self,
        presenter: Presenter,
        operator: Operator,
        voice: Voice | None,
        tell: Callable[..., None],
        clearance: FlickerClearance | None,
    ) -> None:
        self._presenter, self._operator, self._tell, self._clearance = presenter, operator, tell, clearance
        self._voice = voice
        self._connected = True
        self._words: list[Phrase | str] = []
        self.operator_keyed = False  # The latest answer; it was not given on a page, or by a simulated subject.

    def adapt(self, duration_s: float, is_ready: Callable[[], bool]) -> None:
        """A pause or a lost link does not count towards the time, nor undo it. It goes on until the run is ready."""
        elapsed_s = 0.0
        while not is_ready():
            self._await_go()
            elapsed_s += self._presenter.adapt()
        while elapsed_s < duration_s and self._await_go() is not Command.SKIP_ADAPTATION:
            self._tell(seconds_left=duration_s - elapsed_s)
            elapsed_s += self._presenter.adapt()

    def ask(self, trial: Trial, trial_id: int) -> Reply:
        """The apparatus keeps the answer until `Presenter.release`."""
        mishaps: Counter[Mishap] = Counter()
        while True:
            self._await_go()
            self._tell()
            if self._clearance:
                self._clearance.require()
            if isinstance(outcome := self._presenter.present(trial, trial_id), Reply):
                return outcome
            if outcome in ADVICE:
                advice, limit = ADVICE[outcome]
                for_subject = Phrase(f"mishap.{outcome.name.lower()}")
                mishaps[outcome] += 1
                if mishaps[outcome] >= limit:
                    raise WordedStop(for_subject, advice)
                self._tell(note=advice)
                self.say(for_subject)

    def close(self) -> None:
        """Both refer back to this loop. Left in that cycle, a run's megabytes would outlast it by hundreds of runs."""
        del self._presenter, self._tell

    def interrupts(self) -> bool:
        return self._operator.command() in (Command.PAUSE, Command.STOP)

    def link_changed(self, connected: bool, why: str | None = None) -> None:
        if not connected:
            self._tell(stage="reconnecting", note=why)
        elif not self._connected:
            self._tell()
        self._connected = connected

    def say(self, *phrases: Phrase | str) -> None:
        self._words += phrases

    def say_last(self, *phrases: Phrase | str) -> None:
        """In place of anything that was meant for a next trial."""
        self._words = list(phrases)

    def words_for_subject(self) -> list[Phrase | str]:
        words, self._words = self._words, []
        return words

    def row_shown(self) -> None:
        self.operator_keyed = False
        self._operator.row_shown()

    def typed(self) -> Typed | None:
        typed = self._operator.typed()
        self.operator_keyed = typed is not None
        return self._voice() if typed is None and self._voice else typed

    def _await_go(self) -> Command:
        while (command := self._operator.command()) is Command.PAUSE:
            self._presenter.rest()
            self._tell(stage="paused")
        if command is Command.STOP:
            raise WordedStop(Phrase("run.stopped_by_operator"))
        return command
