"""The Pico and what is wired to it. The methods are the calls of the stand-in modules in `sdk`."""

import errno
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocubench.virtual.chips import opt4001, pio
from ocubench.virtual.chips.bt817 import Bt817
from ocubench.virtual.clock import Clock
from ocubench.virtual.light import LedLight
from ocubench.virtual.unit import Unit
from ocubench.virtual.usb import Usb
from ocubench_firmware import pins

_LED_PINS = (pins.RING, pins.LEFT_BRIGHT, pins.LEFT_DIM, pins.RIGHT_BRIGHT, pins.RIGHT_DIM)
# A bus pin's role follows from its number: (pins to a block, offsets of the roles within it).
_BUS_ROLES = {"SPI": (8, [2, 3, 0]), "I2C": (2, [0, 1])}
_ENUMERATION_S = 0.3


class Reset(BaseException):
    """The processor has been reset under the running firmware."""


class Board:
    def __init__(self, unit: Unit, clock: Clock, uptime_ms: int = 0) -> None:
        self.unit, self.clock = unit, clock
        self.usb = Usb(clock, lambda: self.interrupt(KeyboardInterrupt()))
        self.display = Bt817(clock, self._display_changed)
        self.monitor = opt4001.Opt4001(clock, self._monitor_lux_s)
        self.probe = opt4001.Opt4001(clock, self._probe_lux_s)
        self.probe_lux: Callable[[], float] = lambda: 0.0  # until someone puts it on the eyepiece
        self._probed_lux_s = self._probed_s = 0.0
        self.light: LedLight | None = None
        self.waveform: pio.Waveform | None = None
        self.pressed: set[int] = set()
        self.shorted_pins: set[int] = set()  # their drivers conduct whatever the pin does
        self.i2c_stuck = False  # its clock line is held low, so every transfer runs into the timeout
        self.frozen_until_s = 0.0
        self.erase_s = 0.045  # typical of a 4 kB flash sector
        self.on_light: Callable[[], None] = lambda: None
        self.on_picture: Callable[[], None] = lambda: None
        self.on_wait: Callable[[], None] = lambda: None
        self.horizon_s = float("inf")
        self._boot_s = -uptime_ms / 1000
        self._pending: BaseException | None = None
        self._exposed_lux_s = self._light_since_s = self._display_lux = 0.0
        self._spi_hz, self._spi_sent = 1_000_000, b""
        self._i2c_timeout_s = 0.0
        self._clear_peripherals()

    def _clear_peripherals(self) -> None:
        self._high: set[int] = set()
        self._pulled_up: set[int] = set()
        self._pio_pins: set[int] = set()
        self._pio: tuple[pio.Program, int, int] | None = None
        self._dma: tuple[NDArray[np.uint32], int] | None = None
        self._played: pio.Waveform | None = None
        self._watchdog_s = self._starved_s = float("inf")

    # Time

    def uptime_ms(self) -> int:
        return int((self.clock.now_s - self._boot_s) * 1000)

    def sleep_ms(self, duration_ms: float) -> None:
        self.wait(duration_ms / 1000)

    def await_input(self, timeout_ms: float) -> bool:
        self.wait(timeout_ms / 1000, lambda: bool(self.usb.to_board))
        return bool(self.usb.to_board)

    def wait(self, duration_s: float, done: Callable[[], bool] = bool) -> None:
        """The only place where the firmware lets time pass, so the only place where anything happens to it."""
        clock = self.clock
        end_s = clock.now_s + duration_s
        while True:
            self.on_wait()
            if clock.now_s >= self._starved_s:
                self.press_reset()
            frozen = clock.now_s < self.frozen_until_s
            if self._pending and (not frozen or isinstance(self._pending, Reset)):
                pending, self._pending = self._pending, None
                raise pending
            if not frozen and (clock.now_s >= end_s or done()):
                return
            clock.step_towards(min(self.frozen_until_s if frozen else end_s, self._starved_s, self.horizon_s))

    def interrupt(self, exception: BaseException) -> None:
        """Raise this inside the firmware."""
        self._pending = self._pending if isinstance(self._pending, Reset) else exception

    def kbd_intr(self, character: int) -> None:
        self.usb.ctrl_c_interrupts = character == 3

    def watchdog_start(self, timeout_ms: int) -> None:
        self._watchdog_s = timeout_ms / 1000
        self.watchdog_feed()

    def watchdog_feed(self) -> None:
        self._starved_s = self.clock.now_s + self._watchdog_s

    def press_reset(self) -> None:
        self._clear_peripherals()
        self.relight()
        self.display.power(False)
        self.usb.unplug(_ENUMERATION_S)
        self.usb.to_board.clear()
        self.kbd_intr(3)
        self._boot_s = self.clock.now_s
        self._pending = Reset()

    def reset(self) -> None:
        self.press_reset()
        self.wait(0)

    def erase_flash(self) -> None:
        self.wait(self.erase_s)

    def unique_id(self) -> bytes:
        return self.unit.id

    # Pins and buses

    def pin_init(self, pin: int, output: bool, pull_up: bool, level: int) -> None:
        (self._pulled_up.add if pull_up else self._pulled_up.discard)(pin)
        self._pio_pins.discard(pin)
        self.pin_set(pin, output and level)

    def pin_get(self, pin: int) -> int:
        return int(pin in self._pulled_up and pin not in self.pressed)

    def pin_set(self, pin: int, level: int) -> None:
        (self._high.add if level else self._high.discard)(pin)
        if pin == pins.DISPLAY_CS:
            if level and self._spi_sent:
                self.display.write(self._spi_sent, self._spi_hz)
            self._spi_sent = b""
        elif pin == pins.DISPLAY_PD:
            self.display.power(bool(level))
        elif pin == pins.LED_SUPPLY or pin in _LED_PINS:
            self.relight()

    def bus_init(self, kind: str, block: int, numbers: list[int]) -> None:
        span, roles = _BUS_ROLES[kind]
        if [pin % min(span, 4) for pin in numbers] != roles or {pin // span % 2 for pin in numbers} != {block}:
            raise ValueError(f"bad {kind} pin")

    def spi_speed(self, speed_hz: int) -> None:
        self._spi_hz = speed_hz

    def spi_write(self, data: bytes) -> None:
        if pins.DISPLAY_CS not in self._high:
            self._spi_sent += data
        if len(data) > 64:
            self.wait(8 * len(data) / self._spi_hz)

    def spi_read(self, count: int) -> bytes:
        header, self._spi_sent = self._spi_sent, b""
        return self.display.read(header, count, self._spi_hz)

    def i2c_timeout(self, timeout_us: int) -> None:
        self._i2c_timeout_s = timeout_us / 1e6

    def i2c_read(self, block: int, address: int, register: int, count: int) -> bytes:
        return self._i2c_chip(block, address).read(register, count)

    def i2c_write(self, block: int, address: int, register: int, data: bytes) -> None:
        self._i2c_chip(block, address).write(register, data)

    def _i2c_chip(self, block: int, address: int) -> opt4001.Opt4001:
        chip = (self.monitor, self.probe)[block]
        if self.i2c_stuck and chip is self.monitor:
            self.wait(self._i2c_timeout_s)
            raise OSError(errno.ETIMEDOUT)
        if address != opt4001.ADDRESS or not chip.connected:
            raise OSError(errno.EIO)
        return chip

    # PIO and DMA

    def pio_init(self, program: dict[str, Any], clock_hz: int, out_base: int) -> None:
        self._pio, self._played = (pio.Program(**program), clock_hz, out_base), None
        self._pio_pins = set(range(out_base, out_base + program["out_count"]))

    def dma_start(self, table: bytes, address: int, dreq: int, count: int, control: int) -> None:
        self._dma = (pio.ring_words(bytes(table), address, dreq, count, control), count)

    def dma_close(self) -> None:
        self._dma = None
        self.pio_active(0)

    def pio_active(self, running: int) -> None:
        if running and self._pio and self._dma:
            self._played = played = pio.play(*self._pio[:2], *self._dma)
            self.clock.after(played.duration_s, lambda: self._hold(played.final_state, played))
            self.relight()
        elif self._played:
            # A machine stopped at any moment may leave any of its pins high: assume the worst.
            self._hold(int(np.bitwise_or.reduce(self._played.states)), self._played)

    def _hold(self, state: int, played: pio.Waveform) -> None:
        if self._played is played:
            self._played = _steady(state)
            self.relight()

    # Light

    def relight(self) -> None:
        """Work out what the LEDs now carry, from the PIO, the pins and the supply switch."""
        powered = pins.LED_SUPPLY in self._high | self.shorted_pins
        waveform = self._on_the_leds(self._played or _steady(0)) if powered else None
        if waveform is not None and not waveform.states.any():
            waveform = None
        if waveform or self.waveform:
            self._bank_exposure()
            self.waveform, self.light = waveform, LedLight(self.unit, waveform) if waveform else None
            self.on_light()

    def _on_the_leds(self, played: pio.Waveform) -> pio.Waveform:
        states = np.zeros_like(played.states)
        for led, pin in enumerate(_LED_PINS):
            if pin in self.shorted_pins or (pin in self._high and pin not in self._pio_pins):
                states |= 1 << led
            elif pin in self._pio_pins and self._pio:
                states |= (played.states >> pin - self._pio[2] & 1) << led
        return pio.Waveform(states, played.cycles, played.clock_hz, played.words_played)

    def _monitor_lux_s(self) -> float:
        leds_lux_s = self.light.monitor_lux_s(self.clock.now_s - self._light_since_s) if self.light else 0.0
        return self._exposed_lux_s + leds_lux_s + self._display_lux * self.clock.now_s

    def _probe_lux_s(self) -> float:
        """The probe reads only steady light."""
        self._probed_lux_s += self.probe_lux() * (self.clock.now_s - self._probed_s)
        self._probed_s = self.clock.now_s
        return self._probed_lux_s

    def _bank_exposure(self) -> None:
        self._exposed_lux_s = self._monitor_lux_s() - self._display_lux * self.clock.now_s
        self._light_since_s = self.clock.now_s

    def channel_cd_m2(self) -> NDArray[np.float64]:
        """What each code of red, green and blue adds to a pixel, under the backlight as it is now."""
        return self.unit.channel_cd_m2(self.display.backlight_duty)

    def leds_cd_m2(self) -> list[float]:
        """The mean luminance of the ring, the left half and the right half."""
        return self.light.mean_cd_m2.tolist() if self.light else [self.unit.leak_cd_m2] * 3

    def background_cd_m2(self) -> float:
        if not self.display.backlight_duty:
            return 0.0
        return float(self.channel_cd_m2()[range(3), self.display.background_rgb].sum())

    def _display_changed(self) -> None:
        lux = self.background_cd_m2() * self.unit.monitor_display_lux_per_cd_m2 + self.unit.leak_lux
        self._exposed_lux_s += (self._display_lux - lux) * self.clock.now_s
        self._display_lux = float(lux)
        self.on_picture()


def _steady(state: int) -> pio.Waveform:
    return pio.Waveform(np.full(16, state), np.ones(16, np.int64), 2048, 16)
