"""A guarded server on a free port that only this computer can reach."""

import html
import mimetypes
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from ocubench.loopback.guard import Guard

# Stated, because the Windows registry may call a script plain text, which no browser will run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class LoopbackServer:
    """Serves the page in `folder`, and `api` under the token. `link` is answered once `serve` begins.

    `first_view` gives the text for {view} in the page's index.html.
    """

    def __init__(self, api: FastAPI, folder: Path, first_view: Callable[[], str] = str) -> None:
        # Asyncio turns off the delay of small packets only where the socket names its protocol.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.listen()
        number, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self._address = f"http://127.0.0.1:{number}/"
        self.link = f"{self._address}?token={token}"
        for suffix, media_type in _MEDIA_TYPES.items():
            mimetypes.add_type(media_type, suffix)
        page = (folder / "index.html").read_text(encoding="utf-8").replace("{token}", token)
        app = FastAPI(openapi_url=None)
        app.get("/")(lambda: HTMLResponse(page.replace("{view}", html.escape(first_view()))))
        app.mount(f"/{token}/static", StaticFiles(directory=folder))
        app.mount(f"/{token}", api)
        self._guard = Guard(app, token, number)
        # An access log would hold the token.
        options = {"access_log": False, "log_level": "error", "server_header": False, "proxy_headers": False}
        self._server = uvicorn.Server(uvicorn.Config(self._guard, lifespan="off", ws="none", **options))  # type: ignore[arg-type]

    def open_in_browser(self) -> None:
        """By a link that works once. It returns at once, though some browsers do not."""
        link = f"{self._address}?ticket={self._guard.new_ticket()}"
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    def serve(self) -> None:
        """Until `stop`; or, in the main thread, until Ctrl-C."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
