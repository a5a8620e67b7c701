"""Headers as vectors: of their meaning, their words and their spelling."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist
from scipy import sparse

from core.embedding import embed
from core.pretrained import load
from schemamap.builtin import TYPE_NAMES, shipped_knowledge, unwanted_headers
from schemamap.models import HEADER_ENCODER, MULTILINGUAL_ENCODER
from schemamap.words import Lexicon, header_key, tokens

_BUCKETS = 2**20
_MEANINGS_KEPT = 30_000


@dataclass(frozen=True)
class Headers:
    texts: list[str]
    phrases: list[str]  # in plain English, as far as the lexicon reaches
    meaning: np.ndarray
    words: sparse.csr_array
    spelling: sparse.csr_array

    @classmethod
    def encode(cls, texts: Sequence[str]) -> "Headers":
        phrases = [lexicon().phrase(text) for text in texts]
        known = _known_meanings()
        new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]
        fresh = dict(zip(new, meaning_of(new), strict=True))
        if len(known) < _MEANINGS_KEPT:  # stored examples come again after each correction
            known.update(fresh)
        return cls(
            list(texts),
            phrases,
            np.array([fresh[p] if p in fresh else known[p] for p in phrases]),
            bags(map(_word_terms, phrases)),
            bags(trigrams(header_key(text)) for text in texts),
        )

    def similarities(self, other: "Headers") -> dict[str, np.ndarray]:
        """Cosines of each of these headers with each of the others."""
        return {
            "meaning": self.meaning @ other.meaning.T,
            "words": cosines(self.words, other.words),
            "spelling": cosines(self.spelling, other.spelling),
        }


def abbreviations(short: Sequence[str], long: Sequence[str]) -> np.ndarray:
    """From 0 to 1, how well each header reads as each of the others with letters left out."""
    keys = [[header_key(text) for text in texts] for texts in (short, long)]
    common = cdist(keys[0], keys[1], scorer=LCSseq.similarity).astype(np.float32)
    own, other = (np.array([len(key) for key in side], np.float32) for side in keys)
    same_start = np.equal.outer(*([key[0] for key in side] for side in keys))
    return (common / own[:, None]) ** 3 * np.sqrt(common / other) * np.where(same_start, 1, 0.5)


def meaning_of(phrases: Sequence[str]) -> np.ndarray:
    """The English encoder is the sharper one; the other reads what the glossary does not know."""
    encoders = (HEADER_ENCODER, MULTILINGUAL_ENCODER)
    return np.hstack([embed(phrases, encoder) for encoder in encoders]) / np.float32(2**0.5)


def bags(rows: Iterable[Iterable[str]]) -> sparse.csr_array:
    """One hashed row of unit length for each set of terms."""
    sets = [sorted({zlib.crc32(term.encode()) % _BUCKETS for term in row}) for row in rows]
    weights = np.array([len(terms) ** -0.5 for terms in sets for _ in terms], np.float32)
    indices = np.array([term for terms in sets for term in terms], np.int32)
    starts = np.cumsum([0, *map(len, sets)])
    return sparse.csr_array((weights, indices, starts), shape=(len(sets), _BUCKETS))


def cosines(one: sparse.csr_array, other: sparse.csr_array) -> np.ndarray:
    return (one @ other.T).toarray()


def rare_cosines(one: sparse.csr_array, other: sparse.csr_array) -> np.ndarray:
    """Cosines in which a term counts for less the more rows have it."""
    both = sparse.vstack([one, other], format="csr")
    both.data = np.log1p(both.shape[0] / np.bincount(both.indices, minlength=1)[both.indices])
    lengths = np.sqrt(both.power(2).sum(axis=1))
    both.data /= np.repeat(lengths, np.diff(both.indptr))
    return cosines(both[: one.shape[0]], both[one.shape[0] :])


def trigrams(text: str) -> list[str]:
    padded = f"^{text}$"
    return [padded[start : start + 3] for start in range(len(text))]


@cache
def lexicon() -> Lexicon:
    vocabulary = load(HEADER_ENCODER).tokenizer.get_vocab()
    english = (word for word in vocabulary if word.isascii() and word.isalpha())
    common = (word for header in _shipped_headers() for word in tokens(header))
    return Lexicon(english, common)


def _word_terms(phrase: str) -> list[str]:
    words = [word.removesuffix("s") for word in phrase.split()] or [phrase]
    return [*words, *map(" ".join, pairwise([*words, "$"]))]


def _shipped_headers() -> list[str]:
    wanted = [header for known in shipped_knowledge().values() for header in known.headers]
    return wanted + [header for name in TYPE_NAMES for header in unwanted_headers(name)]


@cache
def _known_meanings() -> dict[str, np.ndarray]:
    """At first the shipped examples'. They take seconds to encode, so they are kept on disk."""
    from huggingface_hub import cached_assets_path

    phrases = sorted(set(map(lexicon().phrase, _shipped_headers())))
    digest = hashlib.sha256(repr((HEADER_ENCODER, MULTILINGUAL_ENCODER, phrases)).encode())
    name = f"{digest.hexdigest()[:20]}.npy"
    try:
        vectors = np.load(cached_assets_path("matchdesk") / name)
    except (OSError, ValueError, EOFError):
        vectors = meaning_of(phrases)
        with contextlib.suppress(OSError):  # the cache may be read-only
            draft = cached_assets_path("matchdesk") / f"{os.getpid()}-{name}"
            np.save(draft, vectors)
            draft.replace(draft.with_name(name))
    return dict(zip(phrases, vectors, strict=True))
