"""The database itself refuses to change or remove an audit row."""

from typing import Any

from django.db import connections

_REFUSAL = "'The audit log is append-only.'"

_SQLITE = [
    f"""CREATE TRIGGER IF NOT EXISTS audit_no_update BEFORE UPDATE ON audit_event
        WHEN OLD.position IS NOT NULL BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
    f"""CREATE TRIGGER IF NOT EXISTS audit_no_delete BEFORE DELETE ON audit_event
        BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
]
_POSTGRESQL = [
    f"""CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL}; END $$""",
    """CREATE OR REPLACE TRIGGER audit_no_update BEFORE UPDATE ON audit_event
        FOR EACH ROW WHEN (OLD.position IS NOT NULL) EXECUTE FUNCTION audit_refuse()""",
    """CREATE OR REPLACE TRIGGER audit_no_delete BEFORE DELETE OR TRUNCATE ON audit_event
        FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()""",
]


def install(using: str = "default", **signal: Any) -> None:
    """Runs after every `migrate`, since SQLite drops triggers when a migration rebuilds a table."""
    connection = connections[using]
    if "audit_event" not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        for statement in _SQLITE if connection.vendor == "sqlite" else _POSTGRESQL:
            cursor.execute(statement)
