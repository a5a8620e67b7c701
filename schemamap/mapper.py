"""The whole of mapping, for a dataframe: object types, attributes and key."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.errors import InputError
from core.pretrained import fetch
from core.progress import Progress, portion, silent
from schemamap.attributes import AttributeMapper, Settings
from schemamap.builtin import builtin_schema
from schemamap.columns import as_text, sample_columns
from schemamap.decision import TableMapping
from schemamap.examples import Example
from schemamap.keys import detect_key
from schemamap.models import model_names
from schemamap.onto import map_onto
from schemamap.pairing import Side
from schemamap.schema import Schema


def map_columns(
    table: Any,
    schema: Schema | None = None,
    *,
    onto: Any = None,
    descriptions: Mapping[str, str] | None = None,
    onto_descriptions: Mapping[str, str] | None = None,
    examples: Sequence[Example] = (),
    headers_only: bool = False,
    key_rules: Sequence[str] = (),
    settings: Settings | None = None,
    progress: Progress = silent,
) -> TableMapping:
    """Map a polars or pandas dataframe onto a schema (by default the built-in one) or a table.

    `examples` run from oldest to newest. With `headers_only`, no model sees a value.
    """
    if schema is not None and onto is not None:
        raise InputError("Map onto either a schema or a table, not both.")
    settings = settings or Settings()
    for name in model_names(settings.model):
        fetch(name, portion(progress, 0, 0.2))
    progress(0.2, "Reading the columns")
    frame = as_text(table)
    shown = frame.clear() if headers_only else frame
    columns = sample_columns(shown, descriptions)
    schema = schema or builtin_schema()
    if onto is None:
        mapper = AttributeMapper(schema, examples, settings)
        mappings, object_type = mapper.map(columns, portion(progress, 0.4, 0.9))
    else:
        other = as_text(onto).clear() if headers_only else as_text(onto)
        target = Side.of(sample_columns(other, onto_descriptions), other)
        builtin = AttributeMapper(schema, (), settings)
        mappings, object_type = map_onto(Side.of(columns, shown), target, builtin, examples), ""

    progress(0.9, "Looking for a key")
    own_ids = [
        kind.target(kind.attributes[0])
        for kind in schema.object_types
        if kind.name == object_type and kind.attributes[0].name.casefold().endswith("id")
    ]
    likelihood = {m.name: sum(m.candidates.get(t, 0) for t in own_ids) for m in mappings}
    key = detect_key(frame, columns, likelihood, key_rules, settings.model)
    return TableMapping(mappings, key, object_type)
