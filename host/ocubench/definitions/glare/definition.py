"""The course of a glare test: straylight, then contrast with the ring on and with it off."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ocubench.catalogue import Phrase
from ocubench.definitions.age_chart import against_age, by_norm
from ocubench.definitions.base import CompositeTest, PreparedRun, ResultColumns, Workload
from ocubench.definitions.contrast.definition import CONTRAST
from ocubench.definitions.contrast.options import TaskOption
from ocubench.definitions.glare import losses
from ocubench.definitions.glare.result import LOSSES, GlareResult
from ocubench.definitions.options import Offer, Options, PrecisionOption
from ocubench.definitions.straylight.definition import STRAYLIGHT, USUAL_START_LOG_C, StartOption
from ocubench.errors import UsageError
from ocubench.model.chart import Chart
from ocubench.model.request import Request
from ocubench.model.result import Result
from ocubench.model.run import StoredRun
from ocubench.model.stimulus import READAPTATION_S
from ocubench.model.values import Json
from ocubench.model.visit import Measurement
from ocubench.norms import norm_for

BAND = (1.5, 6.0)  # Cycles/degree that stay measurable under glare.
STRAYLIGHT_ATTEMPTS = 2
# A loss is the difference of two runs. At standard precision, one of 0.3 would often go unnoticed.
CONTRAST_PRECISION = "high"


class GlareOptions(Options):
    task: TaskOption = "sides"
    luminance_cd_m2: Annotated[
        float, Field(gt=0), Offer("Light level", "Of the display, in cd/m².", flag="--luminance", in_console=False)
    ] = 3.0
    start_log_c: StartOption = USUAL_START_LOG_C
    precision: PrecisionOption = "standard"


class GlareTest(CompositeTest):
    name = "glare"
    title = "Glare"
    summary = "Measure the sensitivity lost to glare. Says how much of that straylight explains."
    flickers = True
    one_eye_only = True
    result_type = GlareResult
    day_to_day_sd = CONTRAST.day_to_day_sd  # Assumed: none has been measured.
    procedures = CONTRAST.procedures
    options_type = GlareOptions
    explanation = "Glare loss is the sensitivity lost in dim light while a bright ring is on. A loss of 0.3 halves it."

    @property
    def result_columns(self) -> ResultColumns:
        return {loss: loss for loss in LOSSES} | {
            f"{loss}_interval": (f"{loss}_lower", f"{loss}_upper") for loss in LOSSES
        }

    def instructions(self, task: str | None, on_screen: bool = False) -> list[Phrase]:
        return [Phrase("instructions.glare"), *STRAYLIGHT.instructions(None)]

    def check(self, request: Request) -> None:
        CONTRAST.check(request)
        STRAYLIGHT.check(replace(request, trials=None, max_trials=None))

    def warm_up(self) -> None:
        STRAYLIGHT.warm_up()
        CONTRAST.warm_up()

    def workload(self, request: Request) -> Workload:
        flicker = STRAYLIGHT.workload(replace(request, trials=None, max_trials=None))
        options = {**self.completed(request).options, "precision": CONTRAST_PRECISION}
        contrast = CONTRAST.workload(replace(request, options=options))
        runs = 2.2  # A run that is aimed at a band is a little longer.
        adaptation_s = contrast.adaptation_s + 2 * min(contrast.adaptation_s, READAPTATION_S)
        return Workload(
            flicker.trials + runs * contrast.trials, flicker.answers + runs * contrast.answers, adaptation_s
        )

    def is_main_run(self, run: StoredRun) -> bool:
        return run.header.in_glare

    def report_charts(self, today: Sequence[Measurement], earlier: Sequence[Measurement]) -> list[Chart]:
        """Only against a site's own norm, for none is published."""
        groups = by_norm(today, list(map(norm_for, today)))
        return [against_age(self.title, self.measure, (-0.2, 0.8), norm, own, earlier) for norm, own in groups]

    def conduct(self, request: Request, measurement_id: str, prepare: Callable[[Request], PreparedRun]) -> Result:
        """`request.trials` and `max_trials` are for each contrast run."""
        if request.trials == 1:
            raise UsageError("Each contrast run is made in two halves. Ask for 2 trials or more.")
        seed = secrets.randbits(31) if request.seed is None else request.seed
        labels = request.labels | {"glare_test": measurement_id}

        def part(name: str, seed_offset: int, **changes: Json) -> PreparedRun:
            return prepare(replace(request, part=name, seed=(seed + seed_offset) % 2**32, labels=labels, **changes))

        contrast: dict[str, Json] = {"test": CONTRAST.name, "band": BAND, "precision": CONTRAST_PRECISION}
        # Prepared first, so that a wrong option is refused before the subject has done anything.
        ring_on = part("contrast with the ring on", 1, glare=True, **contrast)
        for attempt in range(STRAYLIGHT_ATTEMPTS):
            straylight = part("straylight", 3 + attempt, test=STRAYLIGHT.name, trials=None, max_trials=None).conduct()
            if not (problem := losses.unreliable_part("straylight", straylight)):
                break
        if problem:
            return GlareResult.without_losses(problem)

        # The veil adds light, and light adds sensitivity; so the reference gets the same light without the veil.
        assert straylight.result is not None
        veil_cd_m2 = float(losses.veil_cd_m2(ring_on.header.settings, straylight.result.estimate.value))
        level_cd_m2 = round(GlareOptions.of(request.options).luminance_cd_m2 + veil_cd_m2, 2)
        try:
            ring_off = part("contrast with the ring off", 2, luminance_cd_m2=level_cd_m2, **contrast)
        except UsageError:
            return GlareResult.without_losses(
                f"Out of range: the ring-off part needs {level_cd_m2:.0f} cd/m², more than the unit shows."
            )
        # Half of one, all of the other, then the rest: learning and tiredness fall on both alike.
        outer, inner = (ring_on, ring_off) if seed % 2 else (ring_off, ring_on)
        outer.conduct(until_progress=0.5)
        inner.follow()
        runs = {inner: inner.conduct(), outer: outer.conduct()}
        return losses.glare_result(straylight, runs[ring_on], runs[ring_off])

    def score(self, runs: Sequence[StoredRun]) -> Result:
        last = {(run.header.test, run.header.in_glare): run for run in runs}
        straylight = last[STRAYLIGHT.name, False]
        if problem := losses.unreliable_part("straylight", straylight):
            return GlareResult.without_losses(problem)
        return losses.glare_result(straylight, last[CONTRAST.name, True], last[CONTRAST.name, False])


GLARE = GlareTest()
