"""A small drawing of why an entity's members are together."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import cos, pi, sin

from scipy.cluster.hierarchy import DisjointSet

from webapp.review.models import Pair, Verdict

_CENTRE = (150, 100)
_RADII = (125, 82)
_MOST_LINKS = 8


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
    label_at: tuple[int, int]


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    complete: bool


def draw(
    places: Mapping[int, int],
    scores: Mapping[Pair, float],
    verdicts: Mapping[Pair, str],
    threshold: float,
) -> Graph:
    """The records on a ring. `places` has the number that the page gives each key.

    If there are too many links to draw, it shows where the entity would come apart first: the
    weakest of the strongest links that connect its records.
    """
    links = sorted(
        (pair for pair in {*scores, *verdicts} if pair[0] in places and pair[1] in places),
        key=lambda pair: (pair not in verdicts, -scores.get(pair, 0), pair),
    )
    complete = len(links) <= _MOST_LINKS
    if not complete:
        groups = DisjointSet(places)
        links = [pair for pair in links if groups.merge(*pair)][-_MOST_LINKS:]
    keys = _neighbours_adjacent(links)
    nodes = {}
    for step, key in enumerate(keys):
        angle = pi + 2 * pi * step / len(keys)
        x, y = _CENTRE[0] + _RADII[0] * cos(angle), _CENTRE[1] + _RADII[1] * sin(angle)
        nodes[key] = Node(places[key], round(x), round(y))

    edges = []
    for pair in links:
        a, b = nodes[pair[0]], nodes[pair[1]]
        if pair in verdicts:
            kind, text = verdicts[pair], Verdict(verdicts[pair]).label
        else:
            kind, text = "strong" if scores[pair] >= threshold else "weak", f"{scores[pair]:.0%}"
        along = 0.42 if complete and len(keys) > 3 else 0.5  # diagonals cross at their middles
        spot = (round(a.x + along * (b.x - a.x)), round(a.y + along * (b.y - a.y)))
        edges.append(Edge(pair, (a, b), kind, text, spot))
    return Graph(list(nodes.values()), edges, complete)


def _neighbours_adjacent(links: list[Pair]) -> list[int]:
    """In depth-first order, a tree can be drawn on a ring with no crossings."""
    order: list[int] = []
    waiting = sorted({key for pair in links for key in pair}, reverse=True)
    while waiting:
        if (key := waiting.pop()) not in order:
            order.append(key)
            waiting += [other for pair in links if key in pair for other in pair]
    return order
