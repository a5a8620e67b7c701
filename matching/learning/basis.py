"""The ways in which answers may bend the prior. Each block's factor is its expected effect."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from matching.encoding.ragged import Ragged, take
from matching.features import ends

_MOST_EXAMPLES = 150
_MOST_WORDS = 150


@dataclass(frozen=True)
class Basis:
    centre: np.ndarray
    scale: np.ndarray
    examples: np.ndarray  # answered pairs, standardised: their neighbours follow them
    whitening: np.ndarray
    words: np.ndarray  # those that most often stand on one side only of an answered pair

    @classmethod
    def around(cls, answered: pl.DataFrame, typical: pl.DataFrame, words: Ragged) -> Self:
        """`answered` has the most surprising answers first."""
        known = np.ma.masked_invalid(_features(pl.concat([typical, answered])))
        centre = known.mean(0).filled(0).astype(np.float32)
        scale = known.std(0).filled(1).astype(np.float32) + np.float32(0.03)
        examples = _standardised(answered.head(_MOST_EXAMPLES), centre, scale)
        likeness = _likeness(examples, examples) + 0.01 * np.eye(len(examples))
        whitening = np.linalg.inv(np.linalg.cholesky(likeness)).T.astype(np.float32, order="C")
        seen = np.unique(np.concatenate([take(words, end).items for end in ends(answered)]))
        tokens, times = np.unique(_one_sided(answered, words, seen)[1], return_counts=True)
        commonest = np.argsort(-times, kind="stable")[: min(_MOST_WORDS, (times > 1).sum())]
        return cls(centre, scale, examples, whitening, np.sort(seen[tokens[commonest]]))

    def blocks(self, pairs: pl.DataFrame, words: Ragged) -> list[np.ndarray]:
        standard = _standardised(pairs, self.centre, self.scale)
        logit, alone = pairs["logit"].to_numpy(), pairs["logit_0"].to_numpy()
        fields = pairs.select(pl.col("^agree_.*$"), "same_house").to_numpy()
        differing = np.zeros((pairs.height, len(self.words)), np.float32)
        differing[_one_sided(pairs, words, self.words)] = 1
        return [
            np.column_stack([np.full_like(logit, 0.7), 0.25 * logit, 0.2 * (alone - logit)]),
            0.1 * standard,
            1.5 * _likeness(standard, self.examples) @ self.whitening,
            0.4
            * np.hstack(
                [fields == 1, fields >= 0.75, fields < 0.4, np.isnan(fields)], dtype=np.float32
            ),
            0.4 * differing,
        ]


def _features(pairs: pl.DataFrame) -> np.ndarray:
    return pairs.drop("left", "right", "logit").to_numpy()


def _standardised(pairs: pl.DataFrame, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    standard = ((_features(pairs) - centre) / scale).clip(-3, 3)
    return np.ascontiguousarray(np.where(np.isnan(standard), 0, standard))


def _likeness(points: np.ndarray, examples: np.ndarray) -> np.ndarray:
    squares = (points**2).sum(1)[:, None] + (examples**2).sum(1) - 2 * points @ examples.T
    return np.exp(-squares / points.shape[1])


def _one_sided(
    pairs: pl.DataFrame, words: Ragged, among: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair and place in `among` (sorted) where just one of the two records has that word."""
    cells = []
    for end in ends(pairs):
        tokens, starts = take(words, end)
        wanted, pair = np.isin(tokens, among), np.arange(len(end)).repeat(np.diff(starts))
        cells.append(pair[wanted] * len(among) + among.searchsorted(tokens[wanted]))
    return np.divmod(np.setxor1d(cells[0], cells[1], assume_unique=True), max(1, len(among)))
