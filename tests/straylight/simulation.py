"""Simulated people take the straylight test."""

from dataclasses import replace

import numpy as np

from ocubench import straylight
from tests.people.flicker_populations import tuning_person
from tests.people.flicker_traits import TRAITS, ObserverWithTraits


def sit(observer, procedure="adaptive", trials=None, seed=0, **settings):
    """A finished run. For "published", the operator knows the eye to about 0.1 log and picks the range to suit."""
    rng = np.random.default_rng([seed, 1])
    settings.setdefault("start_log_c", straylight.suitable_range(observer.log_s + rng.normal(0, 0.1)))
    run = straylight.start(procedure, trials, seed, **settings)
    while trial := run.next():
        run.answer(observer.answer(trial, rng))
    return run


def study(seeds, procedure="adaptive", trials=None, person=tuning_person, trait=None, **changes):
    """One record a person. `changes` are options of the run or fields of every observer; `trait` is a key of TRAITS."""
    records, options = [], {name: changes.pop(name) for name in ("max_trials", "precision") if name in changes}
    for seed in seeds:
        rng = np.random.default_rng([seed, 2])
        observer = replace(person(rng).observer, **changes)
        if trait:
            observer = ObserverWithTraits(observer, **TRAITS[trait](rng))
        result = sit(observer, procedure, trials, seed, **options).result()
        covered = result.interval[0] <= observer.log_s <= result.interval[1]
        error = result.log_s - observer.log_s
        half_width = np.ptp(result.interval) / 2
        records.append((error, half_width, result.esd, result.trials, covered, result.reliable, result.verdict))
    return np.rec.fromrecords(records, names="error,half_width,esd,trials,covered,reliable,verdict")


def rms(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def trials_per_result(runs):
    """Runs that are withheld are paid for too."""
    return runs.trials.sum() / runs.reliable.sum()


def cost(runs):
    """Trials for one issued result, times its mean squared error. Half the cost is twice the efficiency."""
    return trials_per_result(runs) * rms(runs.error[runs.reliable]) ** 2
