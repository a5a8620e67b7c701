"""Normalised text as sorted sets of token numbers.

Words are hashed, so that a later record needs no vocabulary to be comparable with earlier ones.
"""

import numpy as np

from matching.encoding.ragged import Ragged
from matching.native import compiled

SPACE = ord(" ")
WORD, NUMBER, CODE = 1, 2, 3  # a word token's last two bits: it has letters, digits, or both

# Digits and letters are told apart in base 37; 0 is the edge of a word.
_SYMBOLS = np.zeros(256, np.int64)
_SYMBOLS[list(b"0123456789abcdefghijklmnopqrstuvwxyz")] = np.arange(1, 37)
TRIGRAMS = 37**3


@compiled
def hash_bytes(text: np.ndarray, start: int, end: int) -> np.uint64:
    state = np.uint64(0xCBF29CE484222325)  # FNV-1a, then folded so that the low bits mix too
    for at in range(start, end):
        state = (state ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
    return state ^ (state >> np.uint64(29))


@compiled
def word_end(text: np.ndarray, start: int, limit: int) -> int:
    while start < limit and text[start] != SPACE:
        start += 1
    return start


@compiled
def word_token(text: np.ndarray, start: int, end: int, buckets: int) -> int:
    family = 0
    for at in range(start, end):
        family |= NUMBER if text[at] < 65 else WORD
    return int(np.int64(hash_bytes(text, start, end) & np.uint64(buckets - 4)) | family)


@compiled
def fingerprints(texts: Ragged) -> np.ndarray:
    hashes = np.empty(len(texts.starts) - 1, np.uint64)
    for row in range(len(hashes)):
        hashes[row] = hash_bytes(texts.items, texts.starts[row], texts.starts[row + 1])
    return hashes


@compiled
def words(texts: Ragged, buckets: int) -> Ragged:
    text, starts = texts.items, np.zeros_like(texts.starts)
    tokens = np.empty(len(text) // 2 + len(starts), np.uint32)
    for row in range(len(starts) - 1):
        at, limit, count = texts.starts[row], texts.starts[row + 1], starts[row]
        while at < limit:
            end = word_end(text, at, limit)
            if end > at:
                tokens[count] = word_token(text, at, end, buckets)
                count += 1
            at = end + 1
        starts[row + 1] = _make_set(tokens, starts[row], count)
    return Ragged(tokens[: starts[-1]].copy(), starts)


@compiled
def trigrams(texts: Ragged) -> Ragged:
    text, starts = texts.items, np.zeros_like(texts.starts)
    tokens = np.empty(len(text), np.uint16)
    for row in range(len(starts) - 1):
        limit, count, before = texts.starts[row + 1], starts[row], 0
        for at in range(texts.starts[row], limit):
            middle = _SYMBOLS[text[at]]
            if middle:
                after = _SYMBOLS[text[at + 1]] if at + 1 < limit else 0
                tokens[count] = (before * 37 + middle) * 37 + after
                count += 1
            before = middle
        starts[row + 1] = _make_set(tokens, starts[row], count)
    return Ragged(tokens[: starts[-1]], starts)


@compiled
def _make_set(tokens: np.ndarray, start: int, end: int) -> int:
    """Sort a stretch in place, drop its repeats, and return its new end."""
    gap = end - start
    while gap > 1:  # Shell sort: numba's own sort allocates, which costs more on short rows
        gap = max(1, gap * 5 // 14)
        for at in range(start + gap, end):
            token, place = tokens[at], at
            while place >= start + gap and tokens[place - gap] > token:
                tokens[place] = tokens[place - gap]
                place -= gap
            tokens[place] = token
    kept = start
    for at in range(start, end):
        if at == start or tokens[at] != tokens[kept - 1]:
            tokens[kept] = tokens[at]
            kept += 1
    return kept


@compiled
def rarities(bags: Ragged, buckets: int) -> np.ndarray:
    """Each token's inverse document frequency, from 0 (in every record) to 1 (in one at most)."""
    counts = np.zeros(buckets, np.float32)
    for token in bags.items:
        counts[token] += 1
    records = np.float32(len(bags.starts) + 20)  # so that a tiny table's shared words still count
    for token in range(buckets):
        count = counts[token]
        counts[token] = 1 - np.log(count) / np.log(records) if count > 1 else 1
    return counts
