"""Decides whether a screen may measure, and what it can show."""

from ocubench.apparatus.clearance import FlickerClearance
from ocubench.apparatus.protocol import Presenter, Provenance, Voice
from ocubench.apparatus.screen.page import Page
from ocubench.apparatus.screen.picture import Painter
from ocubench.apparatus.screen.presenter import ScreenPresenter
from ocubench.apparatus.screen.quick_match import QuickMatch
from ocubench.apparatus.screen.record import PEAK_FREQUENCY, ScreenRecord, load_screen
from ocubench.definitions import TestDefinition, definition_of, run_test
from ocubench.errors import UsageError
from ocubench.model.request import Request
from ocubench.model.run import SCREEN
from ocubench.model.stimulus import USUAL_LUMINANCE_CD_M2, Scenes, Stimulus
from ocubench.model.values import Json
from ocubench.optics.palette import DIMMEST_SHARE
from ocubench.store import Store

_DIMMER_CD_M2 = (20.0, 2.6)
NEEDS_THE_BENCH = (
    "A screen measures contrast sensitivity only. Straylight and glare need the bench: "
    "a monitor has no ring of known light, and cannot flicker precisely."
)


def require_showable(test: TestDefinition) -> None:
    """Lets a front end refuse before it asks the epilepsy question."""
    if test.flickers:
        raise UsageError(NEEDS_THE_BENCH)


def require_showable_as_asked(record: ScreenRecord | None, request: Request) -> None:
    """A visit's step needs the luminance that it names, so here a dim screen cannot fall back on half its white."""
    require_showable(definition_of(request.test))
    if record and record.calibration:
        scenes = _scenes(record, run_test(request.test).stimulus(request))
        is_known = record.calibration.white_cd_m2 is not None
        Painter(record, scenes.luminance_cd_m2 or (USUAL_LUMINANCE_CD_M2 if is_known else None))


def _scenes(record: ScreenRecord, stimulus: Stimulus) -> Scenes:
    if not isinstance(stimulus, Scenes) or stimulus.glare:
        raise UsageError(NEEDS_THE_BENCH)
    if _min_frequency(record, stimulus) > PEAK_FREQUENCY:
        raise UsageError(f"From so far, screen {record.name} is too small for this task. Use the rings task.")
    return stimulus


def _min_frequency(record: ScreenRecord, scenes: Scenes) -> float:
    return record.min_frequency(places=len(scenes.task.sample_scene(PEAK_FREQUENCY).places))


def usual_luminance_cd_m2(record: ScreenRecord) -> float | None:
    """The test's own; or half of white, on a screen too dim for that; or None, where the white is unknown."""
    white_cd_m2 = record.calibrated().white_cd_m2
    return white_cd_m2 and min(USUAL_LUMINANCE_CD_M2, float(int(white_cd_m2 / 2)))


def luminances_cd_m2(record: ScreenRecord) -> list[float]:
    """Those to offer, the usual one first. None are known of a screen that was calibrated by eye."""
    white_cd_m2, usual = record.calibrated().white_cd_m2, usual_luminance_cd_m2(record)
    if not (white_cd_m2 and usual):
        return []
    return [usual, *(level for level in _DIMMER_CD_M2 if DIMMEST_SHARE * white_cd_m2 <= level < usual)]


class Screen:
    simulated = False
    voice: Voice | None = None

    def __init__(self, name: str, page: Page) -> None:
        self.name, self.page = name, page
        self._admitted: tuple[ScreenRecord, Store] | None = None

    def admit(self, store: Store) -> Provenance:
        """The check comes later, on the page that starts the run."""
        record = load_screen(self.name)
        kind = record.calibrated().kind
        record.copy_to(store)
        self._admitted = record, store
        return Provenance(SCREEN, kind, record.port, record.calibration_id)

    def prepare(self, stimulus: Stimulus, eye: str, clearance: FlickerClearance | None) -> Presenter:
        assert self._admitted is not None
        record, store = self._admitted
        scenes = _scenes(record, stimulus)
        luminance_cd_m2 = scenes.luminance_cd_m2 or usual_luminance_cd_m2(record)
        painter = Painter(record, luminance_cd_m2)
        limits: dict[str, Json] = {
            "contrast_range": (0.002, min(1.0, round(painter.max_contrast, 2))),
            "min_frequency": _min_frequency(record, scenes),
            "max_frequency": record.max_frequency,
            "luminance_cd_m2": luminance_cd_m2,
            "delivered_luminance_cd_m2": painter.luminance_cd_m2,
            "distance_cm": record.distance_cm,
        }
        return ScreenPresenter(record, self.page, painter, QuickMatch(record, store), limits, eye, scenes)
