"""A person in the virtual bench's seat: what its chip models show, and fingers on its buttons."""

from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image

from ocubench.console.change_feed import ChangeFeed
from ocubench.console.instrument_status import SELF_CHECK
from ocubench.console.worker import Worker
from ocubench.errors import OcubenchError
from ocubench.model.values import Json
from ocubench.virtual.bench import Bench


class Seat:
    def __init__(self, worker: Worker, feed: ChangeFeed) -> None:
        self._worker, self._feed = worker, feed
        self._taken = False
        self._pictures = 0

    def take(self, taken: bool) -> None:
        """The simulated eye makes way, and comes back when the seat is left."""
        bench = self._bench()
        with bench.lock:
            if taken and not self._taken:
                if bench.eye:
                    bench.eye.stand_up()
                bench.board.on_light, bench.board.on_picture = self._feed.announce, self._picture_changed
                self._pictures += 1
            elif self._taken and not taken and bench.eye:
                bench.eye.sit_down()
            self._taken = taken
        self._feed.announce()

    def press(self, side: Literal["left", "right"]) -> None:
        bench = self._bench()
        with bench.lock:
            if self._taken:
                bench.hands.press(side)

    def view(self) -> dict[str, Json] | None:
        """None where there is no seat to take."""
        if (bench := self._worker.bench) is None or not self._taken:
            return {"taken": False} if bench else None
        with bench.lock:
            unit, light, duty = bench.board.unit, bench.board.light, bench.board.display.backlight_duty
        if self._worker.status is SELF_CHECK:
            light, duty = None, 0
        phases_cd_m2 = None
        if light:
            # The first harmonic of a square wave is 4/π of its swing; the ring's sets which phase comes first.
            harmonics = light.flicker_cd_m2()
            swing = np.pi / 4 * (harmonics * np.exp(-1j * np.angle(harmonics[0]))).real
            flickering = swing[0] > 0.1 * light.mean_cd_m2[0]
            swings = [swing, -swing] if flickering else [0]
            phases_cd_m2 = [np.maximum(light.mean_cd_m2 + each, 0).tolist() for each in swings]
        return {
            "taken": True,
            "phases_cd_m2": phases_cd_m2,  # the ring, the left half and the right half
            "flicker_hz": 1 / light.turn_s if light else None,
            "ring_deg": unit.ring_deg,
            "field_radius_deg": unit.field_radius_deg,
            "pixel_deg": unit.pixel_deg(),
            "picture": self._pictures if duty else None,
            "white_cd_m2": float(unit.channel_cd_m2(duty)[:, -1].sum()),
        }

    def picture_png(self) -> bytes:
        bench = self._bench()
        with bench.lock:
            planes = bench.board.display.picture()
        png = BytesIO()
        Image.fromarray(np.dstack(list(planes))).save(png, "PNG", compress_level=0)
        return png.getvalue()

    def _picture_changed(self) -> None:
        self._pictures += 1
        self._feed.announce()

    def _bench(self) -> Bench:
        if (bench := self._worker.bench) is None:
            raise OcubenchError("Only the virtual bench has a seat.", "ocubench console --port virtual://")
        return bench
