"""A pair of records as the review pages show it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString

from webapp.review import differences, standing
from webapp.review.lines import Line, placeholders_in, side_by_side
from webapp.review.models import Comment, Decision, Need, Pair, Question
from webapp.runs.layout import Layout, Row

_MOST_REASONS = 7
_SLIGHTEST_REASON = 0.3  # log odds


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
    def shared_lines(self) -> list[Line]:
        return [line for line in self.lines if line.owner is None]

    @property
    def own_lines(self) -> list[list[tuple[Line, SafeString]]]:
        """For each record, the values that the other's table has no column for."""
        return [
            [(line, line.sides[side]) for line in self.lines if line.owner == side]
            for side in range(len(self.rows))
        ]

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


def scored(layout: Layout, pairs: Iterable[tuple[int, int, float]]) -> dict[Pair, Card]:
    """`brief` cards for rows of left, right and probability."""
    probabilities = {(left, right): probability for left, right, probability in pairs}
    cards = brief(layout, probabilities)
    for pair, card in cards.items():
        card.probability = probabilities[pair]
    return cards


def add_decisions(cards: dict[Pair, Card]) -> None:
    for pair, decisions in standing.history(cards, with_users=True).items():
        cards[pair].decisions = decisions


def full(layout: Layout, questions: Sequence[Question]) -> list[Card]:
    """Cards to answer. A quality check hides the score, and a second opinion the comments."""
    cards = brief(layout, (question.pair for question in questions))
    comments = list(
        Comment.objects.filter(left__in=[left for left, _ in cards]).select_related("user")
    )
    placeholders = placeholders_in(row for card in cards.values() for row in card.rows)
    for question in questions:
        if not (card := cards.get(question.pair)):
            continue
        reasons = json.loads(question.reasons)
        card.lines = side_by_side(layout.fields, card.rows, placeholders, reasons)
        if question.check_id is None:
            card.probability = question.probability
            card.reasons = _reasons(layout, reasons)
        if question.need != Need.SECOND_OPINION:
            card.comments = [comment for comment in comments if comment.pair == card.pair]
        if question.need == Need.SURER_STEWARD:
            card.note = "Another steward was unsure of this pair."
    return list(cards.values())


def _reasons(layout: Layout, reasons: list[dict[str, Any]]) -> list[dict[str, Any]]:
    labels = {column.compared_as: column.name for column in layout.fields}
    return [
        reason | {"field": labels.get(reason["field"], reason["field"])}
        for reason in reasons[:_MOST_REASONS]
        if abs(reason["weight"]) >= _SLIGHTEST_REASON
    ]
