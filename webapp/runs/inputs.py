"""What a run is built from."""

from typing import Any

from webapp.mappings.selectors import confirmed_fields
from webapp.projects.models import Project
from webapp.runs.models import Matching, Run
from webapp.tables.models import Source


def tables(project: Project) -> list[Source]:
    return list(project.sources.imported().filter(row_count__gt=0))


def describe(sources: list[Source], matching: Matching) -> dict[str, Any]:
    """While `shape` stays the same, a run can be updated in place of being built anew."""
    return {
        "versions": [source.version for source in sources],
        "shape": {
            "within": matching.within and len(sources) > 1,
            "columns": {str(source.pk): source.columns for source in sources},
            "fields": {str(source.pk): confirmed_fields(source) for source in sources},
        },
    }


def is_outdated(run: Run, sources: list[Source], matching: Matching) -> bool:
    return run.files != Run.Files.READY or run.inputs != describe(sources, matching)
