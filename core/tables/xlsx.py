"""Writing a workbook. XlsxWriter makes all of it but the rows, for which it is too slow."""

import io
import re
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

from core.errors import InputError

SHEET_ROWS = 1_048_575
SHEET_CELL_LENGTH = 32_767

_SHEET = "xl/worksheets/sheet1.xml"
_CELLS_AT_ONCE = 100_000
# Excel spells the characters that XML cannot hold as _xHHHH_.
_UNPRINTABLE = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(n): f"_x{n:04X}_" for n in _UNPRINTABLE}


def write_workbook(frame: pl.DataFrame, destination: str | Path | IO[bytes]) -> None:
    lengths = frame.select(pl.col(pl.String).str.len_chars().max())
    if frame.height > SHEET_ROWS or any((c.item() or 0) > SHEET_CELL_LENGTH for c in lengths):
        raise InputError(
            f"A worksheet holds at most {SHEET_ROWS:,} rows, and {SHEET_CELL_LENGTH:,} characters "
            "in a cell. Choose another format for this table."
        )
    with (
        ZipFile(_with_headers(frame.columns)) as empty,
        ZipFile(destination, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for part in empty.namelist():
            if part != _SHEET:
                book.writestr(part, empty.read(part))
        width = max(frame.width, 1)
        extent = f'<dimension ref="{xl_range(0, 0, frame.height, width - 1)}"'
        text = re.sub(r'<dimension ref="[^"]*"', extent, empty.read(_SHEET).decode())
        start, closing, end = text.partition("</sheetData>")
        # Some spreadsheets refuse ZIP64, so only a sheet that may pass 2 GB gets it.
        with book.open(_SHEET, "w", force_zip64=_most_bytes(frame) > 2e9) as sheet:
            sheet.write(start.encode())
            step = 1 + _CELLS_AT_ONCE // width
            for first in range(0, frame.height, step):
                sheet.write(_rows(frame.slice(first, step), first + 2).encode())
            sheet.write((closing + end).encode())


def _with_headers(names: list[str]) -> IO[bytes]:
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, name in enumerate(names):
            sheet.set_column(column, column, min(max(len(name) + 2, 16), 50))
            sheet.write_string(0, column, name, bold)
    return file


def _most_bytes(frame: pl.DataFrame) -> float:
    return 7 * frame.estimated_size() + 100 * frame.height * frame.width


def _rows(frame: pl.DataFrame, first_number: int) -> str:
    number = pl.int_range(first_number, first_number + pl.len()).cast(pl.String)
    cells = [
        pl.format(f'<c r="{xl_col_to_name(place)}{{}}"{{}}</c>', number, _cell(pl.nth(place), kind))
        for place, kind in enumerate(frame.dtypes)
    ]
    row = pl.format('<row r="{}">{}</row>', number, pl.concat_str(cells, ignore_nulls=True))
    return frame.select(row.str.join()).item()


def _cell(value: pl.Expr, kind: pl.DataType) -> pl.Expr:
    """Null for a blank. No spreadsheet evaluates text, so it needs no apostrophe."""
    if kind.is_numeric():
        return pl.when(value.cast(pl.Float64).is_finite()).then(pl.format("><v>{}</v>", value))
    text = value.cast(pl.String).replace("", None)
    # An underscore that would begin such a spelling is itself spelt out.
    text = text.str.replace_all(r"_(x[0-9a-fA-F]{4})", "_x005F_${1}").str.replace_many(_ESCAPES)
    return pl.format(' t="inlineStr"><is><t xml:space="preserve">{}</t></is>', text)
