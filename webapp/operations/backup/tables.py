"""A model's rows as JSON lines, and back. Django's dumpdata is too slow for millions of rows."""

import base64
import json
from collections.abc import Callable, Iterable
from datetime import date, time
from itertools import islice
from typing import IO, Any

from django.db import connection
from django.db.models import AutoField, Field, Model

BATCH_ROWS = 5_000
_PLAIN = ("CharField", "TextField", "IntegerField", "AutoField", "BooleanField", "FloatField")


def dump(model: type[Model], destination: IO[bytes]) -> dict[str, Any]:
    """Write the rows, and return what `load` needs to know about them."""
    columns = [field.attname for field in model._meta.concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH_ROWS)
    while batch := list(islice(rows, BATCH_ROWS)):
        destination.write(json.dumps(batch, default=_as_text).encode() + b"\n")
    return {"columns": columns, "last_id": _last_id(model)}


def load(model: type[Model], lines: Iterable[bytes], columns: list[str], last_id: int) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in columns]
    parsers = {at: _parser(field) for at, field in enumerate(fields) if not _is_plain(field)}
    for line in lines:
        rows = json.loads(line)
        for at, parse in parsers.items():
            for row in rows:
                row[at] = parse(row[at])
        _insert(model, fields, rows)
    if last_id:
        _continue_ids(model, last_id)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _is_plain(field: Field) -> bool:
    return getattr(field, "target_field", field).get_internal_type().endswith(_PLAIN)


def _parser(field: Field) -> Callable[[Any], Any]:
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)


def _insert(model: type[Model], fields: list[Field], rows: list[list[Any]]) -> None:
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", rows)


def _last_id(model: type[Model]) -> int:
    """Not the largest id present: audit rows name deleted things, whose ids must stay retired."""
    if not isinstance(model._meta.pk, AutoField):
        return 0
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [table, model._meta.pk.column],
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return cursor.fetchone()[0] or 0


def _continue_ids(model: type[Model], last_id: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [table, model._meta.pk.column, last_id],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last_id])
