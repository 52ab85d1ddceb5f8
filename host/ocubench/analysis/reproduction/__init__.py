"""Simulates a paper's study, analyses it as a user's would be, and sets the figures beside the published ones."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ocubench.analysis.data import write_csv
from ocubench.analysis.parallel import Progress, no_progress
from ocubench.analysis.registry import lookup
from ocubench.analysis.reproduction import coppens, hou
from ocubench.analysis.reproduction.simulation import simulate
from ocubench.analysis.result import AnalysisResult, records, save_all
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import Selection
from ocubench.errors import OcubenchError, UsageError, one_of
from ocubench.store import Store

PAPERS = {"coppens-2006": coppens, "hou-2016": hou}
PROCEDURES = ("published", "adaptive")


@dataclass(frozen=True)
class Reproduction:
    """`figures` has the columns name, published, simulated, kind, and fitted (true unless it is predicted)."""

    paper: str
    procedure: str
    seed: int
    sample: Sample
    results: dict[str, AnalysisResult]
    figures: pd.DataFrame
    explanation: str

    def as_dict(self) -> dict[str, Any]:
        described = {name: getattr(self, name) for name in ("paper", "procedure", "seed", "explanation")}
        analyses = [found.as_dict() for found in self.results.values()]
        return described | {"simulated": True, "figures": records(self.figures), "analyses": analyses}

    def save(self, folder: str | Path, format: str = "png") -> None:
        save_all(self.results, folder, self.sample.progress, format)
        write_csv(self.figures, Path(folder, "figures.csv"))


def reproduce(
    paper: str,
    procedure: str = "published",
    seed: int = 1,
    *,
    store: str | Path | None = None,
    scale: float = 1.0,
    progress: Progress = no_progress,
) -> Reproduction:
    """Every procedure meets the same observers for the paper's number of trials. `scale` multiplies their number.

    `store` names a file to keep the runs in.
    """
    design = PAPERS[one_of(paper, "paper", list(PAPERS))]
    one_of(procedure, "procedure for a reproduction", PROCEDURES)
    if not design.SMALLEST_SCALE <= scale <= 10:
        raise UsageError(f"A scale of {scale} is out of range. Give {design.SMALLEST_SCALE} to 10.")
    if store is not None:
        with Store(store) as kept:
            _check_room(kept, design.TEST)
    runs = simulate(design.planned_runs(procedure, seed, scale), design.BATCH, progress)
    if store is not None:
        with Store(store) as kept, kept.transaction():
            _check_room(kept, design.TEST)
            kept.add_runs(runs)
    sample = Sample.of(design.TEST, runs, Selection(**design.SELECTION))
    sample, results = replace(sample, progress=progress, trial_by_trial=True), {}
    for done, name in enumerate(design.ANALYSES, 1):
        found, figure = design.analyze(sample, name), lookup(design.TEST, name).paper_figure
        results[name] = replace(found, title=f"{found.title} ({figure})") if figure else found
        progress("Analysing", done, len(design.ANALYSES))
    figures = pd.DataFrame(design.figures(sample, results))
    figures["fitted"] = figures["kind"] != "predicted"
    return Reproduction(paper, procedure, seed, sample, results, figures, design.EXPLANATION)


def _check_room(store: Store, test: str) -> None:
    if store.count_runs(simulated=False) or store.count_runs(test=test):
        raise OcubenchError(
            f"{store.path} already holds people's runs or other {test} runs, and was left as it is. "
            "Name a new file for the simulated study."
        )
