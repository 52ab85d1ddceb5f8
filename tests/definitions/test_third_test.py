"""A test and an apparatus from outside the package are measured, stored, exported and reported like its own."""

from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace

import pytest
from pypdf import PdfReader

from ocubench.apparatus import FlickerBarred, Provenance, Reply
from ocubench.definitions import RunTest, TrialFormat, definition_of, register, registry
from ocubench.errors import UsageError
from ocubench.measurement import Request, measure
from ocubench.model.result import Measure, Result
from ocubench.model.stimulus import Stimulus
from ocubench.store import Store


@dataclass(frozen=True)
class Blink:
    rate_hz: float


def score(answers):
    low = max([0, *(trial.rate_hz for trial, response in answers if response == "flickers")])
    high = min([64, *(trial.rate_hz for trial, response in answers if response == "steady")])
    fields = {"fusion_hz": (low + high) / 2, "fusion_hz_interval": [low, high], "reliable": True, "reason": None}
    return SimpleNamespace(as_dict=lambda: fields)


class Bisection:
    seed = 0

    def __init__(self):
        self.answers = []

    @property
    def progress(self):
        return len(self.answers) / 6

    def next(self):
        return Blink(self.result().as_dict()["fusion_hz"]) if self.progress < 1 else None

    def answer(self, response, delivered=None):
        self.answers.append((delivered, response))

    def result(self):
        return score(self.answers)


class FusionResult(Result):
    measure = Measure("fusion_hz", "fusion_hz_interval", "Fusion at", higher_is_better=True)


class FusionTest(RunTest):
    name, title, flickers = "fusion", "Flicker fusion", True
    result_type, trial_format = FusionResult, TrialFormat({"rate_hz": float})

    def stimulus(self, request):
        return Stimulus()

    def start(self, request, limits):
        return Bisection()

    def trial_from_dict(self, fields):
        return Blink(**fields)

    def score(self, answers, header):
        return score(answers)


class Lamp:
    """The apparatus, its presenter and its subject in one."""

    simulated, voice = False, None

    def __init__(self, fusion_hz):
        self.fusion_hz, self.limits, self.shown = fusion_hz, {}, 0

    def admit(self, store):
        return Provenance("lamp", "nominal", "lamp-1", "c1")

    def prepare(self, stimulus, eye, clearance):
        return self

    def present(self, trial, trial_id):
        self.shown += 1
        return Reply(trial, "flickers" if trial.rate_hz < self.fusion_hz else "steady")

    begin = release = verify_light = dark = lambda *arguments: None


@pytest.fixture(autouse=True)
def fusion(monkeypatch):
    monkeypatch.setattr(registry, "_DEFINITIONS", dict(registry._DEFINITIONS))
    register(FusionTest())


def test_it_is_measured_stored_exported_and_reported(cli, clock, tmp_path):
    for days, fusion_hz in ((-7, 50.2), (0, 41.3)):
        clock(timedelta(days=days))
        with Store() as store:
            run = measure(Lamp(fusion_hz), store, Request("007", "left", "fusion", epilepsy="no"))
    assert run.result.estimate == (41.5, (41, 42)) and run.header.apparatus == "lamp"
    assert "Fusion at 41.50 (41.00 to 42.00)" in cli("runs", "--test", "fusion").stdout
    assert "rate_hz 32.0" in cli("runs", run.id).stdout
    assert cli("rescore", run.id, "--json").json["same_as_issued"]

    cli("export", "trials.csv", "--trials")
    assert {"fusion_hz_upper", "rate_hz"} <= set((tmp_path / "trials.csv").read_text().splitlines()[0].split(","))
    cli("import", "trials.csv", "--store", "copy")
    assert cli("runs", run.id, "--store", "copy", "--json").json == cli("runs", run.id, "--json").json

    cli("report", "-o", "report.pdf")
    words = PdfReader(BytesIO((tmp_path / "report.pdf").read_bytes())).pages[0].extract_text().replace("\n", " ")
    for wanted in ("Flicker fusion", "Fusion at 41.50", "changed, worse now"):
        assert wanted in words


@pytest.mark.parametrize("answers", [[None], ["yes", "no"]])
def test_because_it_flickers_it_is_gated(answers):
    lamp, store = Lamp(40), Store(":memory:")
    for answer in answers:
        with pytest.raises(FlickerBarred):
            measure(lamp, store, Request("007", "left", "fusion", epilepsy=answer))
    assert lamp.shown == 0


def test_a_program_that_lacks_the_test_can_still_list_and_back_up_the_store(cli):
    with Store() as store:
        measure(Lamp(40), store, Request("007", "left", "fusion", epilepsy="no"))
    del registry._DEFINITIONS["fusion"]
    assert "not registered" in cli("runs").stdout
    assert cli("import", store.path, "--store", "backup", "--json").json["added"] == 1


def test_a_name_is_known_once():
    with pytest.raises(UsageError, match="already"):
        register(FusionTest())
    with pytest.raises(UsageError, match="straylight, csf, glare, fusion"):
        definition_of("fussion")
