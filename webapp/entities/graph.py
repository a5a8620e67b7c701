"""A small drawing of why an entity's members are together."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import cos, pi, sin

from webapp.review.models import Pair, Verdict

_CENTRE = (150, 100)
_RADII = (120, 78)
_LABEL_UP_TO = 6  # lines; more scores than this would cover each other


@dataclass(frozen=True)
class Node:
    place: int
    x: int
    y: int


@dataclass(frozen=True)
class Edge:
    pair: Pair
    ends: tuple[Node, Node]
    kind: str  # a verdict, or "strong" or "weak" for the model's score
    text: str
    label_at: tuple[int, int] | None


def draw(
    places: Mapping[int, int],
    scores: Mapping[Pair, float],
    verdicts: Mapping[Pair, str],
    threshold: float,
) -> tuple[list[Node], list[Edge]]:
    """The records, by key with the number that the page gives each, on a ring."""
    nodes = {}
    for step, (key, place) in enumerate(places.items()):
        angle = pi + 2 * pi * step / len(places)
        x, y = _CENTRE[0] + _RADII[0] * cos(angle), _CENTRE[1] + _RADII[1] * sin(angle)
        nodes[key] = Node(place, round(x), round(y))

    pairs = sorted(pair for pair in {*scores, *verdicts} if pair[0] in nodes and pair[1] in nodes)
    edges = []
    for pair in pairs:
        a, b = nodes[pair[0]], nodes[pair[1]]
        if pair in verdicts:
            kind, text = verdicts[pair], Verdict(verdicts[pair]).label
        else:
            kind, text = "strong" if scores[pair] >= threshold else "weak", f"{scores[pair]:.0%}"
        along = 0.5 if len(nodes) < 4 else 0.35  # diagonals cross at their middles
        spot = (round(a.x + along * (b.x - a.x)), round(a.y + along * (b.y - a.y)))
        edges.append(Edge(pair, (a, b), kind, text, spot if len(pairs) <= _LABEL_UP_TO else None))
    return list(nodes.values()), edges
