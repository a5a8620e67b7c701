"""Choosing how a run's records are shown."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

import matching
from core.values import Kind, header_words
from core.values.kinds import GEOGRAPHIC
from matching.encoding.roles import NAME_PARTS
from matching.golden import LABELS, lead_of
from webapp.runs.layout import Field, heading
from webapp.tables.models import Source

PROMINENT = 5
_SAMPLE = 1000


def lay_out(run: matching.Run, sources: list[matching.Source], tables: list[Source]) -> list[Field]:
    """The run's fields, under the names that the first table to have each one gives it."""
    by_id = {str(table.pk): table for table in tables}
    frames = {source.name: source.frame for source in sources}
    roles = run.index.encoder.layout
    naming = {column for columns in roles.named_by for column in columns}
    fields: list[Field] = []
    names, shown_as = [], {}
    for found, (column, role) in zip(run.fields, roles.kinds.items(), strict=True):
        counts = role is not Kind.BOOKKEEPING
        is_shared = counts and len(found.columns) > 1 and _repeats(found, frames)
        for columns, compared in (
            [(found.columns, True)] if is_shared else _ids_apart(found, counts, by_id)
        ):
            first = min(columns, key=int)
            taken = {field.name for field in fields}
            name = _unused(heading(columns[first]), by_id[first], taken)
            fields.append(Field(name, found.kind, columns, found.name if compared else ""))
            shown_as[found.name] = name
            if compared and column in naming:
                names.append(fields[-1])
    samples = {source: frame.head(_SAMPLE) for source, frame in frames.items()}
    fields = _with_whole_names(fields, names)
    leads = {shown_as[f.name]: shown_as.get(lead_of(f, run.fields), "") for f in run.fields}
    fields = [replace(field, lead=leads.get(field.name, "")) for field in fields]
    return _with_prominent(fields, names, samples)


def _repeats(field: matching.Field, frames: dict[str, pl.DataFrame]) -> bool:
    """Whether its tables have values in common, as they do if they use the same ids."""
    values = [frames[source][columns[0]].unique() for source, columns in field.columns.items()]
    return pl.concat(own.rename("") for own in values).is_duplicated().any()


def _ids_apart(
    field: matching.Field, compared: bool, tables: dict[str, Source]
) -> Iterator[tuple[dict[str, list[str]], bool]]:
    """One table's ids mean nothing in another, so each keeps a field of its own."""
    rest = {}
    for source, columns in field.columns.items():
        is_code = not compared or field.kind is Kind.CODE or header_words(columns[0]) == "id"
        if is_code and columns == tables[source].key_columns:
            yield {source: columns}, False
        else:
            rest[source] = columns
    if rest:
        yield rest, compared


def _unused(name: str, table: Source, taken: set[str]) -> str:
    if name in taken:
        name = f"{name} ({table.name})"
    while name in taken or name in LABELS:
        name += "_"
    return name


def _with_whole_names(fields: list[Field], names: list[Field]) -> list[Field]:
    """Where one table has full names and another their parts, the full name takes in the parts."""
    whole, given, family = (
        next((field for field in names if field.kind is kind), None)
        for kind in (Kind.PERSON_NAME, *NAME_PARTS)
    )
    if not (whole and given and family):
        return fields
    joined = {
        source: given.columns[source] + family.columns[source]
        for source in given.columns
        if source in family.columns
    }
    together = [
        replace(whole, columns=joined | whole.columns),
        *(replace(part, part_of=whole.name) for part in (given, family)),
    ]
    place = min(map(fields.index, (whole, given, family)))
    others = [field for field in fields if field not in (whole, given, family)]
    return [*others[:place], *together, *others[place:]]


def _with_prominent(
    fields: list[Field], names: list[Field], samples: dict[str, pl.DataFrame]
) -> list[Field]:
    def rank(field: Field) -> tuple[bool, float]:
        return any(field.name == name.name for name in names), _variety(field.columns, samples)

    shown = [field for field in fields if field.compared_as and not field.part_of]
    readable = [field for field in shown if field.kind not in GEOGRAPHIC] or shown
    prominent = sorted(readable, key=rank, reverse=True)[:PROMINENT]
    return [replace(field, prominent=field in prominent) for field in fields]


def _variety(field: dict[str, list[str]], samples: dict[str, pl.DataFrame]) -> float:
    """High where values differ from row to row, and higher where people can read them."""
    total = 0.0
    for source, columns in field.items():
        values = samples[source][columns[0]]
        wordy = values.str.contains(r"\p{L}{3}").sum() / len(values)
        total += (values.n_unique() / len(values)) ** 0.5 * (1 + wordy)
    return total
