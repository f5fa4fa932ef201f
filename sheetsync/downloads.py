"""Reads a downloaded .csv or .xlsx into rows of cells."""

import csv
import io
import itertools
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from sheetsync import limits
from sheetsync.errors import Problem
from sheetsync.files import read_bytes, read_text
from sheetsync.responses import Grid

# A small .xlsx can unpack to far more than any real one holds.
_UNPACKED_BYTES = 10 * limits.FILE_BYTES


def grids(path: Path) -> list[Grid]:
    """Each table that the file may hold: one for a text file, and one a tab for a workbook."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _tabs(path)
    if suffix in (".xls", ".ods", ".zip", ".numbers", ".pdf"):
        raise Problem(f"{path} is a {suffix} file. Give the responses as .csv or .xlsx.")
    text = read_text(path, limits.FILE_BYTES)
    if "\0" in text:
        raise Problem(f"{path} is not UTF-8 text. Save it again as .xlsx or, in Excel, as “CSV UTF-8”.")
    # The header names Action, so its line shows which separator the file uses.
    top = [line for line in text[:200_000].splitlines() if "action" in line.casefold()][:5]
    separators = sorted(",;\t|", key=lambda each: -max((line.count(each) for line in top), default=0))
    return [_table(path, text, separators[0])]


def _table(path: Path, text: str, separator: str) -> Grid:
    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        return _limited(path, reader)
    except csv.Error as error:
        raise Problem(f"{path}, line {reader.line_num}: a quotation mark is not paired ({error}).") from None


def _tabs(path: Path) -> list[Grid]:
    import openpyxl

    content = io.BytesIO(read_bytes(path, limits.FILE_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > _UNPACKED_BYTES:
            raise Problem(f"{path} unpacks to more than the limit of {_UNPACKED_BYTES:,} bytes.")
        book = openpyxl.load_workbook(content, read_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        return [_limited(path, sheet.iter_rows(values_only=True)) for sheet in book.worksheets]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise Problem(f"{path} is not an .xlsx workbook that can be read ({error}).") from None


def _limited(path: Path, rows: Iterable[Sequence[object]]) -> Grid:
    grid = [row[: limits.FILE_COLUMNS] for row in itertools.islice(rows, limits.FILE_ROWS + 1)]
    if len(grid) > limits.FILE_ROWS:
        raise Problem(f"{path} has more than the limit of {limits.FILE_ROWS:,} rows.")
    return grid
