"""Judges pairs and entities against a set's complete truth."""

import numpy as np
import polars as pl

from benchmarks.entity_sets import EntitySet
from matching.index import PAIR


class Truth:
    """Of two tables, only pairs across them count, and exactly the listed ones are matches."""

    def __init__(self, data: EntitySet) -> None:
        entities = data.entities()
        assert entities is not None, f"{data.folder} has no complete truth"
        self.entities = entities
        self.listed = data.pairs("matches") if data.has("matches") else None
        self.in_left = np.arange(len(entities)) < data.sources[0].frame.height
        self.count = _pairs_within(entities) if self.listed is None else self.listed.height

    def labelled(self, pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.select(PAIR)
        if self.listed is not None:
            return pairs.join(self.listed, PAIR, "left", maintain_order="left").fill_null(0)
        same = self.entities[pairs["left"]] == self.entities[pairs["right"]]
        return pairs.with_columns(label=same.astype(np.int8))

    def f1(self, found: np.ndarray) -> float:
        """Pairwise, from each record's entity number."""
        if self.listed is None:
            both = found.astype(np.int64) * (int(self.entities.max()) + 1) + self.entities
            right, claimed = _pairs_within(both), _pairs_within(found)
        else:
            right = (found[self.listed["left"]] == found[self.listed["right"]]).sum()
            claimed = _pairs_within(found) - sum(
                _pairs_within(found[side]) for side in (self.in_left, ~self.in_left)
            )
        return 200 * right / (claimed + self.count)


def _pairs_within(groups: np.ndarray) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2
