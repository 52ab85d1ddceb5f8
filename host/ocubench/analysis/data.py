"""What an analysis is given, and the tables that it gives back."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ocubench import straylight
from ocubench.errors import UsageError
from ocubench.files import written_whole
from ocubench.model.values import Json
from ocubench.tables.formulas import guard


@dataclass(frozen=True)
class Criteria:
    """Limits and effects are in log units. `examples` are subjects to draw; `seed` fixes the resampling."""

    esd_limit: float = straylight.ESD_LIMIT
    sd_limit: float = 0.1
    power: float = 0.95
    alpha: float = 0.05
    effects: Sequence[float] = (0.2, 0.1, 0.05)
    examples: Sequence[str] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        if not all(0 < limit < math.inf for limit in (self.esd_limit, self.sd_limit)):
            raise UsageError("A limit must be above 0. Give it in log units, such as 0.1.")
        if not (1e-6 <= self.alpha <= 0.25 and 0.5 <= self.power <= 0.9999):
            raise UsageError("Power runs from 0.5 to 0.9999 and alpha from 0.000001 to 0.25. Give fractions, as 0.95.")
        if not (self.effects and all(0.001 <= abs(effect) <= 5 for effect in self.effects)):
            raise UsageError("An effect must be from 0.001 to 5 log units. Give the smallest change that matters.")


@dataclass(frozen=True)
class Tables:
    """`details` hold every point of the figure. `side_tables` are printed too, and `headline` leads the JSON."""

    table: pd.DataFrame
    left_out: Counter[str]
    notes: Sequence[str] = ()
    details: dict[str, pd.DataFrame] = field(default_factory=dict)
    side_tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    headline: dict[str, Json] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class LabelledTables(Tables):
    """All that a figure needs. `name` is the analysis's, `about` describes the runs, and `measure` labels an axis."""

    name: str
    title: str
    about: str
    measure: str
    simulated: bool
    criteria: Criteria = field(default_factory=Criteria)


def map_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    """A copy with `change` applied to every text cell."""
    texts = [name for name, kind in frame.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]
    changed = {name: {text: change(text) for text in frame[name].dropna().unique()} for name in texts}
    return frame.assign(**{name: frame[name].map(changes) for name, changes in changed.items()})


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """For a spreadsheet, in which users' text must not run as a formula."""
    with written_whole(path, overwrite=True) as file:
        file.write(map_text(frame, guard).to_csv(index=False, float_format="{:.6g}".format).encode("utf-8-sig"))
