"""The OPT4001 light sensor: one watches every source, and another is the calibration probe."""

from machine import I2C
from micropython import const

_ADDRESS = const(0x44)
_RESULT = const(0x00)
_CONFIG = const(0x0A)
_ID = const(0x11)
_POWER_DOWN = b"\x00\x08"
# Continuous, on range 0: automatic ranging would restart a conversion at every flash.
_CONTINUOUS = const(0x0038)
_ONE_SHOT = const(0x0028)
_TIME_12_7_MS = const(5)
_TIME_400_MS = const(10)
_TIME_800_MS = const(11)


def _parity(bits: int) -> int:
    for shift in (16, 8, 4, 2, 1):
        bits ^= bits >> shift
    return bits & 1


def _crc(mantissa: int, exponent: int, counter: int) -> int:
    nibbles = exponent ^ counter
    return (
        _parity(mantissa ^ nibbles)
        | _parity((mantissa ^ nibbles) & 0xAAAAA) << 1
        | _parity((mantissa ^ nibbles) & 0x88888) << 2
        | _parity(mantissa & 0x80808) << 3
    )


class Opt4001:
    """Raises OSError when the chip is absent."""

    def __init__(self, bus: I2C) -> None:
        self._bus = bus
        self._result = bytearray(4)
        self._counter = 0
        self._first = False

    def start(self, precise: bool) -> None:
        """Convert quickly enough to see each phase of the flicker, or slowly enough to see the dimmest LED."""
        self._configure(_CONTINUOUS | (_TIME_400_MS if precise else _TIME_12_7_MS) << 6)
        self._first = True

    def start_once(self) -> None:
        """One conversion at the finest resolution. The chip then rests, so none is under way at the next start."""
        self._configure(_ONE_SHOT | _TIME_800_MS << 6)

    def _configure(self, config: int) -> None:
        identity = self._bus.readfrom_mem(_ADDRESS, _ID, 2)
        if (identity[0] << 8 | identity[1]) & 0xFFF != 0x121:
            raise OSError("no OPT4001 at I2C address 0x44")
        # The data sheet does not say that a new configuration ends the conversion under way.
        self._bus.writeto_mem(_ADDRESS, _CONFIG, _POWER_DOWN)
        self._bus.writeto_mem(_ADDRESS, _CONFIG, config.to_bytes(2, "big"))
        self._latest()

    def new_counts(self) -> "int | None":
        """The latest conversion, once. The first after `start` is dropped, in case it began before."""
        counts = self._latest()
        if counts is not None and self._first:
            self._first = False
            return None
        return counts

    def _latest(self) -> "int | None":
        """A dead bus reads as zeros, which pass the CRC. So a result counts only if the chip's counter has moved."""
        raw = self._result
        self._bus.readfrom_mem_into(_ADDRESS, _RESULT, raw)
        exponent, counter = raw[0] >> 4, raw[3] >> 4
        mantissa = (raw[0] & 15) << 16 | raw[1] << 8 | raw[2]
        if counter == self._counter or exponent > 8 or raw[3] & 15 != _crc(mantissa, exponent, counter):
            return None
        self._counter = counter
        return mantissa << exponent
