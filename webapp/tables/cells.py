"""Between a frame of text columns and the JSON arrays that records are stored as."""

from collections.abc import Sequence

import polars as pl

from webapp.tables.bulk import BATCH_ROWS


def pack(frame: pl.DataFrame, slots: Sequence[str]) -> pl.Series:
    """Slots that the frame lacks are blank. Blanks at the end are left off."""
    # polars encodes only objects, so each cell is cut out of its own {"v":"cell"}.
    encoded = [
        pl.struct(v=pl.col(slot)).struct.json_encode().str.slice(5).str.strip_suffix("}")
        if slot in frame.schema
        else pl.repeat('""', pl.len())
        for slot in slots
    ]
    array = pl.format("[{}]", pl.concat_str(encoded, separator=","))
    return frame.select(cells=array.str.replace(r'(?:,"")+\]$', "]")).to_series()


def unpack(cells: pl.Series, slots: Sequence[str], columns: Sequence[str]) -> pl.DataFrame:
    place = {slot: position for position, slot in enumerate(slots)}
    picks = [
        pl.first().list.get(place[column], null_on_oob=True).fill_null("").alias(column)
        for column in columns
    ]
    parts = [
        cells.slice(start, BATCH_ROWS).str.json_decode(pl.List(pl.String)).to_frame().select(picks)
        for start in range(0, max(len(cells), 1), BATCH_ROWS)
    ]
    return pl.concat(parts, rechunk=True)
