"""Reading mappings, schemas and examples."""

import polars as pl
from django.db.models import Q, QuerySet

from schemamap.applying import apply_mapping
from schemamap.builtin import builtin_schema
from schemamap.columns import sample_columns
from schemamap.examples import Example
from schemamap.schema import Schema
from webapp.mappings.models import CustomType, Mapping, StoredExample
from webapp.projects.models import Project
from webapp.tables import records
from webapp.tables.models import Source

SAMPLE_ROWS = 500


def confirmed_fields(source: Source) -> dict[str, str]:
    """The target of each mapped column. Columns of any tables with one target are compared."""
    mappings = {m.source_id: m for m in Mapping.objects.filter(source__project=source.project_id)}
    own = mappings.get(source.pk, Mapping())
    if own.onto_id:
        theirs = mappings.get(own.onto_id, Mapping()).confirmed_targets
        fields = {column: theirs.get(to, to) for column, to in own.confirmed_targets.items()}
    else:
        aimed_at = (m.confirmed_targets for m in mappings.values() if m.onto_id == source.pk)
        fields = {to: to for targets in aimed_at for to in targets.values()} | own.confirmed_targets
    return {column: fields[column] for column in source.columns if column in fields}


def guessed_columns(source: Source) -> list[str]:
    """Those whose confirmed target is a doubtful prediction that was never chosen by itself."""
    mapping = Mapping.objects.filter(source=source).first() or Mapping()
    return [column for column in mapping.guessed if column in mapping.confirmed_targets]


def unconfirmed_sources(project: Project) -> QuerySet[Source]:
    return project.sources.imported().filter(mapping__confirmed_at=None)


def site_schema(only_type: str = "") -> Schema:
    kinds = {kind.name: kind for kind in builtin_schema().object_types}
    kinds |= {custom.name: custom.object_type() for custom in CustomType.objects.all()}
    return Schema((kinds[only_type],) if only_type in kinds else tuple(kinds.values()))


def possible_targets(mapping: Mapping) -> list[str]:
    return mapping.onto.columns if mapping.onto else list(site_schema().targets)


def tables_to_map_onto(source: Source) -> QuerySet[Source]:
    """Mappings onto tables do not chain, so that a column's field is at most one step away."""
    others = source.project.sources.imported().exclude(pk=source.pk).filter(mapping__onto=None)
    return others.none() if source.mapped_from.exists() else others


def examples_for(project: Project) -> list[Example]:
    """Oldest first."""
    usable = StoredExample.objects.filter(Q(project=project) | Q(shared=True), retired=False)
    return [stored.example() for stored in usable]


def sample_rows(source: Source, rows: int) -> pl.DataFrame:
    """Rows from all over a table, found by their keys so that none of the rest is read."""
    keys = source.records.order_by("pk").values_list("pk", flat=True)
    first, last = keys.first() or 0, keys.last() or 0
    spread = range(first, last + 1, 1 + (last - first) // rows)
    current = source.records.current().filter(pk__in=spread).values_list("pk", flat=True)
    found = [cells for _, cells in sorted(records.values(current).items())]
    if len(found) < min(rows, source.row_count) / 4:  # other tables' rows lie in between
        return records.sample(source, rows)
    return pl.DataFrame(found, dict.fromkeys(source.columns, pl.String))


def sample_values(source: Source) -> dict[str, tuple[str, ...]]:
    """Read afresh each time, so that no copy of a value outlives its record."""
    return {
        column.name: column.values for column in sample_columns(sample_rows(source, SAMPLE_ROWS))
    }


def mapped_table(source: Source) -> pl.DataFrame:
    """A table's current rows under the names of its confirmed targets."""
    mapping = Mapping.objects.filter(source=source).first() or Mapping()
    return apply_mapping(records.load(source)[1], mapping.confirmed_targets, mapping.combine)
