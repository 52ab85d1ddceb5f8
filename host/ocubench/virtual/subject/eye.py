"""An eye that answers from light alone: the LEDs' waveform and the display's pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ocubench.virtual.board import Board
from ocubench.virtual.people import letters
from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.subject import reading, scatter
from ocubench.virtual.subject.hands import Hands

Seen = tuple[float, float] | list[reading.Place]  # the two flicker depths in s units, or the places of a view
_MOST_LOOKS = 1000  # so that a console that runs all day does not keep growing
_healthy_curve = lru_cache(maxsize=64)(letters.healthy_curve)


@dataclass(frozen=True)
class Look:
    """What the eye took in, and what it made of it."""

    seen: Seen
    response: letters.Response
    at_s: float


class Eye:
    """`reader.curve` holds at 95 cd/m²; at other light levels it moves as a healthy eye's does.

    `glare_loss` is log sensitivity lost under the ring over and above what straylight explains.
    """

    def __init__(
        self,
        board: Board,
        watcher: FlickerObserver,
        reader: letters.LetterObserver,
        seed: int,
        reaction_s: float,
        glare_loss: float = 0.0,
    ) -> None:
        self.watcher, self.reader = watcher, reader
        self.looks: list[Look] = []
        self.spoken: letters.Response | None = None
        self._board, self._hands = board, Hands(board)
        self._rng = np.random.default_rng([seed, 0xE7E])
        self._reaction_s, self._glare_loss = reaction_s, glare_loss
        self._changes = 0
        self._watch()

    def stand_up(self) -> None:
        """Leave the seat to someone else, with what was about to be answered."""
        self._board.on_light = self._board.on_picture = lambda: None
        self._notice(lambda: None)

    def sit_down(self) -> None:
        self._watch()
        self._notice(self._read_display if self._board.display.shows_images else self._compare_halves)

    def _watch(self) -> None:
        self._board.on_light = lambda: self._notice(self._compare_halves)
        self._board.on_picture = lambda: self._notice(self._read_display)

    def _notice(self, look: Callable[[], None]) -> None:
        """Look once the scene has stood for a reaction time. What vanishes sooner gets no answer."""
        self._changes += 1
        self.spoken = None
        change = self._changes
        self._board.clock.after(self._reaction_s, lambda: look() if change == self._changes else None)

    def _compare_halves(self) -> None:
        light, unit = self._board.light, self._board.unit
        if light is None or abs((flicker := light.flicker_cd_m2())[0]) <= 0.1 * light.mean_cd_m2[0]:
            return
        veil_per_s = flicker[0] * scatter.field_veil_share(unit.ring_deg, unit.field_radius_deg)
        left, right = abs(10**self.watcher.log_s + flicker[1:] / veil_per_s).tolist()
        self._press((left, right), self.watcher.choose(left, right, self._rng))

    def _read_display(self) -> None:
        board = self._board
        if not board.display.shows_images:
            return
        view = reading.read(board.display.picture(), board.channel_cd_m2(), board.unit.pixel_deg())
        marks = [self._on_the_retina(place, view.background_cd_m2) for place in view.places]
        if len(marks) == 2:
            side, mark = max(zip(("left", "right"), marks, strict=True), key=lambda place: place[1].contrast)
            self._press(view.places, self.reader.point(mark, side, 2, self._rng, mark.name))
        elif len(marks) == 1:
            # An empty place is taken for stripes.
            kind, direction = marks[0].name.split() if marks[0].contrast else ("stripes", "left")
            if kind == "ring":
                self._speak(view.places, self.reader.point(marks[0], direction, 4, self._rng))
            else:
                self._press(view.places, self.reader.point(marks[0], direction, 2, self._rng))
        elif marks:
            self._speak(view.places, self.reader.read(marks, self._rng))

    def _press(self, seen: Seen, side: str) -> None:
        self._remember(seen, side)
        self._hands.press(side)

    def _speak(self, seen: Seen, words: letters.Response) -> None:
        self._remember(seen, words)
        self.spoken = words

    def _remember(self, seen: Seen, response: letters.Response) -> None:
        self.looks.append(Look(seen, response, self._board.clock.now_s))
        del self.looks[:-_MOST_LOOKS]

    def _on_the_retina(self, place: reading.Place, background_cd_m2: float) -> reading.Mark:
        """The mark with the contrast that would be just as visible at 95 cd/m² without glare."""
        mark, light = place.mark or reading.Mark("O", 3.0, 0.0), self._board.light
        ring_cd_m2 = float(light.mean_cd_m2[0]) if light else 0.0
        veil_cd_m2 = (
            ring_cd_m2 * 10**self.watcher.log_s * scatter.veil_share(self._board.unit.ring_deg, place.off_axis_deg)
        )
        veil_cd_m2 += float(light.mean_cd_m2[1:].mean()) if light else 0.0  # the instrument's own scatter
        level_cd_m2 = float(f"{background_cd_m2 + veil_cd_m2:.3g}")
        gain = _healthy_curve(level_cd_m2)(mark.frequency) - _healthy_curve(95.0)(mark.frequency)
        gain -= self._glare_loss if ring_cd_m2 else 0.0
        return replace(mark, contrast=mark.contrast * background_cd_m2 / (background_cd_m2 + veil_cd_m2) * 10**gain)
