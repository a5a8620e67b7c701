"""Users' tables and ids on one side, sources and keys on the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from core.errors import InputError
from core.tables import find_column, unguarded
from core.tables.dataframes import Tabular, as_text
from matching.labels import APART, MATCH, UNSURE
from matching.sources import Source

SIDES = ("left", "right")
_LABELS = dict.fromkeys(MATCH, 1) | dict.fromkeys(APART, 0) | dict.fromkeys([*UNSURE, ""])


@dataclass(frozen=True)
class Tables:
    sources: list[Source]
    # A row for each key: its source, its id as given, and a handle that is unique in its source.
    ids: pl.DataFrame

    @classmethod
    def of(cls, frames: list[Tabular], id_column: str | None) -> Self:
        sources, ids, start = [], [], 0
        for side, frame in zip(SIDES, map(as_text, frames), strict=False):
            what = f"The {side} table" if len(frames) > 1 else "The table"
            if frame.is_empty():
                raise InputError(f"{what} has no rows.")
            keys = np.arange(start, start + frame.height)
            if id_column is None:
                given = pl.Series(keys - start + 1).cast(pl.String)
            else:
                name = _column(frame, id_column, what)
                given, frame = frame[name], frame.drop(name)
            if not frame.width:
                raise InputError(f"{what} has only ids, and nothing to compare.")
            sources.append(Source(side, frame, keys))
            ids.append(pl.DataFrame({"source": side, "id": given, "handle": _handles(given)}))
            start += len(keys)
        return cls(sources, pl.concat(ids, rechunk=True))

    def keyed(self, pairs: pl.DataFrame, what: str) -> pl.DataFrame:
        """`left_id` and `right_id` as `left` and `right` keys."""
        pairs, known = as_text(pairs), self.ids.with_row_index("key")
        keys = {}
        for side, source in zip(SIDES, (self.sources[0], self.sources[-1]), strict=True):
            wanted = pairs[_column(pairs, f"{side}_id", what)].str.strip_chars().to_frame("id")
            there = known.filter(source=source.name)
            as_typed, as_exported = (
                spelling.replace_strict(
                    there["handle"], there["key"], default=None, return_dtype=pl.Int64
                )
                for spelling in (pl.col("id"), unguarded(pl.col("id")))
            )
            keys[side] = wanted.select(pl.coalesce(as_typed, as_exported)).to_series()
            if keys[side].has_nulls():
                row = keys[side].is_null().arg_true()[0]
                raise InputError(
                    f'{what}, row {row + 1}: no record has the {side}_id "{wanted.item(row, 0)}".'
                )
        return pl.DataFrame(keys)

    def decisions(self, labels: pl.DataFrame) -> pl.DataFrame:
        labels = as_text(labels)
        words = labels[_column(labels, "label", "The labels")].str.strip_chars().str.to_lowercase()
        if len(unknown := (~words.is_in(list(_LABELS))).arg_true()):
            raise InputError(
                f'The labels, row {unknown[0] + 1}: "{words[unknown[0]]}" is neither 1 nor 0.'
            )
        verdicts = words.replace_strict(_LABELS, return_dtype=pl.Int8)
        keyed = self.keyed(labels, "The labels").with_columns(label=verdicts)
        return keyed.filter(words != "").unique(maintain_order=True)  # a blank is no answer yet

    def named(self, pairs: pl.DataFrame) -> pl.DataFrame:
        handles = self.ids["handle"]
        named = pl.DataFrame({f"{side}_id": handles[pairs[side]] for side in SIDES})
        return named.hstack(pairs.drop(SIDES))

    def side_by_side(self, pairs: pl.DataFrame) -> pl.DataFrame:
        table = self.named(pairs.select(SIDES))
        for side, source in zip(SIDES, (self.sources[0], self.sources[-1]), strict=True):
            for cells in source.frame[pairs[side] - source.keys[0]]:
                name = f"{side}_{cells.name}"
                while name in table.columns:
                    name += "_"
                table = table.hstack([cells.alias(name)])
        return table


def _column(frame: pl.DataFrame, wanted: str, what: str) -> str:
    if name := find_column(frame.columns, wanted):
        return name
    raise InputError(
        f'{what}: there is no column "{wanted}" among {", ".join(frame.columns[:20])}.'
    )


def _handles(ids: pl.Series) -> pl.Series:
    """An id's second row is "id#2", so that a question about it can be answered."""
    handles = ids.str.strip_chars().alias("id")
    while handles.is_duplicated().any():
        turn = pl.int_range(1, pl.len() + 1).over("id")
        numbered = pl.when(turn > 1).then(pl.format("{}#{}", "id", turn)).otherwise("id")
        handles = handles.to_frame().select(id=numbered).to_series()
    return handles
