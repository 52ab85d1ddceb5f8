"""Numbers that the host, the firmware and the hardware drawings must agree on."""

# LED pulses are timed in ticks of 3 cycles of the 150 MHz clock.
CLOCK_HZ = 150_000_000
CYCLES_PER_TICK = 3
FLICKER_HZ = 8
# 256 carrier periods make one flicker cycle, so that the waveform fills a power-of-two DMA ring.
PERIODS_PER_PHASE = 128
PERIOD_TICKS = 24_414
MIN_PULSE_TICKS = 250  # 5 µs
# Every period ends dark, and so does the table, wherever the DMA stops.
MAX_PULSE_TICKS = PERIOD_TICKS - MIN_PULSE_TICKS

MAX_FLICKER_MS = 10_000
MAX_EXPOSURE_MS = 60_000
MAX_POLL_MS = 100
HEARTBEAT_MS = 350
BACKLIGHT_HEARTBEAT_MS = 5000
WATCHDOG_MS = 400
CTRL_C_AFTER_MS = 600  # of silence from the host

DISPLAY_WIDTH_PX = 1024
DISPLAY_HEIGHT_PX = 600
DISPLAY_MEMORY_BYTES = 1 << 20
BACKLIGHT_STEPS = 128
BACKLIGHT_HZ = 10_000  # the least that the module's maker asks for, and the most that the BT817 gives
MIN_BACKLIGHT_DUTY = 8  # a pulse of 6 µs; darker greys do the rest of the dimming

MONITOR_LUX_PER_COUNT = 437.5e-6

MAX_UPLOAD_BYTES = 3072
MAX_BLOB_BYTES = 3150  # an upload that does not compress, with zlib's overhead
MAX_LINE_BYTES = 4300
MAX_RECORD_BYTES = 65_536
