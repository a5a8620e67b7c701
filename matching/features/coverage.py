"""Whether one record's name and codes occur anywhere in the other, however they are spaced."""

import numpy as np
import polars as pl

from matching.encoding.ragged import Ragged
from matching.encoding.records import Encoder, Records
from matching.encoding.tokens import NUMBER, SPACE, WORD, word_end, word_token
from matching.features import Features, either_way, ends, ratio
from matching.native import compiled

_MOST_WORDS = 40
_SHORTEST_CODE = 4
(
    _WORD_MASS, _LOST_MASS, _RAREST_LOST, _LOST_NUMBERS, _FOUND_NUMBERS,
    _BEST_CODE, _WORST_CODE, _LONGEST_CODE, _FIRST_WORD,
) = range(9)  # fmt: skip


def coverage_features(encoder: Encoder, records: Records, pairs: pl.DataFrame) -> Features:
    main, codes, text = (records.pieces[name] for name in ("main", "codes", "text"))
    left, right = ends(pairs)
    one = _cover(main, codes, text, encoder.word_rarity, left, right)
    other = _cover(main, codes, text, encoder.word_rarity, right, left)
    lost_shares = [ratio(side[_LOST_MASS], side[_WORD_MASS]) for side in (one, other)]
    features = either_way("lost_share", *lost_shares)
    for name, slot in (
        ("lost_mass", _LOST_MASS),
        ("rarest_lost", _RAREST_LOST),
        ("lost_numbers", _LOST_NUMBERS),
        ("best_code", _BEST_CODE),
        ("worst_code", _WORST_CODE),
        ("first_word", _FIRST_WORD),
    ):
        features |= either_way(name, one[slot], other[slot])
    return features | {
        "found_numbers": np.fmax(one[_FOUND_NUMBERS], other[_FOUND_NUMBERS]),
        "longest_found_code": np.fmax(one[_LONGEST_CODE], other[_LONGEST_CODE]),
        "sides_with_codes": 2.0 - np.isnan(one[_BEST_CODE]) - np.isnan(other[_BEST_CODE]),
    }


@compiled
def _cover(
    main: Ragged,
    codes: Ragged,
    texts: Ragged,
    rarity: np.ndarray,
    sought: np.ndarray,
    within: np.ndarray,
) -> np.ndarray:
    out = np.zeros((9, len(sought)), np.float32)
    out[_BEST_CODE], out[_WORST_CODE] = np.nan, np.nan
    squeezed, edges = np.empty(4096, np.uint8), np.empty(4096, np.int64)
    for pair in range(len(sought)):
        words = _squeeze(texts, within[pair], squeezed, edges)
        for is_main, (text, starts) in ((True, main), (False, codes)):
            at, limit, seen = starts[sought[pair]], starts[sought[pair] + 1], 0
            while at < limit and seen < _MOST_WORDS:
                end = word_end(text, at, limit)
                token, length = word_token(text, at, end, len(rarity)), end - at
                if token & 3 == WORD and is_main:
                    found = _word_share(text, at, end, squeezed, edges, words)
                    lost = rarity[token] * (1 - found)
                    out[_WORD_MASS, pair] += rarity[token]
                    out[_LOST_MASS, pair] += lost
                    out[_RAREST_LOST, pair] = max(out[_RAREST_LOST, pair], lost)
                    out[_FIRST_WORD, pair] += found * (seen == 0)
                elif length < _SHORTEST_CODE + (token & 3 == NUMBER) or rarity[token] < 0.5:
                    whole = _word_share(text, at, end, squeezed, edges, words) == 1
                    out[_FOUND_NUMBERS if whole else _LOST_NUMBERS, pair] += 1
                else:
                    found = _longest_run(text, at, end, squeezed, edges[words]) / length
                    out[_BEST_CODE, pair] = np.fmax(out[_BEST_CODE, pair], found)
                    out[_WORST_CODE, pair] = np.fmin(out[_WORST_CODE, pair], found)
                    out[_LONGEST_CODE, pair] = max(out[_LONGEST_CODE, pair], length * (found == 1))
                at, seen = end + 1, seen + 1
    return out


@compiled
def _squeeze(texts: Ragged, row: int, squeezed: np.ndarray, edges: np.ndarray) -> int:
    """Copy a text without its spaces, note where its words begin, and count them."""
    length, words, edges[0] = 0, 0, 0
    for at in range(texts.starts[row], texts.starts[row + 1]):
        if texts.items[at] == SPACE:
            words += 1
            edges[words] = length
        else:
            squeezed[length] = texts.items[at]
            length += 1
    edges[words + 1] = length
    return words + 1


@compiled
def _word_share(
    text: np.ndarray, start: int, end: int, squeezed: np.ndarray, edges: np.ndarray, words: int
) -> float:
    """1 for the same word, split or not. Less for a shortened or mistyped one."""
    best, length = 0.0, end - start
    for word in range(words):
        begin, size, run = edges[word], edges[word + 1] - edges[word], 0
        while (
            run < length
            and begin + run < edges[words]
            and squeezed[begin + run] == text[start + run]
        ):
            run += 1
        if run == length and (size <= length or text[end - 1] >= 65):
            if size <= length:
                return 1.0
            best = max(best, 0.9 if length > 2 else 0.5)
        elif run and length > 3:
            tail = 0
            while (
                run + tail < min(length, size)
                and squeezed[begin + size - 1 - tail] == text[end - 1 - tail]
            ):
                tail += 1
            if run + tail >= 3 and run + tail >= min(length, size) - 2:
                best = max(best, 0.8 if run == size else 0.9 * (run + tail) / max(length, size))
    return best


@compiled
def _longest_run(text: np.ndarray, start: int, end: int, squeezed: np.ndarray, length: int) -> int:
    """The longest stretch that a code and a text have in common."""
    best = 0
    for at in range(start, end):
        for place in range(length if end - at > best else 0):
            run = 0
            while (
                at + run < end and place + run < length and squeezed[place + run] == text[at + run]
            ):
                run += 1
            best = max(best, run)
    return best
