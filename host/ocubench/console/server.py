"""Serves the console."""

from pathlib import Path

from ocubench.console.api import build_app
from ocubench.console.controller import Controller
from ocubench.loopback.server import LoopbackServer
from ocubench.store import Store
from ocubench.study.protocol import Protocol


class Console(LoopbackServer):
    def __init__(
        self, port: str | None, store: Store, protocol: Protocol | None = None, language: str | None = None
    ) -> None:
        self.controller = Controller(port, store, protocol, language)
        super().__init__(build_app(self.controller), Path(__file__).with_name("static"))

    @property
    def stimulus_link(self) -> str | None:
        """Of the subject's page, where the apparatus is a screen."""
        return self.controller.monitor.page.link if self.controller.monitor else None

    @property
    def notice(self) -> str | None:
        """Once it has ended: what that took back, if anything."""
        return self.controller.navigation.notice

    def serve(self) -> None:
        """Until Ctrl-C or `stop`. A run under way is stopped, and can be resumed."""
        try:
            super().serve()
        finally:
            self.controller.close()
