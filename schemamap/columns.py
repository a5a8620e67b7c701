"""What the mapper sees of a table: headers, and at most six values a column."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from core.errors import InputError

SAMPLE_VALUES = 6
SAMPLE_ROWS = 2000
VALUE_LENGTH = 200
_BLANKS = ["", "null", "none", "nan", "nat", "<na>", "n/a", "na", "\\n", "-", "[]", "{}"]


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...] = ()
    description: str = ""


def as_text(table: Any) -> pl.DataFrame:
    """A polars or pandas dataframe, or a dict of lists, with text in every cell."""
    if not isinstance(table, pl.DataFrame):
        table = pl.DataFrame({str(name): _text(cells) for name, cells in table.items()})
    if not table.width:
        raise InputError("The table has no columns.")
    texts = [
        _text(cells).alias(cells.name) if cells.dtype.is_nested() else cells.cast(pl.String)
        for cells in table
    ]
    return pl.DataFrame(texts).fill_null("")


def _text(cells: Iterable[object]) -> pl.Series:
    return pl.Series(["" if cell is None else str(cell) for cell in cells], dtype=pl.String)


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
    columns = []
    for cells in frame:
        counts = filled(cells).to_frame("value").group_by("value", maintain_order=True).len()
        commonest = counts.sort("len", descending=True, maintain_order=True).head(SAMPLE_VALUES)
        description = (descriptions or {}).get(cells.name, "")
        columns.append(Column(cells.name, tuple(commonest["value"]), description))
    return columns
