"""Judges pairs and entities against a set's complete truth, and answers as a steward would."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from benchmarks.entity_sets import EntitySet
from matching import NO_DECISIONS, Outcome, Run, Scores
from matching.listed import decide_listed
from matching.pairs import PAIR

ROUND = 20


def answering(
    run: Run, judge: Callable[[pl.DataFrame], pl.DataFrame], most: int
) -> Iterator[tuple[int, pl.DataFrame, Outcome]]:
    """Before each round of questions: how many were due so far, the answers, and the outcome."""
    decisions = NO_DECISIONS
    for answers in range(0, most + 1, ROUND):
        outcome = run.resolve(run.score(decisions), decisions)
        yield answers, decisions, outcome
        decisions = pl.concat([decisions, judge(outcome.questions.select(PAIR).head(ROUND))])


def labelled(pairs: pl.DataFrame, entities: np.ndarray) -> pl.DataFrame:
    """Two records match if they have one entity."""
    same = entities[pairs["left"].to_numpy()] == entities[pairs["right"].to_numpy()]
    return pairs.with_columns(label=same.astype(np.int8))


def f1_of_listed(run: Run, scores: Scores, decisions: pl.DataFrame, judged: pl.DataFrame) -> float:
    """Of what `matchdesk match --pairs` decides, on labelled pairs."""
    decided = decide_listed(run, scores, decisions, judged.unique(PAIR))
    true, found = decided["label"] == 1, decided["match"]
    return float(200 * (true & found).sum() / (true.sum() + found.sum()))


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
        return labelled(pairs, self.entities)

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
