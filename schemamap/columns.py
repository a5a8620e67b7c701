"""What the mapper sees of a table: headers, and at most six values a column."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from core.tables import find_column

SAMPLE_VALUES = 6
SAMPLE_ROWS = 2000
VALUE_LENGTH = 200
_BLANKS = ["", "null", "none", "nan", "nat", "<na>", "n/a", "na", "\\n", "-", "[]", "{}"]


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...] = ()
    description: str = ""


def filled(cells: pl.Series) -> pl.Series:
    """Cells from all over a column that hold a value, however sparse the column is."""
    cells = cells.filter(cells != "")
    cells = cells.gather_every(1 + len(cells) // SAMPLE_ROWS)
    cells = cells.str.strip_chars().str.slice(0, VALUE_LENGTH)
    return cells.filter(~cells.str.to_lowercase().is_in(_BLANKS))


def sample_columns(
    frame: pl.DataFrame, descriptions: Mapping[str, str] | None = None
) -> list[Column]:
    """Each column with its commonest values."""
    names, columns = frame.columns, []
    described = {find_column(names, n): text.strip() for n, text in (descriptions or {}).items()}
    for cells in frame:
        counts = filled(cells).to_frame("value").group_by("value", maintain_order=True).len()
        commonest = counts.sort("len", descending=True, maintain_order=True).head(SAMPLE_VALUES)
        columns.append(Column(cells.name, tuple(commonest["value"]), described.get(cells.name, "")))
    return columns
