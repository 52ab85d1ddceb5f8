"""Shows trials on the stimulus page, and holds them back while that page is not as it should be."""

from typing import cast

from ocubench.apparatus.bench.stimuli import KEYED_MS, PRESSED_MS
from ocubench.apparatus.protocol import UNDO, Controls, Mishap, Reply
from ocubench.apparatus.screen import advice, guards
from ocubench.apparatus.screen.page import POLL_S, Page, unless_quit
from ocubench.apparatus.screen.picture import Painter
from ocubench.apparatus.screen.quick_match import QuickMatch
from ocubench.apparatus.screen.record import ScreenRecord
from ocubench.apparatus.screen.views import Answer, Match, Message, Showing, Timing, Window, Words
from ocubench.catalogue import ENGLISH, Phrase
from ocubench.instrument.unit import GAP_MS
from ocubench.model.stimulus import Scenes, Trial
from ocubench.model.values import Json
from ocubench.tasks.trials import ContrastTrial

# The firmware's rules for a press. A test keeps the two alike.
PRESS_RULES = {"quiet_ms": 150, "held_ms": 3000, "fastest_ms": 150, "alone_min_ms": 80, "alone_max_ms": 250}
START = "Put the stimulus page on the screen, and press Enter there to start."
READING_MS_PER_CHARACTER = 50
_LAST_PRESS_S = 0.5
_PAUSED = Phrase("screen.paused")


class ScreenPresenter:
    _controls: Controls

    def __init__(
        self,
        record: ScreenRecord,
        page: Page,
        painter: Painter,
        check: QuickMatch,
        limits: dict[str, Json],
        eye: str,
        scenes: Scenes,
    ) -> None:
        self._record, self._page, self._painter, self._check, self.limits = record, page, painter, check, limits
        self._eye, self._task = eye, scenes.task
        self._timing = Timing(
            gap_ms=GAP_MS,
            reading_ms_per_character=READING_MS_PER_CHARACTER,
            duration_ms=KEYED_MS if scenes.keyed else PRESSED_MS,
            **PRESS_RULES,
        )
        self._started = False
        self._began: Window | None = None
        self._waiting_for: str | None = None
        self._matched_grey: int | None = None
        self._start_view = self._instructions(with_match=check.is_due(None))
        self._language = scenes.language or ENGLISH

    def begin(self, controls: Controls) -> None:
        self._controls, self._page.language = controls, self._language
        self._page.show(self._start_view)

    def adapt(self) -> float:
        if not self._ready():
            return 0.0
        self._hold("", Phrase("screen.adapting"))
        return POLL_S

    def rest(self) -> None:
        self._hold(_PAUSED, Phrase("screen.rest"))

    def present(self, trial: Trial, trial_id: int) -> Reply | Mishap:
        if not (window := self._ready()):
            return Mishap.INTERRUPTED
        wanted = cast(ContrastTrial, trial)
        picture = self._painter.paint(self._task.scene(wanted), window.height_px, window.has_profile)
        delivered = wanted.as_delivered(picture.frequency, picture.contrasts)
        view = Showing(
            rgb=self._painter.rgb,
            box=picture.box,
            bars=picture.bars,
            before=list(self._controls.words_for_subject()),
            answers=list(self._task.answers),
            row_length=self._task.stimuli_per_trial,
            keyed=self._task.keyed,
            timing=self._timing,
            window=window,
        )
        return self._await_answer(self._page.show(view, picture.rgba.tobytes()), window, delivered)

    def release(self, trial_id: int) -> None:
        """The page holds no answer beyond its view."""

    def verify_light(self) -> None:
        """A screen has no sensor."""

    def dark(self) -> None:
        """Says how the run ended, once it has."""
        if words := self._controls.words_for_subject():
            self._page.end(*words)
        else:
            self._blank()

    def _await_answer(self, number: int, window: Window, delivered: Trial) -> Reply | Mishap:
        page, controls = self._page, self._controls
        shown: Answer | None = None
        while True:
            answer = page.answer(number, after=shown)
            if answer and answer.outcome != "shown":
                return self._outcome(answer, delivered)
            if page.window != window or controls.interrupts():
                self._blank()
                answer = page.answer(number, _LAST_PRESS_S, after=shown)  # A press made just before still counts.
                return self._outcome(answer, delivered) if answer and answer.outcome != "shown" else Mishap.INTERRUPTED
            if answer and self._task.keyed:
                if not shown:
                    controls.row_shown()
                if typed := controls.typed():
                    self._blank()
                    return Reply(delivered, typed)
            shown = answer

    def _outcome(self, answer: Answer, delivered: Trial) -> Reply | Mishap:
        if answer.outcome == "answered":
            return Reply(delivered, self._task.from_keys(answer.response), answer.reaction_ms)
        return Reply(delivered, UNDO) if answer.outcome == UNDO else Mishap(answer.outcome)

    def _ready(self) -> Window | None:
        """Waits until a trial can be shown. None if the operator steps in first."""
        while not self._controls.interrupts():
            if not self._started:
                self._start()
                continue
            window = self._page.window
            problem = guards.fault(self._record, window, self._began)
            if window and not (problem or window.hears_buttons or self._task.keyed):
                problem = Phrase("screen.no_focus")
            self._wait_for(str(problem) if problem else None)
            if problem:
                if self._hold(_PAUSED, problem, Phrase("screen.quit"), asks=problem == guards.ZOOMED):
                    self._began = None
            elif self._began or self._has_passed_its_match(window):
                self._began = self._began or window
                return window
        return None

    def _start(self) -> None:
        """The instructions, and the quick match if one is due, until Enter is pressed."""
        self._wait_for(START)
        view = self._start_view
        number = self._page.keep(view)
        while not (answer := self._page.answer(number)):
            if self._controls.interrupts():
                return
        unless_quit(answer)
        if isinstance(view, Match) and answer.grey == view.grey:
            self._start_view = self._instructions(True, Phrase("screen.unmatched"))
            self._page.show(self._start_view)
            return
        self._started, self._matched_grey = True, answer.grey if isinstance(view, Match) else None

    def _has_passed_its_match(self, window: Window | None) -> bool:
        """It is judged only now that the page fills the screen, so that the display is known."""
        grey, self._matched_grey = self._matched_grey, None
        if window and grey is not None:
            self._check.judge(grey, window)
        elif self._check.is_due(window):
            self._started, self._start_view = False, self._instructions(True)
        return self._started

    def _instructions(self, with_match: bool, *complaint: Phrase) -> Match | Message:
        rgb, title = self._painter.rgb, Phrase("screen.title")
        task: list[Words] = [
            Phrase("screen.sit", distance_cm=self._record.distance_cm, eyes=Phrase(f"screen.eye_{self._eye}")),
            Phrase(self._task.instructions(on_page=True)),
            Phrase("screen.start"),
        ]
        if not with_match:
            return Message(rgb=rgb, title=title, lines=[advice.STEADY_LIGHT], below=task, asks=True, full_screen=True)
        return Match(
            rgb=rgb,
            title=title,
            lines=[advice.STEADY_LIGHT, Phrase("screen.match"), *complaint],
            if_hdr=Phrase("screen.hdr"),
            below=task,
            dark=0,
            light=255,
            grey=self._check.first_grey(),
        )

    def _wait_for(self, problem: str | None) -> None:
        if problem != self._waiting_for:
            self._waiting_for = problem
            self._controls.link_changed(problem is None, problem)

    def _blank(self) -> None:
        self._page.keep(Message(rgb=self._painter.rgb, full_screen=True))

    def _hold(self, title: Words, *lines: Words, asks: bool = False) -> bool:
        """Show words for a moment. The background stays, and with it the eye's adaptation."""
        words = Message(rgb=self._painter.rgb, title=title, lines=list(lines), asks=asks, full_screen=True)
        return self._page.hold(words)
