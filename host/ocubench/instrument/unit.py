"""A connected unit and its commands. Any of them may raise Disrupted; `with_reconnect` retries them."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from ocubench import firmware_bundle
from ocubench.errors import OcubenchError
from ocubench.instrument.errors import NO_PROBE, Disrupted, Faulted, WrongFirmware
from ocubench.instrument.image_memory import ImageMemory
from ocubench.instrument.link import Link, fault_error
from ocubench.instrument.wire import T, Wire
from ocubench.optics.frame import Frame
from ocubench.optics.surround import Surround
from ocubench_protocol import limits
from ocubench_protocol.codec import Message
from ocubench_protocol.codes import Fault

GAP_MS = 500
POLL_MS = 40
RECONNECT_S = 10.0
MAX_DISRUPTIONS = 8
_GLANCE_POLL_MS = 20
_RECORD_PIECE_BYTES = 2048


class Instrument(AbstractContextManager["Instrument"]):
    """Leaves the unit dark when closed. While an LED is on, call it at least every 300 ms: see `wait`."""

    def __init__(self, wire: Wire) -> None:
        self.wire, self.bench = wire, wire.bench
        self.link = Link(wire)
        self.identity = self.link.hello()
        self._images = ImageMemory(self.link)

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.try_dark()
        self.wire.close()

    def require_own_firmware(self) -> None:
        found, wanted = self.identity.firmware_version, firmware_bundle.version()
        if found != wanted:
            raise WrongFirmware(f"The unit has firmware {found}, and this program needs {wanted}.", "ocubench flash")

    # Staying connected

    def with_reconnect(self, action: Callable[[], T], on_disruption: Callable[[], None] = lambda: None) -> T:
        """Carry out an action that is safe to repeat, reconnecting as needed. A reconnection darkens the unit."""
        for _ in range(MAX_DISRUPTIONS):
            try:
                return action()
            except Disrupted:
                on_disruption()
                self.recover()
        return action()

    def recover(self) -> None:
        deadline_s = self.wire.now_s + RECONNECT_S
        while True:
            try:
                self.wire.reopen()
                identity = self.link.hello()
                if replace(identity, boot_id=self.identity.boot_id) != self.identity:
                    raise OcubenchError(f"Another unit is now on {self.wire.name}. Connect the first one again.")
                self.identity, self._images = identity, ImageMemory(self.link)
                return self.clear(Fault.HEARTBEAT)
            except Disrupted:
                if self.wire.now_s > deadline_s:
                    raise

    def clear(self, *faults: int) -> None:
        """Clear the latched fault if it is one of these."""
        if self.report().fault in faults:
            self.link.request("CLEAR")
            self._images = ImageMemory(self.link)  # a restarted display has lost them

    def begin(self) -> None:
        """Clear a lost heartbeat or a subject's stop. Raises Faulted for any other fault."""
        self.with_reconnect(lambda: self.clear(Fault.HEARTBEAT, Fault.SUBJECT_STOP))
        if fault := self.with_reconnect(self.report).fault:
            raise Faulted(fault)

    def report(self, wait_ms: int = 0) -> Message:
        """The board's state, as soon as its trial ends or after `wait_ms`. Any request is also a heartbeat."""
        return self.link.request("POLL", wait_ms=wait_ms)

    def wait(self, duration_ms: int = POLL_MS) -> Message:
        """Keep the light as it is for a while, on the board's clock. Raises if the board faults."""
        while True:
            report = self._faultless_report(min(duration_ms, POLL_MS))
            if (duration_ms := duration_ms - POLL_MS) <= 0:
                return report

    def _faultless_report(self, wait_ms: int) -> Message:
        if (report := self.report(wait_ms)).fault:
            raise fault_error(report.fault)
        return report

    # Steady light

    def dark(self) -> None:
        self.link.request("DARK")

    def try_dark(self) -> None:
        with suppress(OcubenchError):  # an unreachable board goes dark by itself
            self.dark()

    def lamp(self, ticks: Sequence[int], expected_counts: int = 0) -> None:
        """Light LEDs steadily, for a minute at most. With 0 counts the monitor sensor does not check them."""
        self.link.request("LAMP", duration_ms=limits.MAX_EXPOSURE_MS, ticks=ticks, expected_counts=expected_counts)

    def background(self, duty: int, rgb: Sequence[int]) -> None:
        self.link.request("BACKGROUND", duty=duty, rgb=rgb)

    def surround(self, surround: Surround) -> None:
        self.link.request("SURROUND", duty=surround.duty, rgb=surround.rgb, hole_radius=surround.hole_radius_px)

    def sense_lux(self) -> float:
        """One slow, precise reading of the monitor sensor."""
        return self._monitor_lux("SENSE", limits.MAX_POLL_MS)

    def glance_lux(self) -> float:
        """One quick, coarse reading of it."""
        return self._monitor_lux("GLANCE", _GLANCE_POLL_MS)

    def _monitor_lux(self, request: str, poll_ms: int) -> float:
        self.link.request(request)
        for _ in range(20):
            if (counts := self._faultless_report(poll_ms).sensed_counts) >= 0:
                return counts * limits.MONITOR_LUX_PER_COUNT
        raise Faulted(Fault.MONITOR)

    def probe_lux(self) -> tuple[float, float]:
        """One reading of the calibration probe, and one that the monitor sensor took meanwhile."""
        self.require_probe()
        monitor_lux = self.sense_lux()
        for _ in range(10):
            if (counts := self.link.request("PROBE", start=0).counts) >= 0:
                return counts * limits.MONITOR_LUX_PER_COUNT, monitor_lux
            self.wait()
        raise OcubenchError(NO_PROBE)

    def require_probe(self) -> None:
        """Raises unless the probe answers. Asking also starts one reading of it."""
        if not self.link.request("PROBE", start=1).present:
            raise OcubenchError(NO_PROBE)

    # Trials

    def flicker(
        self,
        trial_id: int,
        duration_ms: int,
        first: Sequence[int],
        second: Sequence[int],
        expected_counts: Sequence[int],
    ) -> Message:
        return self.link.request(
            "FLICKER",
            trial_id=trial_id,
            gap_ms=GAP_MS,
            duration_ms=duration_ms,
            first_ticks=first,
            second_ticks=second,
            expected_counts=expected_counts,
        )

    def show(self, trial_id: int, duration_ms: int, frame: Frame, by_button: bool) -> None:
        height, width = frame.images[0].glyph.indices.shape
        self.link.request(
            "SHOW",
            trial_id=trial_id,
            gap_ms=GAP_MS,
            duration_ms=duration_ms,
            by_button=by_button,
            images=len(frame.images),
            image_address=_three([self._images.place_glyph(image.glyph) for image in frame.images]),
            palette_address=_three(self._images.place_palettes([image.palette for image in frame.images])),
            image_left=_three([image.left_px for image in frame.images]),
            image_top=frame.row.top_px,
            image_width=width,
            image_height=height,
            zoom_log2=frame.row.zoom_log2,
            bars=len(frame.row.bar_lefts_px),
            bar_left=_three(frame.row.bar_lefts_px),
            bar_top=frame.row.bar_top_px,
            bar_width=frame.row.bar_width_px,
            bar_height=frame.row.bar_height_px,
        )

    def release(self, trial_id: int) -> None:
        """Let the board forget a trial. For an answer, only once it is committed."""
        self.link.request("RELEASE", trial_id=trial_id)

    # The records in its flash

    def read_record(self) -> bytes:
        """The newest record in the unit's flash; empty if it has none."""
        first = self.link.request("READ_RECORD", offset=0)
        record = first.data
        while len(record) < first.total:
            record += self.link.request("READ_RECORD", offset=len(record)).data
        return record

    def write_record(self, record: bytes) -> None:
        for offset in range(0, len(record), _RECORD_PIECE_BYTES):
            piece = record[offset : offset + _RECORD_PIECE_BYTES]
            self.link.request("WRITE_RECORD", offset=offset, total=len(record), crc=zlib.crc32(record), data=piece)

    def read_check(self) -> bytes:
        """What `write_check` last wrote; empty if nothing."""
        return self.link.request("READ_CHECK").data

    def write_check(self, record: bytes) -> None:
        self.link.request("WRITE_CHECK", crc=zlib.crc32(record), data=record)


def _three(values: Sequence[int]) -> list[int]:
    return [*values, 0, 0][:3]
