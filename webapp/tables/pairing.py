"""Which stored record each row of a new file is, so that the record keeps its decisions."""

from collections.abc import Sequence

import polars as pl

from webapp.tables import cells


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
    if _is_renumbered(old, new, key_columns, by_key) or _restarts(old, new, key_columns, by_key):
        return _pair_equal(old, new, [c for c in old.columns if c not in key_columns]), False
    return pl.concat([equal, by_key]), True


def _is_renumbered(
    old: pl.DataFrame, new: pl.DataFrame, key_columns: Sequence[str], changed: pl.DataFrame
) -> bool:
    """An export that numbers its rows afresh would pin decisions on the wrong records.

    It shows when the rows that the key calls changed turn up intact under other numbers.
    """
    others = [column for column in old.columns if column not in key_columns]
    if changed.height < 2 or not others or len(key_columns) > 1:
        return False
    if not new[key_columns[0]].str.contains(r"^\D*\d*$").all():
        return False
    before, after = cells.pack(old, others), cells.pack(new, others)
    # Only a row that is one of a kind can be said to have moved.
    intact = before.is_unique() & before.is_in(after.filter(after.is_unique()).implode())
    return intact[changed["old"]].sum() > changed.height / 4


def _restarts(
    old: pl.DataFrame, new: pl.DataFrame, key_columns: Sequence[str], changed: pl.DataFrame
) -> bool:
    """Next month's file may count other people from 1, and would overwrite this month's.

    It shows when the rows under the same numbers share nothing that tells rows apart.
    """
    numbers = new[key_columns[0]].str.strip_chars().cast(pl.Int64, strict=False)
    from_the_start = numbers.is_between(0, new.height).fill_null(False).all()
    if len(key_columns) > 1 or not from_the_start:
        return False
    if changed.height < max(2, min(old.height, new.height) / 2):
        return False
    telling = [c for c in old.columns if c not in key_columns and old[c].n_unique() > len(old) / 2]
    # New prices and stock for every row, with no names beside them, are an honest update.
    if len(telling) < 2 or not any(old[c].str.contains(r"\pL{3}").any() for c in telling):
        return False
    before, after = (
        frame[changed[side]].select(pl.col(telling).str.to_lowercase().str.strip_chars())
        for side, frame in (("old", old), ("new", new))
    )
    kept = pl.any_horizontal((before[c] == after[c]) & (before[c] != "") for c in telling)
    return pl.select(kept.mean()).item() < 0.25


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
