"""Minutes in the chair for each test and for a whole visit, from the lengths of held-out people's runs."""

import numpy as np

from ocubench.measurement import Request
from ocubench.measurement.chair_time import chair_minutes
from ocubench.run_settings import PRECISIONS
from tests.benchmarks.csf_accuracy import TASKS, held_out
from tests.benchmarks.publish import publish, table
from tests.benchmarks.straylight_people import final_person
from tests.csf.simulate import errors_of
from tests.straylight.simulation import study

ANSWER_S = (1.0, 1.5, 2.5)
PEOPLE = 100


def minutes(test, lengths, **options):
    """The mean for one eye, at each answer time."""
    requests = [Request("anyone", "left", test, trials=int(length), **options) for length in lengths]
    return np.array([chair_minutes(requests, answer_s) for answer_s in ANSWER_S]) / len(requests)


def main():
    columns = []
    for precision in PRECISIONS:
        flicker = minutes("straylight", study(range(3 * PEOPLE), person=final_person, precision=precision).trials)
        lengths = {task: errors_of(held_out(PEOPLE), task=task, precision=precision).trials for task in TASKS}
        contrast = {task: minutes("csf", each, task=task) for task, each in lengths.items()}
        columns.append(
            {"Straylight, one eye": flicker}
            | {f"`{task}`, one eye": each for task, each in contrast.items()}
            | {f"Visit with `{task}`": 2 * (flicker + each) for task, each in contrast.items()}
        )
    standard, high = columns
    rows = [[name, *(f"{x:.1f}" for x in (*standard[name], high[name][1]))] for name in standard]
    header = ["Minutes", *(f"{answer_s:g} s an answer" for answer_s in ANSWER_S), "`high`, 1.5 s"]
    publish("methods/speed.md", "chair-time", table(header, rows))


if __name__ == "__main__":
    main()
