"""What each request does. A handler is named after its message, and returns its reply's fields."""

import binascii
import gc
import os

import machine

from ocubench_firmware.controller import Controller
from ocubench_firmware.drivers import display_list, waveform
from ocubench_firmware.drivers.opt4001 import Opt4001
from ocubench_firmware.records import Records
from ocubench_firmware.trial import Trial
from ocubench_protocol import limits, messages
from ocubench_protocol.codec import Message
from ocubench_protocol.codes import Refusal, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Refused(Exception):
    """Its one argument is a Refusal."""


class Commands:
    def __init__(self, controller: Controller, probe: Opt4001, version: str) -> None:
        self._board, self._records = controller, Records(controller.clock)
        self._probe = probe
        self._boot_id = int.from_bytes(os.urandom(4), "little") & messages.MAX_ID
        self._identity = binascii.hexlify(machine.unique_id()) + b" " + version.encode()

    def hello(self, request: Message) -> dict:
        self._board.darken()
        self._board.clock.start_watchdog()
        return {
            "nonce": request.nonce,
            "boot_id": self._boot_id,
            "protocol": messages.VERSION,
            "identity": self._identity,
        }

    def poll(self, request: Message) -> dict:
        board, trial = self._board, self._board.trial
        return {
            "boot_id": self._boot_id,
            "trial_id": trial.id if trial else 0,
            "state": trial.state if trial else State.NONE,
            "fault": board.fault,
            "buttons": board.box.down,
            "waited_ms": trial.waited_ms if trial else 0,
            "reaction_ms": trial.reaction_ms if trial else 0,
            "sensed_counts": board.monitor.sensed_counts,
        }

    def release(self, request: Message) -> None:
        if self._board.trial and self._board.trial.id == request.trial_id:
            self._board.release()

    def dark(self, request: Message) -> None:
        self._board.darken()

    def clear(self, request: Message) -> None:
        self._board.clear()

    def examine(self, request: Message) -> dict:
        self._board.outputs.check_display()
        gc.collect()
        return {
            "display": self._board.outputs.display_works,
            "monitor": self._board.monitor.works,
            "heap_bytes": gc.mem_alloc(),
        }

    def sense(self, request: Message) -> None:
        self._require_idle()
        self._board.monitor.sense(precise=True)

    def glance(self, request: Message) -> None:
        self._require_idle()
        self._board.monitor.sense(precise=False)

    def probe(self, request: Message) -> dict:
        try:
            if request.start:
                self._probe.start_once()
            counts = self._probe.new_counts()
        except OSError:
            return {"present": 0, "counts": -1}
        return {"present": 1, "counts": -1 if counts is None else counts}

    def flicker(self, request: Message) -> dict:
        outputs = self._board.outputs
        first, second = waveform.applied(request.first_ticks), waveform.applied(request.second_ticks)
        self._arm(
            request,
            lambda: outputs.light(first, second, request.duration_ms, request.expected_counts),
            outputs.darken_leds,
        )
        return {"first_ticks": first, "second_ticks": second}

    def lamp(self, request: Message) -> dict:
        self._require_idle()
        ticks = waveform.applied(request.ticks)
        if any(ticks):
            self._board.outputs.light(ticks, ticks, request.duration_ms, (request.expected_counts,))
        else:
            self._board.outputs.darken_leds()
        return {"first_ticks": ticks, "second_ticks": ticks}

    def background(self, request: Message) -> None:
        self._require_idle()
        self._board.outputs.set_background(request.duty, request.rgb)

    def surround(self, request: Message) -> None:
        self._require_idle()
        self._board.outputs.set_background(request.duty, request.rgb, request.hole_radius)

    def upload(self, request: Message) -> None:
        self._require_idle()  # the chip draws live from its memory
        if request.address + request.size > limits.DISPLAY_MEMORY_BYTES:
            raise ValueError("upload out of bounds")
        self._board.outputs.upload(request.address, request.zlib, request.size, request.crc)

    def show(self, request: Message) -> None:
        outputs = self._board.outputs
        words = display_list.scene(outputs.background_rgb, request)
        self._arm(request, lambda: outputs.draw(words), outputs.blank)

    def read_record(self, request: Message) -> dict:
        total, data = self._records.read_calibration(request.offset)
        return {"total": total, "data": data}

    def write_record(self, request: Message) -> None:
        self._board.darken()  # a flash write stalls the CPU, and every deadline with it
        self._records.write_calibration(request.offset, request.total, request.crc, request.data)

    def read_check(self, request: Message) -> dict:
        total, data = self._records.read_check()
        return {"total": total, "data": data}

    def write_check(self, request: Message) -> None:
        self._board.darken()
        self._records.write_check(request.crc, request.data)

    def _arm(self, request: Message, show: "Callable[[], None]", hide: "Callable[[], None]") -> None:
        board = self._board
        if board.trial and board.trial.id == request.trial_id:
            return  # a host that lost its link has sent the same trial again
        self._require_idle()
        if board.trial:
            raise Refused(Refusal.BUSY)
        gc.collect()  # collect now, so that no collection pauses the trial
        board.trial = Trial(request, board.previous_end_ms, show, hide, board.clock)

    def _require_idle(self) -> None:
        if self._board.fault:
            raise Refused(Refusal.FAULTED)
        if self._board.trial and not self._board.trial.ended:
            raise Refused(Refusal.BUSY)
