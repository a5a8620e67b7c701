"""Average-linkage clustering under a steward's decisions.

Two clusters merge only if their pairs match on average, so one false pair cannot chain them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from matching.encoding.ragged import Ragged
from matching.entities.decisions import Decisions
from matching.features import ends
from matching.features.context import as_graph
from matching.native import compiled

_WORTH_WEIGHING = 0.02
_UNSEEN_WEIGHT = 0.5  # a pair that was never a candidate is weaker evidence than one that failed
_DECIDED, _PROVEN, _PROPOSED = range(3)


class Rules(NamedTuple):
    threshold: float
    source: np.ndarray  # per record
    findable: np.ndarray  # per record: false for surplus copies, which are nobody's candidates
    single: np.ndarray  # per source: an entity holds at most one of its records
    within: bool
    neighbours: int  # how many candidates a record can have


@dataclass(frozen=True)
class Clustering:
    labels: np.ndarray
    # Each merge that was weighed: its pair, the mean `chance` over both clusters, the number of
    # pairs at `stake`, whether a one-to-one link was `crowded` by it, and whether it `merged`.
    merges: pl.DataFrame


def cluster(pairs: pl.DataFrame, decisions: Decisions, rules: Rules) -> Clustering:
    size = len(rules.source)
    chances = as_graph(size, *ends(pairs), pairs["probability"].to_numpy().astype(np.float32))
    apart = as_graph(size, *decisions.apart, np.ones(len(decisions.apart[0]), bool))

    def run(steps: pl.DataFrame) -> Clustering:
        labels, chance, stake, crowded, merged = _agglomerate(
            *ends(steps),
            steps["standing"].to_numpy(writable=True),
            _rows(chances),
            chances.data,
            _rows(apart),
            rules,
        )
        merges = steps.with_columns(chance=chance, stake=stake, crowded=crowded, merged=merged)
        return Clustering(labels, merges.filter(pl.col("stake") > 0))

    proposed = _steps(
        pairs.filter(pl.col("probability") > min(_WORTH_WEIGHING, rules.threshold)).sort(
            "probability", descending=True, maintain_order=True
        ),
        _PROPOSED,
    )
    by_model = run(proposed)
    if np.array_equal(*(by_model.labels[end] for end in decisions.matches)):
        return by_model
    # Join what was decided, then bring along each record's cluster as far as decisions allow.
    proven = _steps(by_model.merges.filter("merged"), _PROVEN)
    return run(pl.concat([_steps(decisions.answers.filter(label=1), _DECIDED), proven, proposed]))


def _steps(pairs: pl.DataFrame, standing: int) -> pl.DataFrame:
    return pairs.select("left", "right").with_columns(standing=pl.lit(standing, pl.Int8))


def _rows(graph: sparse.csr_array) -> Ragged:
    return Ragged(graph.indices.astype(np.int32), graph.indptr.astype(np.int64))


@compiled
def _agglomerate(
    left: np.ndarray,
    right: np.ndarray,
    standing: np.ndarray,
    candidates: Ragged,
    chances: np.ndarray,
    apart: Ragged,
    rules: Rules,
) -> tuple[np.ndarray, ...]:
    records = len(rules.source)
    label, size = np.arange(records), np.ones(records, np.int64)
    following = np.arange(records)  # each cluster is a ring of its members
    per_source = np.zeros((records, len(rules.single)), np.int64)
    findable = np.zeros_like(per_source)
    for record in range(records):
        per_source[record, rules.source[record]] = 1
        findable[record, rules.source[record]] = rules.findable[record]
    refused = np.full(records, -1)  # the last cluster, with the sizes, that each failed to join
    mean, stake = np.zeros(len(left)), np.zeros(len(left))
    crowded, merged = np.zeros(len(left), np.bool_), np.zeros(len(left), np.bool_)
    for step in range(len(left)):
        small, large = label[left[step]], label[right[step]]
        if (size[small], small) > (size[large], large):
            small, large = large, small
        attempt = (size[small] + size[large]) * records + large
        if small == large or (refused[small] == attempt and standing[step] == _PROPOSED):
            continue
        total, seen, forbidden, member = 0.0, 0, False, small
        for _ in range(size[small]):
            for at in range(candidates.starts[member], candidates.starts[member + 1]):
                if label[candidates.items[at]] == large:
                    total, seen = total + chances[at], seen + 1
            for at in range(apart.starts[member], apart.starts[member + 1]):
                forbidden |= label[apart.items[at]] == large
            member = following[member]
        refused[small] = attempt
        if forbidden:
            continue
        possible, expected = 0, 0
        for one, is_single in enumerate(rules.single):
            crowded[step] |= is_single and per_source[small, one] * per_source[large, one] > 0
            for other in range(len(rules.single)):
                if rules.within or one != other:
                    possible += per_source[small, one] * per_source[large, other]
                    expected += per_source[small, one] * findable[large, other]
        unseen = max(0, min(expected, size[small] * rules.neighbours // 2) - seen)
        mean[step], stake[step] = total / max(1, seen + _UNSEEN_WEIGHT * unseen), max(1, possible)
        convincing = standing[step] == _PROVEN or mean[step] >= rules.threshold
        merged[step] = standing[step] == _DECIDED or (convincing and not crowded[step])
        if merged[step]:
            for _ in range(size[small]):
                label[member], member = large, following[member]
            following[small], following[large] = following[large], following[small]
            size[large] += size[small]
            per_source[large] += per_source[small]
            findable[large] += findable[small]
    return label, mean, stake, crowded, merged
