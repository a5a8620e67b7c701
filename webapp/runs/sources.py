"""The project's tables in the form that the matching library takes."""

from collections.abc import Mapping

import matching
from webapp.tables import records
from webapp.tables.models import Source


def load_sources(
    tables: list[Source], fields: Mapping[str, Mapping[str, str]]
) -> list[matching.Source]:
    """Each is named by its table's id. `fields` has each one's confirmed targets."""
    return [_source(table, fields[str(table.pk)]) for table in tables]


def _source(table: Source, targets: Mapping[str, str]) -> matching.Source:
    keys, frame = records.load(table)
    # A row's id would be joined with the columns that share its target, and spoil them.
    shared = {target for column, target in targets.items() if [column] != table.key_columns}
    kept = {c: t for c, t in targets.items() if [c] != table.key_columns or t not in shared}
    return matching.Source(str(table.pk), frame, keys, kept)
