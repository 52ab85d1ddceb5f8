"""Gives the glare tests of format 1, in a store or an export, the result that release 0.1.0 printed for them.

That release stored only the runs. This is its calculation, frozen: it must not follow later changes to the glare test.
"""

import json
import sqlite3
from typing import NamedTuple

import numpy as np

from ocubench import csf
from ocubench.csf import version1
from ocubench.model.values import Json, to_json
from ocubench.store.damage import checksum

_BAND = (1.5, 6.0)
_PARTS = ("straylight", "ring on", "ring off")
_LOSSES = ("measured_loss", "predicted_loss", "unexplained_loss")


class _Run(NamedTuple):
    procedure: str
    task: str
    settings: dict[str, Json]
    result: dict[str, Json]
    answers: list[tuple[dict[str, Json], Json]]


def issue_glare_results(connection: sqlite3.Connection) -> None:
    tests: dict[str, list[int]] = {}
    for number, test_id in connection.execute(
        "SELECT n, json_extract(settings, '$.glare_test') FROM runs"
        " WHERE measurement IS NULL AND instr(settings, '\"glare_test\"') ORDER BY started_at, n"
    ).fetchall():
        tests.setdefault(str(test_id), []).append(number)
    for test_id, numbers in tests.items():
        result = (parts := _parts(connection, numbers)) and _result(parts)
        issued = to_json(result) if result else None
        connection.execute(
            "INSERT OR IGNORE INTO measurements VALUES (?, 'glare', ?, ?)", (test_id, issued, checksum(issued))
        )
        connection.executemany("UPDATE runs SET measurement = ? WHERE n = ?", [(test_id, n) for n in numbers])


def _parts(connection: sqlite3.Connection, numbers: list[int]) -> dict[str, _Run] | None:
    """The last run of each part. None if any run is unfinished or lacks its trials."""
    parts = {}
    for number in numbers:
        test, procedure, task, settings, result, count = connection.execute(
            "SELECT test, procedure, task, settings, result, trial_count FROM runs WHERE n = ?", (number,)
        ).fetchone()
        trials = connection.execute("SELECT stimulus, response FROM trials WHERE run = ? ORDER BY number", (number,))
        answers = [(json.loads(stimulus), json.loads(response)) for stimulus, response in trials]
        if result is None or len(answers) != count:
            return None
        run = _Run(procedure, task, json.loads(settings), json.loads(result), answers)
        parts[test if test in _PARTS else "ring on" if run.settings.get("glare") else "ring off"] = run
    return parts


def _result(parts: dict[str, _Run]) -> dict[str, Json] | None:
    reasons = [
        f"The {name} part is unreliable: {parts[name].result['reason'].rstrip('.')}."
        for name in _PARTS
        if name in parts and not parts[name].result["reliable"]
    ]
    verdict = {"reliable": not reasons, "reason": reasons[0] if reasons else None}
    if len(parts) == len(_PARTS):
        return _losses(*(parts[name] for name in _PARTS)) | verdict
    return {name: None for loss in _LOSSES for name in (loss, f"{loss}_interval")} | verdict if reasons else None


def _losses(straylight: _Run, ring_on: _Run, ring_off: _Run) -> dict[str, Json]:
    def band_mean(run: _Run) -> np.ndarray:
        answers = [(csf.trial_from_dict(stimulus), response) for stimulus, response in run.answers]
        return version1.band_mean_draws(answers, run.procedure, run.task, _BAND)

    def predict(log_s: Json) -> np.ndarray:
        settings = ring_on.settings
        veil_cd_m2 = settings["veil_cd_m2_per_s"] * np.power(10.0, log_s) + settings["instrument_veil_cd_m2"]
        return np.log10(1 + veil_cd_m2 / settings["delivered_luminance_cd_m2"])

    rng, found = np.random.default_rng(0), straylight.result
    measured = band_mean(ring_off) - rng.permutation(band_mean(ring_on))
    unexplained = measured - predict(rng.normal(found["log_s"], found["sd"], len(measured)))
    return {
        "measured_loss": float(measured.mean()),
        "measured_loss_interval": np.quantile(measured, [0.025, 0.975]).tolist(),
        "predicted_loss": float(predict(found["log_s"])),
        "predicted_loss_interval": predict(found["interval"]).tolist(),
        "unexplained_loss": float(measured.mean() - predict(found["log_s"])),
        "unexplained_loss_interval": np.quantile(unexplained, [0.025, 0.975]).tolist(),
    }
