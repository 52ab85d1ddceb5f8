"""What the run loop asks of an apparatus. It knows nothing of wires, firmware or pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, Protocol

from ocubench.apparatus.clearance import FlickerClearance
from ocubench.catalogue import Phrase
from ocubench.model.run import Response
from ocubench.model.stimulus import Stimulus, Trial
from ocubench.model.values import Json
from ocubench.store import Store

UNDO: Literal["undo"] = "undo"
Typed = Response  # Or UNDO.
Voice = Callable[[], Typed | None]


@dataclass(frozen=True)
class Provenance:
    """What each run records of the apparatus that made it."""

    apparatus: str
    calibration_kind: str
    unit_id: str
    calibration_id: str
    firmware_version: str | None = None


@dataclass(frozen=True)
class Reply:
    delivered: Trial  # The trial as it was really shown.
    response: Response
    reaction_ms: float | None = None
    boot_id: int | None = None


class Mishap(Enum):
    """Why a showing gave no answer. The trial is shown again."""

    INTERRUPTED = "interrupted"
    NO_PRESS = "no press"
    TOO_EARLY = "too early"
    BOTH = "both buttons"
    HELD = "button held"


class Controls(Protocol):
    """The operator, as a presenter sees them. Every call returns at once."""

    def interrupts(self) -> bool:
        """Whether the stimulus must end now, for a pause or a stop."""

    def link_changed(self, connected: bool, why: str | None = None) -> None:
        """`why` says what the apparatus is waiting for, where that is more than its link."""

    def words_for_subject(self) -> Sequence[Phrase | str]:
        """What an apparatus that shows words should say before the next trial, or as it goes dark. Given once."""

    def row_shown(self) -> None: ...

    def typed(self) -> Typed | None: ...


class Presenter(Protocol):
    """Shows one kind of stimulus. A call raises Stopped if the subject asks to stop, and OcubenchError on a fault."""

    @property
    def limits(self) -> Mapping[str, Json]:
        """What it can deliver. It is passed to the estimator and kept with the run; `glare_lux` goes in the header."""

    def begin(self, controls: Controls) -> None: ...

    def adapt(self) -> float:
        """Show the background for a moment. Returns for how many seconds."""

    def rest(self) -> None:
        """Stay dark for a moment."""

    def present(self, trial: Trial, trial_id: int) -> Reply | Mishap:
        """One showing. If the answer to this `trial_id` is still held from before, that is returned."""

    def release(self, trial_id: int) -> None:
        """The answer is stored, and may be forgotten."""

    def verify_light(self) -> None:
        """After the last trial. Raises LampFailed if a source has failed since the run began."""

    def dark(self) -> None:
        """Never raises."""


class Apparatus(Protocol):
    @property
    def simulated(self) -> bool: ...

    @property
    def voice(self) -> Voice | None:
        """What a simulated subject reads aloud. None where a person does."""

    def admit(self, store: Store) -> Provenance:
        """Raises unless it is calibrated and checked. Called before each measurement."""

    def prepare(self, stimulus: Stimulus, eye: str, clearance: FlickerClearance | None) -> Presenter:
        """Lights nothing. Raises UsageError for a stimulus that it cannot show."""
