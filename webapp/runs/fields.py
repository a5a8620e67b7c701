"""Choosing how a run's records are shown."""

import polars as pl

import matching
from core.values import Kind
from matching.golden import LABELS
from webapp.runs.layout import Field

PROMINENT = 5
_SAMPLE = 1000
# These come first, so that one table's full name stands beside another's first and last names.
_NAMES = (Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.PERSON_NAME)


def lay_out(run: matching.Run, sources: list[matching.Source]) -> list[Field]:
    """The run's fields, under the names that the first table to have each one gives it."""
    samples = {source.name: source.frame.head(_SAMPLE) for source in sources}
    compared = [field for field in run.fields if field.kind is not Kind.BOOKKEEPING]
    prominent = sorted(compared, key=lambda field: -_variety(field.columns, samples))[:PROMINENT]
    fields: list[Field] = []
    for field in sorted(run.fields, key=lambda field: field.kind not in _NAMES):
        name = " + ".join(field.columns[min(field.columns, key=int)])
        while name in LABELS or any(name == earlier.name for earlier in fields):
            name += "_"
        compared_as = field.name if field in compared else ""
        fields.append(Field(name, field.columns, compared_as, field in prominent))
    return fields


def _variety(field: dict[str, list[str]], samples: dict[str, pl.DataFrame]) -> float:
    """High where values differ from row to row, and higher where people can read them."""
    total = 0.0
    for source, columns in field.items():
        values = samples[source][columns[0]]
        wordy = values.str.contains(r"\p{L}{3}").sum() / len(values)
        total += (values.n_unique() / len(values)) ** 0.5 * (1 + wordy)
    return total
