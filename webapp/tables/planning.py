"""What importing a table into a source would change. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables import find_column, limits
from webapp.tables import cells
from webapp.tables.bulk import select_frame
from webapp.tables.models import Change, Mode, Source
from webapp.tables.pairing import count_repeated_keys, pair_rows

_STORED = {"record_id": pl.Int64, "removed": pl.Boolean, "previous": pl.String}


@dataclass(frozen=True)
class Plan:
    columns: list[str]
    slots: list[str]
    added: pl.Series  # the cells of new records
    versions: pl.DataFrame  # record_id, change, previous, cells
    row_count: int
    repeated_keys: int
    summary: dict[str, Any]


def plan_import(source: Source, frame: pl.DataFrame, mode: str) -> Plan:
    frame = _with_known_names(frame, source.slots)
    shared = _shared_columns(source, frame.columns)
    new_columns = [column for column in frame.columns if column not in source.columns]
    columns = source.columns + new_columns if mode == Mode.APPEND else frame.columns
    slots = list(dict.fromkeys(source.slots + frame.columns))

    # Removed records can come back, but a current one is the better partner for a row.
    records = source.records.imported().filter(erased=False).order_by("removed", "pk")
    stored = select_frame(records.values_list("pk", "removed", "cells"), _STORED)
    old = cells.unpack(stored["previous"], slots, list(dict.fromkeys(shared + columns)))
    pairs, by_key = pl.DataFrame(schema={"old": pl.UInt32, "new": pl.UInt32}), False
    if stored.height:
        pairs, by_key = pair_rows(old[shared], frame[shared], source.key_columns)

    # More rows may bring only some columns, and a record then keeps its other cells.
    updated = old[pairs["old"]].select(columns).with_columns(frame[pairs["new"]])
    paired = stored[pairs["old"]].with_columns(cells.pack(updated, slots))
    added = _without(frame, pairs["new"])
    absent = _without(stored, pairs["old"]).filter(~pl.col("removed"))
    removed = absent if mode == Mode.REPLACE else absent.clear()
    versions = _versions(paired, removed)

    row_count = paired.height + added.height + absent.height - removed.height
    limits.check_shape(row_count, len(columns))
    final = [updated, added]
    if mode == Mode.APPEND:
        final.append(_without(old.filter(~stored["removed"]), pairs["old"]))
    keys = [part.select(source.key_columns) for part in final]
    repeated = count_repeated_keys(pl.concat(keys), source.key_columns)

    counts = {change.value: int((versions["change"] == change).sum()) for change in Change}
    summary = counts | {
        "first": not source.version,
        "rows": frame.height,
        "added": added.height,
        "unchanged": paired.height - counts["changed"] - counts["restored"],
        "repeated_keys": repeated,
        "paired_by": source.key_columns if by_key else [],
        "key_renumbered": bool(stored.height and source.key_columns and not by_key),
        "new_columns": new_columns if source.version else [],
        "dropped_columns": [column for column in source.columns if column not in columns],
    }
    return Plan(columns, slots, cells.pack(added, slots), versions, row_count, repeated, summary)


def _with_known_names(frame: pl.DataFrame, known: Sequence[str]) -> pl.DataFrame:
    """Read this month's "E-MAIL" as last month's "E-mail"."""
    free = [name for name in known if name not in frame.schema]
    for column in frame.columns:
        if column not in known and (name := find_column(free, column)):
            frame = frame.rename({column: name})
            free.remove(name)
    return frame


def _shared_columns(source: Source, columns: Sequence[str]) -> list[str]:
    shared = [column for column in source.columns if column in columns]
    if missing := [column for column in source.key_columns if column not in shared]:
        raise InputError(
            f"The file has no column “{missing[0]}”, which is the key of “{source}”. Add the "
            "column, or choose another key."
        )
    if not source.key_columns and len(shared) * 2 < len(source.columns):
        raise InputError(
            f"The file has only {len(shared)} of the {len(source.columns)} columns of “{source}”, "
            "too few to recognise its rows by. Choose a key, or add the file as a new table."
        )
    return shared


def _without(frame: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    return frame.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(rows.implode()))


def _versions(paired: pl.DataFrame, removed: pl.DataFrame) -> pl.DataFrame:
    change = (
        pl.when("removed")
        .then(pl.lit(Change.RESTORED.value))
        .when(pl.col("cells") != pl.col("previous"))
        .then(pl.lit(Change.CHANGED.value))
    )
    parts = [
        paired.with_columns(change=change).drop_nulls("change"),
        removed.with_columns(cells="previous", change=pl.lit(Change.REMOVED.value)),
    ]
    return pl.concat(parts).drop("removed").sort("record_id")
