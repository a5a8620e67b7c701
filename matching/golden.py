"""Golden records: one value for each field of an entity, chosen from its members' values.

`values` has a row for each record, oldest first, with `entity_id`, `source`, and a String column
for each field. Whatever the rule, a real value beats a placeholder, which beats a blank.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import TYPE_CHECKING

import polars as pl

from core.values import Kind, is_placeholder, normalise

if TYPE_CHECKING:
    from matching.encoding.fields import Field

LABELS = ("entity_id", "source")
_CELLS_A_QUERY = 100_000
# Not dates: how one is read depends on the others, and a page must agree with an export.
_RESPELT = (Kind.PHONE, Kind.ADDRESS)
_PLACE = re.compile(r"city|town|suburb|state|county|country", re.IGNORECASE)


class Strategy(StrEnum):
    MOST_FREQUENT = "most-frequent"
    NEWEST = "newest"
    LONGEST = "longest"
    PREFERRED_SOURCE = "preferred-source"


@dataclass(frozen=True)
class Rule:
    strategy: Strategy = Strategy.MOST_FREQUENT
    source: str = ""  # the preferred one; where it has no value, the most frequent stands in


@dataclass(frozen=True)
class Traits:
    """What is known of a field, whatever its rule."""

    kind: str = Kind.TEXT  # spellings of one phone number or street count as one value
    lead: str = ""  # a town comes from the records that have the winning street


DEFAULT_RULES: Mapping[str, Rule] = MappingProxyType({})
NO_TRAITS: Mapping[str, Traits] = MappingProxyType({})


def lead_of(field: "Field", fields: Sequence["Field"]) -> str:
    """So that no golden record joins the street of one address to the town of another."""
    group = _group(field)
    if field.kind is Kind.GIVEN_NAME:
        kind = Kind.FAMILY_NAME
    elif field.kind is Kind.POSTCODE or group.endswith("Address") or _PLACE.fullmatch(field.name):
        kind = Kind.ADDRESS
    else:
        return ""
    lead = next((f.name for f in fields if f.kind is kind and _group(f) == group), "")
    return "" if lead == field.name else lead


def _group(field: "Field") -> str:
    """What a dotted name is part of, such as "Profile.BillingAddress"."""
    return field.name.rpartition(".")[0]


def golden_records(
    values: pl.DataFrame,
    rules: Mapping[str, Rule] = DEFAULT_RULES,
    traits: Mapping[str, Traits] = NO_TRAITS,
) -> pl.DataFrame:
    """One row for each entity, in order of first appearance: `entity_id` and every field."""
    rows = chosen_rows(values, rules, traits)
    chosen = {field: _cells(values, field).gather(_cells(rows, field)) for field in _fields(values)}
    return pl.DataFrame({"entity_id": rows["entity_id"], **chosen})


def chosen_rows(
    values: pl.DataFrame,
    rules: Mapping[str, Rule] = DEFAULT_RULES,
    traits: Mapping[str, Traits] = NO_TRAITS,
) -> pl.DataFrame:
    """Where each golden value comes from: `golden_records` with row numbers in place of values."""
    rows = values.select("entity_id", row=pl.int_range(pl.len(), dtype=pl.UInt32))
    contested = rows["entity_id"].is_duplicated()
    rival_rows = rows["row"].filter(contested)
    chosen = rows.unique("entity_id", keep="first", maintain_order=True)
    has_rivals = contested.gather(chosen["row"]).arg_true()
    winners = _winners(values.filter(contested), rival_rows, rules, traits)
    origins = {f: chosen["row"].clone().scatter(has_rivals, winners[f]) for f in _fields(values)}
    return pl.DataFrame({"entity_id": chosen["entity_id"]} | origins)


def _winners(
    rivals: pl.DataFrame, rows: pl.Series, rules: Mapping[str, Rule], traits: Mapping[str, Traits]
) -> dict[str, pl.Series]:
    """For each field, the winning row of each entity. Leads are decided before their followers."""
    labels, fields = rivals.select(*LABELS, row=rows), _fields(rivals)
    leads = {
        field: lead
        for field in fields
        if (lead := traits.get(field, Traits()).lead) in fields
        and not traits.get(lead, Traits()).lead
        and rules.get(field, Rule()) in (Rule(), rules.get(lead))
    }

    def ballot(field: str, agrees: pl.Series | bool = True) -> pl.LazyFrame:
        value = _cells(rivals, field).str.strip_chars()
        vote = _votes(value, traits.get(field, Traits()).kind)
        return labels.lazy().with_columns(value=value, vote=vote, agrees=agrees)

    winners: dict[str, pl.Series] = {}
    for rule, batch in _batches([f for f in fields if f not in leads], rules, rivals.height):
        winners |= _count({field: ballot(field) for field in batch}, rule)
    agreeing = {lead: _agreeing(ballot(lead), winners[lead]) for lead in set(leads.values())}
    for rule, batch in _batches(list(leads), rules, rivals.height):
        winners |= _count({field: ballot(field, agreeing[leads[field]]) for field in batch}, rule)
    return winners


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


def _count(ballots: dict[str, pl.LazyFrame], rule: Rule) -> dict[str, pl.Series]:
    rows = (
        pl.concat(ballot.with_columns(field=place) for place, ballot in enumerate(ballots.values()))
        .with_columns(merit=_merit(rule))
        .group_by("field", "entity_id", maintain_order=True)
        # Not `arg_max`, which breaks ties by chance.
        .agg(pl.col("row").filter(pl.col("merit") == pl.col("merit").max()).min())
        .collect()
        .get_column("row")
    )
    entities = len(rows) // len(ballots)
    return {field: rows.slice(place * entities, entities) for place, field in enumerate(ballots)}


def _agreeing(ballot: pl.LazyFrame, winners: pl.Series) -> pl.Series:
    """Whether each record has the value that won in its entity."""
    has_won = pl.col("row").is_in(winners.implode())
    return ballot.select(has_won.any().over("entity_id", "vote")).collect().to_series()


def _votes(value: pl.Series, kind: str) -> pl.Series:
    lower = value.str.to_lowercase()
    return normalise(value, Kind(kind)).fill_null(lower) if kind in _RESPELT else lower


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
        (pl.col("agrees"), 1),
        (preference, 29),
        (pl.len().over("field", "entity_id", "vote"), 16),
        (length, 13),
        (value != value.str.to_uppercase(), 1),  # "ada" over "ADA"
        (value != lower, 1),  # "Ada" over "ada"
    ]
    merit = pl.lit(0, pl.Int64)
    for criterion, bits in criteria_and_bits:
        merit = merit * 2**bits + criterion.cast(pl.Int64).clip(upper_bound=2**bits - 1)
    return merit
