"""The physics of one manufactured unit: how its pins and pixels become light."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocubench.virtual.chips.bt817 import BACKLIGHT_HZ
from ocubench.virtual.traced import BUILDS, Build

# Sources, in the order of their pins.
RING, LEFT_BRIGHT, LEFT_DIM, RIGHT_BRIGHT, RIGHT_DIM = range(5)
LED_NAMES = ("ring", "left_bright", "left_dim", "right_bright", "right_dim")
_CODES = np.arange(256)
_DRIVE = {"8bit": _CODES / 255, "6bit": _CODES // 4 / 63, "frc": np.minimum(_CODES / 252, 1)}


@dataclass(frozen=True)
class Unit:
    """The defaults are the reference unit, which is built exactly as drawn."""

    number: int = 0
    build: Build = BUILDS[0]
    led_cd_m2: tuple[float, ...] = (300.0, 900.0, 22.5, 900.0, 22.5)
    edge_loss_s: tuple[float, ...] = (0.0,) * 5  # of every pulse, while the driver turns on
    droop: tuple[float, ...] = (0.0,) * 5  # share of its light that an LED loses to its own heat, at full duty
    sag: tuple[float, ...] = (0.0,) * 5  # and within one long pulse, as its junction warms
    scatter: tuple[float, float] = (0.0, 0.0)  # share of the ring's luminance that reaches each half
    leak_cd_m2: float = 0.0  # room light on everything that the eye sees
    crossed: bool = False
    ring_deg: tuple[float, float] = (5.0, 10.0)
    ring_mm: float = 318.0  # from the lens
    field_radius_deg: float = 1.6
    field_mm: float = 623.0  # from the lens
    field_bar_mm: float = 1.2  # between the halves
    field_middles: tuple[float, ...] = (1.0, 1.0)  # from uneven paint, beyond what the build gives
    white_cd_m2: float = 300.0
    backlight_loss_s: float = 0.0  # of every pulse
    panel: str = "8bit"  # or 6bit; or frc, which dithers 6 bits
    backlight_droop: float = 0.0
    black: float = 0.001
    s_curve: float = 0.0  # how much of the liquid crystal's own response the panel's gamma table leaves in
    gammas_rgb: tuple[float, ...] = (2.2, 2.2, 2.2)
    weights_rgb: tuple[float, ...] = (0.2126, 0.7152, 0.0722)
    distance_mm: float = 1030.0
    monitor_lux_per_cd_m2: tuple[float, ...] = (0.14, 0.02, 0.02, 0.02, 0.02)
    monitor_display_lux_per_cd_m2: float = 0.01

    @property
    def id(self) -> bytes:
        """Hosts know a virtual unit by these first four bytes, whatever port it is behind."""
        return b"virt" + self.number.to_bytes(4, "big")

    def channel_cd_m2(self, duty: int) -> NDArray[np.float64]:
        """What each of the 256 codes of red, green and blue adds to a pixel's luminance."""
        lost_steps = 128 * self.backlight_loss_s * BACKLIGHT_HZ
        white_cd_m2 = self.white_cd_m2 * max(duty - lost_steps, 0) / (128 - lost_steps)
        white_cd_m2 *= (1 + self.backlight_droop) / (1 + self.backlight_droop * duty / 128)
        open_share = _DRIVE[self.panel] ** np.array(self.gammas_rgb)[:, None]
        open_share += self.s_curve * (np.sin(np.pi / 2 * open_share**0.7) ** 2 - open_share)
        return white_cd_m2 * np.array(self.weights_rgb)[:, None] * (open_share + self.black * (1 - open_share))

    def middles_cd_m2(self, ring: float, halves: ArrayLike, dims: ArrayLike) -> NDArray[np.float64]:
        """Each half's middle, to a photometer. `halves` are the eye's means, `dims` the dim LEDs' part."""
        scattered, (bright, dim) = np.multiply(self.scatter, ring), self.build.field_middles
        own = bright * np.subtract(halves, scattered) + (dim - bright) * np.asarray(dims)
        return own * self.field_middles + scattered - self.build.eye_reflection * ring

    def pixel_deg(self) -> tuple[float, float]:
        across, down = np.degrees(np.arctan(np.array([154.21 / 1024, 85.92 / 600]) / self.distance_mm))
        return float(across), float(down)

    def with_led(self, name: str, gain: float) -> "Unit":
        """One of LED_NAMES, or the backlight, made dimmer or brighter."""
        leds = [cd_m2 * (gain if led == name else 1) for led, cd_m2 in zip(LED_NAMES, self.led_cd_m2, strict=True)]
        return replace(self, led_cd_m2=tuple(leds), white_cd_m2=self.white_cd_m2 * (gain if name == "backlight" else 1))

    @property
    def leak_lux(self) -> float:
        """On the monitor sensor, which sees the walls that a leak lights."""
        return 0.3 * self.leak_cd_m2


def manufactured(number: int) -> Unit:
    """Unit `number`, always with the same departures from the drawing."""
    rng, drawn = np.random.default_rng([number, 0x0C0B]), Unit()
    build = BUILDS[number % len(BUILDS)]

    def off(values: tuple[float, ...], share: float) -> tuple[float, ...]:
        return tuple((values * rng.uniform(1 - share, 1 + share, len(values))).tolist())

    weights = np.array(off(drawn.weights_rgb, 0.15))
    return Unit(
        number=number,
        build=build,
        led_cd_m2=off(drawn.led_cd_m2, 0.3),
        edge_loss_s=off((0.3e-6,) * 5, 0.8),
        droop=off((0.02, 0.06, 0.01, 0.06, 0.01), 0.6),
        scatter=(build.scatter + rng.uniform(1e-4, 1e-3), build.scatter + rng.uniform(1e-4, 1e-3)),  # dust
        ring_deg=(5.0 * rng.uniform(0.97, 1.03), 10.0 * rng.uniform(0.97, 1.03)),
        white_cd_m2=drawn.white_cd_m2 * rng.uniform(0.7, 1.3),
        backlight_loss_s=rng.uniform(0, 3.125e-6),
        black=rng.uniform(0.0007, 0.002),
        gammas_rgb=off((rng.uniform(1.8, 2.6),) * 3, 0.01),
        weights_rgb=tuple((weights / weights.sum()).tolist()),
        distance_mm=drawn.distance_mm * rng.uniform(0.97, 1.03),
        monitor_lux_per_cd_m2=off(drawn.monitor_lux_per_cd_m2, 0.1),
        sag=off((0.008,) * 5, 0.8),
        backlight_droop=rng.uniform(0, 0.06),
        s_curve=rng.uniform(-0.05, 0.2),
        field_radius_deg=drawn.field_radius_deg * rng.uniform(0.98, 1.02),
        ring_mm=drawn.ring_mm + rng.uniform(-3, 3),
        # New draws go last, so that a unit's number keeps the meaning that it has in stored calibrations.
        field_mm=drawn.field_mm + rng.uniform(-4, 4),
        field_bar_mm=rng.uniform(1.0, 1.5),
        field_middles=off(drawn.field_middles, 0.008),
    )
