"""Each row's hash covers the row and the hash before it, so the last one vouches for them all."""

import hashlib
import json
from typing import NamedTuple

from django.db import connection, transaction

from core.errors import InputError
from webapp.audit.models import Event

_CHAIN_LOCK = 0x6D617564  # any number that is ours among PostgreSQL's advisory locks


class Head(NamedTuple):
    position: int
    hash: str

    def __str__(self) -> str:
        return f"{self.position}:{self.hash}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        position, _, digest = text.strip().partition(":")
        if not position.isdecimal() or len(digest) != 64:
            raise InputError("A head is a row number, a colon and a hash of 64 characters.")
        return cls(int(position), digest)


START = Head(0, "0" * 64)


def head() -> Head:
    sealed = Event.objects.filter(position__isnull=False).order_by("-position")
    last = sealed.values_list("position", "hash").first()
    return Head._make(last) if last else START


@transaction.atomic(savepoint=False)
def seal() -> None:
    """Add every row that is not yet in the chain."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])
    waiting = sorted(Event.objects.filter(position=None), key=lambda event: event.pk)
    last = head() if waiting else START
    for event in waiting:
        last = _extend(last, event)
        Event.objects.filter(pk=event.pk).update(position=last.position, hash=last.hash)


def verify(saved: Head = START) -> Head:
    """Recompute the chain, and name the first row that breaks it.

    Whoever can rewrite the database can also recompute or shorten the chain. A head that was
    saved elsewhere shows that too.
    """
    seal()
    last = START
    for event in Event.objects.filter(position__isnull=False).order_by("position").iterator():
        last = _extend(last, event)
        if event.position != last.position:
            raise InputError(f"Row {last.position} of the audit log has been removed.")
        if event.hash != last.hash:
            raise InputError(f"Row {last.position} of the audit log has been altered.")
        if last.position == saved.position and last != saved:
            raise InputError(
                f"The audit log has been rewritten at or before row {saved.position}: "
                "it does not lead to the saved head."
            )
    if last.position < saved.position:
        raise InputError(
            f"The audit log ends at row {last.position}, but the saved head is row "
            f"{saved.position}: rows have been removed."
        )
    return last


def _extend(last: Head, event: Event) -> Head:
    content = [
        last.hash,
        event.pk,
        event.at.isoformat(timespec="microseconds"),
        event.user_id,
        event.username,
        event.interface,
        event.action,
        event.project_id,
        event.subject,
        event.details,
    ]
    return Head(last.position + 1, hashlib.sha256(json.dumps(content).encode()).hexdigest())
