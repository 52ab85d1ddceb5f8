"""Steady light for a meter or the monitor sensor to read, kept on for as long as that takes."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from ocubench.errors import OcubenchError
from ocubench.instrument import Instrument
from ocubench.instrument.wire import T
from ocubench.optics.flicker import Pulses
from ocubench_protocol import limits

FULL = limits.MAX_PULSE_TICKS
HALF = FULL // 2
LEDS = Pulses._fields

WARM_UP_ROUND_S = 60
WARM_UP_ROUNDS = (5, 30)  # at least, at most
STEADY_SHARE = 0.002  # change in one round
_SETTLE_S = 0.5  # besides the first reading of 0.4 s, which the firmware drops
_DISPLAY_SETTLE_MS = 120
_KEEP_MS = 250
_RENEW_S = 0.8 * limits.MAX_EXPOSURE_MS / 1000
_UNATTENDED_S = 600.0
_HEARTBEAT_S = 0.08


@dataclass(frozen=True)
class Light:
    pulses: Pulses = field(default_factory=Pulses)
    duty: int = 0
    rgb: tuple[int, int, int] = (0, 0, 0)


def led(name: str, ticks: int = FULL) -> Light:
    return Light(Pulses(**{name: ticks}))


def grey(code: int, duty: int = limits.BACKLIGHT_STEPS) -> Light:
    return Light(duty=duty, rgb=(code, code, code))


DARK = Light()
# At half width the ring gets as warm as it does when it flickers.
_WARMING = Light(Pulses(ring=HALF), limits.BACKLIGHT_STEPS)


class Lamp:
    def __init__(self, instrument: Instrument) -> None:
        self._instrument = instrument
        self._light, self._lit_s = DARK, 0.0

    def sense_lux(self, light: Light, settle_s: float = _SETTLE_S) -> float:
        """Show the light, let it settle, and read the monitor sensor. The light stays on."""
        return self._read(light, settle_s, self._instrument.sense_lux)

    def glance_lux(self, light: Light) -> float:
        """The same in under 0.2 s, and coarsely."""

        def read() -> float:
            if light.duty:
                self._instrument.wait(_DISPLAY_SETTLE_MS)
            return self._instrument.glance_lux()

        return self._read(light, 0, read)

    def probe_lux(self, light: Light, settle_s: float) -> tuple[float, float]:
        """As `sense_lux`, by the probe and by the monitor sensor."""
        return self._read(light, settle_s, self._instrument.probe_lux)

    def darken(self) -> None:
        self._instrument.with_reconnect(self._instrument.dark)

    def warm_up(self, say: Callable[[str], None]) -> bool:
        """Light the unit until it is steady. False if it never is."""
        fewest, most = WARM_UP_ROUNDS
        if not self._instrument.identity.simulated:
            say(f"Warming up for at least {fewest * WARM_UP_ROUND_S // 60} minutes.")
        before_lux = 0.0
        for round_ in range(1, most + 1):
            lux = self.sense_lux(_WARMING, WARM_UP_ROUND_S)
            if round_ >= fewest and abs(lux - before_lux) <= STEADY_SHARE * lux:
                return True
            before_lux = lux
        return False

    def hold(self, wait_for: Callable[[], T]) -> tuple[T, bool]:
        """Keep the light on during a slow call, such as a prompt. Returns its result, and whether the light held.

        The call stays on this thread, where Ctrl-C reaches it. A second thread sends the heartbeat.
        """
        done = threading.Event()
        with ThreadPoolExecutor(1, "heartbeat") as heart:
            held = heart.submit(self._keep_until, done)
            try:
                result = wait_for()
            finally:
                done.set()
        return result, held.result()

    def _keep_until(self, done: threading.Event) -> bool:
        end_s = self._instrument.wire.now_s + _UNATTENDED_S
        try:
            while not done.wait(_HEARTBEAT_S):
                if self._instrument.wire.now_s > end_s:
                    self._instrument.dark()
                    return False
                self._keep(0)
            self._keep(0)
        except OcubenchError:
            return False  # showing the light again mends the link, or meets the fault on the main thread
        return True

    def _read(self, light: Light, settle_s: float, read: Callable[[], T]) -> T:
        def show_and_read() -> T:
            self._show(light)
            # A virtual unit's light needs no time to settle.
            for _ in range(0 if self._instrument.identity.simulated else round(1000 * settle_s / _KEEP_MS)):
                self._keep(_KEEP_MS)
            return read()

        return self._instrument.with_reconnect(show_and_read)

    def _show(self, light: Light) -> None:
        self._instrument.background(light.duty, light.rgb)
        self._instrument.lamp(light.pulses)
        self._light, self._lit_s = light, self._instrument.wire.now_s

    def _keep(self, duration_ms: int) -> None:
        if self._instrument.wire.now_s - self._lit_s > _RENEW_S:
            self._show(self._light)
        self._instrument.wait(duration_ms)
