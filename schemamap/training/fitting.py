"""Fitting the weights of evidence: a softmax over each column's options."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from schemamap.decision import Weights

_RIVALS = 40
# Evidence that may count against an option. All other weights are kept from going below zero,
# which on so few tables is what makes them carry over to others.
_EITHER_WAY = {"none", "none_sampled", "none_vague", "none_among_many", "untyped", "foreign"}
_EITHER_WAY |= {"grouped", "both_numeric", "one_numeric", "both_sampled", "other_attribute"}


class Case(NamedTuple):
    """One table. Arrays have a row for each column and a column for each option."""

    evidence: dict[str, np.ndarray]
    right: np.ndarray
    offset: np.ndarray  # the part of each score that is not fitted
    likely: np.ndarray  # any rough score, to choose the wrong options worth learning from
    weight: float = 1.0


def fit(cases: Sequence[Case], penalty: float = 0.1) -> Weights:
    names = list(cases[0].evidence)
    width = min(_RIVALS, *(case.right.shape[1] for case in cases))
    blocks = []
    for case in cases:
        rows = np.flatnonzero(case.right.any(axis=1))[:, None]
        kept = np.argsort(-(case.likely + 1e6 * case.right))[rows[:, 0], :width]
        values = np.stack([case.evidence[name][rows, kept] for name in names], axis=-1)
        weight = np.full(len(rows), case.weight)
        blocks.append((values, case.right[rows, kept], case.offset[rows, kept], weight))
    values, right, offset, weight = (np.concatenate(part) for part in zip(*blocks, strict=True))
    values = values.reshape(-1, len(names)).astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax((values @ weights).reshape(right.shape) + offset, axis=1) + 1e-30
        found = (shares * right).sum(axis=1, keepdims=True)
        slope = ((shares - shares * right / found) * weight[:, None]).ravel() @ values
        return penalty * weights @ weights - weight @ np.log(
            found[:, 0]
        ), slope + 2 * penalty * weights

    bounds = [(None if name in _EITHER_WAY else 0, None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, options={"ftol": 1e-7})
    return dict(zip(names, best.x.round(3).tolist(), strict=True))
