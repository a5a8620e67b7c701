"""Weighing evidence, and the one decision over a whole table."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import softmax

from schemamap.files import DATA

WEIGHTS_FILE = DATA / "weights.json"
CANDIDATES = 10
DECIDED = 100  # outweighs any evidence
SHARING_COST = 2.5

Evidence = dict[str, np.ndarray]  # each array has a row per column and a column per option
Weights = dict[str, float]


@dataclass(frozen=True)
class ColumnMapping:
    name: str
    target: str | None
    confidence: float
    candidates: dict[str, float]  # the likeliest targets with their probabilities, best first
    remembered: bool = False


@dataclass(frozen=True)
class TableMapping:
    columns: list[ColumnMapping]
    keys: list[str]  # columns that together identify a row
    object_type: str = ""

    @property
    def targets(self) -> dict[str, str | None]:
        return {column.name: column.target for column in self.columns}


@cache
def shipped_weights() -> dict[str, Weights]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["stages"]


def weigh(evidence: Evidence, weights: Weights) -> np.ndarray:
    nothing = np.zeros(next(iter(evidence.values())).shape)
    return sum((weights.get(name, 0) * values for name, values in evidence.items()), nothing)


def crowding(scores: np.ndarray, limited: np.ndarray) -> np.ndarray:
    """What each column's score for each option loses because other columns want it too.

    Every column after the first on a `limited` option pays SHARING_COST. Belief propagation
    on that model gives probabilities, where an assignment would give only the winners.
    """
    share = np.exp(-SHARING_COST)
    loss = np.zeros(scores.shape)
    for _ in range(12):
        belief = softmax(scores + loss, axis=1).clip(max=1 - 1e-9)
        claims = np.log1p(share * belief / (1 - belief) * np.exp(-loss))
        free = np.exp(claims - claims.sum(axis=0))
        loss = (loss + limited * np.log(share / (1 - free + share * free))) / 2
    return loss


def conclude(
    name: str, probabilities: np.ndarray, targets: list[str | None], remembered: bool
) -> ColumnMapping:
    """The mapping of one column, from its probability of each of `targets`."""
    order = np.argsort(-probabilities, kind="stable")
    ranked = [(targets[index], round(float(probabilities[index]), 4)) for index in order]
    candidates = [(target, share) for target, share in ranked if target is not None]
    return ColumnMapping(name, *ranked[0], dict(candidates[:CANDIDATES]), remembered)
