"""What a run is built from."""

from typing import Any

from webapp.mappings.selectors import confirmed_fields, guessed_columns
from webapp.projects.models import Project
from webapp.runs.models import Link, Matching, Run
from webapp.tables.models import Source, Upload


def tables(project: Project) -> list[Source]:
    return list(project.sources.imported().filter(row_count__gt=0))


def describe(sources: list[Source], matching: Matching) -> dict[str, Any]:
    """While `shape` stays the same, a run can be updated in place of being built anew."""
    fields = {str(source.pk): confirmed_fields(source) for source in sources}
    imported = Upload.objects.filter(source__in=sources).exclude(imported_at=None)
    return {
        "versions": [source.version for source in sources],
        "uploads": list(imported.values_list("pk", flat=True)),
        "shape": {
            "within": len(sources) > 1 and _looks_within(matching, fields),
            "columns": {str(source.pk): source.columns for source in sources},
            "keys": {str(source.pk): source.key_columns for source in sources},
            "fields": fields,
            "guessed": {str(source.pk): guessed_columns(source) for source in sources},
        },
    }


def _looks_within(matching: Matching, fields: dict[str, dict[str, str]]) -> bool:
    """Like rows in a contact list are mostly one person, but in a catalogue they are variants."""
    if matching.within is not None:
        return matching.within
    return matching.link in (Link.AUTO, Link.MANY_TO_MANY) and all(
        any(target.startswith("Profile.") for target in targets.values())
        for targets in fields.values()
    )


def is_outdated(run: Run, sources: list[Source], matching: Matching) -> bool:
    return run.files != Run.Files.READY or run.inputs != describe(sources, matching)
