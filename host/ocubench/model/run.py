"""A run and its trials, as stored. Times are ISO 8601 text in UTC, from the host's clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from ocubench.errors import one_of
from ocubench.model import values
from ocubench.model.event import Event
from ocubench.model.result import Result
from ocubench.model.values import Json

BENCH, SCREEN, OTHER_APPARATUS = "bench", "screen", "other"
OWN_APPARATUS = (BENCH, SCREEN, OTHER_APPARATUS)  # Any other is the name of somebody else's instrument.
SCREEN_PORT = "screen://"  # Followed by the screen's name.
PHOTOMETER, BY_EYE = "photometer", "eye"
IMPORTED = "imported"  # The procedure of another instrument's result, which came without trials.
OTHER_INSTRUMENT = "other_instrument"  # The setting that marks a run that ocubench did not make.
SOURCE_ROW = "source_row"  # The setting that says where such a run was read, as "digest of the file:line:column".
UNDATED = "undated"  # The setting that marks a run whose start is only the time of its import.

Response = str | bool | Sequence[str | None]


@dataclass(frozen=True)
class RunHeader:
    subject: str
    eye: str
    test: str
    procedure: str
    procedure_version: int
    seed: int | None
    simulated: bool
    task: str | None = None
    luminance_cd_m2: float | None = None
    condition: str | None = None
    correction: str | None = None  # The lenses worn.
    planned_trials: int | None = None
    settings: dict[str, Json] = field(default_factory=dict)
    unit_id: str | None = None
    calibration_id: str | None = None
    firmware_version: str | None = None
    apparatus: str = BENCH
    calibration_kind: str | None = PHOTOMETER
    glare_lux: float | None = None  # From the steady ring, at the eye.

    @property
    def in_glare(self) -> bool:
        """Exports of format 1 say that the ring was on, but not how bright."""
        return bool(self.glare_lux or self.settings.get("glare"))

    def checked(self) -> "RunHeader":
        """The header as it is kept, or UsageError."""
        return replace(
            self,
            subject=values.subject_id(self.subject),
            eye=one_of(self.eye, "eye", values.EYES),
            condition=values.optional_text(self.condition, "condition"),
            correction=values.optional_text(self.correction, "correction"),
        )


@dataclass(frozen=True, slots=True)
class TrialRecord:
    number: int
    stimulus: dict[str, Json]
    response: Response
    reaction_ms: float | None = None
    boot_id: int | None = None
    trial_id: int | None = None


@dataclass(frozen=True)
class Parent:
    """The measurement that a run is one part of. Its result is None until all the parts are made."""

    id: str
    test: str
    result: Result | None = None


@dataclass(frozen=True, slots=True)
class StoredRun:
    """A run with its corrections applied; `amendments` keeps what stood before."""

    id: str
    header: RunHeader
    started_at: str
    ended_at: str | None = None
    result: Result | None = None
    stop_reason: str | None = None
    # These five are read from the run's visit.
    age_years: float | None = None
    lens: str | None = None
    acuity_logmar: float | None = None
    diagnosis: str | None = None
    day: date | None = None  # On the site's calendar. None where a file gave no date.
    utc_offset_min: int | None = 0  # Of the site's clock. None where a file gave no time of day.
    exclusion: str | None = None  # Why it is left out of analyses.
    host_version: str | None = None
    trial_count: int = 0
    amendments: tuple[Event, ...] = ()
    trials: list[TrialRecord] = field(default_factory=list)
    visit_id: str | None = None
    parent: Parent | None = None
    # Sorts runs in the order they were made. Later than `started_at` only after the clock was set back.
    ordered_at: str | None = field(default=None, compare=False)

    @property
    def status(self) -> str:
        return "unfinished" if self.result is None else "finished"

    @property
    def local_start(self) -> datetime:
        """As the site's clock showed it."""
        return values.at_offset(self.started_at, self.utc_offset_min)

    @property
    def when(self) -> str:
        """As people read it, and with no more than is known."""
        if self.day is None:
            return "undated"
        return str(self.day) if self.utc_offset_min is None else f"{self.local_start:%Y-%m-%d %H:%M}"

    @property
    def excluded(self) -> bool:
        return self.exclusion is not None

    @property
    def has_trials(self) -> bool:
        """False for a run that was imported as a result alone, or read without its trials."""
        return 0 < len(self.trials) == self.trial_count

    @property
    def reliable(self) -> bool:
        return bool(self.result and self.result.reliable)

    def same_lens_as(self, other: "StoredRun") -> bool:
        return self.lens is None or other.lens is None or self.lens == other.lens

    def as_dict(self) -> dict[str, Json]:
        """One flat JSON object: the result's fields beside the run's own. The trials are counted, not listed."""
        return {
            "id": self.id,
            "reliable": None,
            "reason": None,
            "verdict": None,
            **(self.result.as_shown() if self.result else {}),
            **vars(self.header),
            "status": self.status,
            "started_at": self.started_at,
            "ended_at": self.ended_at,
            "stop_reason": self.stop_reason,
            "trials": self.trial_count,
            "age_years": self.age_years,
            "lens": self.lens,
            "acuity_logmar": self.acuity_logmar,
            "diagnosis": self.diagnosis,
            "local_date": self.day and self.day.isoformat(),
            "utc_offset_min": self.utc_offset_min,
            "excluded": self.excluded,
            "exclusion": self.exclusion,
            "host_version": self.host_version,
            "amendments": [amendment.as_dict() for amendment in self.amendments],
            "visit_id": self.visit_id,
            "measurement_id": self.parent.id if self.parent else self.id,
            "part_of": self.parent and self.parent.test,
        }
