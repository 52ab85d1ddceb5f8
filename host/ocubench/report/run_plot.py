"""One stored run as a picture."""

from pathlib import Path
from typing import cast

from matplotlib.figure import Figure

from ocubench import csf, straylight
from ocubench.definitions import CONTRAST, STRAYLIGHT, TestDefinition, scoring
from ocubench.files import written_whole
from ocubench.model.names import setting_of
from ocubench.model.run import StoredRun
from ocubench.report.csf_plot import draw_csf
from ocubench.report.straylight_plot import draw_straylight


def has_plot(definition: TestDefinition) -> bool:
    return definition in (STRAYLIGHT, CONTRAST)


def save_plot(run: StoredRun, path: Path) -> Path:
    """It names the run and not the subject, whose ID may yet be corrected."""
    figure, header, answers = Figure((7.5, 5.5), layout="constrained"), run.header, scoring.answers(run)
    if header.test == STRAYLIGHT.name:
        score = cast(straylight.StraylightScore, scoring.rescore(run))
        draw_straylight(figure, list(map(straylight.Answer._make, answers)), score)
    else:
        draw_csf(figure.subplots(), run.result.as_shown() if run.result else {}, list(map(csf.Answer._make, answers)))
    about = (f"Run {run.id[:8]}: {header.procedure} procedure", setting_of(header), "SIMULATED" * header.simulated)
    figure.supxlabel(", ".join(filter(None, about)), fontsize="small", color="dimgrey")
    with written_whole(path, overwrite=True) as file:
        figure.savefig(file, format="png", dpi=110)
    return path
