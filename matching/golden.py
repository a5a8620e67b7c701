"""Golden records: one value for each field of an entity, chosen from its members' values.

`values` has a row for each record, oldest first, with `entity_id`, `source`, and a String column
for each field. Whatever the rule, a real value beats a placeholder, which beats a blank.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType

import polars as pl

from core.values import is_placeholder

LABELS = ("entity_id", "source")
_CELLS_A_QUERY = 100_000


class Strategy(StrEnum):
    MOST_FREQUENT = "most-frequent"
    NEWEST = "newest"
    LONGEST = "longest"
    PREFERRED_SOURCE = "preferred-source"


@dataclass(frozen=True)
class Rule:
    strategy: Strategy = Strategy.MOST_FREQUENT
    source: str = ""  # the preferred one; where it has no value, the most frequent stands in


DEFAULT_RULES: Mapping[str, Rule] = MappingProxyType({})


def golden_records(values: pl.DataFrame, rules: Mapping[str, Rule] = DEFAULT_RULES) -> pl.DataFrame:
    """One row for each entity, in order of first appearance: `entity_id` and every field."""
    rows = chosen_rows(values, rules)
    chosen = {field: _cells(values, field).gather(_cells(rows, field)) for field in _fields(values)}
    return pl.DataFrame({"entity_id": rows["entity_id"], **chosen})


def chosen_rows(values: pl.DataFrame, rules: Mapping[str, Rule] = DEFAULT_RULES) -> pl.DataFrame:
    """Where each golden value comes from: `golden_records` with row numbers in place of values."""
    rows = values.select("entity_id", row=pl.int_range(pl.len(), dtype=pl.UInt32))
    contested = rows["entity_id"].is_duplicated()
    rivals = values.filter(contested)
    chosen = rows.unique("entity_id", keep="first", maintain_order=True)
    has_rivals = contested.gather(chosen["row"]).arg_true()
    rival_rows = rows["row"].filter(contested)
    origins = {}
    for rule, fields in _batches(_fields(values), rules, rivals.height):
        winners = _winners(rivals, rival_rows, fields, rule)
        for place, field in enumerate(fields):
            own = winners.slice(place * len(has_rivals), len(has_rivals))
            origins[field] = chosen["row"].clone().scatter(has_rivals, own)
    return pl.DataFrame(
        {"entity_id": chosen["entity_id"]} | {f: origins[f] for f in _fields(values)}
    )


def _fields(values: pl.DataFrame) -> list[str]:
    return [column for column in values.columns if column not in LABELS]


def _cells(frame: pl.DataFrame, field: str) -> pl.Series:
    """Under a plain name, as polars would take a header such as "^.*$" for a pattern."""
    return frame[field].alias("cells")


def _batches(
    fields: list[str], rules: Mapping[str, Rule], rows: int
) -> Iterator[tuple[Rule, list[str]]]:
    """Fields to decide in one query: a small table pays for each query, a large one in memory."""
    size = 1 + _CELLS_A_QUERY // max(rows, 1)
    for rule in {rules.get(field, Rule()) for field in fields}:
        alike = [field for field in fields if rules.get(field, Rule()) == rule]
        for start in range(0, len(alike), size):
            yield rule, alike[start : start + size]


def _winners(rivals: pl.DataFrame, rows: pl.Series, fields: list[str], rule: Rule) -> pl.Series:
    """The winning row of each entity for the first field, then for the second, and so on."""
    labels = rivals.lazy().select(*LABELS, row=rows)
    return (
        pl.concat(
            labels.with_columns(field=place, value=_cells(rivals, field))
            for place, field in enumerate(fields)
        )
        .with_columns(pl.col("value").str.strip_chars())
        .with_columns(merit=_merit(rule))
        .group_by("field", "entity_id", maintain_order=True)
        .agg(pl.col("row").get(pl.col("merit").arg_max()))
        .collect()
        .get_column("row")
    )


def _merit(rule: Rule) -> pl.Expr:
    """The criteria, weightiest first, packed into one integer so that no sort is needed."""
    value = pl.col("value")
    lower = value.str.to_lowercase()
    length = value.str.len_chars()
    preference = {
        Strategy.MOST_FREQUENT: pl.lit(0),
        Strategy.NEWEST: pl.col("row"),
        Strategy.LONGEST: length,
        Strategy.PREFERRED_SOURCE: pl.col("source").cast(pl.String) == rule.source,
    }[rule.strategy]
    criteria_and_bits = [
        (value != "", 1),
        (~is_placeholder(value), 1),
        (preference, 30),
        (pl.len().over("field", "entity_id", lower), 16),
        (length, 13),
        (value != value.str.to_uppercase(), 1),  # "ada" over "ADA"
        (value != lower, 1),  # "Ada" over "ada"
    ]
    merit = pl.lit(0, pl.Int64)
    for criterion, bits in criteria_and_bits:
        merit = merit * 2**bits + criterion.cast(pl.Int64).clip(upper_bound=2**bits - 1)
    return merit
