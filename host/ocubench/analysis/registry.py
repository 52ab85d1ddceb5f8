"""Every analysis by name. `figures.FIGURES` has a drawing under each of these names."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ocubench.analysis.analyses import (
    agreement,
    conditions,
    csf_precision,
    detection,
    group_power,
    straylight_repeats,
    straylight_shapes,
)
from ocubench.analysis.data import Criteria, Tables
from ocubench.analysis.result import AnalysisResult
from ocubench.analysis.sample.measures import reports
from ocubench.analysis.sample.sample import Sample
from ocubench.errors import TooLittleData, UsageError


class Analysis(NamedTuple):
    title: str
    compute: Callable[[Sample, Criteria], Tables]
    paper_figure: str | None = None


_STRAYLIGHT = {
    "repeatability": Analysis("Repeated-measure SD", straylight_repeats.repeatability, "Coppens, figure 8"),
    "psychometric": Analysis("Pooled psychometric function", straylight_shapes.psychometric, "Coppens, figure 5"),
    "esd-groups": Analysis("Psychometric function by ESD", straylight_shapes.esd_groups, "Coppens, figure 6"),
    "shapes": Analysis("Cumulative SD under other shapes", straylight_shapes.other_shapes, "Coppens, figure 7"),
    "window": Analysis("SD in a moving window", straylight_repeats.window, "Coppens, figure 9"),
    "sd-against-esd": Analysis("SD against ESD", straylight_repeats.sd_against_esd, "Coppens, figure 10"),
    "redo": Analysis("Share of runs to redo", straylight_repeats.redo),
}
_CSF = {
    "curves": Analysis("Curves and AULCSF of single eyes", csf_precision.curves, "Hou, figure 2"),
    "hwci": Analysis("Half width of the credible interval", csf_precision.hwci, "Hou, figures 4 and B1"),
    "distance": Analysis("Mean distance between repeated curves", csf_precision.distance, "Hou, figure B2"),
    "retest": Analysis("Test-retest correlation by disjoint groups", csf_precision.retest, "Hou, figure 5"),
    "precision": Analysis("Three measures of variability", csf_precision.precision, "Hou, figure B3"),
}
_ANY_TEST = {
    "agreement": Analysis("Bland-Altman limits and ICC", agreement.agreement),
    "conditions": Analysis("Each condition", conditions.conditions, "Hou, figure 3"),
    "differences": Analysis("Differences between conditions", conditions.differences),
    "anova": Analysis("Within-observer analysis of variance", conditions.anova),
    "examples": Analysis("Posterior change of single eyes", detection.examples, "Hou, figures 6 and 7"),
    "sensitivity": Analysis("Sensitivity and ROC", detection.sensitivity, "Hou, figures 7 and 8"),
    "verdicts": Analysis("Eyes called changed", detection.verdicts),
    "power": Analysis("Empirical power", group_power.empirical, "Hou, figure 9"),
    "assumptions": Analysis("Normality and equal variance", group_power.assumptions, "Hou, figures 10 and 11"),
    "detectable": Analysis("Detectable change in a group", group_power.detectable, "Hou, figures 11 and 12"),
}
READ_CURVES = {"distance", "retest", "precision", "anova"}  # The others need only each result's own figures.
# A test has the analyses of each figure that its results report.
_BY_FIGURE = {"esd": _STRAYLIGHT, "curve": _CSF}


def analyses_of(test: str) -> dict[str, Analysis]:
    own = (analyses for field, analyses in _BY_FIGURE.items() if reports(test, field))
    return {name: analysis for analyses in (*own, _ANY_TEST) for name, analysis in analyses.items()}


def lookup(test: str, name: str) -> Analysis:
    if name not in analyses_of(test):
        raise UsageError(f"There is no {test} analysis {name!r}. Use any of: {', '.join(analyses_of(test))}.")
    return analyses_of(test)[name]


def analyze(sample: Sample, name: str, **criteria: Any) -> AnalysisResult:
    """One analysis. `criteria` are `Criteria`'s fields. Raises TooLittleData if the study cannot support it."""
    (title, compute, _), asked = lookup(sample.test, name), Criteria(**criteria)
    return AnalysisResult.of(name, title, compute(sample, asked), sample.header, sample.description, criteria=asked)


def analyze_all(
    sample: Sample, names: Sequence[str] | None = None, **criteria: Any
) -> tuple[dict[str, AnalysisResult], dict[str, str]]:
    """The named analyses, or all, that the study supports; and for each of the others the reason."""
    results, skipped, names = {}, {}, names or list(analyses_of(sample.test))
    for done, name in enumerate(names, 1):
        try:
            results[name] = analyze(sample, name, **criteria)
        except TooLittleData as error:
            skipped[name] = str(error)
        sample.progress("Analysing", done, len(names))
    return results, skipped
