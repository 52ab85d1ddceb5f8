"""The one table of messages. The codec, both ends and the specification are all driven by it."""

from ocubench_protocol import limits

VERSION = 2

# 30 bits keep an id a small integer on the board.
MAX_ID = (1 << 30) - 1
_U32 = 0xFFFFFFFF


class Field:
    def __init__(self, name: str, code: str, low: int, high: int, count: int = 1) -> None:
        self.name, self.code, self.low, self.high, self.count = name, code, low, high, count


class Kind:
    """One row of the table. `reply` is set on requests; `blob` names the bytes that follow the fields."""

    def __init__(self, code: int, name: str, fields: "tuple[Field, ...]" = (), reply: str = "", blob: str = "") -> None:
        self.code, self.name, self.fields, self.reply, self.blob = code, name, fields, reply, blob
        self.layout = "<" + "".join(field.code * field.count for field in fields)


def _pulses(name: str) -> Field:
    """Pulse widths of the ring, left bright, left dim, right bright and right dim LEDs."""
    return Field(name, "H", 0, limits.PERIOD_TICKS, 5)


def _x(name: str, count: int = 1) -> Field:
    return Field(name, "H", 0, limits.DISPLAY_WIDTH_PX, count)


def _y(name: str) -> Field:
    return Field(name, "H", 0, limits.DISPLAY_HEIGHT_PX)


def _address(name: str, count: int = 1) -> Field:
    return Field(name, "I", 0, limits.DISPLAY_MEMORY_BYTES - 1, count)


def _size(name: str) -> Field:
    return Field(name, "I", 0, limits.MAX_RECORD_BYTES)


_NONCE = Field("nonce", "I", 0, MAX_ID)
_BOOT = Field("boot_id", "I", 0, MAX_ID)
_TRIAL = Field("trial_id", "I", 1, MAX_ID)
_GAP = Field("gap_ms", "H", 0, 2000)
_EXPOSURE = Field("duration_ms", "H", 125, limits.MAX_EXPOSURE_MS)
_BACKGROUND = (Field("duty", "B", 0, limits.BACKLIGHT_STEPS), Field("rgb", "B", 0, 255, 3))
_CRC = Field("crc", "I", 0, _U32)

KINDS = (
    # HELLO and WELCOME never change, so that any host can identify any firmware.
    Kind(0x01, "HELLO", (_NONCE,), "WELCOME"),
    Kind(0x80, "DONE"),
    Kind(0x81, "WELCOME", (_NONCE, _BOOT, Field("protocol", "H", 0, 0xFFFF)), blob="identity"),
    Kind(0x82, "REFUSED", (Field("reason", "B", 1, 255), Field("fault", "B", 0, 255))),
    Kind(0x10, "POLL", (Field("wait_ms", "H", 0, limits.MAX_POLL_MS),), "REPORT"),
    Kind(
        0x90,
        "REPORT",
        (
            _BOOT,
            Field("trial_id", "I", 0, MAX_ID),
            Field("state", "B", 0, 9),
            Field("fault", "B", 0, 6),
            Field("buttons", "B", 0, 3),
            Field("waited_ms", "H", 0, 0xFFFF),
            Field("reaction_ms", "H", 0, 0xFFFF),
            Field("sensed_counts", "i", -1, 1 << 28),
        ),
    ),
    Kind(0x11, "RELEASE", (_TRIAL,), "DONE"),
    Kind(0x12, "DARK", (), "DONE"),
    Kind(0x13, "CLEAR", (), "DONE"),
    Kind(0x14, "EXAMINE", (), "HEALTH"),
    Kind(0x94, "HEALTH", (Field("display", "B", 0, 1), Field("monitor", "B", 0, 1), Field("heap_bytes", "I", 0, _U32))),
    Kind(0x15, "SENSE", (), "DONE"),
    Kind(0x16, "PROBE", (Field("start", "B", 0, 1),), "PROBED"),
    Kind(0x96, "PROBED", (Field("present", "B", 0, 1), Field("counts", "i", -1, 1 << 28))),
    Kind(0x17, "GLANCE", (), "DONE"),
    Kind(
        0x20,
        "FLICKER",
        (
            _TRIAL,
            _GAP,
            Field("duration_ms", "H", 125, limits.MAX_FLICKER_MS),
            _pulses("first_ticks"),
            _pulses("second_ticks"),
            Field("expected_counts", "I", 0, 1 << 20, 2),
        ),
        "APPLIED",
    ),
    Kind(0x21, "LAMP", (_EXPOSURE, _pulses("ticks"), Field("expected_counts", "I", 0, 1 << 20)), "APPLIED"),
    Kind(0xA0, "APPLIED", (_pulses("first_ticks"), _pulses("second_ticks"))),
    Kind(0x30, "BACKGROUND", _BACKGROUND, "DONE"),
    Kind(0x31, "UPLOAD", (_address("address"), Field("size", "H", 1, limits.MAX_UPLOAD_BYTES), _CRC), "DONE", "zlib"),
    Kind(
        0x32,
        "SHOW",
        (
            _TRIAL,
            _GAP,
            _EXPOSURE,
            Field("by_button", "B", 0, 1),
            Field("images", "B", 0, 3),
            _address("image_address", 3),
            _address("palette_address", 3),
            _x("image_left", 3),
            _y("image_top"),
            _x("image_width"),
            _y("image_height"),
            Field("zoom_log2", "B", 0, 3),
            Field("bars", "B", 0, 3),
            _x("bar_left", 3),
            _y("bar_top"),
            _x("bar_width"),
            _y("bar_height"),
        ),
        "DONE",
    ),
    Kind(0x34, "SURROUND", _BACKGROUND + (Field("hole_radius", "H", 1, limits.DISPLAY_HEIGHT_PX // 2),), "DONE"),
    Kind(0x40, "READ_RECORD", (_size("offset"),), "RECORD"),
    Kind(0xC0, "RECORD", (_size("total"),), blob="data"),
    Kind(0x41, "WRITE_RECORD", (_size("offset"), _size("total"), _CRC), "DONE", "data"),
    Kind(0x42, "READ_CHECK", (), "RECORD"),
    Kind(0x43, "WRITE_CHECK", (_CRC,), "DONE", "data"),
)

BY_CODE = {kind.code: kind for kind in KINDS}
BY_NAME = {kind.name: kind for kind in KINDS}
