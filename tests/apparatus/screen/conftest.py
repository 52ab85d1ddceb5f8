from contextlib import ExitStack

import pytest

from ocubench.apparatus.screen import by_photometer, page, presenter, quick_match
from tests.apparatus.screen.viewer import PATIENCE_S, seated


@pytest.fixture
def hurried(monkeypatch):
    """A simulated viewer needs no gap and no time to look. A busy machine may stall the page for seconds."""
    monkeypatch.setattr(presenter, "GAP_MS", 0)
    monkeypatch.setattr(presenter, "READING_MS_PER_CHARACTER", 0)
    monkeypatch.setattr(quick_match, "_START_OFF_CODES", (1, 1))
    rules = presenter.PRESS_RULES | {"quiet_ms": 0, "fastest_ms": 0, "alone_min_ms": 0}
    monkeypatch.setattr(presenter, "PRESS_RULES", rules)
    monkeypatch.setattr(by_photometer, "SETTLE_S", 0)
    monkeypatch.setattr(page, "LOST_S", PATIENCE_S)
    monkeypatch.setattr(page, "HOLD_S", 0.15)  # A server ends only once its held requests are answered.


@pytest.fixture
def sit(browser):
    with ExitStack() as stack:
        yield lambda **how: stack.enter_context(seated(browser, **how))
