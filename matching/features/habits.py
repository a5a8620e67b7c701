"""What duplicates look like in this table, learned from a first estimate and no labels.

This is one step of Fellegi and Sunter's model: how often each field reaches each level of
agreement among likely matches, among strangers, and among near misses. Words get the same
treatment: "software" comes and goes between matching offers, and "upgrade" does not.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from matching.encoding.ragged import Ragged
from matching.encoding.records import Records
from matching.features import Features, either_way, ends
from matching.native import compiled

_LEVEL_EDGES = np.array([0.2, 0.4, 0.6, 0.75, 0.9, 0.99], np.float32)
EQUAL = len(_LEVEL_EDGES)
MISSING = EQUAL + 1
_USUAL_LEVELS = np.array([0.04, 0.03, 0.04, 0.06, 0.1, 0.13, 0.6])  # assumed until matches are seen
_NO_ACCIDENT = 6
_WORD_BUCKETS = 1 << 18


def levels(pairs: pl.DataFrame, comparison: int) -> np.ndarray:
    scores = pairs[f"agree_{comparison}"].to_numpy()
    passed = (scores >= _LEVEL_EDGES[:, None]).sum(axis=0, dtype=np.int8)
    return (passed + np.int8(MISSING) * np.isnan(scores)).astype(np.intp)


@dataclass(frozen=True)
class Habits:
    records: int
    among_matches: np.ndarray  # log shares, by comparison and level
    among_strangers: np.ndarray
    among_near_misses: np.ndarray
    word_counts: np.ndarray  # per word: matches with it on both sides, and on either
    usually_kept: np.ndarray  # the same ratio per family of words
    matched_share: float  # of the records, in the source where it is highest
    several_share: float  # of the matched records, those with more than one good match
    lookalikes: float  # non-matches that are too alike for chance (housemates, variants), per match

    @classmethod
    def fit(
        cls, records: Records, pairs: pl.DataFrame, chances: np.ndarray, strangers: pl.DataFrame
    ) -> Self:
        comparisons = sum(name.startswith("agree_") for name in pairs.columns)

        def log_shares(
            frame: pl.DataFrame, weights: np.ndarray | None, assumed: np.ndarray
        ) -> np.ndarray:
            table = np.zeros((comparisons, MISSING + 1), np.float32)
            for number in range(comparisons):
                counts = (
                    np.bincount(levels(frame, number), weights, MISSING + 1)[:MISSING] + assumed
                )
                table[number, :MISSING] = np.log(counts / counts.sum())
            return table

        nearness = np.nan_to_num(pairs["record_trigrams"].to_numpy()) ** 3
        rarely_agreeing = np.array([4, 2, 1, 0.5, 0.3, 0.2, 0.3])
        counts = _count_words(records.pieces["main_words"], *ends(pairs), chances)
        both, either = counts.reshape(2, -1, 4).sum(axis=1)
        return cls(
            len(records),
            log_shares(pairs, chances, 10 * _USUAL_LEVELS),
            log_shares(strangers, None, rarely_agreeing),
            log_shares(pairs, (1 - chances) * nearness, rarely_agreeing),
            counts,
            ((both + 6) / (either + 10)).astype(np.float32),
            *_matched_shares(records, pairs, chances),
            float(
                ((1 - chances) @ (pairs["coincidence"] > _NO_ACCIDENT).to_numpy() + 10)
                / (chances.sum() + 10)
            ),
        )

    def evidence(self, pairs: pl.DataFrame, comparison: int) -> np.ndarray:
        """One field's log odds for a match. Agreeing on a rare value counts for more."""
        level = levels(pairs, comparison)
        by_chance = pairs[f"sharers_{comparison}"].to_numpy() - np.log(self.records + 20)
        strangers = self.among_strangers[comparison][level]
        return self.among_matches[comparison][level] - np.where(
            level == EQUAL, by_chance, strangers
        )

    def contrast(self, pairs: pl.DataFrame, comparison: int) -> np.ndarray:
        """One field's log odds for a match, against a record that merely looks alike."""
        return (self.among_matches - self.among_near_misses)[comparison][levels(pairs, comparison)]

    def features(self, pairs: pl.DataFrame, chances: np.ndarray, words: Ragged) -> Features:
        evidence, contrast, worst, oddness, oddest = np.zeros((5, pairs.height), np.float32)
        for number, shares in enumerate(self.among_matches):
            evidence += self.evidence(pairs, number)
            against_lookalikes = self.contrast(pairs, number)
            contrast += against_lookalikes
            worst = np.minimum(worst, against_lookalikes)
            # How seldom matches agree this little.
            tail = np.append(-np.log(np.exp(shares[:MISSING]).cumsum()), 0)[levels(pairs, number)]
            oddness += tail
            oddest = np.maximum(oddest, tail)
        lost = _lost_words(words, *ends(pairs), chances, self.word_counts, self.usually_kept)
        return {
            "evidence": evidence - np.log(self.records + 20),
            "matched_share": np.full(pairs.height, self.matched_share),
            "several_share": np.full(pairs.height, self.several_share),
            "lookalikes": np.full(pairs.height, self.lookalikes),
            "contrast": contrast,
            "worst_contrast": worst,
            "oddness": oddness,
            "oddest_field": oddest,
            **either_way("odd_words", lost[0, 0], lost[1, 0]),
            **either_way("oddest_word", lost[0, 1], lost[1, 1]),
        }


def _matched_shares(
    records: Records, pairs: pl.DataFrame, chances: np.ndarray
) -> tuple[float, float]:
    best, suitors = np.zeros((2, len(records)), np.float32)
    left, right = ends(pairs)
    for end in (left, right):
        np.maximum.at(best, end, chances)
    for chooser, chosen in ((left, right), (right, left)):
        np.add.at(suitors, chosen[(chances == best[chooser]) & (chances > 0.5)], 1)
    source = records.ids["source"].to_numpy()
    matched = np.bincount(source, best) / (np.bincount(source) + 20)
    return float(matched.max()), float(((suitors > 1).sum() + 1) / ((suitors > 0).sum() + 10))


@compiled
def _holds(words: Ragged, row: int, word: int) -> bool:
    for at in range(words.starts[row], words.starts[row + 1]):  # noqa: SIM110
        if words.items[at] == word:
            return True
    return False


@compiled
def _count_words(
    words: Ragged, left: np.ndarray, right: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    counts = np.zeros((2, _WORD_BUCKETS), np.float32)
    for pair in np.flatnonzero(chances > 0.05):
        for row, other in ((left[pair], right[pair]), (right[pair], left[pair])):
            for word in words.items[words.starts[row] : words.starts[row + 1]]:
                counts[0, word % _WORD_BUCKETS] += chances[pair] * _holds(words, other, word)
                counts[1, word % _WORD_BUCKETS] += chances[pair]
    return counts


@compiled
def _lost_words(
    words: Ragged,
    left: np.ndarray,
    right: np.ndarray,
    chances: np.ndarray,
    counts: np.ndarray,
    usual: np.ndarray,
) -> np.ndarray:
    """Per side: how odd it is for a match to lack its words, in sum and at worst."""
    lost = np.zeros((2, 2, len(left)), np.float32)
    for pair in range(len(left)):
        own = chances[pair] if chances[pair] > 0.05 else 0  # a pair is no witness for itself
        for side, (row, other) in enumerate(((left[pair], right[pair]), (right[pair], left[pair]))):
            for at in range(words.starts[row], words.starts[row + 1]):
                word = words.items[at]
                if not _holds(words, other, word):
                    kept, seen = counts[0, word % _WORD_BUCKETS], counts[1, word % _WORD_BUCKETS]
                    oddness = -np.log(
                        1 - (kept + 2 * usual[word & 3]) / (max(kept, seen - own) + 2)
                    )
                    lost[side, 0, pair] += oddness
                    lost[side, 1, pair] = max(lost[side, 1, pair], oddness)
    return lost
