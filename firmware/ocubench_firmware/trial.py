"""One trial, from armed to ended, and the rules that tell an answer from any other use of the buttons."""

from ocubench_firmware.clock import Clock
from ocubench_firmware.drivers.buttons import SETTLE_MS, ButtonBox
from ocubench_protocol.codec import Message
from ocubench_protocol.codes import Buttons, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

QUIET_MS = 150  # both buttons rest this long before a stimulus, so a tremor cannot spill into it
HELD_MS = 3000
FASTEST_MS = 150  # a quicker press cannot be a reaction to the stimulus
# A press is an answer once it is over and the other button has stayed up; these bound that wait.
ALONE_MIN_MS = 80
ALONE_MAX_MS = 250


class Trial:
    def __init__(
        self,
        request: Message,
        previous_end_ms: int,
        show: "Callable[[], None]",
        hide: "Callable[[], None]",
        clock: Clock,
    ) -> None:
        self.id: int = request.trial_id
        self.state = State.ARMED
        self.waited_ms = self.reaction_ms = 0
        self.end_ms = self._previous_end_ms = previous_end_ms
        self._due_ms = previous_end_ms + request.gap_ms
        self._duration_ms = request.duration_ms
        self._by_button = request.fields.get("by_button", True)
        self._show, self._hide, self._clock = show, hide, clock
        self._armed_ms = self._onset_ms = clock.now_ms()
        self._pressed = 0
        self._cut_ms: int | None = None

    @property
    def ended(self) -> bool:
        return self.state >= State.LEFT

    def update(self, now_ms: int, box: ButtonBox) -> None:
        if self.state == State.ARMED:
            self._await_onset(now_ms, box)
        elif self.state != State.SHOWING:
            return
        elif self._pressed:
            self._judge_press(now_ms, box)
        elif box.down and self._by_button:
            self._pressed = box.down
            self.end_ms = box.changed_ms
            self.reaction_ms = max(0, self.end_ms - self._onset_ms)
            self._hide()
        elif self._cut_ms is not None:
            if now_ms - self._cut_ms > 2 * SETTLE_MS:
                self._end(State.INTERRUPTED)
        elif now_ms - self._onset_ms >= self._duration_ms:
            self._end(State.NO_PRESS)

    def interrupt(self) -> None:
        """Take the stimulus away. A press already made is still judged, even one whose contacts have yet to settle."""
        if self.state != State.SHOWING or not self._by_button:
            self.void()
        elif self._cut_ms is None and not self._pressed:
            self._cut_ms = self._clock.now_ms()
            self._hide()

    def void(self) -> None:
        """End it with no answer, whatever is being pressed."""
        if not self.ended:
            self._end(State.INTERRUPTED)

    def _await_onset(self, now_ms: int, box: ButtonBox) -> None:
        if box.down or now_ms - box.changed_ms < QUIET_MS:
            if now_ms - self._armed_ms > HELD_MS:
                self._end(State.HELD)
        elif now_ms >= self._due_ms:
            self.state = State.SHOWING
            self._show()
            self._onset_ms = self._clock.now_ms()
            self.waited_ms = min(self._onset_ms - self._previous_end_ms, 0xFFFF)

    def _judge_press(self, now_ms: int, box: ButtonBox) -> None:
        self._pressed |= box.down
        if self._pressed == Buttons.LEFT | Buttons.RIGHT:
            self.state = State.BOTH
        elif now_ms - self.end_ms >= (ALONE_MAX_MS if box.down else ALONE_MIN_MS):
            if self.reaction_ms < FASTEST_MS:
                self.state = State.TOO_EARLY
            else:
                self.state = State.LEFT if self._pressed == Buttons.LEFT else State.RIGHT

    def _end(self, state: int) -> None:
        if self.state == State.SHOWING:
            self._hide()
            self.end_ms = self._clock.now_ms()
        self.state = state
