"""Joins the quick CSF estimator to the rest of the program."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, cast

from ocubench import csf
from ocubench.catalogue import Phrase
from ocubench.csf.result import STANDARD_FREQUENCIES
from ocubench.definitions.base import LiveView, ResultColumns, RunTest, Workload
from ocubench.definitions.contrast import charts
from ocubench.definitions.contrast.options import ContrastOptions
from ocubench.definitions.contrast.result import ContrastResult, sensitivity_column
from ocubench.definitions.contrast.trials import ContrastTrials
from ocubench.definitions.estimator import Answer, EstimatorRun, Score
from ocubench.model.chart import Chart
from ocubench.model.request import Request
from ocubench.model.run import Response, RunHeader
from ocubench.model.stimulus import USUAL_LUMINANCE_CD_M2, Scenes, Stimulus, Trial
from ocubench.model.values import Json
from ocubench.model.visit import Measurement
from ocubench.tasks import drawn_task


class ContrastTest(RunTest):
    name = "csf"
    title = "Contrast sensitivity"
    summary = "Measure the contrast sensitivity function."
    flickers = False
    routine = True
    day_to_day_sd = 0.06  # docs/methods/statistics.md gives the source.
    result_type = ContrastResult
    trial_format = ContrastTrials()
    procedures = ("adaptive", "published")
    options_type = ContrastOptions
    widest_limits: ClassVar = {"contrast_range": (0.002, 1.0), "max_frequency": None}
    explanation = (
        "Contrast sensitivity is how faint a pattern can be seen. AULCSF is the area under the "
        "curve from 1.5 to 18 cycles/degree: higher is better. The coloured band is the curve's 95% interval."
    )

    @property
    def result_columns(self) -> ResultColumns:
        return {
            **super().result_columns,
            **{name: name for name in ("hwci", "aulcsf_low_band", "aulcsf_middle_band", "aulcsf_high_band")},
            "acuity": "acuity_cpd",
            "peak_frequency": "peak_frequency_cpd",
            "peak_log_sensitivity": "peak_log_sensitivity",
            "log_sensitivity": {f"{cpd:g}": sensitivity_column(f"{cpd:g}") for cpd in STANDARD_FREQUENCIES},
        }

    def instructions(self, task: str | None, on_screen: bool = False) -> list[Phrase]:
        drawn = drawn_task(ContrastOptions.of({"task": task}).task)
        on_page = on_screen and drawn.stimuli_per_trial == 1  # A row is read to the operator there too.
        return [Phrase(drawn.instructions(on_page))]

    def procedure_version(self, procedure: str) -> int:
        return 1 if procedure == "published" else csf.PROCEDURE_VERSION

    def stimulus(self, request: Request) -> Stimulus:
        options = ContrastOptions.of(request.options)
        luminance_cd_m2 = options.luminance_cd_m2 or USUAL_LUMINANCE_CD_M2
        return Scenes(
            luminance_cd_m2=options.luminance_cd_m2,
            task=drawn_task(options.task),
            glare=options.glare or options.glare_lux is not None,
            glare_lux=None if options.glare else options.glare_lux,
            band=options.band,
            # The paper gave five minutes for its dimmest level; a bright field needs only a moment.
            adaptation_s=300.0 if luminance_cd_m2 < 10 else 60.0 if luminance_cd_m2 < 50 else 10.0,
        )

    def start(self, request: Request, limits: Mapping[str, Json]) -> EstimatorRun:
        options = ContrastOptions.of(request.options)
        run = csf.start(
            request.procedure,
            options.task,
            request.trials,
            request.seed,
            contrast_range=limits["contrast_range"],
            min_frequency=limits.get("min_frequency"),
            max_frequency=limits["max_frequency"],
            band=options.band,
            precision=options.precision,
            max_trials=request.max_trials,
        )
        return cast(EstimatorRun, run)

    def trial_from_dict(self, fields: Mapping[str, Json]) -> Trial:
        return csf.trial_from_dict(fields)

    def score(self, answers: Sequence[Answer], header: RunHeader) -> Score:
        return csf.score(cast(Sequence[csf.Answer], answers), header.procedure, str(header.task))

    def warm_up(self) -> None:
        csf.warm_up()

    def workload(self, request: Request) -> Workload:
        options = ContrastOptions.of(request.options)
        usual = csf.usual_trials(request.procedure, options.task, options.precision)
        trials = len(csf.practice(0, options.task)) + (request.trials or min(usual, request.max_trials or usual))
        adaptation_s = self.stimulus(request).adaptation_s if request.adaptation_s is None else request.adaptation_s
        return Workload(trials, trials * drawn_task(options.task).stimuli_per_trial, adaptation_s)

    def too_short(self, request: Request) -> str | None:
        return csf.too_short(request.procedure, _task(request), request.trials or request.max_trials)

    def practice(self, request: Request, seed: int, limits: Mapping[str, Json]) -> Sequence[tuple[Trial, Response]]:
        trials = csf.practice(seed, _task(request))
        return [(trial, trial.right_answer) for trial in trials]

    def live_view(self, run: EstimatorRun, eye: str) -> LiveView:
        return charts.live_view(cast(csf.Run, run), eye)

    def report_charts(self, today: Sequence[Measurement], earlier: Sequence[Measurement]) -> list[Chart]:
        return charts.curve_charts(today, earlier)


def _task(request: Request) -> str:
    return ContrastOptions.of(request.options).task


CONTRAST = ContrastTest()
