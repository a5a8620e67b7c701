"""Which stored record each row of a new file is, so that the record keeps its decisions."""

from collections.abc import Sequence

import polars as pl

from webapp.tables import cells

FEWEST_TO_JUDGE_A_KEY = 5


def key_of(frame: pl.DataFrame, key_columns: Sequence[str]) -> pl.Series:
    """Each row's key as one text, or null where the key is blank."""
    parts = [pl.col(column).str.strip_chars() for column in key_columns]
    filled = pl.any_horizontal(part != "" for part in parts)
    return frame.select(pl.when(filled).then(pl.concat_str(parts, separator="\x1f"))).to_series()


def count_repeated_keys(frame: pl.DataFrame, key_columns: Sequence[str]) -> int:
    if not key_columns:
        return 0
    keys = key_of(frame, key_columns).drop_nulls()
    return len(keys) - keys.n_unique()


def pair_rows(
    old: pl.DataFrame, new: pl.DataFrame, key_columns: Sequence[str]
) -> tuple[pl.DataFrame, bool]:
    """Pairs of row numbers, `old` and `new`, and whether the key could be trusted.

    The frames have the same columns. Equal rows pair first, in order. Of the rest, those pair
    whose key is in one row on each side: a repeated key does not say which row is which.
    """
    equal = _pair_equal(old, new, old.columns)
    if not key_columns:
        return equal, False
    unpaired = [
        _numbered(key_of(frame, key_columns), side)
        .join(equal, on=side, how="anti")
        .filter(pl.col("value").is_unique())
        for side, frame in (("old", old), ("new", new))
    ]
    by_key = unpaired[0].join(unpaired[1], on="value").drop("value")
    others = [column for column in old.columns if column not in key_columns]
    strangers = _count_strangers(old[by_key["old"]], new[by_key["new"]], others)
    if strangers >= max(FEWEST_TO_JUDGE_A_KEY, (equal.height + by_key.height) / 10):
        # An export that numbers its rows afresh would pin decisions on the wrong records.
        by_content = _pair_equal(old, new, others)
        if by_content.height - equal.height > strangers / 2:
            return by_content, False
    return pl.concat([equal, by_key]), True


def _numbered(values: pl.Series, side: str) -> pl.DataFrame:
    return values.to_frame("value").with_row_index(side)


def _pair_equal(old: pl.DataFrame, new: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    left, right = (
        _numbered(cells.pack(frame, columns), side).with_columns(
            copy=pl.int_range(pl.len()).over("value")
        )
        for side, frame in (("old", old), ("new", new))
    )
    return left.join(right, on=["value", "copy"]).select("old", "new")


def _count_strangers(old: pl.DataFrame, new: pl.DataFrame, columns: Sequence[str]) -> int:
    """How many of the paired rows differ in at least half of their filled cells."""
    if not columns:
        return 0
    differing = pl.DataFrame([old[c] != new[c] for c in columns]).sum_horizontal()
    filled = pl.DataFrame([(old[c] != "") | (new[c] != "") for c in columns]).sum_horizontal()
    return int(((differing > 0) & (differing * 2 >= filled)).sum())
