from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from ocubench.console import api, web_operator
from ocubench.measurement.plan import FixedPlan, Plan
from tests.console.driving import PATIENCE_S, SCREEN, STEADY_EYE, serving
from tests.made_up import store_of


@pytest.fixture(autouse=True)
def runs_with(monkeypatch):
    """Every run is seeded. `runs_with(trials=8)` changes the requests further; `csf={...}` only that test's."""
    changes = {}

    def changed(request, seed):
        shared = {name: value for name, value in changes.items() if not isinstance(value, dict)}
        return replace(request, seed=seed, **shared | changes.get(request.test, {}))

    for kind in (Plan, FixedPlan):
        monkeypatch.setattr(
            kind, "requests", lambda *given, usual=kind.requests: [changed(x, at) for at, x in enumerate(usual(*given))]
        )
    return changes.update


@pytest.fixture(autouse=True)
def unwatched(monkeypatch):
    """A busy machine can stall a page for seconds. So only within `with unwatched():` does that pause a run."""
    monkeypatch.setattr(api, "WAIT_S", 0.2)
    monkeypatch.setattr(web_operator, "UNWATCHED_S", 2 * PATIENCE_S)

    @contextmanager
    def pausing():
        with monkeypatch.context() as patch:
            patch.setattr(web_operator, "UNWATCHED_S", 0.3)
            yield

    return pausing


@pytest.fixture
def serve(checked_today):
    """Starts a console on the default store, which first gets these runs."""
    with ExitStack() as stack:

        def start(port=STEADY_EYE, runs=()):
            return stack.enter_context(serving(port, stack.enter_context(store_of(runs, None))))

        yield start


@pytest.fixture(scope="session")
def window(browser):
    """Shared, because opening one is slow. Each console has its own port, so no page sees another's storage."""
    with browser.new_context(viewport=SCREEN) as context:
        context.set_default_timeout(1000 * PATIENCE_S)
        context.new_page()  # The window would close with its last tab.
        yield context


@pytest.fixture
def visit(window):
    """Opens a tab. The test fails if any script throws, breaks the content policy, or reaches beyond the console."""
    pages, faults = [], []

    def open_tab(served):
        def inspect(request):
            if served.origin not in request.url or request.headers.get("referer"):
                faults.append(request.url)

        pages.append(page := window.new_page())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on("request", inspect)
        page.goto(served.link)
        return page

    yield open_tab
    for page in pages:
        page.close()
    assert (faults, window.cookies()) == ([], [])
