"""Audit rows about a mapping."""

from typing import Any

from core.tables.headers import looks_like_names
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.mappings.models import Mapping


def record(actor: Actor, action: str, mapping: Mapping, **details: dict[str, Any]) -> None:
    """A header row that looks like data may be someone's record, so its columns go by position."""
    positions = {
        name: f"column {number}"
        for table in filter(None, (mapping.onto, mapping.source))
        if not looks_like_names(table.columns)
        for number, name in enumerate(table.columns, 1)
    }

    def masked(value: Any) -> Any:
        if isinstance(value, dict):
            return {masked(key): masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [masked(item) for item in value]
        return positions.get(value, value)

    source, safe = mapping.source, {side: masked(told) for side, told in details.items()}
    audit.record(actor, action, project=source.project, subject=source, **safe)
