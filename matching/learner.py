"""Corrects the prior from a steward's answers.

A Bayesian logistic regression starts at the prior's logit and moves only as far as the answers
justify, so a handful of them cannot do much harm.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save_file
from scipy.special import expit

BEYOND_DOUBT = 9.0


@dataclass(frozen=True)
class Model:
    centre: np.ndarray
    scale: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, pairs: pl.DataFrame, answered: pl.DataFrame, labels: np.ndarray) -> Self:
        doubtful = pairs.filter(pl.col("logit").abs() < 5)
        matrix = _matrix(doubtful.gather_every(1 + doubtful.height // 5000))
        filled = np.ma.masked_invalid(matrix)
        centre, scale = filled.mean(0).filled(0), filled.std(0).filled(1) + 0.05
        model = cls(centre, scale, np.zeros(len(centre) + 2))
        design, offset = model._design(answered), answered["logit"].to_numpy()
        weights = model.weights
        for _ in range(12):
            p = expit(offset + design @ weights)
            curvature = (design.T * (p * (1 - p))) @ design + np.eye(len(weights))
            weights = weights + 0.7 * np.linalg.solve(curvature, design.T @ (labels - p) - weights)
        return cls(centre, scale, weights)

    def probabilities(self, pairs: pl.DataFrame) -> np.ndarray:
        logits = pairs["logit"].to_numpy()
        return expit(logits + self._design(pairs) @ self.weights if self.weights.any() else logits)

    def _design(self, pairs: pl.DataFrame) -> np.ndarray:
        standard = np.nan_to_num((_matrix(pairs) - self.centre) / self.scale).clip(-3, 3)
        return np.column_stack(
            [np.ones(pairs.height), 0.2 * pairs["logit"].to_numpy(), 0.12 * standard]
        )

    def save(self, path: Path) -> None:
        save_file(asdict(self), path, metadata={"format": "1"})

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))


def _matrix(pairs: pl.DataFrame) -> np.ndarray:
    return pairs.drop("left", "right", "logit").to_numpy()
