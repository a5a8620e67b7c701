"""Sentence embeddings, for tables of long text, where matches share a topic more than words."""

import numpy as np
import polars as pl

from core.embedding import embed
from core.progress import Progress
from matching.encoding.ragged import Ragged

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_LONG_TEXT = 300  # characters in a typical record's main field
_MOST_RECORDS = 20_000  # about 100 s of one core
_TOKENS = 96


def is_worth_embedding(main: Ragged, source: pl.Series) -> bool:
    lengths = pl.DataFrame({"source": source, "length": np.diff(main.starts)})
    typical = lengths.group_by("source").median()["length"]
    return len(source) <= _MOST_RECORDS and (typical > _LONG_TEXT).any()


def embedded(main: Ragged, progress: Progress) -> Ragged:
    """A unit vector for each text. A blank text's row is empty."""
    filled = np.diff(main.starts) > 0
    texts = [
        main.items[main.starts[row] : main.starts[row + 1]].tobytes().decode()
        for row in np.flatnonzero(filled)
    ]
    vectors = embed(texts, MODEL, _TOKENS, progress)
    return Ragged(vectors.ravel(), np.append(0, filled.cumsum() * vectors.shape[1]))


def unembedded(rows: int) -> Ragged:
    return Ragged(np.empty(0, np.float32), np.zeros(rows + 1, np.int64))


def as_matrix(meaning: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have a vector, and their vectors."""
    rows = np.flatnonzero(np.diff(meaning.starts))
    return rows, meaning.items.reshape(len(rows), -1) if len(rows) else np.empty((0, 0), np.float32)
