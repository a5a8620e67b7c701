"""Nearest neighbours by embedding. The search is exact, as only small tables are embedded."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from matching.encoding.meaning import as_matrix
from matching.encoding.records import Records

_NEIGHBOURS = 5
_ROWS_AT_ONCE = 1000


def nearest_by_meaning(records: Records, rows: np.ndarray, within: bool) -> Iterator[pl.DataFrame]:
    embedded, vectors = as_matrix(records.pieces["meaning"])
    source = records.ids["source"].to_numpy()[embedded]
    for target in np.unique(source):
        asking = np.flatnonzero(np.isin(embedded, rows) & (within | (source != target)))
        offered = np.flatnonzero(source == target)
        wanted = min(_NEIGHBOURS + within, len(offered))
        for start in range(0, len(asking), _ROWS_AT_ONCE):
            some = asking[start : start + _ROWS_AT_ONCE]
            best = np.argpartition(-vectors[some] @ vectors[offered].T, wanted - 1)[:, :wanted]
            found = {
                "left": embedded[some].repeat(wanted),
                "right": embedded[offered[best.ravel()]],
            }
            yield pl.DataFrame(found).cast(pl.Int32).filter(pl.col("left") != pl.col("right"))
