"""Writes runs or trials as a CSV file, whole or not at all."""

import codecs
import csv
import os
from pathlib import Path
from types import SimpleNamespace

from ocubench.definitions import run_tests
from ocubench.errors import OcubenchError, UsageError
from ocubench.files import written_whole
from ocubench.model.values import Json, to_json
from ocubench.store import Store
from ocubench.store.database import is_database
from ocubench.store.exchange.columns import Columns, subject_check
from ocubench.store.exchange.origins import Origins
from ocubench.tables.formulas import guard

# Renders cells as text, so that a run's cells are quoted once and not again for each of its trials.
_render = csv.writer(SimpleNamespace(write=str), lineterminator="\r\n").writerow


def export_csv(
    store: Store, path: str | os.PathLike[str], *, trials: bool = False, overwrite: bool = False, **filters: Json
) -> int:
    """One row a run, or a trial; `filters` are those of `Store.runs`. Returns the number of runs."""
    path = Path(path)
    target = path.resolve()
    if path.suffix.lower() != ".csv":
        raise UsageError(f"Exports are CSV files, and {path} does not end in .csv. Give a name such as runs.csv.")
    if target.exists() and (not target.is_file() or target == store.path.resolve() or is_database(target)):
        raise OcubenchError(f"{path} is a store or a folder, which an export never replaces. Name another file.")
    with written_whole(path, overwrite) as binary, store.transaction(write=False) as connection:
        # Without the byte-order mark, Excel garbles accents.
        file = codecs.getwriter("utf-8-sig")(binary)
        wider = [test.name for test in run_tests() if test.result_type.extra_columns]
        tests = [{**filters, "test": name} for name in wider if filters.get("test") in (None, name)]
        columns = Columns(run for chosen in tests for run in store.each_run(with_trials=False, **chosen))
        trial_columns, origins, count = list(columns.of_trials) if trials else [], Origins(connection), 0
        file.write(_render([*columns.of_runs, *trial_columns, "details", "subject_check"]))
        for run in store.each_run(with_trials=trials, **filters):
            count += 1
            start = _render([_spelt(cell) for cell in columns.run_cells(run)]).removesuffix("\r\n")
            details = guard(to_json(columns.details(run, origins.of(run))))
            check = subject_check(run.id, run.header.subject)
            for cells in columns.trial_cells(run) if run.has_trials else [(None,) * len(trial_columns)]:
                file.write(f"{start},{_render([*map(_spelt, cells), details, check])}")
                details = ""
    return count


def _spelt(cell: Json) -> Json:
    if isinstance(cell, str):
        return guard(cell)
    return str(cell).lower() if isinstance(cell, bool) else cell
