"""Writing tables, so that no cell's text can run as a spreadsheet formula."""

from pathlib import Path
from typing import IO

import polars as pl

from core.errors import InputError
from core.tables.headers import distinct_names

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
}
SHEET_ROWS = 1_048_575
SHEET_CELL_LENGTH = 32_767

_FORMULA = r"\s*[-=+@＝＋－＠]"  # noqa: RUF001 (spreadsheets accept the full-width signs too)
# Signed numbers, amounts, coordinates and phone numbers can name no function and no cell.
_HARMLESS = (
    r"(?i)^\s*[-+][-+\d\s().,;/'%\p{Sc}\p{Pd}]*"
    r"(?:\d(?:e[-+]?\d+|[ ,]*(?:x|ext\.?|extension|#) ?\d+)|\d ?[a-z°]{1,3}|\d \(\pL+\))?\s*$"
)


def write_table(
    frame: pl.DataFrame, destination: str | Path | IO[bytes], format: str = "csv"
) -> None:
    if format == "csv":
        names = pl.DataFrame({"name": frame.columns}).select(_guarded(pl.col("name")))["name"]
        # Left as "", a blank would be written as a pair of quotes.
        frame = frame.with_columns(_guarded(pl.col(pl.String)).replace("", None))
        frame.columns = distinct_names(names)
        frame.write_csv(destination, check_extension=False)
    elif format == "xlsx":
        _write_workbook(frame, destination)
    elif format == "jsonl":
        frame.write_ndjson(destination)
    elif format == "parquet":
        frame.write_parquet(destination)
    else:
        raise InputError(f"The format must be one of {', '.join(MEDIA_TYPES)}.")


def _guarded(cells: pl.Expr) -> pl.Expr:
    risky = cells.str.contains(f"^{_FORMULA}") & ~cells.str.contains(_HARMLESS)
    return pl.when(risky).then(cells.str.replace("^", "'")).otherwise(cells)


def unguarded(cells: pl.Expr) -> pl.Expr:
    """Take off the apostrophe that a written CSV file has before text that looks like a formula."""
    return cells.str.replace(f"^'({_FORMULA})", "${1}")


def _write_workbook(frame: pl.DataFrame, destination: str | Path | IO[bytes]) -> None:
    import xlsxwriter

    lengths = frame.select(pl.col(pl.String).str.len_chars().max())
    if frame.height > SHEET_ROWS or any((c.item() or 0) > SHEET_CELL_LENGTH for c in lengths):
        raise InputError(
            f"A worksheet holds at most {SHEET_ROWS:,} rows, and {SHEET_CELL_LENGTH:,} characters "
            "in a cell. Choose another format for this table."
        )
    settings = {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}
    with xlsxwriter.Workbook(destination, settings) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, name in enumerate(frame.columns):
            sheet.set_column(column, column, min(max(len(name) + 2, 16), 50))
            sheet.write_string(0, column, name, bold)
        # Text is written as text, which no spreadsheet evaluates, so it needs no apostrophe.
        frame = frame.with_columns((~pl.selectors.numeric()).cast(pl.String))
        writers = [
            sheet.write_number if t.is_numeric() else sheet.write_string for t in frame.dtypes
        ]
        for row, cells in enumerate(frame.iter_rows(), 1):
            for column, cell in enumerate(cells):
                if cell is not None and cell != "":
                    writers[column](row, column, cell)
