"""Another instrument's contrast sensitivity by frequency: a row for each frequency, or a column for each."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ocubench.csf.areas import AULCSF_BAND
from ocubench.model.values import Json
from ocubench.tables import Row
from ocubench.tables.layout import fold

FREQUENCY = "frequency_cpd_1"
_FREQUENCY_RANGE = (0.1, 64.0)
_MOST_LOG_SENSITIVITY = 3.5
_SAME_FREQUENCY = 1.02
# `sensitivity` may be a logarithm or not: people call both that.
_SCALES = {
    "log_sensitivity": ("logsensitivity", "log10sensitivity", "logcs", "logcontrastsensitivity"),
    "linear_sensitivity": ("linearsensitivity",),
    "sensitivity": ("sensitivity", "contrastsensitivity", "cs"),
    "threshold": ("threshold", "contrastthreshold"),
}
_SCALE_OF = {name: scale for scale, names in _SCALES.items() for name in names}
_HEADING = re.compile(
    r"(\D*?(?:log10\D+?)?)(\d+(?:[._,]\d+)?)[\W_]*(cpd|c/deg|c/d|cycles/deg(?:ree)?)?\W*", re.IGNORECASE
)
_COLUMN = re.compile(rf"({'|'.join(_SCALES)})_([\d_]+)_cpd")
_NUMBER_ALONE = "number_"  # Begins the column of a heading such as 1.5, which may or may not be a frequency.

Curve = dict[float, float]  # Log sensitivity by cycles/degree.


class _Point(NamedTuple):
    row: Row
    column: str
    scale: str
    frequency: float
    value: float


def column_of(heading: str) -> str | None:
    """For headings such as `logCS`, `CS 1.5`, `3 cpd` or `log_sensitivity_0_5_cpd`."""
    if scale := _SCALE_OF.get(fold(heading)):
        return scale
    if not (found := _HEADING.fullmatch(heading.strip())):
        return None
    name, frequency = fold(found[1]).removesuffix("at"), float(re.sub("[_,]", ".", found[2]))
    scale = "sensitivity" if name in ("", "sf", "cpd", "csf") else _SCALE_OF.get(name)
    if scale is None or not _FREQUENCY_RANGE[0] <= frequency <= _FREQUENCY_RANGE[1]:
        return None
    return f"{'' if name or found[3] else _NUMBER_ALONE}{scale}_{frequency:g}_cpd".replace(".", "_")


def curve_columns(columns: Sequence[str], has_other_results: bool) -> list[str]:
    """Those that hold curves. Beside other results, headings such as 1, 2 and 3 are more likely repeats."""
    optional = "" if has_other_results else _NUMBER_ALONE
    wide = [name for name in columns if _COLUMN.fullmatch(name.removeprefix(optional))]
    scale = next((name for name in _SCALES if name in columns), None)
    return wide or ([FREQUENCY, scale] if scale and FREQUENCY in columns else [])


def with_curves(
    read_rows: Callable[[], Iterator[Row]], columns: Sequence[str], run_of: Callable[[Row], str], notes: list[str]
) -> Iterator[tuple[Row, Curve]]:
    """Each result's first row, with its curve. `run_of` tells which rows belong together."""
    if not columns:
        yield from ((row, {}) for row in read_rows())
        return
    is_log = _is_log((point for row in read_rows() for point in _points(row, columns)), notes)
    found: dict[str | int, tuple[Row, Curve]] = {}
    for number, row in enumerate(read_rows()):
        points = _points(row, columns)
        _, curve = found.setdefault(run_of(row) if FREQUENCY in columns and points else number, (row, {}))
        for point in points:
            if point.frequency in curve:
                raise row.error(
                    f"{point.frequency:g} cycles/degree comes twice for this eye. Name the column that tells the "
                    "repeats apart, as in --column 'Session=run'."
                )
            curve[point.frequency] = _log_sensitivity(point, is_log)
    yield from found.values()


def _points(row: Row, columns: Sequence[str]) -> list[_Point]:
    points = []
    for column in (name for name in columns if name != FREQUENCY):
        if column.startswith("threshold") and row.cell(column).endswith("%"):
            raise row.error(
                f"{row.heading(column)} {row.cell(column)!r} is a percentage. "
                "Write a contrast from 0 to 1, such as 0.02 for 2%."
            )
        if (value := row.optional_number(column)) is not None:
            value = row.fraction(column) if column.startswith("threshold") else value
            wide = _COLUMN.search(column)
            frequency = float(wide[2].replace("_", ".")) if wide else row.number(FREQUENCY)
            points.append(_Point(row, column, wide[1] if wide else column, frequency, value))
    return points


def _is_log(points: Iterable[_Point], notes: list[str]) -> bool:
    """No eye has a log sensitivity above 3.5, and nearly every eye has a sensitivity above that somewhere."""
    # A code for a missing value counts once, however often it comes.
    distinct = {point.value: point for point in points if point.scale == "sensitivity"}
    if not distinct:
        return True
    highest = distinct[max(distinct)]
    if highest.value <= 1:
        raise highest.row.error(
            f"{highest.row.heading(highest.column)} is never above 1, so it may be a threshold or a logarithm. "
            "Say which, as in --column 'HEADING=threshold' or 'HEADING=log_sensitivity_3_cpd'."
        )
    high = [point for value, point in distinct.items() if value > _MOST_LOG_SENSITIVITY]
    if high and 2 * len(high) <= sum(value > 0 for value in distinct):
        raise high[0].row.error(
            f"{high[0].row.heading(high[0].column)} {high[0].value:g} is no log sensitivity, though the other cells "
            "seem to be. Correct it, or leave it empty. If they are all 1/contrast, say so, as in "
            "--column 'HEADING=linear_sensitivity' or 'HEADING=linear_sensitivity_3_cpd'."
        )
    is_log = not high
    notes.append(
        f"The sensitivities reach {highest.value:g}, so they were read as {'log10' if is_log else '1/contrast'}."
    )
    return is_log


def _log_sensitivity(point: _Point, is_log: bool) -> float:
    row, value = point.row, point.value
    if not _FREQUENCY_RANGE[0] <= point.frequency <= _FREQUENCY_RANGE[1]:
        raise row.error(
            f"a frequency of {point.frequency:g} is not possible. Give it in cycles/degree, from 0.1 to 64."
        )
    if point.scale == "threshold":
        found = -math.log10(value) if 0 < value <= 1 else math.inf
    elif point.scale == "linear_sensitivity" or (point.scale == "sensitivity" and not is_log):
        found = math.log10(value) if value > 0 else 0.0 if value == 0 else math.inf  # 0 is "not seen".
    else:
        found = value
    if abs(found) > _MOST_LOG_SENSITIVITY:
        raise row.error(
            f"{row.heading(point.column)} {value:g} is a {point.scale.replace('_', ' ')} that no eye has. Correct it. "
            "A threshold is a contrast from 0 to 1."
        )
    return found


def curve_fields(curve: Curve, has_area: bool) -> dict[str, Json]:
    """For a contrast result. An AULCSF that the instrument did not give is computed, but never extrapolated."""
    frequencies, (low, high) = sorted(curve), AULCSF_BAND
    fields: dict[str, Json] = {
        "log_sensitivity": {f"{frequency:g}": curve[frequency] for frequency in frequencies},
        "tested_frequencies": [frequencies[0], frequencies[-1]],
    }
    if has_area:
        return fields
    if len(curve) < 3 or frequencies[0] > low * _SAME_FREQUENCY or frequencies[-1] < high / _SAME_FREQUENCY:
        covered = f"{len(curve)} frequencies from {frequencies[0]:g} to {frequencies[-1]:g} cycles/degree"
        reason = f"The curve is kept, but has no AULCSF: that needs {low:g} to {high:g}, and it has {covered}."
        return fields | {"reliable": False, "reason": reason}
    log_frequencies = np.linspace(math.log10(low), math.log10(high), 1001)
    line = np.interp(log_frequencies, np.log10(frequencies), [curve[frequency] for frequency in frequencies])
    return fields | {"aulcsf": float(np.trapezoid(np.maximum(line, 0), log_frequencies)), "reliable": True}
