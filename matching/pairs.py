"""Frames of pairs of rows, the lesser on the left.

As one number each, pairs sort and match several times faster than as two columns.
"""

import numpy as np
import polars as pl

PAIR = ["left", "right"]


def ordered() -> pl.Expr:
    """`left` and `right`, the lesser first."""
    lesser, greater = pl.min_horizontal(PAIR), pl.max_horizontal(PAIR)
    return pl.struct(left=lesser, right=greater).struct.unnest()


def codes(pairs: pl.DataFrame) -> pl.Series:
    return pairs["left"].cast(pl.Int64) * (1 << 32) + pairs["right"]


def from_codes(numbers: np.ndarray | pl.Series) -> pl.DataFrame:
    left, right = np.divmod(np.asarray(numbers), 1 << 32)
    return pl.DataFrame({"left": left, "right": right}).cast(pl.Int32)


def picked(pairs: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """The rows of `pairs` that `wanted` names, in its order."""
    found = pairs.filter(codes(pairs).is_in(codes(wanted).implode()))
    return wanted.select(PAIR).join(found, on=PAIR, maintain_order="left")


def lacking(pairs: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """Those of `wanted` that are not among `pairs`: sorted, and each once."""
    have, want = codes(pairs), codes(wanted)
    return from_codes(np.setdiff1d(want, have.filter(have.is_in(want.implode()))))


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
    return moved.filter(pl.col("left") >= 0, pl.col("right") >= 0)
