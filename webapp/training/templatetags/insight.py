from typing import Any

from django import template

from webapp.review.cards import Card
from webapp.training.models import Addition, Attention

register = template.Library()


@register.inclusion_tag("training/insight.html")
def insight(card: Card) -> dict[str, Any]:
    """What the neural stages can tell a steward about a pair."""
    left, right = card.pair
    attention = Attention.objects.filter(left=left, right=right).first()
    additions = dict(Addition.objects.filter(record__in=card.pair).values_list("record", "values"))
    one, other = (additions.get(row.key, {}) for row in card.rows)
    return {
        "words": attention.words if attention else [],
        "added": [(name, one.get(name, ""), other.get(name, "")) for name in sorted(one | other)],
    }
