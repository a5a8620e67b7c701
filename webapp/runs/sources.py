"""The project's tables in the form that the matching library takes."""

from collections.abc import Collection, Mapping

import polars as pl

import matching
from webapp.tables import records
from webapp.tables.models import Source

Targets = Mapping[str, Mapping[str, str]]  # each table's confirmed targets, by the table's id


def load_sources(tables: list[Source], fields: Targets) -> list[matching.Source]:
    """Each is named by its table's id."""
    return [_source(table, fields, *records.load(table)) for table in tables]


def load_changes(
    tables: list[Source], fields: Targets, uploads: Collection[int]
) -> list[matching.Source]:
    """The same, with only the records that these uploads wrote."""
    return [_source(table, fields, *records.changed_by(table, uploads)) for table in tables]


def _source(
    table: Source, fields: Targets, keys: pl.Series, frame: pl.DataFrame
) -> matching.Source:
    targets = fields[str(table.pk)]
    # A row's id would be joined with the columns that share its target, and spoil them.
    shared = {target for column, target in targets.items() if [column] != table.key_columns}
    kept = {c: t for c, t in targets.items() if [c] != table.key_columns or t not in shared}
    return matching.Source(str(table.pk), frame, keys, kept)
