"""One request at a time, repeated until its own reply comes back."""

import secrets
from dataclasses import dataclass
from typing import Any

from ocubench.errors import OcubenchError
from ocubench.instrument.errors import Disrupted, Faulted
from ocubench.instrument.wire import Wire
from ocubench.model.values import is_virtual_unit
from ocubench_protocol import codec, limits, messages
from ocubench_protocol.codes import Fault, Refusal

# Short enough that several tries fit into one heartbeat.
_RETRY_S = 0.04
_SLOWEST_BYTES_PER_S = 50_000
_GIVE_UP_S = 1.5
_BOOT_S = 3.0  # a cold boot compiles the firmware, which takes an estimated 1.1 s


@dataclass(frozen=True)
class Identity:
    unit_id: str
    firmware_version: str
    boot_id: int

    @property
    def simulated(self) -> bool:
        return is_virtual_unit(self.unit_id)


class Link:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self._sequence = 0
        self._unread = b""
        self._saw_prompt = False

    def hello(self) -> Identity:
        """Open a session. The board goes dark, and keeps any answer that it holds."""
        nonce = self.wire.captured("nonce", lambda: secrets.randbelow(messages.MAX_ID))
        self._sequence, self._saw_prompt = nonce % codec.SEQUENCES, False
        try:
            welcome = self.request("HELLO", nonce=nonce)
        except Disrupted:
            if not self._saw_prompt:
                raise
            # The firmware was interrupted and left MicroPython's prompt: leave any mode, then boot it.
            self.wire.write(b"\r\x03\x02\x04")
            welcome = self.request("HELLO", nonce=nonce)
        unit_id, _, version = welcome.identity.decode(errors="replace").partition(" ")
        return Identity(unit_id, version, welcome.boot_id)

    def request(self, name: str, **fields: Any) -> codec.Message:
        self._sequence = (self._sequence + 1) % codec.SEQUENCES
        frame = codec.encode(name, self._sequence, fields)
        patience_s = _RETRY_S + fields.get("wait_ms", 0) / 1000 + len(frame) / _SLOWEST_BYTES_PER_S
        self.wire.write(frame)
        first_sent_s = sent_s = self.wire.now_s
        while True:
            for reply in self._receive():
                if reply.sequence != self._sequence:
                    continue
                if reply.name == "REFUSED":
                    raise _refusal(name, reply)
                if reply.name == messages.BY_NAME[name].reply and reply.fields.get("nonce") == fields.get("nonce"):
                    return reply
            if self.wire.now_s - sent_s >= patience_s:
                # Counted up to the last sending, so that a stall of this computer is not held against the board.
                if sent_s - first_sent_s >= (_BOOT_S if name == "HELLO" else _GIVE_UP_S):
                    raise Disrupted(
                        f"No ocubench answers on {self.wire.name}. Check the cable and the port.",
                        "ocubench flash, if it has no firmware",
                    )
                self.wire.write(frame)
                sent_s = self.wire.now_s

    def _receive(self) -> list[codec.Message]:
        received = self._unread + self.wire.read()
        self._saw_prompt |= b">>> " in received
        *lines, rest = received.split(b"\n")
        self._unread = rest[-limits.MAX_LINE_BYTES :]
        replies = []
        for line in filter(None, lines):
            try:
                replies.append(codec.decode(line))
            except ValueError:
                continue  # boot text, or a damaged frame: the request is sent again
        return replies


def _refusal(request: str, reply: codec.Message) -> OcubenchError:
    if reply.reason == Refusal.NO_SESSION:
        return Disrupted("The unit restarted. Check its cable and its power supply.")
    if reply.reason == Refusal.FAULTED:
        return fault_error(reply.fault)
    if reply.reason == Refusal.STORAGE:
        return OcubenchError("The unit could not read or write its flash. Try again; if it persists, replace the Pico.")
    return OcubenchError(f"The unit refused {request} (reason {reply.reason}). Unplug it, plug it in and try again.")


def fault_error(fault: int) -> OcubenchError:
    """A lost heartbeat is a matter of the link; any other fault needs a person."""
    error = Faulted(fault)
    return Disrupted(str(error)) if fault == Fault.HEARTBEAT else error
