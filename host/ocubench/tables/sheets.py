"""Opens a workbook. An .xlsx file is streamed, and only the sheet that is needed is read whole."""

import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError
from zlib import error as ZlibError

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from python_calamine import CalamineError, CalamineWorkbook

from ocubench.errors import OcubenchError
from ocubench.tables.layout import MAX_TITLE_LINES
from ocubench.tables.row import NO_STORED_VALUE

MAX_UNPACKED_BYTES = 100 * 2**20  # Of one sheet, or of the workbook's texts. About 300,000 rows of 8 cells.
MAX_OTHER_FORMAT_BYTES = 20 * 2**20  # Their reader holds all the sheets at once.
MAX_CELLS = 10_000_000  # Empty ones between others count too.
_MALFORMED = (CalamineError, zipfile.BadZipFile, ZlibError, ParseError, LookupError, ValueError, TypeError, EOFError)


class Formatted(NamedTuple):
    number: float
    code: str  # Such as 000.


Cell = str | int | float | bool | date | datetime | time | timedelta | Formatted


@dataclass
class Sheet:
    rows: list[list[Cell]] = field(default_factory=list)  # A merged cell's value stands in all that it covers.
    hidden_rows: list[int] = field(default_factory=list)  # From 1.
    hidden_columns: list[int] = field(default_factory=list)  # From 0.
    has_formats: bool = True
    day_of: Callable[[float], datetime] = from_excel

    def merge(self, first: tuple[int, int], last: tuple[int, int]) -> None:
        """Rows and columns count from 0. Nothing is added beyond the last cell that holds something."""
        (top, left), width = first, max(map(len, self.rows[: MAX_TITLE_LINES + 1]), default=0)
        if top < len(self.rows) and left < len(self.rows[top]):
            value, right = self.rows[top][left], min(last[1] + 1, max(width, left + 1))
            for cells in self.rows[top : last[0] + 1]:
                cells += [""] * (right - len(cells))
                cells[left:right] = [value] * (right - left)


@contextmanager
def opened(path: Path) -> Iterator["Book"]:
    kind = _OpenXml if path.suffix.lower() in (".xlsx", ".xlsm") else _OtherFormat
    try:
        # openpyxl warns of each feature that it would lose in saving.
        with warnings.catch_warnings(action="ignore"), closing((book := kind(path)).file):
            yield book
    except OcubenchError:
        raise
    except (*_MALFORMED, OSError) as error:
        raise OcubenchError(
            f"{path} is not a workbook that can be read ({error}). Save it again, or as CSV."
        ) from error


def _too_large(path: Path, limit: str) -> OcubenchError:
    return OcubenchError(f"{path} is too large a workbook: the limit is {limit}. Save its sheet as CSV.")


class _Parser(WorkSheetParser):
    """openpyxl's streaming sheets hide what its parser finds: merged cells, hidden rows, and a formula's value."""

    def parse_cell(self, element: Element) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = NO_STORED_VALUE
        return cell


class _OpenXml:
    def __init__(self, path: Path) -> None:
        self._path = path
        with zipfile.ZipFile(path) as archive:
            self._sizes = {part.filename: part.file_size for part in archive.infolist()}
        for part in self._sizes:
            if part.endswith(".xml") and "/worksheets/" not in part and "pivotCache" not in part:
                self._require_small(part)
        self.file = openpyxl.load_workbook(path, read_only=True, keep_links=False)
        self.sheet_names = [sheet.title for sheet in self.file.worksheets]

    def _require_small(self, part: str) -> None:
        if self._sizes[part] > MAX_UNPACKED_BYTES:
            raise _too_large(self._path, f"{MAX_UNPACKED_BYTES >> 20} MB for a sheet once it is unpacked")

    def sheet(self, name: str, last_row: int | None = None) -> Sheet:
        book, source, count = self.file, self.file[name], 0
        if last_row is None:
            self._require_small(source._worksheet_path)
        sheet = Sheet(day_of=partial(from_excel, epoch=book.epoch))
        with source._get_source() as xml:
            parser = _Parser(xml, source._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
            for line, found in parser.parse():
                if last_row and line > last_row:
                    return sheet
                if parser.row_dimensions.pop(str(line), {}).get("hidden") in ("1", "true"):
                    sheet.hidden_rows.append(line)
                filled = [cell for cell in found if cell["value"] is not None and str(cell["value"]).strip()]
                cells: list[Cell] = [""] * max((cell["column"] for cell in filled), default=0)
                for cell in filled:
                    cells[cell["column"] - 1] = _value(ReadOnlyCell(source, **cell))
                sheet.rows += [[] for _ in range(line - 1 - len(sheet.rows))] + [cells]
                if (count := count + len(cells)) > MAX_CELLS:
                    raise _too_large(self._path, f"{MAX_CELLS:,} cells")
        for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
            sheet.merge((area.min_row - 1, area.min_col - 1), (area.max_row - 1, area.max_col - 1))
        for span in parser.column_dimensions.values():
            if span.get("hidden") in ("1", "true"):
                sheet.hidden_columns += range(int(span["min"]) - 1, int(span["max"]))
        return sheet


def _value(cell: ReadOnlyCell) -> Cell:
    if type(cell.value) in (int, float) and cell.has_style and "0" in cell.number_format:
        return Formatted(cell.value, cell.number_format)
    return cell.value


class _OtherFormat:
    def __init__(self, path: Path) -> None:
        size = path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
        if size > MAX_OTHER_FORMAT_BYTES:
            raise _too_large(path, f"{MAX_OTHER_FORMAT_BYTES >> 20} MB, unpacked, for one that is not .xlsx")
        self.file = CalamineWorkbook.from_path(path)
        self._has_merged_cells, self.sheet_names = path.suffix.lower() != ".ods", self.file.sheet_names

    def sheet(self, name: str, last_row: int | None = None) -> Sheet:
        found = self.file.get_sheet_by_name(name, load_merged_cells=self._has_merged_cells)
        rows = found.to_python(skip_empty_area=False, nrows=last_row, preserve_errors=True)
        sheet = Sheet([[getattr(cell, "value", cell) for cell in row] for row in rows], has_formats=False)  # type: ignore[arg-type]
        for first, last in found.merged_cell_ranges if self._has_merged_cells else ():
            sheet.merge(first, last)
        return sheet


Book = _OpenXml | _OtherFormat
