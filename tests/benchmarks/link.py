"""The link and the firmware: readiness of the next stimulus, bytes a trial, and the heap under MicroPython."""

import shutil
import time

import numpy as np

from ocubench import csf, straylight
from ocubench.instrument import connect
from ocubench.instrument.unit import GAP_MS
from ocubench.tasks import drawn_task, drawn_tasks
from tests.bench import trial_loop_for
from tests.benchmarks.publish import machine, publish, table
from tests.firmware.micropython_rig import MicroPythonRig

# The board sees that the gap is over at its next 2 ms step, and the picture comes with the next frame.
ON_TIME_MS = GAP_MS + 2 + 18


def random_trial(task, frequency, rng):
    drawn = drawn_task(task)
    return drawn.trial(frequency, 10 ** rng.uniform(-2.5, 0, drawn.stimuli_per_trial), len(drawn.answers), rng)


def readiness(task, trials_at_each_frequency):
    """For each trial: ms from the last answer to the stimulus, ms until it was armed, and bytes sent for it.

    The frequencies come in random order, so that few glyphs are already held. The host's own computing time is added.
    """
    rng, rows = np.random.default_rng(1), []
    with connect("virtual://?seed=1") as instrument:
        loop, stimuli = trial_loop_for(instrument, test="csf", task=task)
        board, arm, armed = instrument.bench.board, stimuli.arm, {}

        def timed_arm(*arguments):
            started_s, before = time.thread_time(), board.usb.bytes_carried
            delivered = arm(*arguments)
            armed.update(
                host_s=time.thread_time() - started_s, at_s=board.clock.now_s, sent=board.usb.bytes_carried - before
            )
            return delivered

        def noted_report(*arguments):
            report = type(instrument).report(instrument, *arguments)
            armed["waited_ms"] = report.waited_ms
            return report

        stimuli.arm, instrument.report, answered_s = timed_arm, noted_report, None
        frequencies = rng.permutation(np.repeat(csf.FREQUENCIES, trials_at_each_frequency))
        for trial_id, frequency in enumerate([3.0, *frequencies], 1):
            loop.ask(random_trial(task, frequency, rng), trial_id)
            if answered_s is not None:
                ready_ms = 1000 * (armed["at_s"] + armed["host_s"] - answered_s)
                rows.append((frequency, armed["waited_ms"], ready_ms, armed["sent"]))
            answered_s = board.clock.now_s if stimuli.keyed else instrument.bench.eye.looks[-1].at_s
            instrument.release(trial_id)
    return np.array(rows)


def heap_over_trials(executable, trials, samples):
    """Bytes in use after a collection, at even steps through alternating flicker and letter trials."""
    rng, heap_bytes = np.random.default_rng(1), []
    with MicroPythonRig(executable, "seed=1&reaction_ms=170") as rig, connect(rig.port) as instrument:
        (flicker, _), (letters, _) = (trial_loop_for(instrument, test=test) for test in ("straylight", "csf"))
        for trial_id in range(1, trials + 1):
            if trial_id % 2:
                flicker.ask(straylight.practice(1)[trial_id % 5], trial_id)
            else:
                letters.ask(random_trial("sides", rng.choice(csf.FREQUENCIES), rng), trial_id)
            instrument.release(trial_id)
            if trial_id % (trials // samples) == 0:
                heap_bytes.append(instrument.link.request("EXAMINE").heap_bytes)
        assert rig.boots == 1
    return heap_bytes


def main():
    rows = []
    for task in drawn_tasks():
        _, waited_ms, ready_ms, sent = readiness(task, 30).T
        on_time = (waited_ms <= ON_TIME_MS) & (ready_ms <= GAP_MS)
        print(f"{task}: {sent.mean():,.0f} bytes a trial, and at most {sent.max():,.0f}")
        rows.append((task, len(sent), f"{on_time.mean():.1%}", f"{ready_ms.max():.0f} ms"))
    header = ("Task", "Trials", "Ready in the gap", "Slowest")
    publish("methods/simulated-unit.md", "readiness", f"{table(header, rows)}\n\nMeasured on {machine()}.")
    heap_bytes = heap_over_trials(shutil.which("micropython"), 10_000, 10)
    extremes = f"at least {min(heap_bytes):,} and at most {max(heap_bytes):,} bytes"
    publish(
        "methods/simulated-unit.md", "heap", f"Over 10,000 trials, read after every 1,000, the heap held {extremes}."
    )


if __name__ == "__main__":
    main()
