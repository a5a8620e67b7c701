"""The audit log as a download, in pieces, so that its length does not matter."""

import io
from collections.abc import Iterator

import polars as pl
from django.db.models import QuerySet

from core.tables import write_table
from webapp.audit.models import Event

FORMATS = ("csv", "jsonl")
BATCH_ROWS = 5_000
COLUMNS = {
    "position": pl.Int64,
    "id": pl.Int64,
    "at": pl.String,
    "user_id": pl.Int64,
    "username": pl.String,
    "interface": pl.String,
    "action": pl.String,
    "project_id": pl.Int64,
    "subject": pl.String,
    "details": pl.String,
    "hash": pl.String,
}


def pieces(events: QuerySet[Event], file_format: str) -> Iterator[bytes]:
    last = 0
    while True:
        rows = list(events.filter(pk__gt=last).order_by("id").values(*COLUMNS)[:BATCH_ROWS])
        dated = [row | {"at": row["at"].isoformat(timespec="microseconds")} for row in rows]
        piece = io.BytesIO()
        write_table(pl.DataFrame(dated, schema=COLUMNS), piece, file_format)
        repeats_header = last and file_format == "csv"
        yield piece.getvalue().partition(b"\n")[2] if repeats_header else piece.getvalue()
        if len(rows) < BATCH_ROWS:
            return
        last = rows[-1]["id"]
