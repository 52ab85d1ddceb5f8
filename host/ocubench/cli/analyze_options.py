"""The options that the analysis commands share, and where they save what they find."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from ocubench.cli import filters
from ocubench.cli.options import AsJson
from ocubench.cli.output import print_json, progress_bar, say
from ocubench.cli.spelling import Dates, Decimal, Encoding, stated
from ocubench.errors import OcubenchError
from ocubench.store import Store
from ocubench.store.exchange import open_data
from ocubench.tables import Spelling

Save = Callable[[Path, str], None]  # Takes the folder, and the format of the figures.
Data = Annotated[
    Path | None,
    Option("--store", "--file", metavar="FILE", help="A results file or an exported CSV. Default: your own."),
]
Folder = Annotated[Path | None, Option("--output", "-o", metavar="FOLDER", help="For the figures and tables.")]
Conditions = Annotated[
    list[str] | None,
    Option("--condition", metavar="LABEL", help="Only these, in this order; they may differ in luminance."),
]
Retest = Annotated[
    tuple[str, str] | None, Option("--retest", metavar="A B", help="Condition B is a repeat of condition A.")
]
Procedures = Annotated[list[str] | None, Option("--procedure", metavar="NAME", help="Name two to pool them.")]
Luminances = Annotated[list[float] | None, Option("--luminance", metavar="CD_M2", help="Name several to compare them.")]
Apparatus = Annotated[str | None, Option(metavar="NAME", help="Only bench, screen or an imported instrument.")]
Lens = Annotated[Literal["natural", "cataract", "implant"] | None, Option(help="Only eyes that had this lens.")]
Surgery = Annotated[Literal["yes", "no", "any"] | None, Option(help="Only eyes that got an implant between runs.")]
StudyEyes = Annotated[Path | None, Option(metavar="FILE", help="Only the eyes in a table of subject and eye.")]
Simulated = Annotated[bool, Option("--simulated", help="The simulated runs in place of people's.")]


@dataclass(frozen=True)
class Source:
    """The store or table to analyse, and how a table is written."""

    store: Data = None
    decimal: Decimal = None
    dates: Dates = None
    encoding: Encoding = None

    @property
    def spelling(self) -> Spelling:
        return stated(self.decimal, self.dates, self.encoding)

    def open(self) -> Store:
        return open_data(self.store, self.spelling)


@dataclass(frozen=True)
class Output:
    output: Folder = None
    format: Annotated[Literal["png", "pdf", "svg"], Option("--format", help="Of the figures.")] = "png"
    as_json: AsJson = False

    def folder(self, name: str) -> Path | None:
        """Where to save, if anywhere. A place that will not do is refused now, and not when the work is done."""
        folder = self.output or (None if self.as_json else _new_folder(name))
        if folder:
            nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
            if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
                raise OcubenchError(f"{nearest} is no folder that may be written. Name another with --output.")
        return folder

    def show(self, fields: dict[str, Any], text: str, folder: Path | None, save: Save | None = None) -> None:
        if folder and save:
            save(folder, self.format)
        if self.as_json:
            print_json(fields)
        else:
            saved = f"Figures and tables: {folder}" if folder else "For the figure and its tables, add --output FOLDER."
            print(text, saved, sep="\n\n")


def kind_of_run(
    task: Annotated[str | None, Option(metavar="NAME", help="Only this task.")] = None,
    procedures: Procedures = None,
    luminances: Luminances = None,
    eye: filters.Eye = None,
    simulated: Simulated = False,
    glare: Annotated[bool, Option("--glare", help="The runs made under glare in place of ordinary ones.")] = False,
    glare_lux: Annotated[float | None, Option(metavar="LUX", help="Only runs under this glare.")] = None,
    apparatus: Apparatus = None,
    lens: Lens = None,
    diagnosis: Annotated[str | None, Option(metavar="TEXT", help="Only eyes whose diagnosis has it.")] = None,
    surgery: Surgery = None,
    study_eyes: StudyEyes = None,
) -> dict[str, Any]:
    return given(**locals())


def compared(conditions: Conditions = None, retest: Retest = None) -> dict[str, Any]:
    return given(conditions=conditions, retest=retest)


def given(**options: Any) -> dict[str, Any]:
    """Those that have a value."""
    return {name: value for name, value in options.items() if value is not False and value not in (None, (), [])}


def _new_folder(name: str) -> Path:
    """Here, and never over an earlier analysis."""
    folder, number = Path(name), 1
    while folder.exists():
        folder = Path(f"{name}-{(number := number + 1)}")
    return folder


@contextmanager
def stage_progress(also_in_logs: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """A bar for the stage in hand. Where stderr is no terminal, each stage's name can be printed instead."""
    with progress_bar() as bar:
        task, seen = bar.add_task("Reading", total=None), set()

        def show(stage: str, done: int, total: int) -> None:
            if also_in_logs and stage not in seen and not bar.live.is_started:
                say(stage, stderr=True)
            seen.add(stage)
            bar.update(task, description=stage, completed=done, total=total)

        yield show
