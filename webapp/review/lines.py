"""Two records side by side, a line for each field."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.utils.html import escape
from django.utils.safestring import SafeString

from core.values import Kind, is_placeholder
from webapp.review import differences
from webapp.runs.layout import Field, Row

_LONG = 600  # characters, from which a value scrolls in its cell
_FULL_AGREEMENT = re.compile(r"the same(, but .*)?")


@dataclass(frozen=True)
class Line:
    label: str
    state: str  # "same", "different", "one-sided" or "ignored"
    sides: list[SafeString]
    long: bool
    owner: int | None  # the side whose table alone has this field


def placeholders_in(rows: Iterable[Row]) -> set[str]:
    texts = pl.Series([text for row in rows for text in row.values.values()], dtype=pl.String)
    return set(texts.filter(pl.select(is_placeholder(pl.lit(texts))).to_series()))


def side_by_side(
    fields: list[Field], rows: list[Row], placeholders: set[str], reasons: list[dict[str, Any]]
) -> list[Line]:
    """The model's `reasons` know that "1 Dec 1959" is "1959-12-01", so that is not marked."""
    agreed = {reason["field"] for reason in reasons if _FULL_AGREEMENT.fullmatch(reason["text"])}
    our_words, their_words = (differences.words(row.values.values()) for row in rows)
    lines = []
    for field in fields:
        a, b = (row.values[field.name] for row in rows)
        in_heading = [] if field.compared_as else [row.name for row in rows]
        if {a, b} <= {"", *in_heading} or _is_in_whole(field, rows):
            continue
        if not field.compared_as or {a, b} <= placeholders:
            state, sides = "ignored", [escape(a), escape(b)]
        elif {a, b} & placeholders:
            state = "one-sided"
            sides = [differences.marked(a, "", their_words), differences.marked(b, "", our_words)]
        elif (_is_respelled(field) and field.compared_as in agreed) or differences.alike(a, b):
            state, sides = "same", [escape(a), escape(b)]
        else:
            state = "different"
            sides = [differences.marked(a, b, their_words), differences.marked(b, a, our_words)]
        owners = [side for side, row in enumerate(rows) if str(row.source.pk) in field.columns]
        owner = owners[0] if len(owners) == 1 else None
        lines.append(Line(field.label_for(rows), state, sides, max(len(a), len(b)) > _LONG, owner))
    return lines


def _is_in_whole(field: Field, rows: list[Row]) -> bool:
    """A first or last name needs no line of its own if the full name's line shows it."""
    return bool(field.part_of) and all(
        row.values[field.name] in row.values[field.part_of] for row in rows
    )


def _is_respelled(field: Field) -> bool:
    """In other fields the model may pass over a difference that a steward should see."""
    single = all(len(columns) == 1 for columns in field.columns.values())
    return single and field.kind in (Kind.DATE, Kind.PHONE)
