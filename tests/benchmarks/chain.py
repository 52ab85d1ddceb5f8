"""The whole chain against the estimators alone, the glare test, and the time and memory of the commands."""

import os
import tempfile

import numpy as np
from joblib import Parallel, delayed

from ocubench import csf, straylight
from ocubench.instrument import connect
from ocubench.measurement import Request, take_measurement
from ocubench.store import Store
from ocubench.virtual.settings import Settings
from tests.bench import measured
from tests.benchmarks.publish import machine, publish, table
from tests.benchmarks.timing import command_cost


def alone(run, observer, seed):
    rng = np.random.default_rng(seed)
    while (trial := run.next()) is not None:
        run.answer(observer.answer(trial, rng))
    return run.result()


def straylight_errors(log_s, seed, procedure="published", repeats=5):
    """The error through the chain, and the errors of the estimator alone on the same eye."""
    query, start_log_c = f"log_s={log_s}&seed={seed}&reaction_ms=200", straylight.suitable_range(log_s)
    chain = measured(query, "straylight", procedure=procedure, seed=seed, start_log_c=start_log_c, practice=False)
    observer = Settings.from_url(f"virtual://?{query}").watcher()
    runs = (straylight.start(procedure, None, 1000 * seed + n, start_log_c=start_log_c) for n in range(repeats))
    return chain.result.log_s - log_s, [alone(run, observer, run.seed + 1).log_s - log_s for run in runs]


def csf_errors(aulcsf, seed, procedure="published", task="letters", trials=50, repeats=5):
    query = f"aulcsf={aulcsf}&peak_frequency={1.5 + seed % 5 / 2}&seed={seed}&reaction_ms=200"
    chain = measured(query, "csf", procedure=procedure, task=task, trials=trials, seed=seed, practice=False)
    observer = Settings.from_url(f"virtual://?{query}").reader()
    runs = (csf.start(procedure, task, trials, 1000 * seed + n) for n in range(repeats))
    return chain.result.aulcsf - aulcsf, [alone(run, observer, run.seed + 1).aulcsf - aulcsf for run in runs]


def bias_and_rmses(pairs):
    chain, estimator = (np.array(errors) for errors in zip(*pairs, strict=True))
    return chain.mean(), np.sqrt(np.mean(chain**2)), np.sqrt(np.mean(estimator**2))


def glare(log_s, seed, extra_loss=0.0, **asked):
    with connect(f"virtual://?log_s={log_s}&seed={seed}&glare_loss={extra_loss}&reaction_ms=200") as instrument:
        return take_measurement(instrument, Store(":memory:"), Request("a", "left", "glare", seed=seed, **asked))


def glare_row(log_s, seed, extra_loss):
    result = glare(log_s, seed, extra_loss).result
    told = result.reliable and result.unexplained_loss_interval[0] > 0
    return result.measured_loss, result.predicted_loss, result.reliable, told


def best_cost(*arguments):
    """The best wall time of five, and the peak memory."""
    costs = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as home:
            costs.append(command_cost(*arguments, env=os.environ | {"OCUBENCH_HOME": home}))
    return min(costs)


def publish_accuracy(parallel):
    rows = []
    for name, errors, truths, options in (
        ("log s, published", straylight_errors, (0.8, 1.6), {}),
        ("log s, adaptive", straylight_errors, (0.8, 1.6), {"procedure": "adaptive"}),
        ("AULCSF, published, 50 rows", csf_errors, (0.9, 1.9), {}),
        (
            "AULCSF, adaptive, 120 presses",
            csf_errors,
            (0.9, 1.9),
            {"procedure": "adaptive", "task": "sides", "trials": 120},
        ),
    ):
        pairs = parallel(
            delayed(errors)(truth, seed, **options) for seed, truth in enumerate(np.linspace(*truths, 100))
        )
        bias, chain, estimator = bias_and_rmses(pairs)
        rows.append((name, f"{bias:+.3f}", f"{chain:.3f}", f"{estimator:.3f}", f"{chain / estimator:.2f}"))
    publish(
        "methods/simulated-unit.md", "chain", table(("Measure", "Bias", "RMSE", "RMSE, estimator alone", "Ratio"), rows)
    )


def publish_glare(parallel):
    rows = []
    for extra_loss in (0.0, 0.3):
        found = parallel(delayed(glare_row)(s, seed, extra_loss) for seed, s in enumerate(np.linspace(0.8, 1.6, 20)))
        lost, predicted, reliable, told = np.array(found, float).T
        gaps = (lost - predicted)[reliable == 1]
        rows.append(
            (extra_loss, f"{reliable.sum():.0f}", f"{gaps.mean():+.3f}", f"{abs(gaps).mean():.3f}", f"{told.sum():.0f}")
        )
    header = (
        "True extra loss",
        "Reliable, of 20",
        "Mean unexplained loss",
        "Mean absolute value",
        "Extra loss reported",
    )
    publish("methods/simulated-unit.md", "glare", table(header, rows))


def print_commands():
    virtual = ("--subject", "a", "--eye", "left", "--port", "virtual://?seed=1", "--seed", "1")
    rows = []
    for shown, arguments in (
        ("--help", ["--help"]),
        ("straylight", ["straylight", *virtual]),
        ("csf --trials 100", ["csf", "--trials", "100", *virtual]),
        ("csf --task letters --trials 100", ["csf", "--task", "letters", "--trials", "100", *virtual]),
        ("glare", ["glare", *virtual]),
    ):
        wall_s, _, peak_mb = best_cost(*arguments)
        rows.append((f"`ocubench {shown}`", f"{wall_s:.2f} s", f"{peak_mb:.0f} MB"))
    print(f"{table(('Command', 'Time', 'Peak memory'), rows)}\n\n{machine()}.")


if __name__ == "__main__":
    print_commands()
    with Parallel(n_jobs=-1) as pool:
        publish_accuracy(pool)
        publish_glare(pool)
