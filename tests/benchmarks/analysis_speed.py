"""Times the analyses on small and large stores."""

import statistics
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

from ocubench import analysis
from ocubench.report.patient.summary import find_visit, summarise_visit
from ocubench.virtual.people.flicker import FlickerObserver
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.benchmarks.publish import machine, publish, table
from tests.benchmarks.timing import command_cost
from tests.made_up import measured, store_of, stored

SIZES = (1_000, 10_000, 50_000)


def command_s(*arguments):
    return f"{command_cost('analyze', *arguments).cpu_s:.1f} s"


def results_screen_ms(run_count):
    """One subject's summary, where everybody has had both tests on both eyes in four visits."""
    eyes = {"straylight": FlickerObserver(1.2), "csf": LetterObserver(healthy_curve())}
    results = {test: measured(1, eye, test, 1).result.as_dict() | {"reliable": True} for test, eye in eyes.items()}
    plan = product(range(4), range(run_count // 16), ("left", "right"), results)
    with store_of(stored(who, results[test], test, day=90 * visit, eye=eye) for visit, who, eye, test in plan) as store:
        times = []
        for subject in "12345":
            start = time.process_time()
            summarise_visit(store, find_visit(store, subject))
            times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def by_size(folder):
    sample = analysis.reproduce("coppens-2006", scale=0.11).sample
    pairs, rows = [pair for pair in sample.repeats if pair[0].reliable and pair[1].reliable][:1] + sample.repeats, []
    for size in SIZES:
        runs = [
            replace(
                stored(eye, run.result.as_dict(), "straylight", trials=run.trials),
                header=replace(run.header, subject=str(eye)),
            )
            for eye in range(size // 2)
            for run in pairs[eye % len(pairs)]
        ]
        store = ("--store", folder / f"{size}.sqlite")
        store_of(runs, store[1]).close()
        commands = [("straylight", "--output", folder), ("straylight", "agreement", "--json"), ("change", runs[1].id)]
        commands.append(("dataset", "--output", folder))
        rows.append([f"{size:,}", *(command_s(*command, *store) for command in commands)])
    return table(
        ["Straylight runs", "Every analysis, with figures", "`agreement --json`", "`change`", "`dataset`"], rows
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        screen_ms = results_screen_ms(SIZES[-1])
        screen = f"A fourth visit's results, among {SIZES[-1]:,} runs, take {screen_ms:.0f} ms."
        publish("methods/speed.md", "analysis-speed", f"{by_size(Path(folder))}\n\n{screen} Measured on {machine()}.")


if __name__ == "__main__":
    main()
