"""The matcher's logits as probabilities of its own, and the measures that judge predictions."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import logit


def log_loss(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(labels == 1, -logits, logits))


def f1(logits: np.ndarray, labels: np.ndarray) -> float:
    predicted, true = logits >= 0, labels == 1
    return float(2 * (predicted & true).sum() / max(predicted.sum() + true.sum(), 1))


class Calibration(NamedTuple):
    """Platt scaling, since training sees a larger share of matches than the data has."""

    slope: float
    offset: float

    @classmethod
    def fit(cls, logits: np.ndarray, labels: np.ndarray) -> "Calibration":
        def cost(line: np.ndarray) -> float:
            pull = (line[0] - 1) ** 2 + line[1] ** 2 / 4  # keeps a perfect fit finite
            return log_loss(line[0] * logits + line[1], labels).sum() + pull

        return cls(*map(float, minimize(cost, [1, 0], bounds=[(0, None), (None, None)]).x))

    def apply(self, logits: np.ndarray) -> np.ndarray:
        return self.slope * logits + self.offset


def f1_alone(held_out: pl.DataFrame, judged: pl.DataFrame) -> float:
    """Of the matcher on `judged`, calibrated on `held_out`. Both have `logit` and `label`."""
    logits, labels = held_out["logit"].to_numpy(), held_out["label"].to_numpy()
    calibration = Calibration.fit(logits, labels)
    # For calibrated probabilities, F1 is highest at a threshold of half the best F1.
    best = max(f1(logits - cut, labels) for cut in logits)
    margins = calibration.apply(judged["logit"].to_numpy()) - logit(best / 2)
    return f1(margins, judged["label"].to_numpy())
