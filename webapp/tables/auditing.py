"""Column names in audit rows, which cannot be erased."""

from typing import Any

from core.tables.headers import looks_like_names
from webapp.tables.models import Source


def masked(details: Any, *tables: Source) -> Any:
    """A header row that looks like data may be someone's record, so its columns go by position."""
    positions = {
        name: f"column {number}"
        for table in tables
        if not looks_like_names(table.columns)
        for number, name in enumerate(table.columns, 1)
    }

    def mask(value: Any) -> Any:
        if isinstance(value, dict):
            return {mask(key): mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [mask(item) for item in value]
        return positions.get(value, value)

    return mask(details)
