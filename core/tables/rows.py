"""Building a frame from rows without holding them all as Python objects."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

import polars as pl

from core.tables import limits
from core.tables.headers import SAMPLE_ROWS, split_header, with_header
from core.tables.layout import Layout, Table

BATCH_CELLS = 100_000


def frame_of(rows: Iterable[Sequence[str]], width: int) -> pl.DataFrame:
    """Every row must have `width` cells."""
    schema = {str(position): pl.String for position in range(width)}
    parts = [pl.DataFrame(schema=schema)]
    remaining, height = iter(rows), 0
    while batch := list(islice(remaining, max(BATCH_CELLS // width, 1000))):
        height += len(batch)
        limits.check_shape(height, width)
        parts.append(pl.DataFrame(list(zip(*batch, strict=True)), schema=schema, orient="col"))
    return pl.concat(parts, rechunk=True)


def grid_table(
    rows: Iterable[list[str]], width: int, header_row: int | None, layout: Layout
) -> Table:
    """A table from rows of at most `width` cells, with a header somewhere near the top."""
    limits.check_shape(0, width)
    padded = (row + [""] * (width - len(row)) for row in rows)
    sample = list(islice(padded, SAMPLE_ROWS + (header_row or 0)))
    header_row, header, notes = split_header(sample, header_row)
    body = frame_of(chain(sample[header_row:], padded), width)
    layout = replace(layout, header_row=header_row, notes=layout.notes + notes)
    return Table(with_header(body, header), layout)
