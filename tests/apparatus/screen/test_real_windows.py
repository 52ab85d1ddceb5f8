"""Both pages in real windows: Firefox, and Chromium with a zoom and a colour profile."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ocubench.apparatus.screen.apparatus import Screen
from ocubench.apparatus.screen.page import IDLE, Page
from ocubench.apparatus.screen.picture import Painter
from ocubench.apparatus.screen.record import describe_screen, find_screen
from ocubench.console import api
from ocubench.loopback.guard import Guard
from ocubench.measurement import Command, Request, measure
from ocubench.store import Store
from ocubench.tasks.rings import Rings
from ocubench.tasks.scene import Picture, Scene
from tests.apparatus.screen.desktop import SIZE_PX, WITH_P3_PROFILE, desktop
from tests.apparatus.screen.monitor import Monitor, read_back
from tests.apparatus.screen.viewer import Watching
from tests.console.driving import serving, until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hurried")]


@pytest.fixture(params=["firefox", "chromium"])
def window(request, program, tmp_path):
    with desktop(program, tmp_path) as shown:
        shown.is_chromium = request.param == "chromium"
        shown.open = (
            (lambda link: shown.open_chromium(link, *WITH_P3_PROFILE)) if shown.is_chromium else shown.open_firefox
        )
        yield shown


def test_a_faint_ring_has_its_contrast_on_the_x_screen(window, monkeypatch):
    record, painted, paint = describe_screen("lab", 320, SIZE_PX[0], 150, 2.2, 220), [], Painter.paint
    monkeypatch.setattr(
        Rings, "scene", lambda task, trial, scene=Rings.scene: scene(task, trial.as_delivered(2.0, [0.01]))
    )
    monkeypatch.setattr(Painter, "paint", lambda *given: painted.append(paint(*given)) or painted[-1])
    page, operator = Page(), Watching()
    page.show(IDLE)
    window.open(page.link)
    until(lambda: page.window and page.window.visible)
    until(lambda: window.press("ctrl+0", "ctrl+plus") or page.window.pixel_ratio > 1)

    def conduct():
        with Store() as store:
            request = Request("S1", "right", "csf", task="rings", trials=1, practice=False, adaptation_s=0)
            return measure(Screen("lab", page), store, request, operator)

    def ring():
        left, top, width, height = painted[-1].box
        picture = window.screenshot()
        return picture[top : top + height, left : left + width], picture[painted[-1].bars[0][1], SIZE_PX[0] // 2]

    def is_on_show():
        shown, bar = ring()
        return not bar.any() and np.array_equal(shown, painted[-1].rgba[..., :3])

    with ThreadPoolExecutor(1) as host:
        made = host.submit(conduct)
        try:
            until(lambda: page._view.kind == "match" and page._report.known == page._number)
            window.press("Up", "Return")
            until(lambda: painted and is_on_show())
            faint = ring()[0]
            until(lambda: made.done() or window.press("Left"))
            (trial,) = made.result().trials
        finally:
            operator.order = Command.STOP
            page.close("Finished")
    strong = paint(
        Painter(record, 95), Scene(2.0, (Picture(Rings.patterns[trial.stimulus["direction"]], 0.5),)), SIZE_PX[1]
    )
    monitor = Monitor(weights=(0.2290, 0.6917, 0.0793)) if window.is_chromium else Monitor()
    assert read_back(monitor, faint, strong.rgba, 0.5, Monitor()) == pytest.approx(0.01, rel=0.03)
    assert trial.response == "left"


def test_a_screen_is_set_up_at_its_true_size_whatever_the_zoom(window, monkeypatch):
    paths, admit = [], Guard.__call__
    monkeypatch.setattr(
        Guard, "__call__", lambda guard, scope, *rest: paths.append(scope["path"]) or admit(guard, scope, *rest)
    )
    monkeypatch.setattr(api, "WAIT_S", 0.5)

    def settle(*keys):
        """The page asks for the state again only once it has drawn the last."""
        window.press(*keys)
        paths.clear()
        until(lambda: sum(path.endswith("/state") for path in paths) >= 4)

    with Store() as store, serving("screen://lab", store) as served:
        window.open(served.link)
        settle("Shift_L")
        settle("ctrl+plus", "ctrl+plus", "F5")
        if window.is_chromium:  # Its zoom hides the size, so the page proposes none. Firefox's does not.
            settle(*"320", "Tab", "Tab", *"150", "Return")
            assert find_screen("lab") is None
            settle("ctrl+0")
            window.press("Return")
        else:
            window.press(*"320", "Tab", "Tab", *"150", "Return")
        assert until(lambda: find_screen("lab")).width_px == SIZE_PX[0]
