"""How long a subject waits for the first stimulus: python -m tests.benchmarks.first_trial"""

import os
import subprocess
import sys
import tempfile
import time

from ocubench.instrument import connect
from ocubench.measurement import Operator, Request, measure
from ocubench.store import Store
from tests.benchmarks.publish import machine, publish, table

TESTS = {"straylight": "Straylight", "csf": "Contrast, with 10 s of adaptation"}


def print_wait(test):
    """On a bench that keeps real time."""

    class Timer(Operator):
        def update(self, status):
            if status.stage == "practice":
                print(time.perf_counter() - start_s)
                sys.exit()

    with connect("virtual://?speed=1&seed=1") as unit, Store(":memory:") as store:
        start_s = time.perf_counter()
        measure(unit, store, Request("1", "left", test, adaptation_s=10 if test == "csf" else None), Timer())


def first_and_second_s(test):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"OCUBENCH_HOME": folder, "NUMBA_CACHE_DIR": folder}
        command = [sys.executable, "-m", __spec__.name, test]
        return [float(subprocess.check_output(command, env=environment)) for _ in range(2)]


def main():
    rows = [[name, *(f"{wait_s:.1f} s" for wait_s in first_and_second_s(test))] for test, name in TESTS.items()]
    found = table(["Test", "First run after installing", "Later runs"], rows)
    publish("methods/speed.md", "first-trial", f"{found}\n\nMeasured on {machine()}.")


if __name__ == "__main__":
    print_wait(sys.argv[1]) if sys.argv[1:] else main()
