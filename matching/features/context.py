"""A pair among its neighbours: its lead over rivals, and the support of common friends."""

import numpy as np
import polars as pl
from scipy import sparse

from matching.encoding.ragged import Ragged
from matching.features import Features, either_way, ends, ratio
from matching.native import compiled

_RANKED_BY = ("record_trigrams", "record_words", "main_trigrams", "meaning")
_FRIENDS_FROM = 0.1


def rivalry_features(ids: pl.DataFrame, pairs: pl.DataFrame) -> Features:
    source, twin = ids["source"].to_numpy(), ids["twin"].to_numpy()
    left, right = ends(pairs)
    features = {
        "same_source": source[left] == source[right],
        "identical": twin[left] == twin[right],
    }
    for name in _RANKED_BY:
        scores = pairs[name].to_numpy()
        rivals = _best_rivals(ids, pairs, np.nan_to_num(scores))
        features |= either_way(f"{name}_lead", *(scores - rivals))
    return features


def friend_features(ids: pl.DataFrame, pairs: pl.DataFrame, logits: np.ndarray) -> Features:
    """From a first estimate of every pair's odds."""
    left, right = ends(pairs)
    chances = (1 / (1 + np.exp(-logits))).astype(np.float32)
    likely = chances > _FRIENDS_FROM
    graph = as_graph(ids.height, left[likely], right[likely], chances[likely])
    friends = Ragged(graph.indices.astype(np.int64), graph.indptr.astype(np.int64))
    common, bridge = _common_friends(friends, graph.data, left, right)
    others = [graph.sum(axis=1)[end] - chances * likely for end in (left, right)]
    rivals = _best_rivals(ids, pairs, logits + np.float32(12)) - 12
    return {
        "earlier_logit": logits,
        "common_friends": common,
        "best_bridge": bridge,
        **either_way("other_friends", *others),
        **either_way("common_share", *(ratio(common, mass - 0.01) for mass in others)),
        **either_way("rival_logit", *rivals),
        **either_way("logit_lead", *(logits - rivals)),
    }


def as_graph(
    size: int, left: np.ndarray, right: np.ndarray, weights: np.ndarray
) -> sparse.csr_array:
    both_ways = (np.concatenate([left, right]), np.concatenate([right, left]))
    return sparse.csr_array((np.tile(weights, 2), both_ways), shape=(size, size))


def _best_rivals(ids: pl.DataFrame, pairs: pl.DataFrame, scores: np.ndarray) -> np.ndarray:
    source, twin = (ids[name].to_numpy(writable=True) for name in ("source", "twin"))
    return _rivals(*ends(pairs), scores.astype(np.float32), source, twin)


@compiled
def _rivals(
    left: np.ndarray, right: np.ndarray, scores: np.ndarray, source: np.ndarray, twin: np.ndarray
) -> np.ndarray:
    """For each end of each pair, its best other neighbour's score. Copies count once."""
    shape = (len(source), source.max() + 1)
    best, second, leader = (
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint64),
    )
    rivals = np.empty((2, len(left)), np.float32)
    for selves, others in ((left, right), (right, left)):
        for pair, score in enumerate(scores):
            slot, other = (selves[pair], source[others[pair]]), twin[others[pair]]
            if other != leader[slot]:
                second[slot] = max(second[slot], min(score, best[slot]))
            if score > best[slot]:
                best[slot], leader[slot] = score, other
    for end, (selves, others) in enumerate(((left, right), (right, left))):
        for pair in range(len(scores)):
            slot = (selves[pair], source[others[pair]])
            rivals[end, pair] = second[slot] if twin[others[pair]] == leader[slot] else best[slot]
    return rivals


@compiled
def _common_friends(
    friends: Ragged, chances: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """The expected number of records that match both ends, and the strongest such path."""
    rows, starts = friends
    found = np.zeros((2, len(left)), np.float32)
    for pair in range(len(left)):
        few, many = left[pair], right[pair]
        if starts[few + 1] - starts[few] > starts[many + 1] - starts[many]:
            few, many = many, few
        for at in range(starts[few], starts[few + 1]):
            place = starts[many] + np.searchsorted(rows[starts[many] : starts[many + 1]], rows[at])
            if place < starts[many + 1] and rows[place] == rows[at]:
                found[0, pair] += chances[at] * chances[place]
                found[1, pair] = max(found[1, pair], min(chances[at], chances[place]))
    return found
