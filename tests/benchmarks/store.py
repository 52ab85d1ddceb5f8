"""How import, export, listing and search grow with the store: python -m tests.benchmarks.store [SMALL LARGE]"""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from ocubench.model import values
from ocubench.model.run import StoredRun
from ocubench.store import Store
from tests.benchmarks.publish import machine, publish, table
from tests.benchmarks.timing import command_cost
from tests.store.study import header, measured

TRIALS = 12
COMMANDS = {
    "`runs`": "runs --store study",
    "`runs --subject`": "runs --subject 000123 --store study",
    "`runs --json`, all": "runs --json --store study",
    "`export`": "export runs.csv --store study",
    "`export --trials`": "export trials.csv --trials --store study",
    "`import` of runs": "import runs.csv --store from-runs",
    "`import` of the same again": "import runs.csv --store from-runs",
    "`import` of trials": "import trials.csv --store from-trials",
    "`import` of a store": "import study --store merged",
}


def build(path, count):
    with Store(path) as store:
        store.add_runs(_runs(count))


def _runs(count):
    """Four runs a subject, one in ten a letter test. No two share their numbers, so no cache flatters the result."""
    rng = np.random.default_rng(count)
    for index in range(count):
        fields, records, result = measured("straylight" if index % 10 else "letters", trials=TRIALS)
        main = "log_s" if index % 10 else "aulcsf"
        result = result | {main: result[main] + rng.normal(0, 0.1)}
        if index % 10:
            records = [replace(each, stimulus=_jittered(each.stimulus, rng)) for each in records]
        started = values.timestamp(datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=index))
        about = header(f"{index // 4:06}", **fields)
        run = StoredRun(values.run_id(rng.bytes(10), False), about, started, started, result, trial_count=TRIALS)
        yield replace(run, trials=records)


def _jittered(stimulus, rng):
    gain = 1 + rng.random() / 100
    return stimulus | {"left": stimulus["left"] * gain, "right": stimulus["right"] * gain}


def cpu_and_memory(arguments, folder):
    return command_cost(*arguments.split(), cwd=folder, env=os.environ | {"OCUBENCH_HOME": folder})[1:]


def milliseconds(action, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def call_costs(path):
    def search(text):
        with Store(path, readonly=True) as store:
            assert store.runs(subject=store.search_subjects(text)[0].id)

    with Store(path) as store:
        run_id, trials = store.begin_run(header("new")), iter(measured("straylight")[1])
        return {
            "Open, search for `0123`, read the first match's runs": milliseconds(lambda: search("0123")),
            "The same for `0`, which every subject matches": milliseconds(lambda: search("0")),
            "Commit one trial": milliseconds(lambda: store.add_trial(run_id, next(trials)), 25),
        }


def main(small=5_000, large=50_000):
    commands, calls = [], []
    for count in (small, large):
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder, "study"), count)
            commands.append({name: cpu_and_memory(arguments, folder) for name, arguments in COMMANDS.items()})
            calls.append(call_costs(Path(folder, "study")))
    few, many = commands
    sizes = [f"{small:,} runs", f"{large:,} runs"]
    growth = [
        [name, f"{few[name][0]:.1f} s", f"{seconds:.1f} s", f"{megabytes:.0f} MB"]
        for name, (seconds, megabytes) in many.items()
    ]
    method = f"\n\nMeasured on {machine()}."
    publish("methods/speed.md", "growth", table(["Command", *sizes, "Peak memory"], growth) + method)
    latency = [[name, *(f"{each[name]:.1f} ms" for each in calls)] for name in calls[0]]
    print(table(["Call", *sizes], latency))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
