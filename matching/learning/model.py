"""The prior's logit plus a correction, which is only as large as the answers justify."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save_file
from scipy.special import expit

from matching.encoding.records import Records
from matching.learning.basis import Basis
from matching.learning.forest import DOUBTFUL, Forest
from matching.learning.regression import fit_weights
from matching.learning.trend import Trend
from matching.store import FORMAT

_OUT_OF_REACH = -7  # no correction lifts a pair that every step of the prior puts below this
_CONFIDENT = 2
_ANCHORS = 150  # on each side
_ANCHOR_WEIGHT = 100  # as answers, on each side
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Model:
    basis: Basis | None = None
    weights: np.ndarray | None = None
    forest: Forest | None = None

    @classmethod
    def fit(
        cls, records: Records, pairs: pl.DataFrame, answered: pl.DataFrame, labels: np.ndarray
    ) -> Self:
        words, logits = records.pieces["main_words"], answered["logit"].to_numpy()
        if not len(labels) or _is_a_list_of_known_pairs(logits, labels):
            return cls()
        surprising = np.argsort(-np.abs(labels - expit(logits)), kind="stable")
        typical = _spread(pairs, _hope(pairs) > -4, 3000)
        basis = Basis.around(answered[surprising], typical, words)
        anchors, anchor_weights = _anchors(pairs, logits, labels)
        examples = pl.concat([answered, anchors])
        blocks = basis.blocks(examples, words)
        weights = fit_weights(
            design=np.hstack(blocks, dtype=np.float64),
            groups=np.arange(len(blocks)).repeat([block.shape[1] for block in blocks]),
            offset=examples["logit"].to_numpy(),
            targets=np.concatenate([labels, expit(anchors["logit"].to_numpy())]),
            counts=np.concatenate([np.ones(len(labels)), anchor_weights]),
        )
        smooth = cls(basis, weights.astype(np.float32))
        so_far = smooth._logits(records, typical)
        doubtful = np.abs(so_far) < DOUBTFUL
        forest = Forest.grow(answered, labels, typical.filter(doubtful), so_far[doubtful])
        return replace(smooth, forest=forest)

    def probabilities(self, records: Records, pairs: pl.DataFrame) -> np.ndarray:
        return expit(self._logits(records, pairs))

    def _logits(self, records: Records, pairs: pl.DataFrame) -> np.ndarray:
        logits = pairs["logit"].to_numpy().astype(np.float64)
        if self.basis is None:
            return logits
        within_reach = np.flatnonzero(_hope(pairs) > _OUT_OF_REACH)
        for start in range(0, len(within_reach), _ROWS_AT_ONCE):
            rows = within_reach[start : start + _ROWS_AT_ONCE]
            blocks = self.basis.blocks(pairs[rows], records.pieces["main_words"])
            logits[rows] += np.hstack(blocks) @ self.weights
            doubtful = rows[np.abs(logits[rows]) < DOUBTFUL]
            if self.forest and len(doubtful):
                logits[doubtful] += self.forest.moves(pairs[doubtful], logits[doubtful])
        return logits

    def save(self, path: Path) -> None:
        arrays = {} if self.basis is None else {"weights": self.weights, **vars(self.basis)}
        if self.forest:
            arrays |= {"trees": self.forest.text, "trend": np.array(self.forest.trend)}
        save_file(arrays, path, metadata={"format": str(FORMAT)})

    @classmethod
    def load(cls, path: Path) -> Self:
        """A model is of use only with its run, whose format is checked."""
        if not (arrays := load_file(path)):
            return cls()
        basis = Basis(*(arrays[field.name] for field in fields(Basis)))
        forest = Forest(arrays["trees"], Trend(*arrays["trend"])) if "trees" in arrays else None
        return cls(basis, arrays["weights"], forest)


def _is_a_list_of_known_pairs(logits: np.ndarray, labels: np.ndarray) -> bool:
    """All one answer, and mostly plain: that shows nothing of where the boundary lies."""
    plain = np.where(labels == 1, logits, -logits) > _CONFIDENT
    return bool(labels.min() == labels.max() and plain.mean() > 0.5)


def _anchors(
    pairs: pl.DataFrame, answered: np.ndarray, labels: np.ndarray
) -> tuple[pl.DataFrame, np.ndarray]:
    """Pairs that the prior is sure of, which stand in for answers.

    Questions are about doubtful pairs, and alone could turn the whole scale over. Lists of known
    matches could lift it. But matches beside plain non-matches are a sample of all pairs, and
    speak for themselves.
    """
    logits = pairs["logit"].to_numpy()
    masks = (logits > _CONFIDENT, (logits < -_CONFIDENT) & (logits > _OUT_OF_REACH))
    sides = [_spread(pairs, mask, _ANCHORS) for mask in masks]
    plain_matches = np.sum((answered > _CONFIDENT) & (labels == 1))
    plain_non_matches = np.sum((answered < -3) & (labels == 0))
    weight = max(_ANCHOR_WEIGHT, 2 * plain_matches) * np.exp(
        -min(plain_non_matches, 2 * labels.sum()) / 3
    )
    return pl.concat(sides), np.concatenate(
        [np.full(s.height, weight / max(20, s.height)) for s in sides]
    )


def _hope(pairs: pl.DataFrame) -> np.ndarray:
    return np.maximum(pairs["logit"].to_numpy(), pairs["logit_0"].to_numpy())


def _spread(pairs: pl.DataFrame, among: np.ndarray, most: int) -> pl.DataFrame:
    rows = np.flatnonzero(among)
    return pairs[rows[:: 1 + len(rows) // most]]
