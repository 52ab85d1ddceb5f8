"""The command that opens the operator's page."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ocubench.catalogue import checked_language
from ocubench.cli.options import Browser, Language, Port, StorePath
from ocubench.cli.output import say

commands = typer.Typer()


@commands.command()
def console(
    port: Port = None,
    store: StorePath = None,
    study: Annotated[Path | None, typer.Option(metavar="FILE", help="Lead each visit from this protocol.")] = None,
    language: Language = None,
    browser: Browser = True,
) -> None:
    """Open the operator's page, which leads through a whole visit."""
    from ocubench.console.server import Console
    from ocubench.store import Store
    from ocubench.study.protocol_file import read_protocol

    language = checked_language(language)
    protocol = read_protocol(study) if study else None
    port = _at_human_pace(port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a run under way is closed properly too
    with Store(store) as results, suppress(KeyboardInterrupt):
        served = Console(port, results, protocol, language)
        print(served.link, flush=True)
        say("The console is at this link. Keep this window open; Ctrl-C ends it.", stderr=True)
        if served.stimulus_link:
            say(
                f"It opens the stimulus page when that is needed. For another browser:\n{served.stimulus_link}",
                stderr=True,
            )
        if browser:
            served.open_in_browser()
        with suppress(KeyboardInterrupt):
            served.serve()
        if served.notice:
            say(served.notice, stderr=True)


def _at_human_pace(port: str | None) -> str | None:
    """Left to itself, the virtual bench would finish a run before anyone saw it."""
    if port is None or not port.startswith("virtual://"):
        return port
    from ocubench.virtual.settings import Settings

    return port if Settings.from_url(port).speed else f"{port}{'&' if '?' in port else '?'}speed=1"
