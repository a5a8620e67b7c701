"""Evidence that a column of one table and a column of another hold the same thing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist
from scipy.spatial.distance import cdist as distances
from scipy.special import softmax

from core.embedding import embed
from schemamap.attributes import AttributeMapper
from schemamap.categories import outline
from schemamap.columns import Column, filled, sample_columns
from schemamap.decision import Evidence
from schemamap.headers import Headers, bags, cosines, lexicon, rare_cosines, trigrams
from schemamap.models import HEADER_ENCODER
from schemamap.words import header_key, tokens, without_shared_affixes

_DISTINCT_VALUES = 200


@dataclass(frozen=True)
class Side:
    """One of the two tables. Models see `columns`; `cells` are only counted."""

    columns: Sequence[Column]
    cells: list[pl.Series]

    @classmethod
    def of(cls, frame: pl.DataFrame, descriptions: Mapping[str, str] | None = None) -> "Side":
        return cls(sample_columns(frame, descriptions), [filled(cells) for cells in frame])

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def phrases(self) -> list[str]:
        return [lexicon().phrase(name) for name in without_shared_affixes(self.names)]


def pair_evidence(source: Side, target: Side, builtin: AttributeMapper) -> Evidence:
    return (
        _name_evidence(source, target)
        | _meaning_evidence(source, target)
        | _value_evidence(source, target)
        | _builtin_evidence(source, target, builtin)
    )


def _name_evidence(*sides: Side) -> Evidence:
    one, other = (without_shared_affixes(_without_tables(side.names)) for side in sides)
    keys = [[header_key(name) for name in names] for names in (one, other)]
    lengths = np.meshgrid(*([len(key) for key in side] for side in keys), indexing="ij")
    common = cdist(keys[0], keys[1], scorer=LCSseq.similarity).astype(float)
    contained = common == np.minimum(*lengths)
    bare = [[key.translate(str.maketrans("", "", "aeiouy")) for key in side] for side in keys]
    shortened = np.zeros(common.shape)
    for row, column in np.argwhere(contained):
        pair = sorted((one[row], other[column]), key=len)
        shortened[row, column] = _shortens(header_key(pair[0]), tokens(pair[1]))
    encoded = Headers.encode(one), Headers.encode(other)
    return {
        "meaning": encoded[0].meaning @ encoded[1].meaning.T,
        "rare_words": rare_cosines(*(bags(map(str.split, e.phrases)) for e in encoded)),
        "contained": contained * np.log1p(common),
        "same_consonants": np.equal.outer(*bare),
        "shortened": shortened,
    }


def _without_tables(names: list[str]) -> list[str]:
    """If every name is of the form "table.column", the columns alone."""
    columns = [name.partition(".")[2] for name in names]
    return columns if all(columns) else names


def _shortens(short: str, words: list[str]) -> float:
    """If `short` joins the beginnings of the first words, the share of the words that it uses."""
    reached, best = {0}, 0.0
    for used, word in enumerate(words, 1):
        reached = {
            start + size
            for start in reached
            for size in range(1, len(word) + 1)
            if short.startswith(word[:size], start)
        }
        if len(short) in reached:
            best = used / len(words)
    return best


def _meaning_evidence(*sides: Side) -> Evidence:
    whole, values, described, names = [], [], [], []
    for side in sides:
        phrases = side.phrases
        samples = [", ".join(value[:50] for value in column.values) for column in side.columns]
        notes = [column.description for column in side.columns]
        whole.append(
            _embed([f"{p}: {s}" if s else p for p, s in zip(phrases, samples, strict=True)])
        )
        names.append(_embed(phrases))
        values.append(_embed(samples))
        described.append(_embed([n and f"{p}: {n}" for p, n in zip(phrases, notes, strict=True)]))
    alike = whole[0] @ whole[1].T
    # A target that resembles many columns, such as "type", is less likely to be meant by any.
    popular = np.sort(alike, axis=0)[-max(1, len(alike) // 5) :].mean(axis=0)
    return {
        "whole_meaning": alike,
        "popular": np.broadcast_to(popular, alike.shape),
        "name_to_whole": (names[0] @ whole[1].T + whole[0] @ names[1].T) / 2,
        "value_meaning": values[0] @ values[1].T,
        "description_meaning": described[0] @ described[1].T,
    }


def _embed(texts: list[str]) -> np.ndarray:
    """An empty text resembles nothing."""
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = embed(list(distinct), HEADER_ENCODER, 56)[[distinct[text] for text in texts]]
    return vectors * np.array(list(map(bool, texts)))[:, None]


def _value_evidence(*sides: Side) -> Evidence:
    words, letters, outlines, spreads = [], [], [], []
    for side in sides:
        distinct = [cells.unique().sort().head(_DISTINCT_VALUES).to_list() for cells in side.cells]
        few = [values[:: 1 + len(values) // 40] for values in distinct]
        words.append(bags((t for v in each for t in tokens(v[:60])) for each in distinct))
        letters.append(bags((t for v in each for t in trigrams(v[:40].casefold())) for each in few))
        outlines.append(bags((t for v in each for t in trigrams(outline(v[:40]))) for each in few))
        spreads.append(np.array([_spread(cells) for cells in side.cells]))
    has_values = [np.array([len(cells) > 0 for cells in side.cells]) for side in sides]
    numeric = [~np.isnan(spread[:, 0]) for spread in spreads]
    both, both_numeric = np.outer(*has_values), np.outer(*numeric)
    return {
        "value_words": rare_cosines(*words) * ~both_numeric,
        "value_spelling": rare_cosines(*letters) * ~both_numeric,
        "value_outline": cosines(*outlines),
        "number_spread": np.nan_to_num(np.exp(-distances(*spreads, "cityblock") / 3)),
        "both_numeric": both_numeric,
        "one_numeric": both & np.not_equal.outer(*numeric),
        "both_sampled": both,
    }


def _spread(cells: pl.Series) -> np.ndarray:
    """Quartiles on a logarithmic scale; NaN for a column that is not mostly numbers."""
    numbers = cells.cast(pl.Float64, strict=False).drop_nulls()
    numbers = numbers.filter(numbers.is_finite())
    if len(numbers) <= 0.6 * len(cells):
        return np.full(3, np.nan)
    return np.arcsinh(np.quantile(numbers.to_numpy(), [0.25, 0.5, 0.75]))


def _builtin_evidence(source: Side, target: Side, builtin: AttributeMapper) -> Evidence:
    """Two columns that map to one built-in attribute match, however unlike their names are."""
    beliefs, categories = [], []
    for side in (source, target):
        reading = builtin.read(side.columns)
        builtin.add_context(reading)
        scores = builtin.scores(reading, builtin.weights["table"])
        beliefs.append(softmax(scores, axis=1)[:, builtin.real])
        categories.append(reading.categories)
    agreement = np.sqrt(beliefs[0]) @ np.sqrt(beliefs[1]).T
    known = [belief.sum(axis=1) for belief in beliefs]
    return {
        "same_attribute": agreement,
        "other_attribute": (np.sqrt(np.outer(*known)) - agreement) * np.outer(*known),
        "same_category": np.sqrt(categories[0]) @ np.sqrt(categories[1]).T,
    }
