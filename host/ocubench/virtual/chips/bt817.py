"""The BT817 as its SPI bus sees it: start-up, memory, the coprocessor's two commands, and frame swaps."""

import struct
import zlib
from collections.abc import Callable, Container

import numpy as np
from numpy.typing import NDArray

from ocubench.virtual.chips import Unmodelled, raster
from ocubench.virtual.clock import Clock

_RAM_G_BYTES, _RAM_DL, _REGISTERS, _RAM_CMD = 1 << 20, 0x300000, 0x302000, 0x308000
_ID, _DLSWAP, _OUTBITS, _DITHER, _PCLK, _GPIO, _PWM_DUTY = 0x000, 0x054, 0x05C, 0x060, 0x070, 0x094, 0x0D4
_CMD_WRITE, _CMDB_SPACE, _CMDB_WRITE = 0x0FC, 0x574, 0x578
BACKLIGHT_HZ = 10_000
# The panel shows nothing unless its timing is exactly this.
_TIMING = {0x2C: 1344, 0x30: 160, 0x34: 1024, 0x3C: 70, 0x40: 635, 0x44: 23, 0x48: 600, 0x50: 10, 0x614: 0xD12}
_CPURESET, _PWM_HZ, _UNDERRUN = 0x020, 0x0D0, 0x60C
# The values that each register may be given. Any other register or value stops the bench.
_WRITABLE: dict[int, Container[int]] = {
    **dict.fromkeys((*_TIMING, 0x038, 0x04C), range(4096)),
    **dict.fromkeys((0x064, 0x068, 0x57C, 0x618), (0,)),  # SWIZZLE, CSPREAD, ADAPTIVE_FRAMERATE, PCLK_2X
    0x00C: (72_000_000,),  # FREQUENCY
    0x06C: (1,),  # PCLK_POL
    _DLSWAP: (2,),
    _OUTBITS: (0, 0x1B6),
    _DITHER: (0, 1),
    _PCLK: (0, 1),
    _GPIO: range(256),
    _PWM_HZ: (BACKLIGHT_HZ,),
    _PWM_DUTY: range(129),
}
_ACTIVE = bytes(3)
_CLOCK_COMMANDS = (b"\x44\x00\x00", b"\x61\x86\x00", b"\x61\x46\x00")  # CLKEXT; CLKSEL as two drivers send it
_CLOCKS_PER_LINE = 1344 * 72 / 51
FRAME_S = 1 / 59.76


class Bt817:
    def __init__(self, clock: Clock, changed: Callable[[], None]) -> None:
        self._clock, self._changed = clock, changed
        self.connected = True
        self._powered_s: float | None = None
        self._reset()

    def _reset(self) -> None:
        self._memory = bytearray(_RAM_G_BYTES)
        self._next_list, self._shown_list = bytearray(8192), bytes(4)
        # Six bits and dithering: the worst that the unconfirmed reset values could be.
        self._registers = {_ID: 0x7C, _OUTBITS: 0x1B6, _DITHER: 1, _PWM_HZ: 250, _PWM_DUTY: 128, _CMDB_SPACE: 4092}
        self._registers |= dict.fromkeys((_CPURESET, _DLSWAP, _GPIO, _CMD_WRITE, _UNDERRUN), 0)
        self._clock_commands: set[int] = set()
        self._active_s: float | None = None
        self._fifo = b""
        self._results: dict[int, int] = {}

    def power(self, on: bool) -> None:
        if on != (self._powered_s is not None):
            self._powered_s = self._clock.now_s if on else None
            self._reset()
            self._changed()

    @property
    def backlight_duty(self) -> int:
        lit = self.connected and self._scanning() and self._registers[_PWM_HZ] == BACKLIGHT_HZ
        return self._registers[_PWM_DUTY] if lit else 0

    @property
    def shows_images(self) -> bool:
        return bool(self.backlight_duty) and raster.BEGIN_BITMAPS in self._shown_list

    @property
    def background_rgb(self) -> tuple[int, ...]:
        """The colour that the shown list first clears to, which is most of any picture."""
        return tuple(self._shown_list[2::-1]) if self._shown_list[3] == 2 else (0, 0, 0)

    def picture(self) -> NDArray[np.uint8]:
        """What is on the glass now, by channel, row and column. Like the chip, it draws live from memory."""
        picture = raster.draw(np.frombuffer(self._shown_list, "<u4").tolist(), np.frombuffer(self._memory, np.uint8))
        return picture & np.uint8(0xFC) if self._registers[_OUTBITS] else picture

    def read(self, header: bytes, count: int, speed_hz: int) -> bytes:
        if not self._listening(speed_hz) or len(header) != 4:
            return bytes(count)
        address = int.from_bytes(header[:3], "big")
        value = self._results.get(address, self._registers.get(address - _REGISTERS))
        if value is None or count > 4:
            raise Unmodelled(f"BT817: reading {count} bytes at {address:#x}")
        return value.to_bytes(4, "little")[:count]

    def write(self, sent: bytes, speed_hz: int) -> None:
        if sent[0] >> 6 != 2:
            return self._host_command(sent)
        if not self._listening(speed_hz):
            return None
        address, data = int.from_bytes(sent[:3], "big") & 0x3FFFFF, sent[3:]
        if address == _REGISTERS + _CMDB_WRITE:
            self._stream(data)
        elif address == _RAM_DL and len(data) <= len(self._next_list):
            self._next_list[: len(data)] = data
        else:
            self._set(address - _REGISTERS, int.from_bytes(data, "little"))
        return None

    def _host_command(self, sent: bytes) -> None:
        if sent != _ACTIVE and sent not in _CLOCK_COMMANDS:
            raise Unmodelled(f"BT817: host command {sent.hex()}")
        if self._powered_s is None or self._clock.now_s - self._powered_s < 0.02:
            return
        if sent != _ACTIVE:
            self._clock_commands.add(sent[0])
        elif len(self._clock_commands) < 2:
            raise Unmodelled("BT817: running without its crystal at 72 MHz")
        else:
            self._active_s = self._clock.now_s

    def _set(self, register: int, value: int) -> None:
        if value not in _WRITABLE.get(register, ()):
            raise Unmodelled(f"BT817: writing {value:#x} at {_REGISTERS + register:#x}")
        self._registers[register] = value
        if register == _DLSWAP:
            self._clock.after(FRAME_S - self._clock.now_s % FRAME_S, self._swap)
        elif register == _PCLK:
            self._registers[_UNDERRUN] += 1  # a running total; assume that the first line is late
        elif register == _PWM_DUTY:
            self._changed()

    def _listening(self, speed_hz: int) -> bool:
        ready = self.connected and self._active_s is not None and self._clock.now_s - self._active_s >= 0.04
        return ready and speed_hz <= (30e6 if self._registers.get(_PCLK) else 11e6)

    def _scanning(self) -> bool:
        registers = self._registers
        return bool(registers.get(_PCLK) and registers.get(_GPIO, 0) & 0x80) and _TIMING.items() <= registers.items()

    def _swap(self) -> None:
        if self._scanning():
            words: NDArray[np.uint32] = np.frombuffer(bytes(self._next_list), "<u4")
            self._shown_list = words[: words.argmin() + 1].tobytes()
            self._registers[_DLSWAP] = 0
            if raster.line_clocks(np.frombuffer(self._shown_list, "<u4").tolist()) > _CLOCKS_PER_LINE:
                self._registers[_UNDERRUN] += 1
            self._changed()

    def _stream(self, data: bytes) -> None:
        registers = self._registers
        if registers[_CMDB_SPACE] & 3 or len(data) > 4092 or len(data) % 4:
            registers[_CMDB_SPACE] = 0xFFF
            return
        registers[_CMD_WRITE] = registers.get(_CMD_WRITE, 0) + len(data) & 0xFFF
        self._fifo += data
        try:
            while self._fifo and (used := self._run(self._fifo)):
                self._fifo = self._fifo[used:]
        except (zlib.error, struct.error, ValueError):
            registers[_CMDB_SPACE] = 0xFFF

    def _run(self, fifo: bytes) -> int:
        """Carry out the first command. Returns the bytes that it took, or 0 if it awaits more."""
        command, address = struct.unpack_from("<II", fifo)
        if command == 0xFFFFFF18:
            (size,) = struct.unpack_from("<I", fifo, 8)
            slot = _RAM_CMD + (self._registers[_CMD_WRITE] - len(fifo) + 12 & 0xFFF)
            self._results = {slot: zlib.crc32(self._memory[address : address + size])}
            return 16
        inflater = zlib.decompressobj()
        data = inflater.decompress(fifo[8:])
        if command != 0xFFFFFF22 or address + len(data) > _RAM_G_BYTES:
            raise ValueError("coprocessor fault")
        self._memory[address : address + len(data)] = data
        return len(fifo) - len(inflater.unused_data) // 4 * 4 if inflater.eof else 0
