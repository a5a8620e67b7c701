"""How much rare text two records share, whatever columns it stands in."""

import numpy as np
import polars as pl

from matching.encoding.ragged import Ragged
from matching.encoding.records import Encoder, Records
from matching.encoding.tokens import CODE, NUMBER, WORD
from matching.features import Features, either_way, ends, ratio
from matching.native import compiled

_SHARED, _ONLY_LEFT, _ONLY_RIGHT = range(3)
_RAREST = 0  # the slot that no token family uses


def overlap_features(encoder: Encoder, records: Records, pairs: pl.DataFrame) -> Features:
    features = {"meaning": _dot_products(records.pieces["meaning"], *ends(pairs))}
    for scope, prefix in (("record", ""), ("main", "main_")):
        words, trigrams = records.pieces[f"{prefix}words"], records.pieces[f"{prefix}trigrams"]
        for unit, bags, rarity in (
            ("words", words, encoder.word_rarity),
            ("trigrams", trigrams, encoder.trigram_rarity),
        ):
            shared, left, right = _squared_masses(bags, rarity, *ends(pairs))
            features[f"{scope}_{unit}"] = ratio(shared, np.sqrt(left * right))
            features[f"{scope}_{unit}_contained"] = ratio(shared, np.minimum(left, right))
        shared, left, right = _masses_by_family(words, encoder.word_rarity, *ends(pairs))
        for name, slot in (("rarest", _RAREST), ("word", WORD), ("number", NUMBER), ("code", CODE)):
            features[f"{scope}_shared_{name}"] = shared[slot]
            features |= either_way(f"{scope}_unshared_{name}", left[slot], right[slot])
    return features


def cosine(bags: Ragged, rarity: np.ndarray, pairs: pl.DataFrame) -> np.ndarray:
    shared, left, right = _squared_masses(bags, rarity, *ends(pairs))
    return ratio(shared, np.sqrt(left * right))


def cosine_or_containment(bags: Ragged, rarity: np.ndarray, pairs: pl.DataFrame) -> np.ndarray:
    """Between the two, so that a shortened value is close to the whole one, but not equal."""
    shared, left, right = _squared_masses(bags, rarity, *ends(pairs))
    return ratio(2 * shared, np.sqrt(left * right) + np.minimum(left, right))


def closeness(encoder: Encoder, records: Records, pairs: pl.DataFrame) -> np.ndarray:
    """One cheap number by which candidates are ranked."""
    parts = [
        (0.5, records.pieces["trigrams"], encoder.trigram_rarity),
        (0.3, records.pieces["words"], encoder.word_rarity),
        (0.2, records.pieces["main_trigrams"], encoder.trigram_rarity),
    ]
    return np.sum([w * np.nan_to_num(cosine(bags, rarity, pairs)) for w, bags, rarity in parts], 0)


@compiled
def _dot_products(vectors: Ragged, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    items, starts = vectors
    products = np.full(len(left), np.nan, np.float32)
    for pair in range(len(left)):
        a, b = starts[left[pair]], starts[right[pair]]
        length = min(starts[left[pair] + 1] - a, starts[right[pair] + 1] - b)
        if length > 0:
            products[pair] = (items[a : a + length] * items[b : b + length]).sum()
    return products


@compiled
def _squared_masses(
    bags: Ragged, rarity: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """Of the shared tokens, of the left's, and of the right's."""
    tokens, starts = bags
    masses = np.zeros((3, len(left)), np.float32)
    holder = np.full(1 << 16, -1, np.int64)  # a filter on the low bits, which is exact for trigrams
    held, held_mass = -1, np.float32(0)
    for pair in range(len(left)):
        if left[pair] != held:  # pairs come sorted, so a left record is marked once
            held, held_mass = left[pair], np.float32(0)
            for at in range(starts[held], starts[held + 1]):
                holder[tokens[at] & 0xFFFF] = (held << 32) | tokens[at]
                held_mass += rarity[tokens[at]] ** 2
        shared, mass = np.float32(0), np.float32(0)
        for at in range(starts[right[pair]], starts[right[pair] + 1]):
            weight = rarity[tokens[at]] ** 2
            mass += weight
            shared += weight * (holder[tokens[at] & 0xFFFF] == (held << 32) | tokens[at])
        masses[0, pair], masses[1, pair], masses[2, pair] = shared, held_mass, mass
    return masses


@compiled
def _masses_by_family(
    bags: Ragged, rarity: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    tokens, starts = bags
    masses = np.zeros((3, 4, len(left)), np.float32)
    for pair in range(len(left)):
        a, a_end = starts[left[pair]], starts[left[pair] + 1]
        b, b_end = starts[right[pair]], starts[right[pair] + 1]
        while a < a_end or b < b_end:
            if b == b_end or (a < a_end and tokens[a] < tokens[b]):
                side, token, a = _ONLY_LEFT, tokens[a], a + 1
            elif a == a_end or tokens[b] < tokens[a]:
                side, token, b = _ONLY_RIGHT, tokens[b], b + 1
            else:
                side, token, a, b = _SHARED, tokens[a], a + 1, b + 1
            masses[side, token & 3, pair] += rarity[token]
            masses[side, _RAREST, pair] = max(masses[side, _RAREST, pair], rarity[token])
    return masses
