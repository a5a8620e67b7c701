"""Tables that a program hands over, as the reader would have given them."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables.headers import distinct_names

Tabular = Any  # a polars or pandas dataframe, or a dict of lists
_MISSING = ("None", "nan", "NaT", "<NA>")  # how Python and pandas print an absent value


def as_text(table: Tabular) -> pl.DataFrame:
    if not isinstance(table, pl.DataFrame):
        table = pl.DataFrame({str(name): _text(cells) for name, cells in table.items()})
    if not table.width:
        raise InputError("The table has no columns.")
    named = map(pl.Series.alias, table, distinct_names(table.columns))
    return pl.DataFrame(
        [
            _text(cells.to_list()).alias(cells.name)
            if cells.dtype.is_nested()
            else cells.cast(pl.String)
            for cells in named
        ]
    ).fill_null("")


def _text(cells: Iterable[object]) -> pl.Series:
    texts = (
        "" if not isinstance(cell, str) and str(cell) in _MISSING else str(cell) for cell in cells
    )
    return pl.Series(list(texts), dtype=pl.String)
