"""How files name a record, in a way that holds in another project or installation too."""

from hashlib import blake2b

import polars as pl

from core.tables import find_column
from webapp.tables import cells, records
from webapp.tables.models import Source


def record_ids(source: Source) -> pl.DataFrame:
    """`table`, `id` and `record` of each current record.

    The id is the table's key, or else its column named "id", or else a digest of the row.
    """
    columns = source.key_columns or list(filter(None, [find_column(source.columns, "id")]))
    keys, frame = records.load(source, columns)
    if columns:
        ids = frame.select(pl.concat_str(pl.all(), separator="|")).to_series()
    else:
        rows = cells.pack(frame, sorted(frame.columns, key=str.casefold))
        ids = pl.Series(
            [blake2b(row.encode(), digest_size=8).hexdigest() for row in rows], dtype=pl.String
        )
    return pl.DataFrame({"id": ids, "record": keys}).select(
        pl.lit(source.name).alias("table"), "id", "record"
    )
