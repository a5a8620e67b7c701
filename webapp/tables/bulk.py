"""Frames in and out of the database, with no model instance for each row."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from django.core.exceptions import EmptyResultSet
from django.db import connection, transaction
from django.db.models import Model, QuerySet

BATCH_ROWS = 50_000


@transaction.atomic(savepoint=False)
def insert_frame(model: type[Model], frame: pl.DataFrame) -> None:
    """Insert a frame whose columns are named as the table's are ("record_id", not "record")."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, frame.columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
                for batch in frame.iter_slices(BATCH_ROWS):
                    copy.write(batch.write_csv(include_header=False, quote_style="non_numeric"))
        else:
            places = ", ".join(["%s"] * frame.width)
            for batch in frame.iter_slices(BATCH_ROWS):
                cursor.executemany(f"INSERT INTO {table} VALUES ({places})", batch.rows())


def select_frame(rows: QuerySet[Any, Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """The result of a `values_list` of numbers, booleans and text, under the schema's names."""
    parts = [pl.DataFrame(schema=schema)]
    try:
        query, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return parts[0]
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        while batch := cursor.fetchmany(BATCH_ROWS):
            columns = zip(schema.items(), zip(*batch, strict=True), strict=True)
            # SQLite gives booleans as 0 and 1, hence the lenient conversion.
            series = [pl.Series(n, cells, kind, strict=False) for (n, kind), cells in columns]
            parts.append(pl.DataFrame(series))
    return pl.concat(parts, rechunk=True)
