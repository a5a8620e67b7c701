"""The project's tables in the form that the matching library takes."""

from collections.abc import Mapping

import polars as pl

import matching
from webapp.tables import records
from webapp.tables.models import Source

_COUNTER = r"^\D{0,12}(\d{1,12})$"
_SPARSEST_COUNTER = 10


def load_sources(
    tables: list[Source], fields: Mapping[str, Mapping[str, str]]
) -> list[matching.Source]:
    """Each is named by its table's id. `fields` has each one's confirmed targets."""
    sources = []
    for table in tables:
        keys, frame = records.load(table)
        if frame.width > 1 and _is_row_id(frame, table.key_columns):
            frame.drop_in_place(table.key_columns[0])
        targets = fields[str(table.pk)]
        targets = {column: targets[column] for column in frame.columns if column in targets}
        sources.append(matching.Source(str(table.pk), frame, keys, targets))
    return sources


def _is_row_id(frame: pl.DataFrame, key: list[str]) -> bool:
    """A key that merely counts rows says nothing of who is who, unlike an email or a barcode."""
    if len(key) != 1 or key[0] not in frame.columns:
        return False
    numbers = frame[key[0]].str.extract(_COUNTER).cast(pl.Int64, strict=False)
    if numbers.null_count() > len(numbers) / 10:
        return False
    return (numbers.diff() > 0).sum() > 0.9 * (len(numbers) - 1) or (
        (numbers - numbers.min()) < _SPARSEST_COUNTER * len(numbers)
    ).all()
