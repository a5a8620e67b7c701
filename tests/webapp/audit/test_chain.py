import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from core.errors import InputError
from webapp.accounts.actor import SYSTEM
from webapp.audit import chain
from webapp.audit import log as audit
from webapp.audit.models import Event


@pytest.fixture
def head(db):
    for number in range(5):
        audit.record(SYSTEM, "setting.changed", after={"z": number / 3, "a": "Zoë \0"})
    return chain.verify()


def execute(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


def drop_triggers():
    """What the database's owner can always do. The test's rollback brings them back."""
    if connection.vendor == "postgresql":
        execute("SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE audit_event DISABLE TRIGGER USER")
    else:
        execute("DROP TRIGGER audit_no_update")
        execute("DROP TRIGGER audit_no_delete")


def test_an_untouched_log_verifies_against_an_earlier_head(head):
    saved = call_command("audit", "head")
    audit.record(SYSTEM, "setting.changed")

    assert call_command("audit", "verify", head=saved).startswith("All 6 rows are intact")


@pytest.mark.parametrize(
    "statement", ["UPDATE audit_event SET action = 'other'", "DELETE FROM audit_event"]
)
def test_the_database_refuses_changes(head, statement):
    with pytest.raises(DatabaseError, match="append-only"):
        execute(statement)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no TRUNCATE")
def test_postgresql_refuses_to_truncate(db):
    with pytest.raises(DatabaseError, match="append-only"):
        execute("TRUNCATE audit_event CASCADE")


@pytest.mark.parametrize(
    "change",
    [
        {"at": "2020-01-01T00:00Z"},
        {"username": "someone"},
        {"interface": "api"},
        {"action": "other"},
        {"project_id": 7},
        {"subject": "other"},
        {"details": "{}"},
        {"hash": "0" * 64},
    ],
)
def test_the_first_altered_row_is_named(head, change):
    drop_triggers()
    Event.objects.filter(position__in=[3, 5]).update(**change)

    with pytest.raises(InputError, match=r"Row 3 .* altered"):
        chain.verify()


def test_a_removed_row_is_named(head):
    drop_triggers()
    execute("DELETE FROM audit_event WHERE position = 2")

    with pytest.raises(InputError, match=r"Row 2 .* removed"):
        chain.verify()


def test_a_saved_head_shows_a_log_that_was_cut_short(head):
    drop_triggers()
    execute("DELETE FROM audit_event WHERE position > 3")

    assert chain.verify().position == 3
    with pytest.raises(InputError, match="rows have been removed"):
        chain.verify(head)


def test_a_saved_head_shows_a_chain_that_was_computed_again(head):
    drop_triggers()
    Event.objects.filter(position__gte=3).update(action="other", position=None)

    assert chain.verify().position == 5
    with pytest.raises(InputError, match="rewritten"):
        chain.verify(head)


def test_a_change_that_is_rolled_back_leaves_no_row_and_no_gap(head):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        audit.record(SYSTEM, "setting.changed")
        raise ZeroDivisionError
    audit.record(SYSTEM, "setting.changed")

    assert chain.verify(head).position == 6
