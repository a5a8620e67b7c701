"""An inverted index whose cost per record is bounded, whatever the skew of the values.

A record's keys are its words, pairs of its commoner words ("smith" and "1984" are common, but rare
together), and in small tables its trigrams. A search reads the rarest keys first, and stops when
it has read its share.
"""

from typing import NamedTuple

import numpy as np

from matching.encoding.ragged import Ragged
from matching.native import compiled

ROW_BITS = 24
_ROW_MASK = np.uint64((1 << ROW_BITS) - 1)
_PAIRED_WORDS = 7
_MOST_KEYS = 2048  # above what the longest text can have


class Keyed(NamedTuple):
    """What keys are made from."""

    words: Ragged
    trigrams: Ragged
    word_rarity: np.ndarray
    common: float  # words less rare than this are paired
    with_trigrams: bool


class Postings(NamedTuple):
    entries: np.ndarray  # sorted; a key's hash in the high bits and a row in the low
    directory: np.ndarray  # where each value of the hash's top bits begins
    damping: np.ndarray  # per row, so that long records do not match everything; 0 if unlisted


EMPTY = Postings(np.empty(0, np.uint64), np.zeros(3, np.int64), np.empty(0, np.float32))


def extended(listed: Postings, records: Keyed, rows: np.ndarray) -> Postings:
    """With these rows too. The rows that are listed already must be the first of `records`."""
    entries, damping = _entries(records, rows)
    entries.sort()
    if len(listed.entries):
        entries = np.insert(listed.entries, listed.entries.searchsorted(entries), entries)
    damping[: len(listed.damping)] += listed.damping
    return _with_directory(entries, damping)


def narrowed(listed: Postings, kept: np.ndarray) -> Postings:
    """For records that were cut down to the rows `kept`, which are sorted."""
    if len(kept) == len(listed.damping):
        return listed
    places = np.full(len(listed.damping), _ROW_MASK)
    places[kept] = np.arange(len(kept))
    rows = places[listed.entries & _ROW_MASK]
    entries = (listed.entries & ~_ROW_MASK | rows)[rows != _ROW_MASK]
    return _with_directory(entries, listed.damping[kept])


def _with_directory(entries: np.ndarray, damping: np.ndarray) -> Postings:
    return Postings(entries, _directory(entries, max(1, len(entries).bit_length() - 3)), damping)


@compiled
def _directory(entries: np.ndarray, bits: int) -> np.ndarray:
    counts = np.zeros((1 << bits) + 1, np.int64)
    for entry in entries:
        counts[np.int64(entry >> np.uint64(64 - bits)) + 1] += 1
    return counts.cumsum()


@compiled
def _key(first: int, second: int) -> np.uint64:
    state = ((np.uint64(first) << np.uint64(32)) | np.uint64(second)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    return ((state ^ (state >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)) & ~_ROW_MASK


@compiled
def _write_keys(records: Keyed, row: int, keys: np.ndarray, paired: np.ndarray) -> int:
    words, rarity, count, held = records.words.items, records.word_rarity, 0, 0
    for at in range(records.words.starts[row], records.words.starts[row + 1]):
        word = words[at]
        keys[count] = _key(0, word)
        count += 1
        if rarity[word] < records.common:  # keep the rarest of these, in order
            place = held
            while place and rarity[paired[place - 1]] < rarity[word]:
                paired[place] = paired[place - 1]
                place -= 1
            paired[place] = word
            held = min(held + 1, _PAIRED_WORDS)
    for second in range(held):
        for first in range(second):
            keys[count] = _key(paired[first] + 2, paired[second])
            count += 1
    if records.with_trigrams:
        for at in range(records.trigrams.starts[row], records.trigrams.starts[row + 1]):
            keys[count] = _key(1, records.trigrams.items[at])
            count += 1
    return count


@compiled
def _entries(records: Keyed, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    room = len(records.words.items) + len(rows) * _PAIRED_WORDS * (_PAIRED_WORDS - 1) // 2
    entries = np.empty(room + records.with_trigrams * len(records.trigrams.items), np.uint64)
    damping = np.zeros(len(records.words.starts) - 1, np.float32)
    keys, paired = np.empty(_MOST_KEYS, np.uint64), np.empty(_PAIRED_WORDS + 1, np.int64)
    filled = 0
    for row in rows:
        count = _write_keys(records, row, keys, paired)
        for at in range(count):
            entries[filled + at] = keys[at] | np.uint64(row)
        filled += count
        damping[row] = 1 / np.sqrt(count + 20)
    return entries[:filled], damping


@compiled
def _first_at_least(entries: np.ndarray, low: int, high: int, value: np.uint64) -> int:
    while low < high:
        middle = (low + high) >> 1
        if entries[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def search(
    postings: Postings, queries: Keyed, rows: np.ndarray, reading: int, wanted: int
) -> np.ndarray:
    """For each row, the `wanted` rows that share most rare keys with it; -1 fills the gaps."""
    entries, directory, damping = postings
    shift = np.uint64(64 - int(np.log2(len(directory) - 1)))
    best = np.full((len(rows), wanted), -1, np.int32)
    totals, met = np.zeros(len(damping), np.float32), np.empty(reading, np.int32)
    keys, paired = np.empty(_MOST_KEYS, np.uint64), np.empty(_PAIRED_WORDS + 1, np.int64)
    starts, lengths = np.empty(_MOST_KEYS, np.int64), np.empty(_MOST_KEYS, np.int64)
    scores = np.empty(wanted, np.float32)
    for place, row in enumerate(rows):
        count = _write_keys(queries, row, keys, paired)
        for at in range(count):
            low, high = directory[keys[at] >> shift], directory[(keys[at] >> shift) + np.uint64(1)]
            starts[at] = _first_at_least(entries, low, high, keys[at])
            lengths[at] = (
                _first_at_least(entries, starts[at], high, keys[at] | _ROW_MASK) - starts[at]
            )
        longest = _longest_affordable(lengths, count, reading)
        found, unread = 0, reading
        for at in range(count):
            length = min(lengths[at], unread) if lengths[at] <= longest else 0
            unread -= length
            weight = np.log(np.float32(len(damping) + 20) / max(1, lengths[at])) ** 2
            for entry in range(starts[at], starts[at] + length):
                other = np.int32(entries[entry] & _ROW_MASK)
                met[found] = other
                found += totals[other] == 0
                totals[other] += weight
        scores[:] = 0
        for at in range(found):
            other, rank = met[at], wanted
            score, totals[other] = totals[other] * damping[other], 0
            while rank and scores[rank - 1] < score:
                if rank < wanted:
                    scores[rank], best[place, rank] = scores[rank - 1], best[place, rank - 1]
                rank -= 1
            if rank < wanted:
                scores[rank], best[place, rank] = score, other
    return best


@compiled
def _longest_affordable(lengths: np.ndarray, count: int, reading: int) -> int:
    """The greatest length for which all lists up to it fit, or else the shortest list's."""
    low, high = 0, reading
    while low < high:
        middle, total = (low + high + 1) >> 1, 0
        for at in range(count):
            total += lengths[at] if lengths[at] <= middle else 0
        low, high = (middle, high) if total <= reading else (low, middle - 1)
    shortest = 1 << ROW_BITS
    for at in range(count):
        if 1 < lengths[at] < shortest:
            shortest = lengths[at]
    return max(low, shortest)
