"""A finished analysis, which can be drawn, saved and given as JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from ocubench.analysis.data import LabelledTables, Tables, write_csv
from ocubench.analysis.parallel import Progress, no_progress
from ocubench.definitions import definition_of
from ocubench.errors import one_of
from ocubench.files import written_whole
from ocubench.model.run import RunHeader

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "pdf", "svg")


class AnalysisResult(LabelledTables):
    @classmethod
    def of(cls, name: str, title: str, tables: Tables, example: RunHeader, about: str, **more: Any) -> Self:
        """`example` is the header of any run that was analysed."""
        labels: dict[str, Any] = {"measure": definition_of(example.test).measure.label, "simulated": example.simulated}
        return cls(**vars(tables), name=name, title=title, about=about, **labels | more)

    def figure(self) -> "Figure":
        from ocubench.analysis import figures  # Matplotlib takes 0.3 s and 30 MB, and many commands draw nothing.

        return figures.draw(self)

    def save(self, folder: str | Path, format: str = "png") -> None:
        """Writes NAME.png (or pdf, or svg), NAME.csv, NAME.txt with what was analysed, and NAME-DETAIL.csv."""
        format = one_of(format, "format for figures", FORMATS)
        folder = Path(folder)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        others = {f"-{name}": frame for name, frame in (self.details | self.side_tables).items()}
        for suffix, frame in {"": self.table, **others}.items():
            write_csv(frame.assign(simulated=self.simulated), folder / f"{self.name}{suffix}.csv")
        left_out = [f"Left out, {reason}: {count}" for reason, count in self.left_out.items()]
        text = "\n".join([self.title, self.about, *self.notes, *left_out, ""])
        with written_whole(folder / f"{self.name}.txt", overwrite=True) as file:
            file.write(text.encode())
        with written_whole(folder / f"{self.name}.{format}", overwrite=True) as file:
            self.figure().savefig(file, format=format)

    def as_dict(self) -> dict[str, Any]:
        described = {"name": self.name, "title": self.title, "about": self.about, "simulated": self.simulated}
        tables = {name: records(frame) for name, frame in {"table": self.table, **self.side_tables}.items()}
        return self.headline | described | {"notes": self.notes, **tables, "left_out": dict(self.left_out)}


def save_all(
    results: Mapping[str, AnalysisResult], folder: str | Path, progress: Progress = no_progress, format: str = "png"
) -> None:
    for done, result in enumerate(results.values(), 1):
        result.save(folder, format)
        progress("Drawing", done, len(results))


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """As JSON values; a gap is None."""
    return json.loads(frame.to_json(orient="records", double_precision=15))
