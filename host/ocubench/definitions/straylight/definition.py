"""Joins the straylight estimator to the rest of the program."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, cast

from ocubench import straylight
from ocubench.catalogue import Phrase
from ocubench.definitions.base import LiveView, ResultColumns, RunTest, Workload
from ocubench.definitions.estimator import Answer, EstimatorRun, Score
from ocubench.definitions.options import Offer, Options, PrecisionOption
from ocubench.definitions.straylight import charts
from ocubench.definitions.straylight.result import StraylightResult
from ocubench.definitions.straylight.trials import FlickerTrials
from ocubench.model.chart import Chart
from ocubench.model.request import Request
from ocubench.model.run import Response, RunHeader
from ocubench.model.stimulus import Flicker, Stimulus, Trial
from ocubench.model.values import Json
from ocubench.model.visit import Measurement

USUAL_START_LOG_C = 2.5


StartOption = Annotated[
    float,
    Offer(
        "Straylight range",
        "The published procedure's start level, as log c.",
        flag="--range",
        choices=lambda: {start: f"From log c {start:.1f}" for start in straylight.RANGES},
        procedure="published",
    ),
]


class StraylightOptions(Options):
    start_log_c: StartOption = USUAL_START_LOG_C
    precision: PrecisionOption = "standard"


class StraylightTest(RunTest):
    name = "straylight"
    title = "Straylight"
    summary = "Measure retinal straylight (log s)."
    flickers = True
    one_eye_only = True
    routine = True
    day_to_day_sd = 0.036  # docs/methods/statistics.md gives the source.
    reported_as_part = True
    result_type = StraylightResult
    trial_format = FlickerTrials()
    procedures = ("adaptive", "published", "bracket")
    experimental_procedures = ("bracket",)
    options_type = StraylightOptions
    widest_limits: ClassVar = {"max_compensation": 1000.0}
    explanation = (
        "Straylight is light scattered inside the eye, which veils vision. Each 0.3 in log s doubles it. "
        "The dashed limits are proposals, not law."
    )

    @property
    def result_columns(self) -> ResultColumns:
        return {**super().result_columns, "sd": "sd", "esd": "esd"}

    def instructions(self, task: str | None, on_screen: bool = False) -> list[Phrase]:
        return [Phrase("instructions.straylight")]

    def procedure_version(self, procedure: str) -> int:
        return 1 if procedure == "published" else straylight.PROCEDURE_VERSION

    def stimulus(self, request: Request) -> Stimulus:
        return Flicker()

    def start(self, request: Request, limits: Mapping[str, Json]) -> EstimatorRun:
        options = StraylightOptions.of(request.options)
        run = straylight.start(
            request.procedure,
            request.trials,
            request.seed,
            options.start_log_c,
            limits["max_compensation"],
            precision=options.precision,
            max_trials=request.max_trials,
        )
        return cast(EstimatorRun, run)

    def trial_from_dict(self, fields: Mapping[str, Json]) -> Trial:
        return straylight.trial_from_dict(fields)

    def score(self, answers: Sequence[Answer], header: RunHeader) -> Score:
        start_log_c = header.settings.get("start_log_c", USUAL_START_LOG_C)
        return straylight.score(cast(Sequence[straylight.Answer], answers), header.procedure, start_log_c)

    def warm_up(self) -> None:
        straylight.warm_up()

    def workload(self, request: Request) -> Workload:
        usual = straylight.usual_trials(request.procedure, StraylightOptions.of(request.options).precision)
        trials = len(straylight.practice(0)) + (request.trials or min(usual, request.max_trials or usual))
        return Workload(trials, trials)

    def too_short(self, request: Request) -> str | None:
        return straylight.too_short(request.procedure, request.trials or request.max_trials)

    def practice(self, request: Request, seed: int, limits: Mapping[str, Json]) -> Sequence[tuple[Trial, Response]]:
        return [(trial, trial.compensated) for trial in straylight.practice(seed, limits["max_compensation"])]

    def live_view(self, run: EstimatorRun, eye: str) -> LiveView:
        return charts.live_view(cast(straylight.Run, run), eye)

    def report_charts(self, today: Sequence[Measurement], earlier: Sequence[Measurement]) -> list[Chart]:
        return charts.age_norm_charts(today, earlier)


STRAYLIGHT = StraylightTest()
