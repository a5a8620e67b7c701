"""The project's tables in the form that the matching library takes."""

from collections.abc import Mapping

import matching
from webapp.tables import records
from webapp.tables.models import Source


def load_sources(
    tables: list[Source], fields: Mapping[str, Mapping[str, str]]
) -> list[matching.Source]:
    """Each is named by its table's id. `fields` has each one's confirmed targets."""
    loaded = {str(table.pk): records.load(table) for table in tables}
    return [
        matching.Source(name, frame, keys, fields[name]) for name, (keys, frame) in loaded.items()
    ]
