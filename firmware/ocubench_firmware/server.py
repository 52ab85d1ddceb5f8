"""The board's end of the link: each request is carried out once, however often it arrives."""

import select
import sys

import micropython

from ocubench_firmware.commands import Commands, Refused
from ocubench_firmware.controller import Controller
from ocubench_protocol import codec, limits
from ocubench_protocol.codes import Refusal
from ocubench_protocol.messages import BY_NAME

STEP_MS = 2
_IDLE_STEP_MS = 12  # with no press to time, only the monitor needs attention
_BYTES_PER_STEP = 64
_MOST_AHEAD = 8  # a host that is interrupted may skip a few sequence numbers
_LONGEST_IN_TRIAL_BYTES = 200  # only uploads are longer, and they are refused during a trial


class Server:
    def __init__(self, controller: Controller, commands: Commands) -> None:
        self._board, self._commands = controller, commands
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        self._sequence: int | None = None
        self._reply = self._partial = b""
        self._interruptible = True

    def step(self) -> None:
        self._board.clock.feed_watchdog()
        self._board.update()
        if line := self._read_line():
            self._serve(line)
        elif self._board.clock.now_ms() - self._board.heard_ms > limits.CTRL_C_AFTER_MS:
            self._allow_ctrl_c(True)

    def _allow_ctrl_c(self, allowed: bool) -> None:
        """mpremote needs Ctrl-C. It is off while a host is talking, so that a damaged byte cannot stop a trial."""
        if allowed != self._interruptible:
            self._interruptible = allowed
            micropython.kbd_intr(3 if allowed else -1)

    def _read_line(self) -> bytes:
        """During a trial it never waits for the rest of a frame, since a press would be missed meanwhile.

        Between trials it does, to take uploads at full speed. If the host dies there, the watchdog ends the wait.
        That reset would wipe an answer, so while one is held it waits only in a frame that must be an upload.
        """
        trial = self._board.trial
        for index in range(_BYTES_PER_STEP):
            if not self._input.poll(0 if index else STEP_MS):
                break
            byte = sys.stdin.buffer.read(1)
            if byte == codec.START and not trial:
                return sys.stdin.buffer.readline(limits.MAX_LINE_BYTES)
            if byte == b"\n":
                line, self._partial = self._partial, b""
                if line:
                    return line
            elif byte == codec.START or self._partial:
                self._partial = self._partial[-_LONGEST_IN_TRIAL_BYTES:] + byte
                if len(self._partial) > _LONGEST_IN_TRIAL_BYTES and (not trial or trial.ended):
                    start, self._partial = self._partial, b""
                    return start + sys.stdin.buffer.readline(limits.MAX_LINE_BYTES)
        return b""

    def _serve(self, line: bytes) -> None:
        try:
            request = codec.decode(line)
        except codec.Damaged:
            return
        except codec.Invalid as error:
            sys.stdout.buffer.write(self._refusal(error.sequence, Refusal.BAD_REQUEST))
            return
        if not BY_NAME[request.name].reply:
            return  # our own reply, echoed by a terminal
        if not (request.name == "HELLO" or self._is_in_session(request.sequence)):
            sys.stdout.buffer.write(self._refusal(request.sequence, Refusal.NO_SESSION))
            return
        self._board.heard_ms = self._board.clock.now_ms()
        self._allow_ctrl_c(False)
        if request.name == "HELLO" or request.sequence != self._sequence:
            self._sequence, self._reply = request.sequence, self._carry_out(request)
        sys.stdout.buffer.write(self._reply)

    def _is_in_session(self, sequence: int) -> bool:
        """False for a late copy of an old request, which may be of an earlier session and so have any number."""
        return self._sequence is not None and (sequence - self._sequence) % codec.SEQUENCES <= _MOST_AHEAD

    def _carry_out(self, request: codec.Message) -> bytes:
        if request.name == "POLL":
            self._await_news(request.wait_ms)
        try:
            fields = getattr(self._commands, request.name.lower())(request)
        except Refused as refusal:
            return self._refusal(request.sequence, refusal.args[0])
        except ValueError:
            return self._refusal(request.sequence, Refusal.BAD_REQUEST)
        except OSError:
            return self._refusal(request.sequence, Refusal.STORAGE)
        return codec.encode(BY_NAME[request.name].reply, request.sequence, fields or {})

    def _await_news(self, wait_ms: int) -> None:
        """Hold a POLL until the trial ends, so that the host hears of it at once without flooding the link."""
        board = self._board
        trial = board.trial if board.trial and not board.trial.ended else None
        deadline_ms = board.heard_ms + wait_ms
        while (left_ms := deadline_ms - board.clock.now_ms()) > 0 and not (trial and trial.ended):
            board.clock.sleep_ms(STEP_MS if trial else min(left_ms, _IDLE_STEP_MS))
            board.update()

    def _refusal(self, sequence: int, reason: int) -> bytes:
        return codec.encode("REFUSED", sequence, {"reason": reason, "fault": self._board.fault})
