"""The rows of each kind of export."""

from collections.abc import Iterable

import polars as pl

from core.tables.headers import distinct_names
from webapp.entities import golden, selectors
from webapp.exports import decisions
from webapp.exports.ids import record_ids
from webapp.exports.models import Export, Kind
from webapp.mappings.models import Mapping
from webapp.mappings.selectors import mapped_table
from webapp.projects.models import Project
from webapp.tables import records


def contents(export: Export) -> pl.DataFrame:
    project = export.project
    if export.source:
        return mapped_table(export.source)
    return {
        Kind.GOLDEN: golden.golden,
        Kind.ENTITIES: _entities,
        Kind.CROSSWALK: _crosswalk,
        Kind.FORMER_IDS: selectors.successors,
        Kind.DECISIONS: decisions.standing,
        Kind.MAPPINGS: _mappings,
    }[Kind(export.kind)](project)


def _entities(project: Project) -> pl.DataFrame:
    """Every record with all its cells, the members of an entity next to each other."""
    sources = project.sources.imported()
    own = ["entity_id", "table", "record"]
    columns = list(dict.fromkeys(column for source in sources for column in source.columns))
    names = dict(zip(columns, distinct_names(own + columns)[len(own) :], strict=True))
    tables = []
    for source in sources:
        keys, frame = records.load(source)
        origin = pl.lit(source.name).alias("table"), keys.alias("record")
        tables.append(frame.rename(names, strict=False).select(*origin, pl.all()))
    return _with_entity(project, tables).fill_null("").sort("entity_id", "record", nulls_last=True)


def _crosswalk(project: Project) -> pl.DataFrame:
    return _with_entity(project, map(record_ids, project.sources.imported()))


def _mappings(project: Project) -> pl.DataFrame:
    rows = []
    for mapping in Mapping.objects.filter(source__in=project.sources.imported()).order_by("source"):
        source, confirmed = mapping.source, mapping.confirmed_at is not None
        onto = mapping.onto.name if mapping.onto else ""
        for column, target in mapping.targets.items():
            rule, is_key = mapping.combine.get(target, ""), column in mapping.key
            rows.append((source.name, column, target or "", onto, rule, is_key, confirmed))
    texts = dict.fromkeys(["table", "column", "target", "target_table", "combine"], pl.String)
    return pl.DataFrame(rows, texts | {"key": pl.Boolean, "confirmed": pl.Boolean}, orient="row")


def _with_entity(project: Project, tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """A record that came after the last run has no entity yet."""
    members = selectors.crosswalk(project).rename({"key": "record"})
    rows = pl.concat(tables, how="diagonal")
    joined = rows.join(members, on="record", how="left", maintain_order="left")
    return joined.select("entity_id", pl.exclude("entity_id"))
