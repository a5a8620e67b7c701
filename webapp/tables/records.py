"""Reading records' values."""

from collections.abc import Collection, Iterable
from itertools import islice

import polars as pl

from webapp.tables import cells
from webapp.tables.bulk import select_frame
from webapp.tables.models import Record, RecordQuerySet, RecordVersion, Source

_KEYS_PER_QUERY = 20_000


def load(source: Source, columns: list[str] | None = None) -> tuple[pl.Series, pl.DataFrame]:
    """The keys and the cells of a source's current records, oldest first."""
    return _frame(source, source.records.current().order_by("pk"), columns or source.columns)


def changed_by(source: Source, uploads: Collection[int]) -> tuple[pl.Series, pl.DataFrame]:
    """As `load`, for the records that these uploads added, changed or restored."""
    own = list(source.uploads.filter(pk__in=uploads))
    added = Record.objects.filter(added_by__in=own).values("pk")
    versioned = RecordVersion.objects.filter(upload__in=own).values("record")
    records = Record.objects.current().filter(pk__in=added.union(versioned))
    return _frame(source, records.order_by("pk"), source.columns)


def removed_by(uploads: Collection[int]) -> pl.Series:
    """The keys of the records that these uploads removed, and that have not come back."""
    versions = RecordVersion.objects.filter(upload__in=uploads, record__removed=True)
    return select_frame(versions.values_list("record"), {"key": pl.Int64})["key"].unique()


def sample(source: Source, rows: int) -> pl.DataFrame:
    return _frame(source, source.records.current().order_by("pk")[:rows], source.columns)[1]


def values(keys: Iterable[int]) -> dict[int, dict[str, str]]:
    """Cells by column for each of these records, whichever sources they are in."""
    found: list[tuple[int, int, str]] = []
    remaining = iter(keys)
    while batch := list(islice(remaining, _KEYS_PER_QUERY)):
        found += Record.objects.filter(pk__in=batch).values_list("pk", "source", "cells")
    sources = Source.objects.in_bulk({source for _, source, _ in found})
    return {key: sources[source].unpack(stored) for key, source, stored in found}


def _frame(
    source: Source, records: RecordQuerySet, columns: list[str]
) -> tuple[pl.Series, pl.DataFrame]:
    stored = select_frame(records.values_list("pk", "cells"), {"key": pl.Int64, "cells": pl.String})
    return stored["key"], cells.unpack(stored["cells"], source.slots, columns)
