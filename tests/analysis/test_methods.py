import numpy as np
import pytest

from ocubench import analysis
from ocubench.errors import OcubenchError
from tests.made_up import csf_run, store_of, straylight_run

C_QUANT = {"apparatus": "C-Quant", "procedure": "imported", "calibration_kind": None, "sd": None, "esd": None}


def two_instruments(eyes):
    """The bench reads 0.05 higher. Its runs vary by 0.04 and the other's by 0.08, which also has an older result."""
    rng, runs = np.random.default_rng(1), []
    for eye, truth in enumerate(rng.normal(1.2, 0.2, eyes)):
        runs += [straylight_run(eye, value, **C_QUANT) for value in rng.normal(truth, 0.08, 2)]
        runs += [straylight_run(eye, value, 0.04, day=2) for value in rng.normal(truth + 0.05, 0.04, 2)]
        runs += [straylight_run(eye, truth + 0.5, day=200, **C_QUANT)]
    return runs


def test_bias_limits_for_single_runs_and_each_repeatability_are_recovered():
    found = analysis.methods(store_of(two_instruments(400)), None, ["c-quant", "bench"])
    margin = 1.96 * np.hypot(0.04, 0.08)
    assert found.table["value"].tolist() == pytest.approx([0.05, 0.05 - margin, 0.05 + margin], abs=0.015)
    assert found.side_tables["methods"]["repeated_measure_sd"].tolist() == pytest.approx([0.08, 0.04], rel=0.1)
    assert found.left_out == {"in no pair": 400}


def test_a_logs_results_that_lie_years_apart_are_no_measure_of_repeatability():
    runs = [straylight_run(eye, 1 + eye * day / 2000, day=day, **C_QUANT) for eye in range(5) for day in (0, 400)]
    store = store_of([*runs, *(straylight_run(eye, 1 + eye / 50, day=1) for eye in range(5))])
    found = analysis.methods(store, None)
    assert found.side_tables["methods"]["repeats"].tolist() == [0, 0]
    assert "measured twice within 30 days" in found.notes[-1]
    agreement = analysis.analyze(analysis.load(store, apparatus="C-Quant"), "agreement")
    assert "between an eye's runs is 400 days" in agreement.notes[-1]


def test_two_methods_need_no_names(cli, tmp_path):
    store_of(two_instruments(5), "s").close()
    assert "bench/published − C-Quant" in cli("analyze", "methods", "--store", "s").stdout
    assert (tmp_path / "methods-analysis/methods.png").exists()
    assert "--within-days" in cli("analyze", "methods", "--store", "s", "--within-days", 1, status=1).stderr


@pytest.fixture(scope="module")
def crossover():
    rng = np.random.default_rng(1)
    offsets = {("letters", "published"): 0, ("letters", "adaptive"): 0.1, ("sides", "adaptive"): 0.4}
    return store_of(
        csf_run(eye, rng.normal(1.3 + offset, 0.01), task=task, procedure=procedure, condition=f"day {day}", day=day)
        for eye in range(6)
        for day in (1, 2)
        for (task, procedure), offset in offsets.items()
    )


@pytest.mark.parametrize(
    ("names", "bias"), [("published adaptive", 0.1), ("letters sides", 0.3), ("sides letters/published", -0.4)]
)
def test_procedures_and_tasks_are_paired_with_all_else_equal(crossover, names, bias):
    found = analysis.methods(crossover, "csf", names.split(), retest=["day 1", "day 2"])
    assert found.headline["bias"] == pytest.approx(bias, abs=0.02)
    assert found.side_tables["methods"]["repeats"].tolist() == [6, 6]


@pytest.mark.parametrize(
    ("names", "says"),
    [("", "The methods are: bench/published/letters"), ("bench x", "by 'x'"), ("sides sides", "not two")],
)
def test_methods_that_are_not_clear_are_listed(crossover, names, says):
    with pytest.raises(OcubenchError, match=says):
        analysis.methods(crossover, "csf", names.split())


def test_methods_at_different_luminances_are_not_paired():
    runs = [csf_run(n // 2, n / 9, **({"task": "sides", "luminance_cd_m2": 3} if n % 2 else {})) for n in range(8)]
    with pytest.raises(OcubenchError, match="at one luminance"):
        analysis.methods(store_of(runs), None)
