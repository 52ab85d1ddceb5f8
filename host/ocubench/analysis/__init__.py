"""Study statistics; see docs/analysis.md."""

from ocubench.analysis import text
from ocubench.analysis.designs.dataset import dataset
from ocubench.analysis.designs.groups import groups
from ocubench.analysis.designs.methods import methods
from ocubench.analysis.designs.references import fit_norm, fit_retest
from ocubench.analysis.designs.trial import trial
from ocubench.analysis.planning import plan
from ocubench.analysis.registry import analyze, analyze_all
from ocubench.analysis.reproduction import reproduce
from ocubench.analysis.sample.loading import load, overview
from ocubench.errors import TooLittleData

__all__ = [
    "TooLittleData", "analyze", "analyze_all", "dataset", "fit_norm", "fit_retest", "groups", "load",
    "methods", "overview", "plan", "reproduce", "text", "trial",
]  # fmt: skip
