"""Time and memory of one contrast sensitivity step on one core, beside plain NumPy and questplus."""

import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

import numpy as np

from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.benchmarks.csf_peers import PlainNumpy, questplus_steps
from tests.benchmarks.publish import machine, publish, table
from tests.csf.simulate import finished

ROWS = 50


def measure(name):
    """Milliseconds for a step, the simulated observer's answer included, and the process's peak megabytes."""
    observer, rng = LetterObserver(healthy_curve()), np.random.default_rng(0)
    if name == "questplus":
        steps = questplus_steps(observer, rng)
        job, repeats, rows = lambda _: next(steps), 7, 1
    elif name == "numpy":
        plain = PlainNumpy()
        job, repeats, rows = lambda _: plain.run(observer, rng, ROWS), 15, ROWS
    else:
        job, repeats, rows = lambda seed: finished(observer, name, "letters", ROWS, seed).result(), 41, ROWS
    seconds = []
    for repeat in range(repeats + 1):
        began = time.process_time()
        job(repeat)
        seconds.append(time.process_time() - began)
    return 1000 * median(seconds[1:]) / rows, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    names = {
        "adaptive": "`adaptive`",
        "published": "`published`",
        "numpy": "Plain NumPy histograms, 65,536 points",
        "questplus": "questplus, 10,000 cells",
    }
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh_processes:
        found = dict(zip(names, fresh_processes.map(measure, names), strict=True))
    rows = [
        [names[name], f"{ms:.2f}", f"{ms / found['adaptive'][0]:.1f}×", f"{megabytes:.0f}"]
        for name, (ms, megabytes) in found.items()
    ]
    header = ["Method", "Step (ms)", "Time ÷ `adaptive`", "Peak memory (MB)"]
    publish("methods/speed.md", "csf-speed", f"{table(header, rows)}\n\nMeasured on {machine()}.")


if __name__ == "__main__":
    main()
