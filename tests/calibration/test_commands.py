import io
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from pypdf import PdfReader

from ocubench.calibration.check import WARNING, daily_check
from ocubench.calibration.photometers.sheet import write_sheet
from ocubench.instrument import Instrument
from ocubench.report.drift import drift_figure

PORT = ("--port", "virtual://?unit=7")


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


@pytest.fixture
def lamps(monkeypatch):
    """Every request for steady light."""
    asked, lamp = [], Instrument.lamp
    monkeypatch.setattr(Instrument, "lamp", lambda self, ticks: asked.append(ticks) or lamp(self, ticks))
    return asked


@pytest.mark.slow
def test_calibrate_then_check_with_nobody_there(cli):
    made = cli("calibrate", *PORT, "--photometer", "virtual", "--binocular", "--json").json
    assert made["simulated"] and made["binocular"]
    # With a spot meter it is 0.017 to 0.020, by the noise of the readings. It allows for the ray-traced builds' spread.
    assert 0.016 < made["log_s_uncertainty"] < 0.021
    certificate = pages(made["certificate"])
    assert all("SIMULATED" in page for page in certificate)
    assert made["due"] in certificate[0] and f"{made['log_s_uncertainty']:.3f} in log s" in certificate[0]
    assert any(page.images for page in PdfReader(made["certificate"]).pages)

    checked = cli("check", *PORT, "--json").json
    assert (checked["verdict"], checked["calibration_id"]) == ("passed", made["id"])
    assert Path(checked["chart"]).read_bytes().startswith(b"\x89PNG")


def test_drift_fails_the_check_and_marks_the_certificate(cli, released):
    failed = cli("check", "--port", "virtual://?unit=7&aged=left_dim&ageing=0.1", "--chart", "drift.svg", status=1)
    assert "BEYOND" in failed.stdout and "ocubench calibrate" in failed.stderr
    assert Path("drift.svg").exists()
    cli("certificate", released.id, "--output", "c.pdf", "--readings", "r.csv")
    assert all(words in pages("c.pdf")[0] for words in ("WITHDRAWN", "Žofie", "LS-100 <№ 42>"))
    assert f"{released.evidence.readings['ring_full']:g}" in Path("r.csv").read_text(encoding="utf-8")
    assert "exists" in cli("certificate", released.id, "--output", "c.pdf", status=1).stderr


def test_the_chart_plots_each_check(released, unit, store):
    for ageing in (0, 0.01, 0.05):
        daily_check(unit(f"unit=7&aged=left_bright&ageing={ageing}"), store)
    ratios = drift_figure(store.checks(), simulated=True).axes[0]
    assert ratios.lines[0].get_ydata() == pytest.approx([0, -1, -5], abs=0.05)
    assert "failed" in ratios.get_legend_handles_labels()[1]


def test_restore(cli, released, home):
    cli("check", *PORT)
    shutil.rmtree(home / "virtual-units")
    assert "--restore" in cli("check", *PORT, status=1).stderr
    assert cli("calibrate", *PORT, "--restore", "--json").json["id"] == released.id


@pytest.mark.parametrize("command", [["check"], ["calibrate", "--restore"], ["calibrate", "--photometer", "r.csv"]])
def test_a_real_unit_stays_dark_until_the_warning_is_answered(cli, released, as_if_real, lamps, monkeypatch, command):
    write_sheet(Path("r.csv"), released.unit_id, released.evidence.readings)
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert WARNING in cli(*command, *PORT, status=1).stderr
    assert not lamps


@pytest.mark.slow
def test_a_real_unit_is_guided_through_typed_readings(cli, released, as_if_real, monkeypatch, capsys):
    readings, said = iter(released.evidence.readings.values()), []

    class Engineer(io.StringIO):
        def readline(self):
            said.append(capsys.readouterr().err)
            return "\n" if said[-1].endswith("Press Enter when ready. ") else f"{next(readings)}\n"

    monkeypatch.setattr("sys.stdin", Engineer())
    made = cli("calibrate", *PORT, "--meter", "LS-100 no. 1", "--json").json
    assert not made["simulated"] and "SIMULATED" not in "".join(pages(made["certificate"]))
    assert made["evidence"]["readings"] == released.evidence.readings
    places = [
        "".join(said).index(words) for words in ("lid off", WARNING, "Warming up", "tripod", "300 mm back", "13 mm")
    ]
    assert places == sorted(places)


def test_old_readings_neither_release_a_changed_unit_nor_renew_its_date(cli, released, monkeypatch):
    write_sheet(Path("r.csv"), released.unit_id, released.evidence.readings)
    aged = ("--port", "virtual://?unit=7&ageing=0.05")
    assert released.id in cli("calibrate", *aged, "--photometer", "r.csv", status=1).stderr
    monkeypatch.setattr("ocubench.calibration.routine.VALID_FOR", timedelta(days=400))
    assert cli("calibrate", *PORT, "--photometer", "r.csv", "--json").json["due"] == str(released.due)


def test_a_chart_that_cannot_be_written_does_not_hide_the_verdict(cli, released):
    told = cli("check", "--port", "virtual://?unit=7&ageing=0.1", "--chart", "nowhere/drift.png", status=1).stderr
    assert "Drift past tolerance" in told and "--chart" in told


def test_a_certificate_creates_no_store(cli):
    assert "Check the path" in cli("certificate", "any", "--store", "typo", status=1).stderr
    assert not Path("typo").exists()


def test_a_sheet_is_written_and_walked_through(cli, as_if_real, lamps, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 100))
    prompts = cli("calibrate", *PORT, "--sheet", "blank.csv").stderr
    names = [line.partition(",")[0] for line in Path("blank.csv").read_text(encoding="utf-8").splitlines()[1:]]
    assert len(names) == 81 and all(f"note it as {name}." in prompts for name in names)
    assert (0, 0, 0, 0, 250) in lamps
    assert "exists" in cli("calibrate", *PORT, "--sheet", "blank.csv", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (["calibrate", "--photometer", "ls100"], 2, "ls100:PORT"),
        (["calibrate", "--photometer", "ls100:no-such-port"], 1, "Cannot open no-such-port"),
        (["calibrate", "--photometer", "none.csv"], 1, "no file"),
        (["calibrate", "--photometer", "typed", "--restore"], 2, "separate jobs"),
        (["calibrate", "--meter", "x" * 500], 2, "120 characters"),
        (["check", "--chart", "drift.doc"], 2, ".png"),
        (["check"], 1, "not calibrated"),
        (["certificate", "nope"], 1, "no calibration 'nope'"),
    ],
)
def test_wrong_calls_are_explained(cli, arguments, status, named):
    assert named in cli(*arguments, *PORT, status=status).stderr
