"""Cuts the pairs of a finished run down to a neighbourhood."""

import numpy as np
import polars as pl

from matching.search.candidates import ordered


def touching(pairs: pl.DataFrame, rows: np.ndarray, records: int) -> pl.DataFrame:
    wanted = np.zeros(records, bool)
    wanted[rows] = True
    return pairs[
        np.flatnonzero(wanted[pairs["left"].to_numpy()] | wanted[pairs["right"].to_numpy()])
    ]


def renumbered(pairs: pl.DataFrame, rows: np.ndarray) -> pl.DataFrame:
    """For records that were cut down to `rows`, which are sorted. Other pairs are dropped."""
    places = np.full(
        max(rows.max(initial=0), pairs["right"].to_numpy().max(initial=0)) + 1, -1, np.int32
    )
    places[rows] = np.arange(len(rows))
    moved = pairs.with_columns(
        left=places[pairs["left"].to_numpy()], right=places[pairs["right"].to_numpy()]
    )
    return moved.filter(pl.col("left") >= 0, pl.col("right") >= 0).with_columns(ordered())
