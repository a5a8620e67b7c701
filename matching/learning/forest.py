"""A second opinion from extremely randomised trees, which find what a smooth correction misses.

The trees know nothing but the answers, so they only reorder the doubtful pairs.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl
from scipy.special import logit

from matching.learning.trend import Trend
from matching.pairs import PAIR

if TYPE_CHECKING:
    from lightgbm import Booster

DOUBTFUL = 4  # log odds, either way
_FEWEST_OF_EACH = 3  # answers
_FEWEST_DOUBTFUL = 20
_SAY = 0.45  # the size of a typical move, in log odds
_TREES = 100
_GROWING = {
    "boosting": "rf",
    "extra_trees": True,
    "feature_fraction": 0.99,  # LightGBM grows a forest only if this is under 1
    "feature_fraction_bynode": 0.3,
    "num_leaves": 48,
    "max_bin": 31,
    "min_data_in_leaf": 1,
    "min_data_in_bin": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Forest:
    text: np.ndarray  # LightGBM's, as bytes
    trend: Trend

    @classmethod
    def grow(
        cls, answered: pl.DataFrame, labels: np.ndarray, doubtful: pl.DataFrame, logits: np.ndarray
    ) -> Self | None:
        """`doubtful` is a sample of such pairs, and `logits` are theirs so far."""
        import lightgbm

        rarer = np.bincount(labels, minlength=2).min()
        if rarer < _FEWEST_OF_EACH or doubtful.height < _FEWEST_DOUBTFUL:
            return None
        trees = lightgbm.train(_GROWING, lightgbm.Dataset(_features(answered), labels), _TREES)
        text = np.frombuffer(trees.model_to_string().encode(), np.uint8)
        return cls(text, Trend.fit(logits, _opinions(trees, doubtful)))

    def moves(self, doubtful: pl.DataFrame, logits: np.ndarray) -> np.ndarray:
        return _SAY * self.trend.surprise(logits, _opinions(self._trees, doubtful))

    @cached_property
    def _trees(self) -> "Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text.tobytes().decode())


def _opinions(trees: "Booster", pairs: pl.DataFrame) -> np.ndarray:
    return logit(np.clip(trees.predict(_features(pairs), num_threads=1), 0.02, 0.98))


def _features(pairs: pl.DataFrame) -> np.ndarray:
    return pairs.drop(PAIR).to_numpy(order="c")
