"""Golden records, worked out when they are asked for, so no copy of the values is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from matching.golden import Rule, Strategy, Traits, chosen_rows, golden_records
from webapp.entities import selectors
from webapp.entities.models import TypedValue
from webapp.entities.name_parts import name_part
from webapp.projects.models import Project
from webapp.runs.layout import Field, Layout, Row
from webapp.runs.results import current_fit
from webapp.tables import records
from webapp.tables.bulk import select_frame
from webapp.tables.models import Source


@dataclass(frozen=True)
class Value:
    text: str
    row: Row | None = None  # where it came from
    typed: TypedValue | None = None


def rules(project: Project) -> dict[str, Rule]:
    return {
        rule.field: Rule(Strategy(rule.strategy), str(rule.source_id or ""))
        for rule in project.field_rules.all()
    }


def with_origins(
    project: Project, fields: list[Field], members: Mapping[int, list[Row]]
) -> dict[int, dict[str, Value]]:
    """The golden values of a few entities, by number and field."""
    owned = sorted(
        ((number, row) for number, rows in members.items() for row in rows),
        key=lambda member: (member[1].upload, member[1].key),
    )
    rows = [row for _, row in owned]
    filled = [field for field in fields if any(row.values[field.name] for row in rows)]
    values = pl.DataFrame(
        [
            pl.Series("entity_id", [number for number, _ in owned], pl.Int64),
            pl.Series("source", [str(row.source.pk) for row in rows], pl.String),
            *(pl.Series(f.name, [row.values[f.name] for row in rows], pl.String) for f in filled),
        ]
    )
    found = {number: {field.name: Value("") for field in fields} for number in members}
    for number, *chosen in chosen_rows(values, rules(project), _traits(fields)).iter_rows():
        for field, row in zip(filled, map(rows.__getitem__, chosen), strict=True):
            found[number][field.name] = Value(row.values[field.name], row)
    for field in _name_parts(fields):
        wholes = [own[field.part_of] for own in found.values()]
        parts = name_part(pl.Series([whole.text for whole in wholes], dtype=pl.String), field.kind)
        for own, whole, part in zip(found.values(), wholes, parts, strict=True):
            if not own[field.name].text:
                own[field.name] = Value(part, whole.row)
    for typed in project.typed_values.with_home().filter(home__in=members).select_related("user"):
        if typed.field in found[typed.home]:
            found[typed.home][typed.field] = Value(typed.value, typed=typed)
    return found


def golden(project: Project) -> pl.DataFrame:
    """`entity_id` and every field of every entity, in order of id."""
    fit = current_fit(project)
    layout = Layout(fit.run) if fit else None
    if not layout or not layout.sources:
        return pl.DataFrame(schema={"entity_id": pl.Int64})
    members = selectors.crosswalk(project)
    aligned = [_aligned(source, layout.fields, members) for source in layout.sources.values()]
    age = pl.concat(age for age, _ in aligned).select(pl.arg_sort_by("upload", "key")).to_series()
    values = pl.concat(values for _, values in aligned)[age]
    merged = golden_records(values, rules(project), _traits(layout.fields)).sort("entity_id")
    for field in _name_parts(layout.fields):
        own, parts = merged[field.name], name_part(merged[field.part_of], field.kind)
        merged = merged.with_columns(own.zip_with(own != "", parts))

    typed = project.typed_values.with_home().values_list("home", "field", "value")
    newest = {(home, field): text for home, field, text in typed}
    for field in {field for _, field in newest} & set(merged.columns):
        edits = {home: text for (home, name), text in newest.items() if home and name == field}
        edited = merged["entity_id"].replace_strict(edits, default=merged[field])
        merged = merged.with_columns(edited.alias(field))
    return merged


def _traits(fields: list[Field]) -> dict[str, Traits]:
    return {field.name: Traits(field.kind, field.part_of or field.lead) for field in fields}


def _name_parts(fields: list[Field]) -> list[Field]:
    """A part cut from a full name is a guess, so it only fills a blank."""
    return [field for field in fields if field.part_of]


def _aligned(
    source: Source, fields: list[Field], members: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The source's matched records: their `key` and `upload`, and their values by field."""
    keys, cells = records.load(source)
    written = source.records.current().values_list("pk", "upload")
    known = (
        keys.to_frame()
        .with_row_index()
        .join(select_frame(written, {"key": pl.Int64, "upload": pl.Int64}), on="key")
        .join(members, on="key", maintain_order="left")
    )
    cells = cells[known["index"]]

    labels = known.select("entity_id", source=pl.lit(str(source.pk))).to_dict()
    values = pl.DataFrame(labels | {field.name: field.texts(source, cells) for field in fields})
    return known.select("upload", "key"), values
