"""The cable: two queues of bytes, with a transfer time, that can be pulled out."""

from collections.abc import Callable

from ocubench.virtual.clock import Clock

BYTES_PER_S = 100_000
LATENCY_S = 0.0005


class Usb:
    def __init__(self, clock: Clock, interrupt: Callable[[], None]) -> None:
        self._clock, self._interrupt = clock, interrupt
        self.to_board, self.to_host = bytearray(), bytearray()
        self.connection = 0  # counts re-enumerations; a port opened under an earlier one is dead
        self.bytes_carried = 0
        self.ctrl_c_interrupts = True
        self._back_s = self._free_s = 0.0

    @property
    def plugged(self) -> bool:
        return self._clock.now_s >= self._back_s

    def unplug(self, duration_s: float = float("inf")) -> None:
        self.connection += 1
        self._back_s = max(self._back_s, self._clock.now_s + duration_s)
        self.to_host.clear()

    def plug(self) -> None:
        self._back_s = self._clock.now_s

    def host_write(self, data: bytes) -> None:
        self._carry(data, self._reach_board)

    def board_write(self, data: bytes) -> None:
        self._carry(data, self.to_host.extend)

    def _reach_board(self, data: bytes) -> None:
        if self.ctrl_c_interrupts and b"\x03" in data:
            self.to_board.clear()
            self._interrupt()
            data = data.rpartition(b"\x03")[2]
        self.to_board += data

    def _carry(self, data: bytes, deliver: Callable[[bytes], None]) -> None:
        if self.plugged:
            connection = self.connection
            self.bytes_carried += len(data)
            self._free_s = max(self._free_s, self._clock.now_s) + len(data) / BYTES_PER_S
            delay_s = self._free_s + LATENCY_S - self._clock.now_s
            self._clock.after(delay_s, lambda: deliver(data) if connection == self.connection else None)
