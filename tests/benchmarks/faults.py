"""The long form of the fault sweep: runs with random faults of every kind, audited, until 100,000 have been met."""

import numpy as np
from joblib import Parallel, delayed

from ocubench.measurement import Request
from tests.benchmarks.publish import publish
from tests.instrument.faults import FAULTS, FailingStore, FaultyWire, audit, finish

WANTED = 100_000
# The faults that end a stimulus are rarer, or no trial would ever get through.
CHANCES = (0.04, 0.04, 0.04, 0.04, 0.004, 0.004, 0.004, 0.002)


def one_run(seed):
    rng, wire, store = np.random.default_rng(seed), FaultyWire(seed), FailingStore()
    edges = np.cumsum(CHANCES)
    wire.plan = lambda number: (*FAULTS, None)[np.searchsorted(edges, rng.random())]
    store.plan = lambda number: rng.choice(["disk full", "kill"]) if rng.random() < 0.1 else None
    test = "csf" if seed % 4 == 0 else "straylight"
    run = finish(wire, store, Request("a", "left", test, "published", 25, seed, practice=False), lives=500)
    audit(wire, run.trials)
    return wire.faults + store.faults, len(run.trials), len(wire.bench.eye.looks) - len(run.trials)


def main():
    totals, runs = np.zeros(3, int), 0
    with Parallel(n_jobs=-1) as parallel:
        while totals[0] < WANTED:
            totals += np.sum(parallel(delayed(one_run)(seed) for seed in range(runs, runs + 40)), axis=0)
            runs += 40
    faults, trials, asked_again = totals
    publish(
        "methods/simulated-unit.md",
        "faults",
        f"All {runs} runs passed the audit, through {faults:,} faults in {trials:,} trials. "
        f"Board resets wiped {asked_again} answers before the host had stored them, and those trials were shown again.",
    )


if __name__ == "__main__":
    main()
