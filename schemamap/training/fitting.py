"""Fitting the weights of evidence: a softmax over each column's options."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from schemamap.decision import Evidence, Weights, weigh

_PENALTY = 0.3
# Evidence that may count against an option. All other weights are kept from going below zero,
# which on so few tables is what makes them carry over to others.
_EITHER_WAY = {"bias", "vague", "untyped", "foreign", "grouped", "none", "none_among_many"}
_EITHER_WAY |= {"both_numeric", "one_numeric", "both_sampled", "other_attribute", "popular"}


class Case(NamedTuple):
    """One table. Arrays have a row for each column and a column for each option."""

    evidence: Evidence
    right: np.ndarray
    offset: np.ndarray  # the part of each score that is not fitted
    likely: np.ndarray  # any rough score, to choose the wrong options worth learning from
    weight: float


def fit(cases: Sequence[Case], start: Weights | None = None, rivals: int = 16) -> Weights:
    names = list(cases[0].evidence)
    blocks = [_block(case, names, rivals) for case in cases]
    values, right, offset, weight = (np.concatenate(part) for part in zip(*blocks, strict=True))
    values = values.reshape(-1, len(names)).astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax((values @ weights).reshape(right.shape) + offset, axis=1) + 1e-30
        found = (shares * right).sum(axis=1, keepdims=True)
        slope = ((shares - shares * right / found) * weight[:, None]).ravel() @ values
        total = _PENALTY * weights @ weights - weight @ np.log(found[:, 0])
        return total, slope + 2 * _PENALTY * weights

    bounds = [(None if name.split()[-1] in _EITHER_WAY else 0, None) for name in names]
    first = [(start or {}).get(name, 0.0) for name in names]
    best = minimize(loss, first, jac=True, bounds=bounds, options={"ftol": 1e-7})
    return {name: w for name, w in zip(names, best.x.round(3).tolist(), strict=True) if w}


def fit_preference(cases: Sequence[Case], weights: Weights) -> Weights:
    """Add FLAN-T5's weight, with the others held as they are."""
    alone = [
        case._replace(
            evidence={"preferred": case.evidence["preferred"]},
            offset=case.offset + weigh(case.evidence, weights | {"preferred": 0}),
        )
        for case in cases
    ]
    return weights | fit(alone)


def _block(case: Case, names: list[str], rivals: int) -> tuple[np.ndarray, ...]:
    """The labelled columns' right options and likeliest wrong ones, `rivals` in all."""
    rows = np.flatnonzero(case.right.any(axis=1))
    kept = np.argsort(-(case.likely + 1e6 * case.right))[rows, :rivals]

    def taken(array: np.ndarray, padding: float = 0) -> np.ndarray:
        missing = ((0, 0), (0, rivals - kept.shape[1]))
        return np.pad(array[rows[:, None], kept], missing, constant_values=padding)

    values = np.stack([taken(case.evidence[name]) for name in names], axis=-1)
    return values, taken(case.right), taken(case.offset, -1e3), np.full(len(rows), case.weight)
