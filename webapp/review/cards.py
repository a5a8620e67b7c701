"""A pair of records as the review pages show it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from webapp.review import differences, standing
from webapp.review.models import Comment, Decision, Need, Pair, Question
from webapp.runs.layout import Layout, Row

_LONG = 600  # characters, from which a value scrolls in its cell
_MOST_REASONS = 7


@dataclass(frozen=True)
class Line:
    label: str
    state: str  # "same", "different", "one-sided" or "ignored"
    sides: list[str]  # HTML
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
        one, other = (row.summary[:220] for row in self.rows)
        marked = [
            differences.marked(one, other, differences.words([other])),
            differences.marked(other, one, differences.words([one])),
        ]
        return list(zip(self.rows, marked, strict=True))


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
    for question in questions:
        if not (card := cards.get(question.pair)):
            continue
        card.lines = _lines(layout, *card.rows)
        if question.check_id is None:
            card.probability = question.probability
            card.reasons = _reasons(layout, question.reasons)
        if question.need != Need.SECOND_OPINION:
            card.comments = [comment for comment in comments if comment.pair == card.pair]
        if question.need == Need.SURER_STEWARD:
            card.note = "Another steward was unsure of this pair."
    return list(cards.values())


def _lines(layout: Layout, one: Row, other: Row) -> list[Line]:
    everywhere = [differences.words(row.values.values()) for row in (one, other)]
    lines = []
    for column in layout.fields:
        a, b = one.values[column.name], other.values[column.name]
        if not column.compared_as:
            if {a, b} - {one.name, other.name, ""}:
                sides = [differences.marked(text, "", set()) for text in (a, b)]
                lines.append(Line(column.label, "ignored", list(sides), False))
        elif a or b:
            state = (
                "one-sided" if not (a and b) else "same" if differences.alike(a, b) else "different"
            )
            sides = [
                differences.marked(a, b, everywhere[1]),
                differences.marked(b, a, everywhere[0]),
            ]
            lines.append(Line(column.label, state, list(sides), max(len(a), len(b)) > _LONG))
    return lines


def _reasons(layout: Layout, stored: str) -> list[dict[str, Any]]:
    labels = {column.compared_as: column.label for column in layout.fields}
    return [
        reason | {"field": labels.get(reason["field"], reason["field"])}
        for reason in json.loads(stored)[:_MOST_REASONS]
    ]
