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
        from core.tables.xlsx import write_workbook

        write_workbook(frame, destination)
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
