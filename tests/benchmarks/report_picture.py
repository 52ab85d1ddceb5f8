"""The README's picture of a patient's report: two visits of one simulated person, a year apart."""

import os
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import time_machine

from ocubench.instrument import connect
from ocubench.measurement import Request, measure
from ocubench.report.patient.page import write_report
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.store import Store
from tests.benchmarks.publish import DOCS

SUBJECT = "P-0412"
# The date, the age, and each eye's true log s and AULCSF. The right eye develops a cataract.
VISITS = (
    (datetime(2025, 6, 2, 10, tzinfo=UTC), 66, {"right": (1.15, 1.65), "left": (1.12, 1.68)}),
    (datetime(2026, 6, 1, 10, tzinfo=UTC), 67, {"right": (1.55, 1.25), "left": (1.14, 1.66)}),
)


def measure_visit(store, age_years, eyes):
    store.set_subject(SUBJECT, age_years=age_years, lens_right="natural", lens_left="natural")
    for seed, (eye, (log_s, aulcsf)) in enumerate(eyes.items(), age_years):
        with connect(f"virtual://?log_s={log_s}&aulcsf={aulcsf}&seed={seed}") as instrument:
            measure(instrument, store, Request(SUBJECT, eye, "straylight", seed=seed))
            measure(instrument, store, Request(SUBJECT, eye, "csf", seed=seed, task="rings"))


def main():
    with tempfile.TemporaryDirectory() as home, Store(":memory:") as store:
        os.environ["OCUBENCH_HOME"] = home
        for began, age_years, eyes in VISITS:
            with time_machine.travel(began):
                measure_visit(store, age_years, eyes)
        report = write_report(summarise_visit(store, find_visit(store, SUBJECT)), Path(home, "report.pdf"))
        subprocess.run(["pdftoppm", "-png", "-singlefile", "-r", "100", report, DOCS / "images" / "report"], check=True)


if __name__ == "__main__":
    main()
