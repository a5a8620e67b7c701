"""What a steward's decisions imply, and where they contradict each other."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csgraph

from matching.features import ends
from matching.features.context import as_graph


@dataclass(frozen=True)
class Conflict:
    apart: tuple[int, int]  # decided as not a match
    chain: list[int]  # from one to the other, each step decided as a match


class Decisions:
    def __init__(self, answers: pl.DataFrame, records: int) -> None:
        self.answers = answers
        self.matches = ends(answers.filter(label=1))
        self.apart = ends(answers.filter(label=0))
        self._together = as_graph(records, *self.matches, np.ones(len(self.matches[0]), bool))
        self._groups = csgraph.connected_components(self._together)[1].astype(np.int64)

    def implied(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """1 or 0 where decisions settle the pair, directly or through others; otherwise NaN."""
        settled = np.where(self._groups[left] == self._groups[right], 1.0, np.nan)
        parted = np.isin(self._group_pair(left, right), self._group_pair(*self.apart))
        return np.where(parted, 0.0, settled)

    def conflicts(self, keys: np.ndarray) -> list[Conflict]:
        found = []
        for start, end in zip(*self.apart, strict=True):
            if self._groups[start] == self._groups[end]:
                chain = keys[self._chain(start, end)].tolist()
                found.append(Conflict((chain[0], chain[-1]), chain))
        return found

    def _chain(self, start: int, end: int) -> list[int]:
        towards_end = csgraph.breadth_first_order(self._together, end)[1]
        chain = [start]
        while chain[-1] != end:
            chain.append(towards_end[chain[-1]])
        return chain

    def _group_pair(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        one, other = self._groups[left], self._groups[right]
        return np.minimum(one, other) * len(self._groups) + np.maximum(one, other)
