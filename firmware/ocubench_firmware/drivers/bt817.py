"""The BT817 display controller on a Riverdi 7-inch 1024 x 600 module. Failures raise OSError."""

import struct

from machine import SPI, Pin
from micropython import const

from ocubench_firmware.clock import Clock
from ocubench_protocol import limits

_RAM_DL = const(0x300000)
_RAM_CMD = const(0x308000)
_REGISTERS = const(0x302000)
_ID = const(0x000)
_FREQUENCY = const(0x00C)
_CPURESET = const(0x020)
_DLSWAP = const(0x054)
_OUTBITS = const(0x05C)
_DITHER = const(0x060)
_PCLK = const(0x070)
_GPIO = const(0x094)
_PWM_HZ = const(0x0D0)
_PWM_DUTY = const(0x0D4)
_CMD_WRITE = const(0x0FC)
_CMDB_SPACE = const(0x574)
_CMDB_WRITE = const(0x578)
_UNDERRUN = const(0x60C)
_PCLK_FREQ = const(0x614)

_ACTIVE = const(0x00)
_CLKEXT = const(0x44)
_CLKSEL = const(0x61)
_CMD_MEMCRC = 0xFFFFFF18
_CMD_INFLATE = 0xFFFFFF22
_FIFO_EMPTY = const(4092)

_PANEL = (
    (_FREQUENCY, 72_000_000),
    (_PWM_DUTY, 0),
    (_PWM_HZ, limits.BACKLIGHT_HZ),
    (0x02C, 1344),  # HCYCLE
    (0x030, 160),  # HOFFSET
    (0x034, limits.DISPLAY_WIDTH_PX),  # HSIZE
    (0x038, 0),  # HSYNC0
    (0x03C, 70),  # HSYNC1
    (0x040, 635),  # VCYCLE
    (0x044, 23),  # VOFFSET
    (0x048, limits.DISPLAY_HEIGHT_PX),  # VSIZE
    (0x04C, 0),  # VSYNC0
    (0x050, 10),  # VSYNC1
    (0x064, 0),  # SWIZZLE
    (0x068, 0),  # CSPREAD
    (0x06C, 1),  # PCLK_POL
    (0x618, 0),  # PCLK_2X
    (0x57C, 0),  # ADAPTIVE_FRAMERATE
    (_OUTBITS, 0),
    (_DITHER, 0),
)


class Bt817:
    def __init__(self, bus: SPI, select: Pin, power: Pin, clock: Clock) -> None:
        self._bus, self._select, self._power, self._clock = bus, select, power, clock
        self._underruns = 0

    def start(self, blank: bytes) -> None:
        """Power-cycle the chip, which also ends any coprocessor fault, and show `blank` with the backlight off."""
        self._bus.init(baudrate=8_000_000)
        for level, wait_ms in ((0, 6), (1, 21)):
            self._power.value(level)
            self._clock.sleep_ms(wait_ms)
        for command, parameter in ((_CLKEXT, 0), (_CLKSEL, 0x86), (_ACTIVE, 0)):
            self._transact((bytes((command, parameter, 0)),))
        self._clock.sleep_ms(40)
        self._await(_ID, 0xFF, 0x7C, 400, "its id")
        self._await(_CPURESET, 7, 0, 50, "its reset to end")
        for register, value in _PANEL:
            self._set(register, value)
        if self._get(_OUTBITS) or self._get(_DITHER):
            raise OSError("the BT817 will not give 8 undithered bits")
        self._write(_RAM_DL, blank)
        self._set(_DLSWAP, 2)
        self._set(_GPIO, self._get(_GPIO) | 0x80)
        self._set(_PCLK_FREQ, 0x0D12)
        self._set(_PCLK, 1)
        self._await(_DLSWAP, 3, 0, 100, "its first frame")
        self._underruns = self._get(_UNDERRUN)  # a running total, which the start of the pixel clock may have raised
        self._bus.init(baudrate=12_000_000)

    def set_backlight(self, duty: int) -> None:
        self._set(_PWM_DUTY, duty)

    def draw(self, display_list: bytes) -> None:
        """Returns once the new picture is on the glass."""
        self.check()
        self._write(_RAM_DL, display_list)
        self._set(_DLSWAP, 2)
        self._await(_DLSWAP, 3, 0, 60, "a frame")

    def check(self) -> None:
        """An unplugged chip reads as zeros, which would pass for a finished swap."""
        if self._get(_ID) & 0xFF != 0x7C or self._get(_UNDERRUN) != self._underruns:
            raise OSError("the BT817 is gone, or fell behind in drawing")

    def inflate(self, address: int, compressed: bytes, size: int, crc: int) -> None:
        self._command(struct.pack("<II", _CMD_INFLATE, address), compressed, bytes(-len(compressed) % 4))
        self._command(struct.pack("<IIII", _CMD_MEMCRC, address, size, 0))
        if self._read(_RAM_CMD + ((self._get(_CMD_WRITE) - 4) & 0xFFF)) != crc:
            raise OSError("the BT817 holds other bytes than were sent")

    def _command(self, *pieces: bytes) -> None:
        """The largest upload fits the empty FIFO, so there is no waiting for room."""
        self._write(_REGISTERS + _CMDB_WRITE, *pieces)
        self._await(_CMDB_SPACE, 0xFFF, _FIFO_EMPTY, 60, "its coprocessor")

    def _await(self, register: int, mask: int, value: int, timeout_ms: int, what: str) -> None:
        deadline_ms = self._clock.now_ms() + timeout_ms
        while self._get(register) & mask != value:
            if self._clock.now_ms() > deadline_ms:
                raise OSError("the BT817 timed out on " + what)
            self._clock.sleep_ms(1)

    def _get(self, register: int) -> int:
        return self._read(_REGISTERS + register)

    def _set(self, register: int, value: int) -> None:
        self._write(_REGISTERS + register, value.to_bytes(4, "little"))

    def _read(self, address: int) -> int:
        return int.from_bytes(self._transact(((address << 8).to_bytes(4, "big"),), 4), "little")

    def _write(self, address: int, *pieces: bytes) -> None:
        self._transact(((address | 0x800000).to_bytes(3, "big"),) + pieces)

    def _transact(self, pieces: "tuple[bytes, ...]", reply_bytes: int = 0) -> bytes:
        """The pieces are not joined: large copies would break up the heap."""
        self._select.value(0)
        for piece in pieces:
            self._bus.write(piece)
        reply = self._bus.read(reply_bytes) if reply_bytes else b""
        self._select.value(1)
        return reply
