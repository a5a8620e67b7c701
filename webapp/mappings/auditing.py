"""Audit rows about a mapping."""

from typing import Any

from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.mappings.models import Mapping
from webapp.tables.auditing import masked


def record(actor: Actor, action: str, mapping: Mapping, **details: dict[str, Any]) -> None:
    tables = [table for table in (mapping.onto, mapping.source) if table]
    safe = {side: masked(told, *tables) for side, told in details.items()}
    audit.record(actor, action, project=mapping.source.project, subject=mapping.source, **safe)
