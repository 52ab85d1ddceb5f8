"""Another package's task, and its test with an option, run by command, console and protocol on the virtual bench."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from ocubench import catalogue
from ocubench.cli import app
from ocubench.definitions import registry
from ocubench.errors import OcubenchError
from ocubench.store import Store
from ocubench.study.protocol_file import read_protocol
from ocubench.tasks import registry as task_registry
from tests.console.driving import STEADY_EYE, admit, press, serving, start
from tests.definitions import outside

WHO = ("--subject", "007", "--eye", "left", "--port", STEADY_EYE, "--json")
PROTOCOL = """name = "outside"
site = "A"
eyes = ["left"]
[measurements.fine]
test = "threshold"
frequency_cpd = 12
[measurements.strokes]
test = "csf"
task = "strokes"
trials = 60
[[visits]]
name = "only"
measurements = ["fine", "strokes"]
"""


@pytest.fixture(autouse=True)
def registries_are_put_back(monkeypatch):
    monkeypatch.setattr(registry, "_DEFINITIONS", dict(registry._DEFINITIONS))
    monkeypatch.setattr(task_registry, "_TASKS", dict(task_registry._TASKS))
    yield
    catalogue.entries.cache_clear()


def frequencies(run):
    return {trial.stimulus["frequency"] for trial in run.trials}


@pytest.mark.slow
def test_by_command(cli, monkeypatch):
    with monkeypatch.context() as installed:
        installed.setattr(app, "entry_points", lambda group: [SimpleNamespace(load=outside.register)])
        assert "--frequency-cpd" in cli("threshold", "--help").stdout
    coarse, fine = cli("threshold", *WHO).json, cli("threshold", *WHO, "--frequency-cpd", 24).json
    assert coarse["log_cs"] > fine["log_cs"]
    assert "frequency_cpd cannot be 99" in cli("threshold", *WHO, "--frequency-cpd", 99, status=2).stderr
    made = cli("csf", *WHO, "--task", "strokes", "--trials", 60, "--seed", 1).json
    assert (made["task"], made["reliable"]) == ("strokes", True)
    assert made["aulcsf"] == pytest.approx(1.71, abs=0.27)  # 3 SD after 60 trials with two answers each.
    cli("export", "trials.csv", "--trials")
    assert cli("import", "trials.csv", "--store", "copy", "--json").json["added"] == 3
    with Store(readonly=True) as store:
        assert [frequencies(store.run(run["id"])) for run in (coarse, fine)] == [{3}, {24}]


@pytest.mark.slow
def test_by_console(serve, visit, runs_with):
    outside.register()
    runs_with(csf={"trials": 3})
    served = serve()
    page = visit(served)
    admit(page, "007")
    expect(page.get_by_label("Frequency")).to_be_hidden()
    for label, ticked in (("Straylight", False), ("One threshold", True), ("Left eye", False)):
        page.get_by_role("checkbox", name=label).set_checked(ticked)
    page.get_by_label("Contrast task").select_option(label="One tilted stroke")
    page.get_by_label("Frequency").fill("7,5")
    page.keyboard.press("Enter")
    press(page, "n", "ready")
    expect(page.locator(".aloud")).to_contain_text("the stroke leans")
    start(page, "verdict")
    served.post("step", step=1)
    start(page, "verdict")
    contrast, threshold = served.store.runs()
    assert (contrast.header.task, contrast.trial_count, frequencies(threshold)) == ("strokes", 3, {7.5})


def test_by_protocol(tmp_path, checked_today):
    outside.register()
    (path := tmp_path / "study.toml").write_text(PROTOCOL.replace("= 12", "= 99"))
    with pytest.raises(OcubenchError, match=r"line 6.*frequency_cpd"):
        read_protocol(path)
    path.write_text(PROTOCOL)
    with Store() as store, serving(STEADY_EYE, store, read_protocol(path)) as served:
        served.begin(condition="only")
        for step in range(2):
            served.post("step", step=step)
            served.post("start")
            steps = served.reach("verdict")["visit"]["steps"]
        threshold, contrast = store.runs()
    assert (frequencies(threshold), contrast.header.task) == ({12}, "strokes")
    assert steps[0]["done"] and steps[1]["finding"]
