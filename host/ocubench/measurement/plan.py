"""What a visit is to measure, and the one rule for what of that is done. The console and a study both go by it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ocubench.definitions import Offer, TestDefinition, definition_of, registered, run_test
from ocubench.model.names import EYE_NAMES
from ocubench.model.request import Request
from ocubench.model.run import OTHER_INSTRUMENT
from ocubench.model.stimulus import USUAL_LUMINANCE_CD_M2
from ocubench.model.values import Json, folded
from ocubench.model.visit import Measurement


def shared_options(test: TestDefinition) -> dict[str, Offer]:
    """Those that it takes from a visit's plan."""
    return {name: offer for name, offer in test.options_type.offers().items() if offer.in_console}


def _stored_step(fields: Json) -> Json:
    """Release 0.2.0 stored options beside the other fields, with 95 for a luminance that was not given."""
    if isinstance(fields, dict) and fields.get("luminance_cd_m2") == USUAL_LUMINANCE_CD_M2 and fields["test"] == "csf":
        fields = fields | {"luminance_cd_m2": None}
    return Request(**fields) if isinstance(fields, dict) else fields


class Plan(BaseModel):
    """What is measured, and how. Any other field is an option, for each test that has it."""

    model_config = ConfigDict(frozen=True, extra="allow")

    tests: list[str] = Field(default_factory=lambda: [test.name for test in registered() if test.routine])
    eyes: list[Literal["left", "right"]] = ["right", "left"]
    procedure: Literal["adaptive", "published"] = "adaptive"
    condition: str | None = None

    @property
    def options(self) -> dict[str, Json]:
        return self.model_extra or {}

    def requests(self, subject: str) -> list[Request]:
        """In the order in which they are made: one eye, then the other."""
        chosen = set(map(definition_of, self.tests))
        tests = [definition for definition in registered() if definition in chosen]
        return [self._request(subject, eye, test) for eye in EYE_NAMES if eye in self.eyes for test in tests]

    def counts(self, measurement: Measurement, visit_id: str | None) -> bool:
        """Whether it was made for this plan, in whatever way."""
        return measurement.main_run.visit_id == visit_id and same_name(measurement.header.condition, self.condition)

    def _request(self, subject: str, eye: str, test: TestDefinition) -> Request:
        options = {name: self.options.get(name) for name in shared_options(test)}
        return test.completed(Request(subject, eye, test.name, self.procedure, condition=self.condition, **options))


class FixedPlan(Plan):
    """A study's visit, as its protocol asked for it on the day. It may be completed in a later sitting."""

    steps: list[Annotated[Request, BeforeValidator(_stored_step)]]  # With no subject.
    study_names: list[str] = []  # The study's own, and those that it had before.

    def requests(self, subject: str) -> list[Request]:
        return [replace(request, subject=subject) for request in self.steps] if subject else self.steps

    def counts(self, measurement: Measurement, visit_id: str | None) -> bool:
        return same_name(measurement.header.condition, self.condition) and may_count(measurement, self.study_names)


def stored_plan(fields: dict[str, Json]) -> Plan:
    return (FixedPlan if "steps" in fields else Plan).model_validate(fields)


def same_name(one: str | None, other: str | None) -> bool:
    return one == other or bool(one and other and folded(one) == folded(other))


def may_count(measurement: Measurement, study_names: Iterable[str]) -> bool:
    """Another study's runs and another instrument's results are neither for a study nor against it."""
    settings = measurement.main_run.header.settings
    name = settings.get("study", {}).get("name")
    return OTHER_INSTRUMENT not in settings and (name is None or any(same_name(name, each) for each in study_names))


@dataclass(frozen=True)
class Step:
    request: Request
    attempts: tuple[Measurement, ...]  # Oldest first, without those excluded.

    @property
    def done(self) -> bool:
        return any(attempt.reliable for attempt in self.attempts)


def steps_of(plan: Plan, subject: str, made: Iterable[Measurement], visit_id: str | None = None) -> list[Step]:
    """`made` is all of the subject's measurements, and `visit_id` the visit under way."""
    counted = [each for each in made if not each.excluded and plan.counts(each, visit_id)]
    return [Step(asked, tuple(x for x in counted if _fulfils(x, asked))) for asked in plan.requests(subject)]


def _fulfils(measurement: Measurement, request: Request) -> bool:
    """Whether it was made as the request asks. A test of several runs is judged by the options of its main run."""
    run = measurement.main_run
    header = run.header
    if (header.eye, measurement.test, header.procedure) != (request.eye, request.test, request.procedure):
        return False
    if "step" in request.labels and header.settings.get("step") != request.labels["step"]:
        return False
    asked_test, made_test = definition_of(request.test), run_test(header.test)
    if asked_test is made_test and request.options.items() <= (header.settings | vars(header)).items():
        return True  # Recorded exactly as asked, as nearly all are. Comparing through the models is far slower.
    asked = asked_test.options_type.of(request.options).conditions()
    made = made_test.options_type.of(made_test.request_of(header).options).conditions()
    if not asked_test.is_main_run(run):  # Cut short, in a part with options of its own.
        asked = {name: value for name, value in asked.items() if name in shared_options(asked_test)}
    return all(made[name] == asked[name] for name in asked.keys() & made.keys())
