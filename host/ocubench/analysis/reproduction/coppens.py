"""The GLARE study of Coppens 2006: 2,422 drivers, both eyes twice, with an early and a final version of the test."""

from dataclasses import replace
from itertools import count

import numpy as np

from ocubench import straylight
from ocubench.analysis import registry
from ocubench.analysis.reproduction.paper_figure import PaperFigure
from ocubench.analysis.reproduction.simulation import PlannedRun
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.sample import Sample
from ocubench.model.run import RunHeader
from ocubench.virtual.people.paper_subjects import glare_study_person

TEST = "straylight"
SMALLEST_SCALE = 0.04
BATCH = 100
SELECTION: dict[str, list[str]] = {}
ANALYSES = ("repeatability", "psychometric", "esd-groups", "shapes", "window", "sd-against-esd", "redo", "agreement")
EXPLANATION = (
    "Inputs: the size of the study. Every other figure is fitted: the observers' shapes, the share who guess in each "
    "version of the test, and the one range were chosen so that the published procedure gives the paper's figures. A "
    "match shows that such people exist in the model, and predicts nothing. With the adaptive procedure, the same "
    "people show what it would change."
)
_ESD_LIMIT = 0.1
_FINAL_ONLY = ("window", "sd-against-esd")
_PAPER_SHAPES = {1: (0.08, 0.02), 5: (0.16, 0.02), 8: (0.28, 0.08)}
_SD_BETWEEN_FELLOW_EYES = 0.03
# The paper mentions no choice of range. This one suits the median eye.
_START_LOG_C = 2.0
# Subjects, eyes with both runs, and the share of subjects who guess.
_VERSIONS = {"early": (1349, 2621, 0.25), "final": (1073, 2049, 0.012)}


def planned_runs(procedure: str, seed: int, scale: float) -> list[PlannedRun]:
    rng, numbers, made = np.random.default_rng(seed), count(1), []
    for version, (subjects, eyes, guessing_share) in _VERSIONS.items():
        subjects, eyes = round(scale * subjects), round(scale * eyes)
        # Exact counts, so that the study's size and the fitted share hold for every seed.
        one_eyed = rng.permutation(subjects) < 2 * subjects - eyes
        guessing = rng.permutation(subjects) < round(guessing_share * subjects)
        for has_one_eye, guesses in zip(one_eyed, guessing, strict=True):
            person = glare_study_person(rng, guessing_share=float(guesses))
            header = RunHeader(
                subject=f"G{next(numbers):04}",
                eye="right",
                test=TEST,
                procedure=procedure,
                procedure_version=straylight.PROCEDURE_VERSION,
                seed=None,
                simulated=True,
                condition=version,
                planned_trials=25,
                settings={"start_log_c": _START_LOG_C},
            )
            for eye in ("right", "left")[: 2 - int(has_one_eye)]:
                log_s = person.observer.log_s + rng.normal(0, _SD_BETWEEN_FELLOW_EYES)
                observer, age = replace(person.observer, log_s=log_s), round(person.age_years, 1)
                for run_seed in rng.integers(2**31, size=2).tolist():
                    made.append(PlannedRun(replace(header, eye=eye, seed=run_seed), observer.answer, age, "natural"))
    return made


def analyze(sample: Sample, name: str) -> AnalysisResult:
    if name in _FINAL_ONLY:
        sample = sample.without(lambda run: None if run.header.condition == "final" else "the early version")
    return registry.analyze(sample, name, esd_limit=_ESD_LIMIT)


def figures(sample: Sample, found: dict[str, AnalysisResult]) -> list[PaperFigure]:
    subsets = found["repeatability"].table.set_index("subset")
    groups = found["esd-groups"].table.set_index("group")
    excluded = found["shapes"].table["share_to_exclude"]
    redo = found["redo"].table.set_index("esd_limit")["share_to_redo"]
    window = found["window"].table.iloc[0]
    return [
        PaperFigure("subjects", 2422, len({run.header.subject for run in sample.runs}), "input"),
        PaperFigure("measurements", 9340, len(sample.runs), "input"),
        PaperFigure("pairs with the final version", 2049, window["pairs"], "input"),
        PaperFigure("share of runs to redo at ESD 0.1", 0.098, redo[_ESD_LIMIT], "fitted"),
        PaperFigure("share of pairs to exclude for a cumulative SD of 0.1", 0.17, excluded[0], "fitted"),
        *(
            PaperFigure(f"the same under the shape of {shape}", 0.17, share, "fitted")
            for shape, share in zip(found["shapes"].table["shape"][1:], excluded[1:], strict=True)
        ),
        PaperFigure("share of eyes with a substandard run", 0.13, window["share_substandard"], "fitted"),
        PaperFigure("r of pairs within ESD 0.1", 0.79, subsets["r"]["both within the ESD limit"], "fitted"),
        PaperFigure("r of the other pairs", 0.05, subsets["r"]["one or both over it"], "fitted"),
        *(
            PaperFigure(f"{label} of ESD group {group}", value, groups[column][group], "fitted")
            for group, shape in _PAPER_SHAPES.items()
            for (label, column), value in zip((("MDCc", "mdc_c"), ("delta", "delta")), shape, strict=True)
        ),
    ]
