"""Choosing how a run's records are shown."""

import polars as pl

import matching
from matching.golden import LABELS
from webapp.runs.layout import Field
from webapp.tables.models import Source

PROMINENT = 5
_SAMPLE = 1000


def lay_out(run: matching.Run, sources: list[matching.Source], tables: list[Source]) -> list[Field]:
    """The compared fields in the tables' own order, then every column that none of them holds."""
    everything = [(str(table.pk), column) for table in tables for column in table.columns]
    compared = sorted(
        run.fields,
        key=lambda field: min(everything.index((s, c[0])) for s, c in field.columns.items()),
    )
    rest: dict[str, dict[str, list[str]]] = {}
    for source, column in everything:
        if not any(column in field.columns.get(source, ()) for field in compared):
            rest.setdefault(column, {})[source] = [column]

    samples = {source.name: source.frame.head(_SAMPLE) for source in sources}
    by_variety = sorted(compared, key=lambda field: -_variety(field.columns, samples))
    prominent = {field.name for field in by_variety[:PROMINENT]}
    fields: list[Field] = []
    for model_name, columns in [
        *((field.name, field.columns) for field in compared),
        *(("", columns) for columns in rest.values()),
    ]:
        name = " + ".join(columns[min(columns, key=int)])
        while name in LABELS or any(name == field.name for field in fields):
            name += "_"
        fields.append(Field(name, columns, model_name, model_name in prominent))
    return fields


def _variety(field: dict[str, list[str]], samples: dict[str, pl.DataFrame]) -> float:
    """High where values differ from row to row, and higher where people can read them."""
    total = 0.0
    for source, columns in field.items():
        values = samples[source][columns[0]]
        wordy = values.str.contains(r"\p{L}{3}").sum() / len(values)
        total += (values.n_unique() / len(values)) ** 0.5 * (1 + wordy)
    return total
