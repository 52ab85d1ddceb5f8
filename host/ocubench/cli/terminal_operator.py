"""The operator at a terminal: a progress bar, Ctrl-C as the stop button, and answers typed in."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from types import FrameType

from ocubench.apparatus.protocol import Typed
from ocubench.cli.output import progress_bar, say
from ocubench.errors import UsageError
from ocubench.measurement import UNDO, Command, Operator, Status
from ocubench.tasks import DrawnTask

_DONT_KNOW = "?-."
_KEYPAD = {"8": "up", "6": "right", "2": "down", "4": "left"}
_ARROWS = {"\x1b[a": "up", "\x1b[c": "right", "\x1b[b": "down", "\x1b[d": "left"}  # As a terminal sends them.
LAST_ROW_S = 8


def typing_help(task: DrawnTask) -> str:
    if task.stimuli_per_trial == 1:
        return f"Type the answer ({', '.join(task.answers)}) or press its arrow key, then Enter. Or type undo."
    return f"Type what the subject reads ({''.join(task.answers)}), ? for don't know, or u to undo a row."


def parse_line(line: str, task: DrawnTask) -> Typed | None:
    """A word may be cut short, so long as it can be only one."""
    typed = "".join(line.lower().replace(",", " ").split())
    words = [UNDO, *task.answers] if task.stimuli_per_trial == 1 else [UNDO]
    meant = [word for word in words if word.lower().startswith(typed) or word == (_KEYPAD | _ARROWS).get(typed)]
    if typed and len(meant) == 1:
        return meant[0]
    with suppress(UsageError):
        return task.from_keys([None if key in _DONT_KNOW else key for key in typed])
    return None


class TerminalOperator(Operator):
    def __init__(self, title: str, keyed: DrawnTask | None = None, sole_keyboard: bool = True) -> None:
        """`keyed` is a task whose answers are typed here. A screen's page takes them too, so there the end of the
        terminal's input stops nothing."""
        self._sole_keyboard = sole_keyboard
        self._title, self._keyed = title, keyed
        self._unit = "row" if keyed and keyed.stimuli_per_trial > 1 else "answer"
        self._status: Status | None = None
        self._stop = False
        self._prompt_is_open = False
        self._lines: SimpleQueue[str | None] = SimpleQueue()

    @contextmanager
    def attending(self) -> Iterator["TerminalOperator"]:
        if self._keyed:
            say(typing_help(self._keyed), stderr=True)
            threading.Thread(target=self._read_lines, daemon=True).start()
        previous_handler = signal.signal(signal.SIGINT, self._interrupt)
        try:
            with progress_bar(wanted=not self._keyed) as self._bar:  # it would write over what is typed
                self._task = self._bar.add_task(f"{self._title}: getting ready", total=1)
                yield self
        finally:
            signal.signal(signal.SIGINT, previous_handler)

    def update(self, status: Status) -> None:
        if self._prompt_is_open:  # The row was answered on a screen's page, or not at all.
            self._prompt_is_open = False
            print(file=sys.stderr)
        if status.note:
            say(status.note, stderr=True)
        if self._keyed:
            self._narrate(status)
        self._status = status
        detail = [f"{len(status.run.answers)} answered" if status.stage == "running" else status.stage]
        if status.seconds_left and status.seconds_left >= 1:
            detail.append("about {}:{:02} left".format(*divmod(round(status.seconds_left), 60)))
        description = f"{status.part or self._title}: {', '.join(detail)}"
        self._bar.update(self._task, description=description, completed=status.run.progress)

    def command(self) -> Command:
        return Command.STOP if self._stop else Command.GO

    def row_shown(self) -> None:
        if self._keyed and (status := self._status):
            while sys.stdin.isatty() and not self._lines.empty():
                if (line := self._lines.get()) is None:
                    self._stop = True
                elif line.strip():
                    say(f"Not taken: {line.strip()!r} was typed while nothing was on show.", stderr=True)
            row = f"{self._unit.capitalize()} {len(status.run.answers) + 1} ({status.run.progress:.0%})"
            print(f"{row if status.stage == 'running' else 'Practice'}: ", end="", file=sys.stderr, flush=True)
            self._prompt_is_open = True

    def typed(self) -> Typed | None:
        try:
            line = self._lines.get_nowait()
        except Empty:
            return None
        self._prompt_is_open = False
        self._stop |= line is None
        if line is None or self._keyed is None:
            return None
        if not (typed := parse_line(line, self._keyed)):
            say(f"Not taken. {typing_help(self._keyed)}", stderr=True)
            self.row_shown()
        return typed

    def takes_back_last_row(self) -> bool:
        say(f"That was the last {self._unit}. Enter finishes; undo within {LAST_ROW_S} s takes it back.", stderr=True)
        deadline_s = time.monotonic() + LAST_ROW_S
        while not self._stop and time.monotonic() < deadline_s:
            with suppress(Empty):
                line = self._lines.get(timeout=0.1)
                self._stop |= line is None
                return (line or "").strip().lower() in ("u", UNDO)
        return False

    def _narrate(self, status: Status) -> None:
        """In place of the progress bar: a line for each part, and for each wait."""
        part, stage = (self._status.part, self._status.stage) if self._status else (None, None)
        if status.part and status.part != part:
            say(f"Now: {status.part}.", stderr=True)
        if (status.part, status.stage) == (part, stage) and not (self._status and self._status.note):
            return
        if status.stage == "adapting" and status.seconds_left:
            say(f"Adapting to the light for {status.seconds_left:.0f} s.", stderr=True)
        elif status.stage == "reconnecting" and not status.note:
            say("Reconnecting to the unit.", stderr=True)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """The first Ctrl-C stops the run in good order, keeping a press just made; a second one stops at once."""
        if self._stop or self._status is None:
            raise KeyboardInterrupt
        self._stop = True

    def _read_lines(self) -> None:
        # Unbuffered: a thread that waits inside sys.stdin would hold its lock when the program ends.
        for line in os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False):
            self._lines.put(line.decode(errors="replace"))
        if self._sole_keyboard:
            self._lines.put(None)
