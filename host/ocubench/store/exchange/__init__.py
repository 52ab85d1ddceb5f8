"""Moves runs in and out of a store. Whatever comes in is first opened as a store of its own, and then merged."""

import os
from pathlib import Path

from ocubench.errors import UsageError
from ocubench.store import Store
from ocubench.store.database import is_database
from ocubench.store.exchange.file_columns import Hints
from ocubench.store.exchange.merge_report import MergeReport
from ocubench.store.exchange.merging import merge, merge_all
from ocubench.store.exchange.staging import StagedFile, stage
from ocubench.store.exchange.writing import export_csv
from ocubench.tables import Spelling

__all__ = ["Hints", "MergeReport", "StagedFile", "export_csv", "merge", "merge_all", "open_data"]


def open_data(
    path: str | os.PathLike[str] | None = None, spelling: Spelling | None = None, hints: Hints | None = None
) -> Store:
    """A store (None: the default one), a CSV file or a workbook, to read as a Store. The file is not changed."""
    if path is None or is_database(Path(path)):
        if hints and hints != Hints():
            raise UsageError(f"{path} is a store, which describes itself. Leave out the options for tables.")
        return Store(path, readonly=True)
    return stage(Path(path), spelling, hints or Hints())
