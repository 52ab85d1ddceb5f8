"""Everything that makes light, each with its deadline."""

from ocubench_firmware.clock import Clock
from ocubench_firmware.drivers import display_list
from ocubench_firmware.drivers.bt817 import Bt817
from ocubench_firmware.drivers.leds import Leds
from ocubench_firmware.monitor import Monitor
from ocubench_protocol import limits
from ocubench_protocol.codes import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Outputs:
    def __init__(self, leds: Leds, display: Bt817, monitor: Monitor, clock: Clock) -> None:
        self._leds, self._display, self._monitor, self._clock = leds, display, monitor, clock
        self._leds_deadline_ms: int | None = None
        self.background_rgb: tuple[int, ...] = (0, 0, 0)
        self.backlight_duty = 0
        self.display_works = False

    def start_display(self) -> None:
        self.display_works = True
        self._on_display(self._display.start, display_list.background(self.background_rgb))

    def light(
        self, first: "tuple[int, ...]", second: "tuple[int, ...]", duration_ms: int, counts: "tuple[int, ...]"
    ) -> None:
        self._leds.start(first, second, duration_ms)
        self._leds_deadline_ms = self._clock.now_ms() + duration_ms
        self._monitor.expect(counts)

    def darken_leds(self) -> None:
        self._leds.stop()
        self._leds_deadline_ms = None
        self._monitor.expect(None)

    def set_background(self, duty: int, rgb: "tuple[int, ...]", hole_radius_px: int = 0) -> None:
        self.background_rgb = rgb
        self.draw(display_list.background(rgb, hole_radius_px))
        self.set_backlight(duty)

    def set_backlight(self, duty: int) -> None:
        self.backlight_duty = duty
        self._display.set_backlight(duty)

    def draw(self, words: bytes) -> None:
        self._on_display(self._display.draw, words)

    def blank(self) -> None:
        self.draw(display_list.background(self.background_rgb))

    def upload(self, address: int, compressed: bytes, size: int, crc: int) -> None:
        self._on_display(self._display.inflate, address, compressed, size, crc)

    def check_display(self) -> None:
        self._on_display(self._display.check)

    def update(self, now_ms: int, silence_ms: int) -> int:
        """End whatever has outlived its deadline, or the host. Returns the fault seen, if any."""
        if self._leds_deadline_ms is not None:
            if now_ms >= self._leds_deadline_ms:
                self.darken_leds()
            elif silence_ms > limits.HEARTBEAT_MS:
                return Fault.HEARTBEAT
        # The backlight is harmless, so a slow disk on the host need not undo the eye's adaptation.
        if self.backlight_duty and silence_ms > limits.BACKLIGHT_HEARTBEAT_MS:
            return Fault.HEARTBEAT
        return Fault.NONE if self.display_works else Fault.DISPLAY

    def _on_display(self, action: "Callable[..., None]", *arguments: "Any") -> None:
        if self.display_works:
            try:
                action(*arguments)
            except OSError:
                self.display_works = False
