"""Choosing how a run's records are shown."""

import polars as pl

import matching
from core.values import Kind
from matching.golden import LABELS
from webapp.runs.layout import Field

PROMINENT = 5
_SAMPLE = 1000
_NAMES = (Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.PERSON_NAME)


def lay_out(run: matching.Run, sources: list[matching.Source]) -> list[Field]:
    """The run's fields, under the names that the first table to have each one gives it."""
    samples = {source.name: source.frame.head(_SAMPLE) for source in sources}
    kinds = zip(run.fields, run.index.encoder.layout.kinds.values(), strict=True)
    compared = [field for field, kind in kinds if kind is not Kind.BOOKKEEPING]
    prominent = sorted(compared, key=lambda field: -_variety(field.columns, samples))[:PROMINENT]
    fields: list[Field] = []
    for field in _names_together(run.fields, sources[0].name):
        name = " + ".join(field.columns[min(field.columns, key=int)])
        while name in LABELS or any(name == earlier.name for earlier in fields):
            name += "_"
        compared_as = field.name if field in compared else ""
        fields.append(Field(name, field.kind, field.columns, compared_as, field in prominent))
    return fields


def _names_together(fields: list[matching.Field], first_table: str) -> list[matching.Field]:
    """So that one table's full name stands beside another's first and last names."""
    names = [(place, field) for place, field in enumerate(fields) if field.kind in _NAMES]
    last = max(
        (place for place, field in names if first_table in field.columns), default=len(fields)
    )
    strays = [field for place, field in names if place > last]
    return [*fields[: last + 1], *strays, *(f for f in fields[last + 1 :] if f not in strays)]


def _variety(field: dict[str, list[str]], samples: dict[str, pl.DataFrame]) -> float:
    """High where values differ from row to row, and higher where people can read them."""
    total = 0.0
    for source, columns in field.items():
        values = samples[source][columns[0]]
        wordy = values.str.contains(r"\p{L}{3}").sum() / len(values)
        total += (values.n_unique() / len(values)) ** 0.5 * (1 + wordy)
    return total
