"""Compares what the light sensor sees with what the LEDs were told to do."""

from ocubench_firmware.clock import Clock
from ocubench_firmware.drivers.opt4001 import Opt4001
from ocubench_protocol.codes import Fault

# The most that the display can add (5 lux). The ring gives about eight times as much.
DISPLAY_COUNTS = 11_500
_POLL_MS = 12
_SETTLE_MS = 30  # the conversion under way still holds some of the old light
_WINDOW_MS = 110  # spans most of both flicker phases, and ends before the quickest valid press
_SILENCE_MS = 200
_PRECISE_SILENCE_MS = 1100  # two conversions, with a slow oscillator


class Monitor:
    def __init__(self, sensor: Opt4001, clock: Clock) -> None:
        self._sensor, self._clock = sensor, clock
        self._polled_ms = self._heard_ms = self._opened_ms = 0
        self._lowest = self._highest = 0
        self._precise = self._sensing = False
        self.works = False
        self.sensed_counts = -1
        self.expect(None)

    def start(self, precise: bool = False) -> None:
        self._precise, self._sensing = precise, False
        try:
            self._sensor.start(precise)
            self.works = True
        except OSError:
            self.works = False
        self._heard_ms = self._clock.now_ms()

    def sense(self, precise: bool) -> None:
        """Take one reading into `sensed_counts`, slowly or quickly, then go back to watching."""
        self.start(precise)
        self.sensed_counts, self._sensing = -1, True

    def expect(self, phase_counts: "tuple[int, ...] | None") -> None:
        """The readings due in each phase: None when dark, zeros when unknown, as they are before calibration."""
        self._expected = phase_counts
        self._open_window(self._clock.now_ms() + _SETTLE_MS)
        if self._precise:
            self.start()  # a slow conversion would blur the change

    def update(self, now_ms: int) -> int:
        """Returns the fault seen, if any."""
        if not self.works:
            return Fault.MONITOR
        if now_ms - self._polled_ms < _POLL_MS:
            return Fault.NONE
        if now_ms - self._polled_ms > 4 * _POLL_MS:
            # The loop was busy: the samples so far may all come from one phase.
            self._heard_ms += now_ms - self._polled_ms - _POLL_MS  # that time was not the sensor's silence
            self._open_window(now_ms + _POLL_MS)
        self._polled_ms = now_ms
        try:
            counts = self._sensor.new_counts()
        except OSError:
            counts = None
        if counts is None:
            self.works = now_ms - self._heard_ms < (_PRECISE_SILENCE_MS if self._precise else _SILENCE_MS)
            return Fault.NONE
        self._heard_ms = now_ms
        if self._sensing:
            self.sensed_counts = counts
            self.start()
        if now_ms < self._opened_ms:
            return Fault.NONE
        self._lowest, self._highest = min(self._lowest, counts), max(self._highest, counts)
        if now_ms - self._opened_ms < _WINDOW_MS:
            return Fault.NONE
        fault = self._judge()
        self._open_window(now_ms)
        return fault

    def _open_window(self, now_ms: int) -> None:
        self._opened_ms, self._lowest, self._highest = now_ms, 1 << 29, 0

    def _judge(self) -> int:
        if self._expected is None:
            return Fault.STRAY_LIGHT if self._highest > 2 * DISPLAY_COUNTS else Fault.NONE
        low, high = min(self._expected), max(self._expected)
        slack = high // 4 + DISPLAY_COUNTS
        if high and (abs(self._highest - high) > slack or abs(self._lowest - low) > slack):
            return Fault.LIGHT_MISMATCH
        return Fault.NONE
