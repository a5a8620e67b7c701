"""The whole of mapping, for a dataframe: object types, attributes and key."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.errors import InputError
from core.pretrained import fetch, load
from core.progress import Progress, portion, silent
from core.tables.dataframes import as_text
from schemamap.attributes import AttributeMapper
from schemamap.builtin import builtin_schema
from schemamap.columns import sample_columns
from schemamap.decision import TableMapping
from schemamap.examples import Example
from schemamap.keys import detect_key, own_id
from schemamap.models import HEADER_ENCODER, MULTILINGUAL_ENCODER, model_names
from schemamap.onto import map_onto
from schemamap.pairing import Side
from schemamap.schema import Schema
from schemamap.shortlist import Settings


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
    for share, encoder in ((0.2, HEADER_ENCODER), (0.27, MULTILINGUAL_ENCODER)):
        progress(share, "Loading the models")
        load(encoder)
    progress(0.35, "Reading the columns")
    frame = as_text(table)
    shown = frame.clear() if headers_only else frame
    columns = sample_columns(shown, descriptions)
    schema = schema or builtin_schema()
    if onto is None:
        mapper = AttributeMapper(schema, examples, settings)
        mappings, object_type = mapper.map(columns, portion(progress, 0.4, 0.9))
    else:
        other = as_text(onto).clear() if headers_only else as_text(onto)
        target = Side.of(other, onto_descriptions)
        builtin = AttributeMapper(schema, (), settings)
        source, object_type = Side.of(shown, descriptions), ""
        mappings = map_onto(source, target, builtin, examples, portion(progress, 0.4, 0.9))

    progress(0.9, "Looking for a key")
    key = detect_key(
        frame, columns, mappings, own_id(schema, object_type), key_rules, settings.model
    )
    return TableMapping(mappings, key, object_type)
