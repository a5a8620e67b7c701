"""What the matcher learns from, and what is kept back to judge it."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
import polars as pl

from matching.pairs import PAIR

HELD_OUT_PERCENT = 30
FEWEST_LABELS = 60
FEWEST_OF_EACH = 4  # matches and non-matches, both for training and held out
TAUGHT_PAIRS = 8000
TAUGHT_PER_ANSWERED = 5  # in an epoch
NON_MATCHES_PER_MATCH = 2
MOST_MATCHES_PER_EPOCH = 200


def split(decisions: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Training and held-out labels. A pair stays on its side for good, so that the held-out
    labels can compare a new model with any older one."""
    labels = decisions.select(*PAIR, pl.col("label").cast(pl.Int8)).drop_nulls().sort(PAIR)
    lots = [crc32(str(sorted(pair)).encode()) % 100 for pair in labels.select(PAIR).iter_rows()]
    held_out = pl.Series(lots, dtype=pl.Int8) < HELD_OUT_PERCENT
    return labels.filter(~held_out), labels.filter(held_out)


def shortfall(decisions: pl.DataFrame) -> str:
    """Why these decisions are too few to train on, or "" if they are enough."""
    parts = split(decisions)
    if (count := sum(part.height for part in parts)) < FEWEST_LABELS:
        return f"The soft-token matcher needs {FEWEST_LABELS} answers, and has {count}."
    for label, kind in ((1, "match"), (0, "not a match")):
        if any((part["label"] == label).sum() < FEWEST_OF_EACH for part in parts):
            return f"The soft-token matcher needs more pairs answered as “{kind}”."
    return ""


def taught_pairs(scored: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """A sample of the undecided pairs, whose labels are the fast model's probabilities."""
    undecided = scored.join(decisions, on=PAIR, how="anti").sort(PAIR)
    # Most candidates are too plainly different to teach anything.
    worth = (2 * undecided["probability"].to_numpy()).clip(1e-9, 1) ** 1.3
    random = np.random.default_rng(0)
    rows = np.argsort(random.exponential(1 / worth))[: min(TAUGHT_PAIRS, int(3 * worth.sum()))]
    chosen = undecided[rows].select(*PAIR, label="probability")
    turned = chosen[1::2].select(left="right", right="left", label="label")
    return pl.concat([chosen[::2], turned], how="vertical_relaxed")


@dataclass
class Lessons:
    """Frames of left, right and label."""

    answered: pl.DataFrame
    taught: pl.DataFrame
    held_out: pl.DataFrame

    @cached_property
    def examples(self) -> pl.DataFrame:
        return pl.concat([self.answered, self.taught], how="vertical_relaxed")

    @cached_property
    def _quotas(self) -> list[tuple[np.ndarray, int]]:
        """Groups of rows of `examples`, and how many of each an epoch takes."""
        label = self.answered["label"].to_numpy()
        matches = min(int(label.sum()), MOST_MATCHES_PER_EPOCH)
        others = NON_MATCHES_PER_MATCH * matches
        quotas = [
            (np.flatnonzero(label == 1), matches),
            (np.flatnonzero(label == 0), others),
            (np.arange(len(label), self.examples.height), TAUGHT_PER_ANSWERED * (matches + others)),
        ]
        return [(rows, min(wanted, len(rows))) for rows, wanted in quotas if len(rows)]

    @property
    def epoch_size(self) -> int:
        return sum(count for _, count in self._quotas)

    def draw(self, errors: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """An epoch's rows: balanced, and favouring the answers that are unseen or still wrong."""
        weights = errors + 0.02
        weights[self.answered.height :] = 1  # the fast model's hardest labels are its wrong ones
        return np.concatenate(
            [
                random.choice(rows, count, replace=False, p=weights[rows] / weights[rows].sum())
                for rows, count in self._quotas
            ]
        )
