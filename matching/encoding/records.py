"""Records in the form that searching and comparing read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from core.progress import Progress
from core.values import Kind, normalise
from matching.encoding import meaning, ragged, tokens
from matching.encoding.fields import Field, align, cells
from matching.encoding.layout import Layout, column_of, plan
from matching.encoding.ragged import Ragged
from matching.native import on_threads
from matching.sources import Source

COMPARED_AS_TEXT = (Kind.TEXT, Kind.COMPANY, Kind.PERSON_NAME, Kind.ADDRESS)
_PRECEDENTS = 200


@dataclass(frozen=True)
class Records:
    ids: pl.DataFrame  # key, source, twin (a hash of the values)
    values: pl.DataFrame  # normalised; null is missing
    counts: pl.DataFrame  # how many records share each value
    pieces: dict[str, Ragged]  # texts as bytes, their tokens, and their embeddings

    def __len__(self) -> int:
        return self.ids.height

    def take(self, rows: np.ndarray) -> Self:
        pieces = {name: ragged.take(piece, rows) for name, piece in self.pieces.items()}
        return type(self)(self.ids[rows], self.values[rows], self.counts[rows], pieces)

    @property
    def has_meaning(self) -> bool:
        return len(self.pieces["meaning"].items) > 0

    def with_meaning(self, progress: Progress) -> Self:
        vectors = meaning.embedded(self.pieces["main"], progress)
        return replace(self, pieces=self.pieces | {"meaning": vectors})

    def followed_by(self, more: Self) -> Self:
        return type(self)(
            pl.concat([self.ids, more.ids], rechunk=True),
            pl.concat([self.values, more.values], rechunk=True),
            pl.concat([self.counts, more.counts], rechunk=True),
            {name: ragged.concat(piece, more.pieces[name]) for name, piece in self.pieces.items()},
        )


@dataclass(frozen=True)
class Encoder:
    """What a full run learned of its tables, so that later records are read in the same way."""

    source_names: list[str]
    shapes: dict[str, dict[str, str]]  # per source: each column's confirmed target, or ""
    fields: list[Field]
    layout: Layout
    precedents: dict[str, list[str]]  # cells that show how a column writes dates or decimals
    word_rarity: np.ndarray
    trigram_rarity: np.ndarray

    @classmethod
    def fit(
        cls, sources: Sequence[Source], within: bool, progress: Progress
    ) -> tuple[Self, Records]:
        progress(0, "Lining up the columns")
        names, fields = [source.name for source in sources], align(sources)
        progress(0.1, "Cleaning the values")
        ids, values = _identify(sources, names), _normalise(sources, fields, {})
        layout = plan(fields, values, ids["source"], within)
        values = layout.with_derived(values, ids["source"])
        buckets = 1 << min(24, max(16, int(values["text"].str.len_bytes().sum()).bit_length()))
        progress(0.5, "Finding their words")
        records = _tokenise(ids, values, layout, buckets)
        precedents = {
            _place(source, number): _sample(cells(source, field))
            for number, field in enumerate(fields)
            for source in sources
            if field.kind in (Kind.DATE, Kind.QUANTITY)
        }
        word_rarity = tokens.rarities(records.pieces["words"], buckets)
        trigram_rarity = tokens.rarities(records.pieces["trigrams"], tokens.TRIGRAMS)
        encoder = cls(
            names, _shapes(sources), fields, layout, precedents, word_rarity, trigram_rarity
        )
        return encoder, records

    def fits(self, sources: Sequence[Source]) -> bool:
        return all(self.shapes.get(name) == shape for name, shape in _shapes(sources).items())

    def encode(self, sources: Sequence[Source]) -> Records:
        ids = _identify(sources, self.source_names)
        values = _normalise(sources, self.fields, self.precedents)
        values = self.layout.with_derived(values, ids["source"])
        return _tokenise(ids, values, self.layout, len(self.word_rarity))


def _shapes(sources: Sequence[Source]) -> dict[str, dict[str, str]]:
    return {s.name: {name: s.fields.get(name, "") for name in s.frame.columns} for s in sources}


def _identify(sources: Sequence[Source], names: list[str]) -> pl.DataFrame:
    return pl.concat(
        pl.DataFrame({"key": pl.Series(source.keys, dtype=pl.Int64)}).with_columns(
            source=pl.lit(names.index(source.name), pl.Int32)
        )
        for source in sources
    )


def _normalise(
    sources: Sequence[Source], fields: list[Field], precedents: dict[str, list[str]]
) -> pl.DataFrame:
    def column(number: int) -> pl.Series:
        parts = []
        for source in sources:
            earlier = pl.Series(precedents.get(_place(source, number), []), dtype=pl.String)
            text = pl.concat([earlier, cells(source, fields[number])])
            parts.append(normalise(text, fields[number].kind).slice(len(earlier)))
        return pl.concat(parts, rechunk=True).alias(column_of(number))

    return pl.DataFrame(list(on_threads(column, range(len(fields)))))


def _tokenise(ids: pl.DataFrame, values: pl.DataFrame, layout: Layout, buckets: int) -> Records:
    compared = [column for c in layout.comparisons for column in (c.column, *c.spares)]
    worded = [c.column for c in layout.comparisons if c.kind in COMPARED_AS_TEXT]
    text, main = ragged.as_bytes(values["text"]), ragged.as_bytes(values["main"])
    makers: dict[str, Callable[[], Ragged]] = {
        "trigrams": lambda: tokens.trigrams(text),
        "words": lambda: tokens.words(text, buckets),
        "main_trigrams": lambda: tokens.trigrams(main),
        "main_words": lambda: tokens.words(main, buckets),
        "codes": lambda: ragged.as_bytes(values["codes"]),
        **{column: partial(tokens.trigrams, ragged.as_bytes(values[column])) for column in worded},
    }
    pieces = dict(zip(makers, on_threads(lambda make: make(), makers.values()), strict=True))
    telling = [column for column, kind in layout.kinds.items() if kind is not Kind.BOOKKEEPING]
    content = values.select(pl.concat_str(pl.col("text", *telling).fill_null(""), separator="|"))
    twins = tokens.fingerprints(ragged.as_bytes(content.to_series()))
    return Records(
        ids.with_columns(twin=pl.Series(twins)).rechunk(),
        values.select("generation", *compared),
        values.select(pl.len().over(c).alias(c) for c in ["generation", *compared]),
        pieces | {"text": text, "main": main, "meaning": meaning.unembedded(ids.height)},
    )


def _place(source: Source, field_number: int) -> str:
    return f"{field_number} {source.name}"


def _sample(values: pl.Series) -> list[str]:
    return values.gather_every(1 + len(values) // _PRECEDENTS).to_list()
