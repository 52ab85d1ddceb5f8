"""What a test must say about itself. Nothing outside the definitions branches on which test it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

from ocubench.catalogue import Phrase
from ocubench.definitions.estimator import Answer, EstimatorRun, Score
from ocubench.definitions.options import Options
from ocubench.definitions.trial_format import TrialFormat
from ocubench.errors import UsageError, one_of
from ocubench.model.chart import Chart
from ocubench.model.request import Request
from ocubench.model.result import Measure, Result
from ocubench.model.run import Response, RunHeader, StoredRun
from ocubench.model.stimulus import Stimulus, Trial
from ocubench.model.values import Json
from ocubench.model.visit import Measurement

# For each field of a result, its column; or a column for each item of a list; or one for each key of an object.
ResultColumns = Mapping[str, str | tuple[str, ...] | Mapping[str, str]]


@dataclass(frozen=True)
class LiveView:
    """A run so far, for the operator."""

    chart: Chart | None = None
    hint: str | None = None  # What seems to be going wrong.
    # For each answer, what was said, and whether it was right where there is a right answer.
    marks: Sequence[Sequence[tuple[str, bool | None]]] = field(default_factory=list)


@dataclass(frozen=True)
class Workload:
    """What a measurement asks of an ordinary subject, practice included."""

    trials: float
    answers: float  # A row of letters takes three.
    adaptation_s: float = 0.0


class PreparedRun(Protocol):
    """A run that the apparatus has accepted, and that has not begun."""

    @property
    def header(self) -> RunHeader: ...

    def follow(self) -> None:
        """It comes straight after another at its light level, so it needs no practice and little adaptation."""

    def conduct(self, until_progress: float = 1.0) -> StoredRun:
        """Run to the end; or only part of the way, to be called again."""


class TestDefinition(ABC):
    __test__ = False  # Not one of pytest's.

    name: ClassVar[str]
    title: ClassVar[str]
    flickers: ClassVar[bool]
    summary: ClassVar[str] = ""  # For its command's help.
    result_type: ClassVar[type[Result]]
    explanation: ClassVar[str] = ""  # For the patient's report.
    procedures: ClassVar[tuple[str, ...]] = ("adaptive",)
    experimental_procedures: ClassVar[tuple[str, ...]] = ()
    options_type: ClassVar[type[Options]] = Options
    one_eye_only: ClassVar[bool] = False
    day_to_day_sd: ClassVar[float] = 0.0  # Of an unchanged eye's measure between visits, beyond its interval.
    routine: ClassVar[bool] = False  # Whether a visit has it unless the operator says otherwise.

    @property
    def measure(self) -> Measure:
        return self.result_type.measure

    @property
    def result_columns(self) -> ResultColumns:
        """The rest of a result travels in an export's `details`."""
        name = self.measure.field
        return {name: name, self.measure.interval_field: (f"{name}_lower", f"{name}_upper")}

    def completed(self, request: Request) -> Request:
        """The request with this test's defaults, or UsageError."""
        one_of(request.procedure, f"{self.name} procedure", self.procedures)
        self.check_eye(request.eye)
        return replace(request, options=self.options_type.of(request.options).model_dump())

    def check(self, request: Request) -> None:
        """Raises UsageError for a completed request that no apparatus could meet."""
        return

    def check_eye(self, eye: str) -> None:
        if eye == "both" and self.one_eye_only:
            raise UsageError(f"{self.title} is measured one eye at a time. Choose the left or the right eye.")

    def instructions(self, task: str | None, on_screen: bool = False) -> list[Phrase]:
        """The words that the operator reads aloud, the same for every subject."""
        return []

    def warm_up(self) -> None:
        """Load whatever would otherwise delay the first trial."""
        return

    def workload(self, request: Request) -> Workload | None:
        """None where that is not known."""
        return None

    def is_main_run(self, run: StoredRun) -> bool:
        """Whether this run's conditions describe the whole measurement."""
        return True

    def report_charts(self, today: Sequence[Measurement], earlier: Sequence[Measurement]) -> list[Chart]:
        """Of a visit's usable results, and of their baselines."""
        return []


class RunTest(TestDefinition):
    """A test that is one run of one estimator."""

    trial_format: ClassVar[TrialFormat]
    reported_as_part: ClassVar[bool] = False  # Whether a run inside a larger test is also a result in its own right.
    widest_limits: ClassVar[Mapping[str, Json]] = {}  # For a simulation without an apparatus.

    def check(self, request: Request) -> None:
        self.stimulus(request)
        self.start(request, self.widest_limits)

    def request_of(self, header: RunHeader) -> Request:
        """The request that makes a run like this one."""
        recorded = header.settings | vars(header)
        return Request(
            subject=header.subject,
            eye=header.eye,
            test=header.test,
            procedure=header.procedure,
            trials=header.planned_trials,
            max_trials=header.settings.get("max_trials"),
            seed=header.seed,
            condition=header.condition,
            correction=header.correction,
            options={name: recorded.get(name) for name in self.options_type.model_fields},
        )

    def procedure_version(self, procedure: str) -> int:
        """Raised whenever the procedure's choices or scoring change."""
        return 1

    @abstractmethod
    def stimulus(self, request: Request) -> Stimulus: ...

    @abstractmethod
    def start(self, request: Request, limits: Mapping[str, Json]) -> EstimatorRun:
        """`limits` is what the apparatus can deliver."""

    @abstractmethod
    def trial_from_dict(self, fields: Mapping[str, Json]) -> Trial: ...

    @abstractmethod
    def score(self, answers: Sequence[Answer], header: RunHeader) -> Score: ...

    def too_short(self, request: Request) -> str | None:
        """Why a run of the length asked for is unlikely to give a result."""
        return None

    def practice(self, request: Request, seed: int, limits: Mapping[str, Json]) -> Sequence[tuple[Trial, Response]]:
        """Easy trials, each with its right answer."""
        return []

    def live_view(self, run: EstimatorRun, eye: str) -> LiveView:
        return LiveView(marks=[[(str(response), None)] for _, response in run.answers])


class CompositeTest(TestDefinition):
    """A test that is made of other tests' runs, in one sitting."""

    @abstractmethod
    def conduct(self, request: Request, measurement_id: str, prepare: Callable[[Request], PreparedRun]) -> Result: ...

    @abstractmethod
    def score(self, runs: Sequence[StoredRun]) -> Result:
        """The result of a finished test again, from its runs with their trials."""
