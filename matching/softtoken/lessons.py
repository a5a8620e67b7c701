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
CONFIDENT = 0.9
CONFIDENT_MATCHES = 1000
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


def confident_pairs(scored: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """Undecided pairs that the fast model is sure of, labelled by it."""
    undecided = scored.join(decisions, on=PAIR, how="anti").sort(PAIR)
    matches = undecided.filter(pl.col("probability") > CONFIDENT)
    matches = matches.sample(min(matches.height, CONFIDENT_MATCHES), seed=0)
    # The nearest misses, since most candidates are too plainly different to teach anything.
    others = undecided.filter(pl.col("probability") < 1 - CONFIDENT)
    others = others.sort("probability", descending=True, maintain_order=True)
    chosen = pl.concat([matches, others.head(2 * NON_MATCHES_PER_MATCH * matches.height)])
    return chosen.select(*PAIR, label=(pl.col("probability") > 0.5).cast(pl.Int8))


@dataclass
class Lessons:
    """Frames of left, right and label."""

    answered: pl.DataFrame
    confident: pl.DataFrame
    held_out: pl.DataFrame

    @cached_property
    def examples(self) -> pl.DataFrame:
        return pl.concat([self.answered, self.confident])

    @cached_property
    def _quotas(self) -> list[tuple[np.ndarray, int]]:
        """Groups of rows of `examples`, and how many of each an epoch takes."""
        label = self.examples["label"].to_numpy()
        answered = np.arange(len(label)) < self.answered.height
        matches = min(int(label[answered].sum()), MOST_MATCHES_PER_EPOCH)
        quotas = []
        for origin in (answered, ~answered):
            for value, wanted in ((1, matches), (0, NON_MATCHES_PER_MATCH * matches)):
                if len(rows := np.flatnonzero(origin & (label == value))):
                    quotas.append((rows, min(wanted, len(rows))))
        return quotas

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
