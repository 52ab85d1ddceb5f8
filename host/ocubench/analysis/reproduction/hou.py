"""The study of Hou 2016: 112 students read 50 rows of letters in low, medium and, twice, high luminance."""

import numpy as np
import pandas as pd

from ocubench import csf
from ocubench.analysis import registry
from ocubench.analysis.analyses.conditions import luminance_slope
from ocubench.analysis.reproduction.paper_figure import Kind, PaperFigure
from ocubench.analysis.reproduction.simulation import PlannedRun
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.sample import Sample
from ocubench.model.run import RunHeader
from ocubench.virtual.people.paper_subjects import students

TEST = "csf"
SMALLEST_SCALE = 0.1
BATCH = 8
SELECTION = {"conditions": ["L", "M"], "retest": ["H1", "H2"]}
ANALYSES = tuple(registry.analyses_of(TEST))
analyze = registry.analyze
EXPLANATION = (
    "Inputs: the mean AULCSF at each luminance. Fitted: its spread between students, the spread of the loss in dim "
    "light, and what follows almost directly from these. Precision, reliability, detection and power are predicted. "
    "Simulated students have curves of the model's own form, and neither tire nor drift between runs, so they repeat "
    "themselves more closely than people. HWCI also depends on the slope of the psychometric function, which the "
    "paper does not give."
)
_LUMINANCES = {"L": 2.62, "M": 20.4, "H1": 95.4, "H2": 95.4}
_AULCSF = {"L": (1.29, 0.15), "M": (1.58, 0.13), "H1": (1.71, 0.12), "H2": (1.71, 0.13)}
_DIFFERENCES = {"H1 − L": (0.43, 0.10), "M − L": (0.29, 0.07), "H1 − M": (0.14, 0.07), "H2 − H1": (0.0, 0.06)}
# After each of these numbers of rows.
_ROWS = (5, 10, 20, 50)
_PRECISION = {
    ("HWCI in H1", "precision", "hwci"): (0.32, 0.20, 0.13, 0.08),
    ("mean distance", "precision", "mean_distance"): (0.22, 0.16, 0.11, 0.07),
    ("test-retest r", "retest", "r"): (0.751, 0.836, 0.924, 0.974),
}
_DETECTION = {
    ("sensitivity", "H1 − L"): (0.195, 0.425, 0.716, 0.972),
    ("sensitivity", "M − L"): (0.195, 0.320, 0.451, 0.810),
    ("sensitivity", "H1 − M"): (0.110, 0.156, 0.195, 0.386),
    ("accuracy", "H1 − L"): (0.656, 0.793, 0.914, 0.989),
    ("accuracy", "M − L"): (0.663, 0.713, 0.784, 0.940),
    ("accuracy", "H1 − M"): (0.572, 0.602, 0.634, 0.760),
}
_OBSERVERS = {"H1 − L": (8, 5, 4), "M − L": (7, 5, 4), "H1 − M": (60, 20, 10)}  # After 10, 20 and 50 rows.
# By SD multiple and rows: observers for 0.2, 0.1 and 0.05 log.
_NEEDED = {(1, 20): (8, 25, 93), (1, 50): (4, 9, 28), (2, 20): (25, 93), (2, 50): (9, 28)}


def planned_runs(procedure: str, seed: int, scale: float) -> list[PlannedRun]:
    rng = np.random.default_rng([seed, 1])
    return [
        PlannedRun(
            RunHeader(
                subject=f"S{number}",
                eye="both",
                test=TEST,
                procedure=procedure,
                procedure_version=csf.PROCEDURE_VERSION,
                seed=int(rng.integers(2**31)),
                simulated=True,
                task="letters",
                luminance_cd_m2=luminance,
                condition=condition,
                planned_trials=_ROWS[-1],
            ),
            student.at(luminance).answer,
        )
        for number, student in enumerate(students(round(112 * scale), seed), 1)
        for condition, luminance in _LUMINANCES.items()
    ]


def figures(sample: Sample, found: dict[str, AnalysisResult]) -> list[PaperFigure]:
    def table(name: str, *keys: str) -> pd.DataFrame:
        return found[name].table.set_index(list(keys))

    made = [PaperFigure("observers", 112, len({run.header.subject for run in sample.runs}), "input")]
    for name, (mean, sd) in _AULCSF.items():
        row = table("conditions", "condition").loc[name]
        made += [
            PaperFigure(f"mean AULCSF in {name}", mean, row["mean"], "input"),
            PaperFigure(f"SD of AULCSF in {name}", sd, row["sd"], "fitted"),
        ]
    slope = luminance_slope(found["conditions"].table[:3])
    made.append(PaperFigure("AULCSF per log luminance", 0.275, slope or 0.0, "input"))
    for name, (mean, sd) in _DIFFERENCES.items():
        row = table("differences", "comparison").loc[name]
        made += [
            PaperFigure(f"mean of {name}", mean, row["mean"], "input"),
            # The spread of the loss in dim light was chosen from the SD of H1 − L.
            PaperFigure(f"SD of {name}", sd, row["sd"], "fitted" if name == "H1 − L" else "predicted"),
        ]
    f = table("anova", "effect", "measure")["f"]
    made += [
        PaperFigure("F of luminance on AULCSF", 1517.2, f["condition", "AULCSF"], "fitted"),
        PaperFigure("F of luminance on the curve", 774.6, f["condition", "mean log S"], "predicted"),
        PaperFigure("F of the repeat on AULCSF", 0.646, f["repeat", "AULCSF"], "fitted"),
        PaperFigure("F of the repeat on the curve", 0.670, f["repeat", "mean log S"], "fitted"),
        PaperFigure("SD of HWCI in H1, 50 rows", 0.007, table("precision", "trials")["hwci_sd"][50], "predicted"),
        PaperFigure("SD of mean distance, 50 rows", 0.03, table("distance", "trials")["sd"][50], "predicted"),
    ]
    for (label, name, column), published in _PRECISION.items():
        for rows, value in zip(_ROWS, published, strict=True):
            made.append(PaperFigure(f"{label}, {rows} rows", value, table(name, "trials")[column][rows], "predicted"))
    for (column, name), published in _DETECTION.items():
        for rows, value in zip(_ROWS, published, strict=True):
            simulated = table("sensitivity", "comparison", "trials")[column][name, rows]
            made.append(PaperFigure(f"{column} for {name}, {rows} rows", value, simulated, "predicted"))
    # A need beyond the largest group tried is shown as that group's size.
    needs = table("power", "comparison", "trials")
    for name, counts in _OBSERVERS.items():
        for rows, count in zip(_ROWS[1:], counts, strict=True):
            simulated = needs["observers"].fillna(needs["most_tried"])[name, rows]
            # After 50 rows, the need for H1 − L follows from its mean and SD.
            kind: Kind = "fitted" if (name, rows) == ("H1 − L", 50) else "predicted"
            made.append(PaperFigure(f"observers for {name}, {rows} rows", count, simulated, kind))
    for (times, rows), needed in _NEEDED.items():
        row = table("detectable", "sd_times", "trials").loc[times, rows]
        for effect, count in zip((0.2, 0.1, 0.05), needed, strict=False):
            label = f"observers for {effect} log{' with doubled SD' * (times > 1)}, {rows} rows"
            made.append(PaperFigure(label, count, row[f"observers_for_{effect}"], "predicted"))
    grid = found["detectable"].details["grid"].set_index(["sd_times", "trials", "observers"])["effect"]
    return [*made, PaperFigure("change detectable with 112 observers, 50 rows", 0.025, grid[1, 50, 112], "predicted")]
