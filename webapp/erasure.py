"""Deleting rows by the million, and removing what the database keeps of them afterwards."""

import time
from typing import Any

from django.db import connection, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete

from webapp.jobs.task import Task

BATCH_ROWS = 20_000


def purge(task: Task, rows: models.QuerySet[Any]) -> None:
    """Delete the rows and all that depends on them, in short transactions.

    Django's own cascade would load every row, and hold SQLite's write lock throughout.
    """
    model, refers_to_itself = rows.model, False
    for relation in get_candidate_relations_to_delete(model._meta):
        field: Any = relation.remote_field
        dependants = field.model._base_manager.filter(**{f"{field.name}__in": rows})
        if field.model is model:
            refers_to_itself = True
        elif field.remote_field.on_delete is models.SET_NULL:
            with task.writing():
                dependants.update(**{field.name: None})
        elif field.db_constraint or field.remote_field.on_delete is models.CASCADE:
            purge(task, dependants)

    keys = rows.order_by().values("pk")
    batch = model._base_manager.filter(pk__in=keys if refers_to_itself else keys[:BATCH_ROWS])
    while rows.exists():
        with task.writing():
            batch._raw_delete(batch.db)


def scrub() -> None:
    """Once the current transaction has committed, drop the old versions of changed rows."""
    transaction.on_commit(_drop_old_versions)


def _drop_old_versions() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM")
            return
        # secure_delete has zeroed the rows, but the write-ahead log still has earlier pages.
        # Truncating it holds writers up while it waits for readers, so it waits only briefly.
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout=200")
        try:
            while cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                time.sleep(1)
        finally:
            cursor.execute(f"PRAGMA busy_timeout={patience}")
