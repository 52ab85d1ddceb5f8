"""Decides whether a unit may measure, and which of its lights show a stimulus."""

from ocubench.apparatus.bench.presenter import BenchPresenter
from ocubench.apparatus.bench.stimuli import FlickerStimuli, SceneStimuli
from ocubench.apparatus.clearance import FlickerBarred, FlickerClearance
from ocubench.apparatus.protocol import Presenter, Provenance, Voice
from ocubench.calibration.clearance import cleared, require_low_scatter
from ocubench.errors import UsageError
from ocubench.instrument import Instrument
from ocubench.model.run import BENCH, PHOTOMETER
from ocubench.model.stimulus import Flicker, Scenes, Stimulus
from ocubench.optics.calibration import Calibration
from ocubench.store import Store


class Bench:
    def __init__(self, instrument: Instrument) -> None:
        self.instrument = instrument
        self.simulated = instrument.identity.simulated
        eye = instrument.bench and instrument.bench.eye
        self.voice: Voice | None = (lambda: eye.spoken) if eye else None
        self.calibration: Calibration | None = None  # Known once it is admitted.

    def admit(self, store: Store) -> Provenance:
        self.calibration, identity = self._cleared(store), self.instrument.identity
        return Provenance(BENCH, PHOTOMETER, identity.unit_id, self.calibration.id, identity.firmware_version)

    def prepare(self, stimulus: Stimulus, eye: str, clearance: FlickerClearance | None) -> Presenter:
        assert self.calibration is not None
        if eye == "both" and not self.calibration.binocular:
            raise UsageError("This unit has one eyepiece. Choose the left or the right eye.")
        if stimulus.lights_the_ring:
            require_low_scatter(self.instrument, self.calibration)
        if isinstance(stimulus, Scenes):
            return BenchPresenter(self.instrument, SceneStimuli(stimulus, self.calibration))
        if not isinstance(stimulus, Flicker):
            raise UsageError("The bench shows flicker and scenes only. Use another apparatus for this test.")
        if clearance is None:
            raise FlickerBarred("This test asks for flicker, but its definition says that it has none. Correct that.")
        return BenchPresenter(self.instrument, FlickerStimuli(self.calibration, clearance))

    def _cleared(self, store: Store) -> Calibration:
        return cleared(self.instrument, store)
