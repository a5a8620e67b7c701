from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and no writer has to wait."""
    if connection.in_atomic_block:  # a transaction cannot be begun inside another
        yield
        return
    # Not atomic(), which on SQLite takes the write lock.
    options = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {options}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
