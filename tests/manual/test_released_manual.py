"""A program that follows the manual of release 0.1.0 or 0.2.0 keeps working, with the upgrade steps in the changelog.

`console`, `flash`, `calibrate --sheet`, `calibrate --restore` and a screen's page need more set-up; their own tests run
them.
"""

import shlex
import shutil
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ocubench import analysis, straylight
from ocubench.analysis import reproduction
from ocubench.instrument import connect, discovery
from ocubench.measurement import Command, Operator, Request, Stopped, measure
from ocubench.store import Store
from tests.made_up import store_of, straylight_run
from tests.store.study import record

TESTS = Path(__file__).parents[1]


class Impatient(Operator):
    answered = 0

    def update(self, status):
        self.answered = len(status.run.answers)

    def command(self):
        return Command.STOP if self.answered > 2 else Command.GO


@pytest.fixture(autouse=True)
def a_unit_is_plugged_in_and_studies_are_small(monkeypatch):
    def reproduce(paper, *given, **named):
        return reproduction.reproduce(paper, *given, **named, scale=reproduction.PAPERS[paper].SMALLEST_SCALE)

    monkeypatch.setattr(discovery, "pico_ports", lambda: ["virtual://?seed=1&reaction_ms=200"])
    monkeypatch.setattr(analysis, "reproduce", reproduce)


def manual(release, name):
    return (TESTS / "released" / release / "manual" / f"{name}.txt").read_text(encoding="utf-8")


def run_commands(cli, release, names):
    for line in manual(release, "commands").splitlines():
        cli(*(names.get(word, word) for word in shlex.split(line)[1:]))


def run_example(name, release="0.1.0"):
    example = manual(release, name)
    exec(example.replace("run.result[", "run.result.as_dict()["), found := {})
    return found


@pytest.mark.slow
def test_every_command_and_example_of_0_1(cli, clock, home):
    clock(datetime(2026, 3, 14, 12).astimezone())
    with Store() as store, Store("site-b.sqlite") as other, Store("study.sqlite") as study:
        names = {name: record(store, simulated=True) for name in ("BEFORE", "AFTER", "RUN")}
        record(other), record(study)
        clock(timedelta(days=-1))
        with connect() as instrument:
            asked = Request("007", "left", "csf", seed=1)
            measure(instrument, store, asked)
            measure(instrument, store, replace(asked, seed=2))
            clock(timedelta())
            with pytest.raises(Stopped):
                measure(instrument, store, replace(asked, eye="right", trials=5), Impatient())
        names["UNFINISHED"] = store.runs()[-1].id
    shutil.copy(home / "results.sqlite", ".")
    run_commands(cli, "0.1.0", names)
    assert Path("visit.pdf").read_bytes().startswith(b"%PDF")

    assert run_example("measuring")["run"].result.log_s == pytest.approx(1.2, abs=0.3)
    assert isinstance(run_example("store")["result"], straylight.StraylightScore)
    assert not run_example("analysis")["found"].table.empty
    assert run_example("straylight")["result"].reliable and run_example("contrast-sensitivity")["result"].reliable


@pytest.mark.slow
def test_every_command_and_example_of_0_2(cli, clock, home, monkeypatch):
    rng, subjects = np.random.default_rng(1), [f"{number:03}" for number in range(10, 22)]
    visits = [(subject, visit) for subject in subjects for visit in ("preop", "month 3")]
    store_of([straylight_run(who, rng.normal(1.2, 0.1), condition=visit) for who, visit in visits], None).close()
    Path("arms.csv").write_text("subject,arm\n" + "".join(f"{who},{'AB'[int(who) % 2]}\n" for who in subjects))
    log = {"subject": subjects, "eye": "left", "date": "2026-01-01", "log_s": rng.normal(1.2, 0.1, len(subjects))}
    pd.DataFrame(log).to_excel("log.xlsx", index=False)
    with Store() as store, Store("site-b.sqlite") as other:
        names = {"RUN": record(store, "B"), "PATH/TO/results.sqlite": home / "results.sqlite"}
        record(other), record(store, "A-007"), record(store, "0412"), record(store, "STUDY-0412")
        clock(timedelta(days=-1))
        with connect() as instrument:
            measure(instrument, store, Request("007", "left", "csf", seed=1, task="letters", luminance_cd_m2=20.4))
        clock(timedelta())
    run_commands(cli, "0.2.0", names)

    library = run_example("library", "0.2.0")
    assert library["result"].reliable and library["runs"]["log_s"].tolist() == [pytest.approx(1.2, abs=0.3)]
    assert not run_example("analysis", "0.2.0")["found"].table.empty
    monkeypatch.setattr("builtins.input", lambda *prompt: "")
    assert run_example("build-guide", "0.2.0")["lamp"]
