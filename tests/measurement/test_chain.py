"""Truth is recovered through host, protocol, firmware, chips, light and eye; and is not when one of them is broken."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ocubench.instrument import connect
from ocubench.measurement import Request, take_measurement
from ocubench.optics import calibration, flicker, frame, layout
from ocubench.store import Store
from tests.bench import measured
from tests.benchmarks.chain import bias_and_rmses, csf_errors, glare, straylight_errors


@pytest.mark.slow
def test_straylight_is_recovered():
    pairs = [straylight_errors(log_s, seed, "adaptive") for seed, log_s in enumerate(np.linspace(0.8, 1.6, 16))]
    bias, chain, estimator = bias_and_rmses(pairs)
    assert abs(bias) < 0.035 and chain < 1.7 * estimator  # three standard errors, with so few eyes


@pytest.mark.slow
def test_aulcsf_is_recovered():
    pairs = [
        csf_errors(area, seed, "adaptive", trials=25, repeats=3) for seed, area in enumerate(np.linspace(1, 1.9, 8))
    ]
    bias, chain, estimator = bias_and_rmses(pairs)
    assert abs(bias) < 0.045 and chain < 2 * estimator  # likewise


def log_s_is_right(query=""):
    """Here and below, a bound on one run is two to three times its typical error, and is fitted to no seed."""
    result = measured(f"log_s=1.2&seed=1&reaction_ms=200&{query}", "straylight", seed=1, trials=50).result
    return result.reliable and abs(result.log_s - 1.2) < 0.1


def aulcsf_is_right():
    result = measured("seed=1&reaction_ms=200", "csf", task="letters", seed=1, trials=35).result
    return result.reliable and abs(result.aulcsf - 1.71) < 0.12


def test_with_nothing_planted_both_are_right():
    assert log_s_is_right() and aulcsf_is_right()


def test_compensation_in_phase(monkeypatch):
    optics, drive, delivered = flicker.FlickerOptics, flicker.FlickerOptics.drive, flicker.FlickerOptics.delivered

    def in_phase(*arguments):
        on, off = drive(*arguments)
        return off._replace(ring=on.ring), on._replace(ring=0)

    monkeypatch.setattr(optics, "drive", in_phase)
    monkeypatch.setattr(optics, "delivered", lambda self, on, off: delivered(self, off, on))
    assert not log_s_is_right()


def test_halves_swapped():
    assert not log_s_is_right("crossed=true")


def test_gamma_ignored(monkeypatch):
    monkeypatch.setattr(
        calibration.Display, "share_of_white", lambda self, rgb: np.asarray(rgb) / 255 @ self.weights_rgb
    )
    assert not aulcsf_is_right()


def test_letters_half_their_size(monkeypatch):
    monkeypatch.setattr(layout, "CYCLES_PER_PATTERN", 1.5)
    monkeypatch.setattr(frame, "_ZOOM_FROM_PX_PER_CYCLE", (48, 112))
    assert not aulcsf_is_right()


def directions_are_right(task):
    result = measured("seed=1&reaction_ms=200", "csf", task=task, seed=1, trials=70).result
    return result.reliable and abs(result.aulcsf - 1.71) < 0.2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "fault"),
    [("rings", None), ("gratings", None), ("rings", np.fliplr), ("rings", np.flipud), ("gratings", np.fliplr)],
)
def test_a_mirrored_display_spoils_rings_and_gratings(monkeypatch, task, fault):
    if fault:
        true = layout.glyph
        monkeypatch.setattr(layout, "glyph", cache(lambda *given: replace(x := true(*given), indices=fault(x.indices))))
    assert directions_are_right(task) == (fault is None)


@pytest.mark.slow
def test_a_dim_display_costs_what_it_did_in_the_paper():
    result = measured("seed=2&reaction_ms=200", "csf", task="letters", seed=2, trials=50, luminance_cd_m2=2.62).result
    assert result.aulcsf == pytest.approx(1.29, abs=0.1)


@pytest.mark.slow
def test_glare_loss_is_explained_by_straylight_unless_there_is_more():
    plain, worse = (glare(1.0, 3, extra_loss, task="letters") for extra_loss in (0.0, 0.3))
    assert plain.reliable and plain.result.predicted_loss == pytest.approx(0.37, abs=0.08)
    assert plain.result.measured_loss == pytest.approx(plain.result.predicted_loss, abs=0.15)  # two runs
    assert (
        worse.result.unexplained_loss_interval[0] > 0 and "more than the eye's optics explain" in worse.result.sentence
    )
    ring_on, ring_off = sorted(plain.runs[1:], key=lambda run: not run.header.settings["glare"])
    assert ring_off.header.luminance_cd_m2 == pytest.approx(3 * 10**plain.result.predicted_loss, rel=0.01)
    first, second = sorted((ring_on, ring_off), key=lambda run: run.started_at)
    assert first.ended_at >= second.ended_at  # one run is wrapped around the other


def test_no_glare_result_without_a_reliable_straylight(monkeypatch):
    monkeypatch.setattr("ocubench.virtual.people.flicker.FlickerObserver.choose", lambda *arguments: "left")
    result = glare(1.0, 1)
    assert (result.reliable, result.result.measured_loss, len(result.runs)) == (False, None, 2)
    assert "straylight part is unreliable" in result.result.sentence


def test_a_veil_brighter_than_the_display_is_out_of_range():
    with connect("virtual://?log_s=1.8&seed=1&reaction_ms=200") as instrument:
        result = take_measurement(
            instrument, Store(":memory:"), Request("a", "left", "glare", seed=1, luminance_cd_m2=145)
        )
    assert result.result.verdict.cause.startswith("Out of range") and result.runs[-1].reliable
