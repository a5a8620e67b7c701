"""The project's tables in the form that the matching library takes."""

from collections.abc import Collection, Mapping
from typing import Any

import polars as pl

import matching
from webapp.tables import records
from webapp.tables.models import Source

Shape = Mapping[str, Any]  # from `inputs.describe`


def load_sources(tables: list[Source], shape: Shape) -> list[matching.Source]:
    """Each is named by its table's id."""
    return [_source(table, shape, *records.load(table)) for table in tables]


def load_changes(
    tables: list[Source], shape: Shape, uploads: Collection[int]
) -> list[matching.Source]:
    """The same, with only the records that these uploads wrote."""
    return [_source(table, shape, *records.changed_by(table, uploads)) for table in tables]


def _source(table: Source, shape: Shape, keys: pl.Series, frame: pl.DataFrame) -> matching.Source:
    targets = shape["fields"][str(table.pk)]
    # A row's id would be joined with the columns that share its target, and spoil them.
    shared = {target for column, target in targets.items() if [column] != table.key_columns}
    kept = {c: t for c, t in targets.items() if [c] != table.key_columns or t not in shared}
    return matching.Source(str(table.pk), frame, keys, kept, shape["guessed"][str(table.pk)])
