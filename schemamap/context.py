"""What the rest of a table says about a column: its object types, and the column's neighbours."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from schemamap.catalog import Option

_NEIGHBOUR_WEIGHTS = (0.5, 0.3, 0.12, 0.08)


def detect_types(scores: np.ndarray, options: Sequence[Option]) -> dict[str, float]:
    """The share of a table's columns that each object type explains, largest first.

    These are the weights of a mixture, so columns that suit several types, such as an address,
    go to the type that the other columns need anyway.
    """
    names = list(dict.fromkeys(option.kind.name for option in options))
    fit = softmax(scores, axis=1) @ _membership([option.kind.name for option in options]) + 1e-9
    shares = np.ones(len(names))
    for _ in range(20):
        weighted = fit * shares
        shares = (weighted / weighted.sum(axis=1, keepdims=True)).mean(axis=0)
    return dict(sorted(zip(names, shares.tolist(), strict=True), key=lambda item: -item[1]))


def context_evidence(
    scores: np.ndarray, options: Sequence[Option], shares: dict[str, float], main: str
) -> dict[str, np.ndarray]:
    share = np.array([shares[option.kind.name] for option in options])
    foreign = np.array([option.kind.name != main for option in options])
    belief = softmax(scores - 3 * foreign, axis=1)
    nearby = np.zeros_like(belief)
    for distance, weight in enumerate(_NEIGHBOUR_WEIGHTS, 1):
        nearby[distance:] += weight * belief[:-distance]
        nearby[:-distance] += weight * belief[distance:]

    groups = [
        o.attribute and o.attribute.group and (o.kind.name, o.attribute.group) for o in options
    ]
    grouped = np.array(list(map(bool, groups)))
    in_group, in_type = _membership(groups), _membership([o.kind.name for o in options])
    # Tables often list attributes in the schema's order: street, city, state, postal code.
    in_order = np.zeros_like(belief)
    in_order[1:, 1:] += belief[:-1, :-1]
    in_order[:-1, :-1] += belief[1:, 1:]
    leading = np.array([option.attribute == option.kind.attributes[0] for option in options])
    return {
        "foreign": np.broadcast_to(foreign, scores.shape),
        "foreign_share": np.broadcast_to(foreign * np.log(share + 0.05), scores.shape),
        "foreign_nearby": foreign * (nearby @ in_type @ in_type.T),
        "grouped": np.broadcast_to(grouped, scores.shape),
        "group_nearby": grouped * np.sqrt((nearby @ in_group @ in_group.T - nearby).clip(0)),
        "in_order": in_order,
        "both_first": np.outer(np.arange(len(scores)) == 0, leading),
    }


def _membership(labels: Sequence[object]) -> np.ndarray:
    """A row for each label, with a one in the column of its distinct value."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return np.eye(len(numbers))[[numbers[label] for label in labels]]
