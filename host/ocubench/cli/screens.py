"""What the commands do with a screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ocubench.apparatus import Apparatus
from ocubench.apparatus.screen import advice
from ocubench.apparatus.screen.apparatus import Screen, require_showable
from ocubench.apparatus.screen.calibrator import calibrate_screen, opened_meter
from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.record import ScreenRecord, load_screen, name_in, screen_names
from ocubench.calibration.prompts import Prompts
from ocubench.catalogue import Phrase
from ocubench.cli.output import print_json, say
from ocubench.definitions import definition_of
from ocubench.errors import OcubenchError
from ocubench.measurement.ending import stopped_words
from ocubench.store import Store


def list_screens(as_json: bool) -> None:
    records = []
    for name in screen_names():
        try:
            records.append(load_screen(name))
        except OcubenchError as error:
            say(str(error), stderr=True)
    if as_json:
        return print_json([advice.as_dict(record) for record in records])
    if not screen_names():
        say("No screens yet. See: ocubench screen add --help")
    for record in records:
        say("\n  ".join(advice.summary(record)))
    return None


def calibrate(port: str, photometer: str | None, source: str, browser: bool, store: Path | None, as_json: bool) -> None:
    record, prompts = load_screen(name_in(port)), Prompts(present=True)
    with opened_meter(photometer, prompts) as meter, _served(browser) as page:
        record = calibrate_screen(record, page, meter, prompts.say, source)
    announce(record, store, as_json)


@contextmanager
def opened_screen(port: str, browser: bool, test: str | None) -> Iterator[Apparatus]:
    """No link is given for a screen or a test that would be refused."""
    if test:
        require_showable(definition_of(test))
    record = load_screen(name_in(port))
    record.calibrated()
    with _served(browser) as page:
        yield Screen(record.name, page)


@contextmanager
def _served(browser: bool) -> Iterator[Page]:
    page = Page(browser)
    say(page.link, stderr=True)
    try:
        yield page
    except BaseException as cause:
        page.close(*(stopped_words(cause) if isinstance(cause, OcubenchError) else [Phrase("run.stopped")]))
        raise
    page.close(Phrase("run.all_finished"), *(page.ending.lines if page.ending else ()), Phrase("run.close_page"))


def announce(record: ScreenRecord, path: Path | None, as_json: bool) -> None:
    if record.calibration:
        with Store(path) as store:
            record.copy_to(store)
    if as_json:
        return print_json(advice.as_dict(record))
    say("\n".join(advice.summary(record)))
    if record.calibration:
        return say(f"Next: ocubench csf {record.port_option} --subject ID --eye right")
    return say(f"Next: ocubench calibrate {record.port_option} --photometer eye    (or typed, ls100:PORT, spotread)")
