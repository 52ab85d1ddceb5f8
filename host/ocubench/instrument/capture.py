"""A wire that writes down all that crosses it, and one that plays that back to the same host code."""

import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from ocubench.errors import OcubenchError
from ocubench.instrument.errors import Disrupted
from ocubench.instrument.wire import T, Wire


class RecordingWire(Wire):
    """One JSON line an event: its kind, the time in seconds, its value, the error if it failed, and a CRC."""

    def __init__(self, wire: Wire, file: TextIO) -> None:
        self._wire, self._file = wire, file
        self.name, self.bench = wire.name, wire.bench

    def write(self, data: bytes) -> None:
        def sent() -> str:
            self._wire.write(data)
            return data.decode("latin-1")

        self.captured("write", sent)

    def read(self) -> bytes:
        return self.captured("read", lambda: self._wire.read().decode("latin-1")).encode("latin-1")

    def reopen(self) -> None:
        self.captured("reopen", self._wire.reopen)

    def captured(self, kind: str, get: Callable[[], T]) -> T:
        try:
            value = get()
        except Disrupted as error:
            self._note(kind, None, str(error))
            raise
        self._note(kind, value, None)
        return value

    def _note(self, kind: str, value: Any, error: str | None) -> None:
        self.now_s = self._wire.now_s
        self._file.write(_line([kind, self.now_s, value, error]))


class ReplayWire(Wire):
    def __init__(self, lines: Iterator[str], watch: Callable[[float, str, bytes], None]) -> None:
        self.name = "the recording"
        self._events, self._watch = enumerate(lines, 2), watch

    def write(self, data: bytes) -> None:
        if self.captured("write", str) != data.decode("latin-1"):
            raise self._departure()
        self._watch(self.now_s, "host", data)

    def read(self) -> bytes:
        data = self.captured("read", str).encode("latin-1")
        self._watch(self.now_s, "unit", data)
        return data

    def reopen(self) -> None:
        self.captured("reopen", lambda: None)

    def captured(self, kind: str, get: Callable[[], T]) -> T:
        self._line, text = next(self._events, (0, ""))
        if not text.endswith("\n"):
            raise OcubenchError("The recording ends before the run does: its host was killed there.")
        try:
            recorded_kind, self.now_s, value, error, _ = json.loads(text)
            intact = text == _line([recorded_kind, self.now_s, value, error])
        except (ValueError, TypeError):
            intact = False
        if not intact:
            raise OcubenchError(f"Line {self._line} of the recording is damaged. Ask for the file again.")
        if recorded_kind != kind:
            raise self._departure()
        if error:
            raise Disrupted(error)
        return value

    def _departure(self) -> OcubenchError:
        return OcubenchError(
            f"At line {self._line} the recorded host did otherwise than this one. Replay it with the version that "
            "made it; if this is that version, its store failed there."
        )


def _line(event: list[Any]) -> str:
    return json.dumps([*event, zlib.crc32(json.dumps(event).encode())]) + "\n"
