"""A pair of records as the review pages show it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from django.utils.html import escape
from django.utils.safestring import SafeString

from core.values import is_placeholder
from webapp.review import differences, standing
from webapp.review.models import Comment, Decision, Need, Pair, Question
from webapp.runs.layout import Layout, Row

_LONG = 600  # characters, from which a value scrolls in its cell
_MOST_REASONS = 7
_SLIGHTEST_REASON = 0.3  # log odds


@dataclass(frozen=True)
class Line:
    label: str
    state: str  # "same", "different", "one-sided" or "ignored"
    sides: list[SafeString]
    long: bool


@dataclass
class Card:
    pair: Pair
    rows: list[Row]  # in the order of their tables, so that each table keeps its side
    probability: float | None = None
    reasons: list[dict[str, Any]] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    note: str = ""

    @property
    def standing(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.standing]

    @property
    def summaries(self) -> list[tuple[Row, str]]:
        """Each record in a line of HTML, with the differences marked."""
        return [
            (
                row,
                SafeString(
                    " · ".join(_gist(text, other.values[f]) for f, text in row.gist.items())
                ),
            )
            for row, other in (self.rows, self.rows[::-1])
        ]


def _gist(text: str, other: str) -> str:
    return escape(text) if text.endswith("…") else differences.marked(text, other)


def brief(layout: Layout, pairs: Iterable[Pair]) -> dict[Pair, Card]:
    """Cards for a list. A pair is left out if one of its records is gone or another project's."""
    pairs = list(pairs)
    rows = layout.rows(key for pair in pairs for key in pair)
    return {
        pair: Card(pair, sorted((rows[key] for key in pair), key=lambda row: row.source.pk))
        for pair in pairs
        if all(key in rows for key in pair)
    }


def add_decisions(cards: dict[Pair, Card]) -> None:
    for pair, decisions in standing.history(cards, with_users=True).items():
        cards[pair].decisions = decisions


def full(layout: Layout, questions: Sequence[Question]) -> list[Card]:
    """Cards to answer. Nothing that could sway a second opinion or a quality check is on them."""
    cards = brief(layout, (question.pair for question in questions))
    comments = list(
        Comment.objects.filter(left__in=[left for left, _ in cards]).select_related("user")
    )
    placeholders = _placeholders(row for card in cards.values() for row in card.rows)
    for question in questions:
        if not (card := cards.get(question.pair)):
            continue
        card.lines = _lines(layout, card.rows[0], card.rows[1], placeholders)
        if question.check_id is None:
            card.probability = question.probability
            card.reasons = _reasons(layout, question.reasons)
        if question.need != Need.SECOND_OPINION:
            card.comments = [comment for comment in comments if comment.pair == card.pair]
        if question.need == Need.SURER_STEWARD:
            card.note = "Another steward was unsure of this pair."
    return list(cards.values())


def _placeholders(rows: Iterable[Row]) -> set[str]:
    texts = pl.Series([text for row in rows for text in row.values.values()], dtype=pl.String)
    return set(texts.filter(pl.select(is_placeholder(pl.lit(texts))).to_series()))


def _lines(layout: Layout, one: Row, other: Row, placeholders: set[str]) -> list[Line]:
    everywhere = [differences.words(row.values.values()) for row in (one, other)]
    lines = []
    for column in layout.fields:
        a, b = one.values[column.name], other.values[column.name]
        sides = [escape(a), escape(b)]
        if not {a, b} - {"", *([] if column.compared_as else [one.name, other.name])}:
            continue
        if not column.compared_as or {a, b} <= placeholders:
            state = "ignored"
        elif {a, b} & placeholders:
            state = "one-sided"
            sides = [
                differences.marked(a, "", everywhere[1]),
                differences.marked(b, "", everywhere[0]),
            ]
        elif differences.alike(a, b):
            state = "same"
        else:
            state = "different"
            sides = [
                differences.marked(a, b, everywhere[1]),
                differences.marked(b, a, everywhere[0]),
            ]
        lines.append(Line(column.label, state, sides, max(len(a), len(b)) > _LONG))
    return lines


def _reasons(layout: Layout, stored: str) -> list[dict[str, Any]]:
    labels = {column.compared_as: column.label for column in layout.fields}
    return [
        reason | {"field": labels.get(reason["field"], reason["field"])}
        for reason in json.loads(stored)[:_MOST_REASONS]
        if abs(reason["weight"]) >= _SLIGHTEST_REASON
    ]
