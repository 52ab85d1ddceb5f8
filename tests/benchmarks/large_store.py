"""A large study, for timing commands and the console: python -m tests.benchmarks.large_store FOLDER [SUBJECTS]"""

import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from ocubench.model import event, values
from ocubench.store import Store
from ocubench.store.rows import events, projection
from ocubench.study.protocol_file import read_protocol
from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.letters import LetterObserver, healthy_curve, with_area
from tests.made_up import measured

PROTOCOL = """name = "large study"
site = "A"

[measurements.straylight]
test = "straylight"

[measurements.photopic]
test = "csf"
task = "letters"
luminance_cd_m2 = 95

[[visits]]
name = "preop"
measurements = ["straylight", "photopic"]
""" + "".join(
    f'\n[[visits]]\nname = "month {month}"\nwindow_days = [{30 * month - 10}, {30 * month + 20}]\n'
    'measurements = ["straylight", "photopic"]\n'
    for month in (1, 3, 6, 12)
)
GRADES, REPEATS = 16, 4  # The estimators make only this many runs of each test, and the eyes share them.
ENROLMENT_DAYS = 900
MISSED_VISITS, MISSED_RUNS = 0.02, 0.005


def build_study(folder, subjects=3000):
    """Writes `results.sqlite`, `study.toml` and `arms.csv`. Enrolment goes on until today, so some visits are due."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.toml").write_text(PROTOCOL)
    arms = {f"{number:06}": ("control", "treated")[number % 2] for number in range(subjects)}
    (folder / "arms.csv").write_text("subject,arm\n" + "".join(f"{subject},{arm}\n" for subject, arm in arms.items()))
    protocol, rng = read_protocol(folder / "study.toml"), np.random.default_rng(subjects)
    with Store(folder / "results.sqlite") as store, store.transaction() as connection:
        store.add_runs(run for subject, arm in arms.items() for run in _runs_of(protocol, subject, arm, rng))
        # The console keeps each visit's plan.
        plans = {visit.name: protocol.plan(visit.name, "").model_dump(mode="json") for visit in protocol.visits}
        begun = connection.execute("SELECT segment, min(started_at), condition FROM runs GROUP BY segment").fetchall()
        for segment, at, name in begun:
            events.add(connection, segment, [event.Event(at, event.PLAN, None, plans[name])])
        projection.refresh_all(connection)


def _runs_of(protocol, subject, arm, rng):
    enrolled = datetime.now(UTC) - timedelta(days=int(rng.integers(1, ENROLMENT_DAYS)))
    age_years, grade_before = int(rng.integers(50, 85)), int(rng.integers(6, GRADES - 1))
    for visit in protocol.visits:
        days = int(rng.integers(*visit.window_days)) if visit.window_days else 0
        moment, visit_id = enrolled + timedelta(days), values.new_id("v")
        if moment > datetime.now(UTC) - timedelta(hours=12) or (days and rng.random() < MISSED_VISITS):
            continue
        grade = grade_before - (4 + (arm == "treated") if days else 0)
        for step, request in enumerate(protocol.requests(subject, visit.name)):
            if rng.random() < MISSED_RUNS:
                continue
            run = _measured(request.test, grade + int(rng.integers(-1, 2)), int(rng.integers(REPEATS)))
            labels = {"subject": subject, "eye": request.eye, "condition": visit.name, "unit_id": "e6600001"}
            options = {name: value for name, value in request.options.items() if not hasattr(run.header, name)}
            started_at = values.timestamp(moment + timedelta(minutes=5 * step))
            yield replace(
                run,
                id=values.new_run_id(False),
                header=replace(run.header, settings=options | request.labels, **labels),
                started_at=started_at,
                ended_at=started_at,
                age_years=round(age_years + days / 365.25, 1),
                lens="implant" if days else "cataract",
                visit_id=visit_id,
            )


@cache
def _measured(test, grade, repeat):
    """A higher grade is a worse eye."""
    observers = {
        "straylight": FlickerObserver(0.9 + 0.05 * grade, mdc_c=0.1, lapse=0.01),
        "csf": LetterObserver(with_area(healthy_curve(), 1.7 - 0.05 * grade), lapse=0.01),
    }
    return measured("anyone", observers[test], test, grade * REPEATS + repeat, procedure="adaptive")


if __name__ == "__main__":
    build_study(sys.argv[1], *map(int, sys.argv[2:]))
