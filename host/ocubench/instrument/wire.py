"""Bytes to and from one port. Everything that a run takes from outside passes through here, so it can be captured."""

import errno
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import serial
from serial.tools import list_ports

from ocubench.errors import OcubenchError
from ocubench.instrument.errors import Disrupted

if TYPE_CHECKING:
    from ocubench.virtual.bench import Bench

T = TypeVar("T")
PICO_USB_ID = (0x2E8A, 0x0005)
_READ_S = 0.02
HANG_UPS: tuple[type[Exception], ...] = (OSError,)  # SerialException is one
if sys.platform != "win32":
    import termios

    HANG_UPS += (termios.error,)

serial.protocol_handler_packages.append("ocubench.virtual")


class Wire:
    """What a link needs. `now_s` is the time of the last transfer, on the port's own clock."""

    name: str
    now_s: float = 0.0
    bench: "Bench | None" = None

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def read(self) -> bytes:
        """Whatever has come, waiting briefly if nothing has."""
        raise NotImplementedError

    def reopen(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Only a wire that opened a port has one to close."""

    def captured(self, kind: str, get: Callable[[], T]) -> T:
        """A value that is not the port's but steers the run: a random number, a typed row. A recording keeps it."""
        return get()


class SerialWire(Wire):
    def __init__(self, name: str) -> None:
        self.name = name
        if "://" in name and not name.startswith("virtual://"):
            raise OcubenchError(
                f"Cannot open {name} as a bench. Give a serial port, or an address that starts with virtual://."
            )
        try:
            self._port = serial.serial_for_url(name, 115200, timeout=_READ_S, write_timeout=1, exclusive=True)
        except HANG_UPS as error:
            if name.startswith("virtual://"):
                raise  # no port failed, but the folder that holds its flash
            raise OcubenchError(f"Cannot open {name}: {_cause(error)}") from None
        self.bench = getattr(self._port, "bench", None)
        self._clock: Any = self.bench or time
        self._usb_serial = None if self.bench else {p.device: p.serial_number for p in list_ports.comports()}.get(name)

    def write(self, data: bytes) -> None:
        self._guarded(lambda: self._port.write(data))

    def read(self) -> bytes:
        return self._guarded(lambda: self._port.read(1) + self._port.read(self._port.in_waiting))

    def reopen(self) -> None:
        self._guarded(self._port.close)
        self._clock.sleep(0.1)
        # A board that re-enumerates may come back under another name.
        for port in list_ports.comports() if self._usb_serial else ():
            if port.serial_number == self._usb_serial:
                self._port.port = self.name = port.device
        self._guarded(self._port.open)

    def close(self) -> None:
        self._port.close()

    def _guarded(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except HANG_UPS:
            raise Disrupted(f"The link to {self.name} is lost. Check the USB cable.") from None
        finally:
            self.now_s = self._clock.monotonic()


def _cause(error: Exception) -> str:
    code = getattr(error, "errno", None)
    # Windows has no lock to refuse: it denies access to a port that is in use.
    if code in (errno.EWOULDBLOCK, errno.EBUSY) or "PermissionError" in str(error):
        return "another program is using it. Close that program (another ocubench, Thonny, a terminal) first."
    if code == errno.EACCES:
        return "you may not use it. On Linux, run `sudo usermod -aG dialout $USER` and log in again."
    return "there is no such serial port. Check the cable and the name."
