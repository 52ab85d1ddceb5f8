"""The link to the stimulus page: one view at a time goes out, and its answer comes back."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import JSONResponse, Response

from ocubench.apparatus.screen.views import Answer, Message, Report, View, Window, Words
from ocubench.catalogue import ENGLISH, Phrase, WordedStop, section
from ocubench.loopback.server import LoopbackServer
from ocubench.model.values import Json

STATIC = Path(__file__).with_name("static")
HOLD_S = 0.5  # How long a request for the next view is held. Asking again is the page's heartbeat.
LOST_S = 4.0
POLL_S = 0.05
_FIRST_VIEW_S = 20.0
IDLE = Message(title=Phrase("screen.idle"), lines=[Phrase("screen.leave")], idle=True)


def unless_quit(answer: Answer) -> Answer:
    if answer.outcome == "quit":
        raise WordedStop(Phrase("run.stopped_on_page"))
    return answer


class Page:
    """Serves from the moment it is made. With `opens_browser`, its first view is opened in one."""

    def __init__(self, opens_browser: bool = False) -> None:
        self._opens_browser = opens_browser
        self.must_stop: Callable[[], bool] | None = None  # A calibration has no operator, so it is stopped here.
        self.language = ENGLISH
        self.ending: Message | None = None
        self._changed = threading.Condition()
        self._view: View = IDLE
        self._pixels, self._number = b"", 0
        self._report: Report | None = None
        self._heard_s = 0.0
        self._replaced: set[str] = set()
        api = FastAPI(openapi_url=None)
        api.post("/report")(self._take)
        api.get("/pixels/{number}")(self._send_pixels)
        self._server = LoopbackServer(api, STATIC, self._first_view)
        self.link = self._server.link
        self._thread = threading.Thread(target=self._server.serve, name="stimulus page", daemon=True)
        self._thread.start()

    @property
    def window(self) -> Window | None:
        """None while no page is heard from."""
        with self._changed:
            return self._report.window if self._report and time.monotonic() - self._heard_s < LOST_S else None

    def show(self, view: View, pixels: bytes = b"") -> int:
        """Returns the view's number, by which its answer is known."""
        if self._opens_browser:
            self._opens_browser = False
            self._server.open_in_browser()
        with self._changed:
            self._view, self._pixels, self._number = view, pixels, self._number + 1
            self._changed.notify_all()
            return self._number

    def keep(self, view: View) -> int:
        """Show it, unless it is on show already."""
        return self._number if view == self._view else self.show(view)

    def answer(self, number: int, wait_s: float = POLL_S, after: Answer | None = None) -> Answer | None:
        """The page's answer to that view. Waits a moment for one that differs from `after`."""

        def latest() -> Answer | None:
            answer = self._report and self._report.answer
            return answer if answer and answer.view == number else None

        with self._changed:
            self._changed.wait_for(lambda: latest() not in (None, after), wait_s)
            return latest()

    def ask(self, view: View) -> Answer:
        """Show it, and wait for as long as the answer takes."""
        self._stop_if_asked()
        number = self.show(view)
        while not (answer := self.answer(number, HOLD_S)):
            self._stop_if_asked()
        return unless_quit(answer)

    def hold(self, message: Message) -> bool:
        """Keep it on show for a moment. Returns whether Enter has answered it."""
        self._stop_if_asked()
        number = self.keep(message)
        time.sleep(POLL_S)
        answer = self.answer(number, wait_s=0)
        return answer is not None and unless_quit(answer).outcome == "ready"

    def end(self, title: Words, *lines: Words) -> None:
        """How a run ended. It stays on show until there is something else."""
        self.ending = Message(title=title, lines=list(lines), below=IDLE.lines, idle=True)
        self.show(self.ending)

    def close(self, title: Words, *lines: Words) -> None:
        self._opens_browser = False
        self.answer(self.show(Message(title=title, lines=list(lines), last=True)), wait_s=1 if self.window else 0)
        self._server.stop()
        self._thread.join(timeout=2)

    def _stop_if_asked(self) -> None:
        if self.must_stop and self.must_stop():
            raise WordedStop(Phrase("run.stopped_by_operator"))

    def _first_view(self) -> str:
        """The page comes with it, so that it hears a key pressed as soon as it has loaded."""
        with self._changed:
            self._changed.wait_for(lambda: self._number, _FIRST_VIEW_S)
            return json.dumps(self._numbered_view())

    def _numbered_view(self) -> dict[str, Json]:
        view = self._view.model_dump(mode="json", context=self.language)
        return view | {"number": self._number, "language": self.language, "words": section("page.", self.language)}

    def _take(self, report: Report, waits: bool = False) -> Response:
        """The page that was loaded last is the one that counts."""
        with self._changed:
            if report.window.page in self._replaced:
                return Response(status_code=409)
            last = self._report
            if last and last.window.page != report.window.page:
                self._replaced.add(last.window.page)
                last = None
            if last is None or report.serial > last.serial:
                self._report, self._heard_s = report, time.monotonic()
                self._changed.notify_all()
            if waits and self._changed.wait_for(lambda: self._number != report.known, HOLD_S):
                return JSONResponse(self._numbered_view())
            return Response(status_code=204)

    def _send_pixels(self, number: int) -> Response:
        """Raw RGBA: a browser would apply colour management of its own to an image file."""
        with self._changed:
            if number != self._number:
                return Response(status_code=410)
            return Response(self._pixels, media_type="application/octet-stream")
