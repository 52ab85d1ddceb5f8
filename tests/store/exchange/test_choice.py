"""Trials that are only right or wrong, imported from another experiment."""

import csv
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ocubench.store import Store
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.made_up import measured, store_of

REAL_TRIALS = Path(os.environ.get("OCUBENCH_CURVES", ""), "jigo_trials.csv")


def write_trials(path, alternatives, header="subject,eye,frequency,contrast,correct", count=1500):
    rng, curve = np.random.default_rng(1), healthy_curve()
    frequencies = rng.choice([1.0, 2, 4, 8, 16], count)
    above = rng.normal(0, 0.3, count)
    chances = 1 / alternatives + (1 - 1 / alternatives) * 0.98 * (1 - np.exp(-(10 ** (2.74 * above))))
    contrasts = np.minimum(10 ** (above - curve(frequencies)), 1)
    rows = [
        f"P1,OD,{f},{c:.5f},{int(rng.random() < p)}" for f, c, p in zip(frequencies, contrasts, chances, strict=True)
    ]
    path.write_text("\n".join([header, *rows]))
    return curve


@pytest.mark.slow
@pytest.mark.parametrize("alternatives", [2, 4])
def test_the_curve_is_recovered_and_survives_an_export(cli, tmp_path, alternatives):
    curve = write_trials(tmp_path / "own.csv", alternatives)
    assert "--alternatives" in cli("import", "own.csv", status=1).stderr
    cli("import", "own.csv", "--alternatives", alternatives)
    [run] = cli("runs", "--json").json
    assert (run["task"], run["trials"], run["reliable"]) == ("choice", 1500, True)
    assert np.mean([run["log_sensitivity"][f"{f}"] - curve(f) for f in (1.5, 3, 6, 12)]) == pytest.approx(0, abs=0.03)
    assert cli("import", "own.csv", "--alternatives", alternatives, "--json").json["unchanged"] == 1
    assert "conflict" in cli("import", "own.csv", "--alternatives", 3, status=1).stderr
    cli("export", "out.csv", "--trials")
    cli("import", "out.csv", "--store", "copy")
    assert cli("runs", run["id"], "--store", "copy", "--json").json == cli("runs", run["id"], "--json").json


@pytest.mark.skipif(not REAL_TRIALS.exists(), reason="OCUBENCH_CURVES does not name the folder of real trials")
def test_real_peoples_trials_are_scored_listed_reported_and_analysed(cli):
    cli("import", REAL_TRIALS, "--alternatives", 2)
    runs = cli("runs", "--json").json
    assert sum(run["trials"] for run in runs) == 19_000 and np.mean([run["reliable"] for run in runs]) > 0.8
    assert cli("report", "--json").json["rows"][0]["cells"]["both"]["finding"]["state"] == "reliable"
    assert cli("analyze", "csf", "agreement", "--json").json["analyses"][0]["table"]


def test_an_export_has_floors_bounds_and_a_users_own_frequencies_and_comes_back_as_issued(cli, tmp_path):
    run = measured(1, LetterObserver(healthy_curve()), "csf", 1, trials=15)
    issued = {name: value for name, value in run.result.as_dict().items() if name != "acuity_is_lower_bound"}
    issued |= {"acuity": 55.0, "acuity_interval": [15.5, 90.0], "parameters": {"bandwidth": 3.1}}
    issued["log_sensitivity"] = issued["log_sensitivity"] | {"0.5": 1.25, "18": -1.63}
    store_of([replace(run, result=type(run.result)(issued))], "s").close()
    cli("export", "runs.csv", "--store", "s")
    cli("analyze", "dataset", "--store", "s", "-o", ".")
    for name, yes in (("runs.csv", "true"), ("dataset.csv", "1")):
        [row] = csv.DictReader((tmp_path / name).read_text(encoding="utf-8-sig").splitlines())
        columns = ("log_sensitivity_18_cpd", "log_sensitivity_0_5_cpd", "acuity_cpd", "parameter_bandwidth_octaves")
        assert ([float(row[each]) for each in columns], row["acuity_is_lower_bound"]) == ([0, 1.25, 15.5, 3.1], yes)
    cli("import", "runs.csv", "--store", "copy")
    with Store("copy") as copy:
        assert copy.run(run.id).result.as_dict() == issued
