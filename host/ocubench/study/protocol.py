"""The protocol file: a study's visits, their windows, and what each one measures."""

import hashlib
import json
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from ocubench.definitions import RunTest, TestDefinition, definition_of
from ocubench.errors import UsageError
from ocubench.measurement.plan import FixedPlan, same_name
from ocubench.model.request import Request
from ocubench.model.run import RunHeader
from ocubench.model.values import MAX_SUBJECT_CHARACTERS, Json, required_text, to_json

# Half of the brightest monitors' white, and a ring that is half as bright again as the drawn one.
_MOST_LIGHT = {"luminance_cd_m2": 500, "glare_lux": 32}

Place = tuple[str | int, ...]  # The keys that lead to a setting.
Name = Annotated[str, AfterValidator(lambda text: required_text(text, "name", MAX_SUBJECT_CHARACTERS))]
Days = Annotated[int, Field(ge=0, le=36_500)]


class Misfit(UsageError):
    """A setting that is well formed, but cannot be met."""

    def __init__(self, words: str, *place: str | int) -> None:
        super().__init__(words)
        self.place: Place = place


@contextmanager
def _about(setting: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise Misfit(str(error), setting) from None


def _british(word: object) -> object:
    return word.lower().replace("ized", "ised") if isinstance(word, str) else word


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class PlannedMeasurement(_Section):
    """Any other setting is one of the test's options."""

    model_config = ConfigDict(extra="allow")

    test: str
    procedure: str = "adaptive"
    repeats: int = Field(default=1, ge=1, le=10)
    trials: int | None = Field(default=None, ge=1)
    max_trials: int | None = Field(default=None, ge=1)

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        """By any apparatus. The console also tries each measurement on its own."""
        with _about("test"):
            definition = definition_of(self.test)
        self._check_options(definition)
        definition.check(request := self.request("anyone", "left"))
        if isinstance(definition, RunTest) and (why := definition.too_short(request)):
            raise Misfit(why, "trials" if self.trials else "max_trials")
        return self

    def _check_options(self, test: TestDefinition) -> None:
        """They are left in the model's order and types, so that a protocol's hash does not depend on its spelling."""
        given, offered = self.__pydantic_extra__ or {}, test.options_type.offers()
        for name in given:
            if name in Protocol.model_fields:
                raise Misfit(f"{name} is a setting of the whole study. Move it above the first [heading].", name)
            if name not in offered:
                settings = ", ".join([*PlannedMeasurement.model_fields, *offered])
                raise Misfit(f"The {self.test} test has no {name}. Use one of: {settings}.", name)
        self.__pydantic_extra__ = options = test.options_type.model_validate(given).model_dump(include=set(given))
        for name, most in _MOST_LIGHT.items():
            if options.get(name, 0) > most:
                raise Misfit(f"No apparatus gives a {name} of {options[name]:g}. Write at most {most:g}.", name)

    def request(self, subject: str, eye: str, **labels: Json) -> Request:
        request = Request(subject, eye, **self.model_dump(exclude={"repeats"}), **labels)
        return definition_of(self.test).completed(request)


class PlannedStudyVisit(_Section):
    name: Name  # Stored as the condition of its runs.
    measurements: list[str] = Field(min_length=1, max_length=20)
    window_days: tuple[Days, Days] | None = None  # First and last day. The first visit has none.
    after: str | None = None  # The visit from which they are counted. Default: the first.


class Protocol(_Section):
    name: Name
    formerly: list[Name] = []  # Names under which runs were made before the study was renamed.
    site: Name
    masked: bool = False
    order: Annotated[Literal["fixed", "randomised"], BeforeValidator(_british)] = "fixed"
    eyes: list[Literal["right", "left", "both"]] = Field(default=["right", "left"], min_length=1)
    late_for_days: Days = 30  # After its window, a visit is late for this long, and then missing.
    measurements: dict[Name, PlannedMeasurement] = Field(min_length=1)
    visits: list[PlannedStudyVisit] = Field(min_length=1, max_length=50)
    _plans: dict[str, FixedPlan] = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(set(self.eyes)) < len(self.eyes):
            raise Misfit("An eye is listed twice. For repeats, give a measurement `repeats = 2`.", "eyes")
        for measurement, eye in product(self.measurements.values(), self.eyes):
            with _about("eyes"):
                definition_of(measurement.test).check_eye(eye)
        for at, visit in enumerate(self.visits):
            if problem := self._problem_of(visit, [earlier.name for earlier in self.visits[:at]]):
                raise Misfit(f"It {problem[1]}", "visits", at, problem[0])
        return self

    def _problem_of(self, visit: PlannedStudyVisit, earlier: list[str]) -> tuple[str, str] | None:
        """The setting at fault, and what is wrong with it."""
        if any(same_name(visit.name, name) for name in earlier):
            return "name", "is there twice. Give each its own name."
        if unknown := [name for name in visit.measurements if name not in self.measurements]:
            return "measurements", f"lists {unknown[0]!r}, which is not among: {', '.join(self.measurements)}."
        if len(set(visit.measurements)) < len(visit.measurements):
            return "measurements", "lists a measurement twice. Give that one `repeats = 2`."
        if not earlier:
            has_window = visit.window_days or visit.after
            return ("window_days", "comes first, so it has no window. Remove that.") if has_window else None
        if visit.window_days is None or visit.window_days[0] > visit.window_days[1]:
            return "window_days", "needs its first and last day, as in window_days = [21, 45]."
        if visit.after not in (None, *earlier):
            return "after", f"is counted from {visit.after!r}. Name an earlier visit."
        return None

    @property
    def names(self) -> list[str]:
        return [self.name, *self.formerly]

    @cached_property
    def content(self) -> str:
        """As JSON. The same at every site, whatever its comments and layout."""
        content = self.model_dump(mode="json", exclude={"site", "formerly"}, exclude_defaults=True)
        content["measurements"] = dict(sorted(content["measurements"].items()))
        return to_json(content)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.content.encode()).hexdigest()[:12]

    def as_of(self, header: RunHeader) -> "Protocol | None":
        """The version under which a run was made. None if the run does not hold it, or it cannot be used here."""
        content = header.settings.get("study", {}).get("content")
        return self if content == self.content else _version(str(content), self.site)

    def has_visit(self, name: str | None) -> bool:
        return any(same_name(visit.name, name) for visit in self.visits)

    def visit(self, name: str) -> PlannedStudyVisit:
        for visit in self.visits:
            if same_name(visit.name, name):
                return visit
        raise UsageError(f"The study has no visit {name!r}. Choose one of: {', '.join(x.name for x in self.visits)}.")

    def plan(self, visit_name: str, subject: str | None = None) -> FixedPlan:
        """Without a subject, a random order is nobody's in particular."""
        if subject is None:
            return self._plans.get(visit_name) or self._plans.setdefault(visit_name, self.plan(visit_name, ""))
        steps = [replace(request, subject="") for request in self.requests(subject, visit_name)]
        return FixedPlan(condition=self.visit(visit_name).name, steps=steps, study_names=self.names)

    def requests(self, subject: str, visit_name: str) -> list[Request]:
        """A visit's measurements in their order: all of one eye, then all of the next.

        A random order follows from the study, site, subject and visit, so a visit that is taken up again keeps it.
        """
        names, eyes = self.visit(visit_name).measurements, list(self.eyes)
        requests: list[Request] = []
        # Each run holds the whole protocol: it may be put right to another visit, or reach a store that has no plans.
        study = {"name": self.name, "site": self.site, "protocol": self.hash, "content": self.content}
        shuffle = random.Random(to_json([self.name, self.site, subject, visit_name])).shuffle
        if self.order == "randomised":
            shuffle(eyes)
        for eye in eyes:
            steps = [name for name in names for _ in range(self.measurements[name].repeats)]
            if self.order == "randomised":
                shuffle(steps)
            for at, name in enumerate(steps):
                labels = {"study": study | {"order": len(requests) + 1}, "step": [name, steps[: at + 1].count(name)]}
                requests.append(self.measurements[name].request(subject, eye, condition=visit_name, labels=labels))
        return requests


@cache
def _version(content: str, site: str) -> Protocol | None:
    try:
        return Protocol(**json.loads(content), site=site)
    except (TypeError, ValueError):  # Such as a test that another program registered.
        return None


def step_name(labels: Mapping[str, Json]) -> str | None:
    """What the protocol calls a measurement, from its request's labels or its run's settings. None outside a study."""
    if "step" not in labels:
        return None
    name, repeat = labels["step"]
    return f"{name[0].upper()}{name[1:].replace('_', ' ')}{f' ({repeat})' * (repeat > 1)}"
