"""Chooses the pairs that are worth comparing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from matching.encoding.records import Encoder, Records
from matching.features.overlap import closeness
from matching.search import postings
from matching.search.by_meaning import nearest_by_meaning
from matching.search.postings import Keyed, Postings

_INDEXED_COPIES = 3  # more copies of one record would crowd out its other neighbours
_COMMON_FROM = 8  # records that share a word


@dataclass(frozen=True)
class Effort:
    """Small tables get a near-exact search. Large ones get a fixed amount per record."""

    reading: int  # index entries read
    shortlist: int  # of those, records that are measured exactly
    neighbours: int  # of those, records that are kept
    is_thorough: bool  # trigrams are indexed too, and hopeless pairs are kept
    pairs_per_record: float  # on average, at most

    @classmethod
    def for_size(cls, records: int, within: bool) -> Self:
        shortlist = int(np.clip(2_000_000 // records, 6, 40))
        return cls(
            reading=int(np.clip(100_000_000 // records, 150, 10_000)),
            shortlist=shortlist,
            neighbours=min(shortlist - 1, 20 if within else 10),
            is_thorough=records <= 60_000,
            pairs_per_record=min(20.0, 450_000 / records + 1.5),
        )


@dataclass(frozen=True)
class Finder:
    within: bool
    effort: Effort
    common: float
    by_source: list[Postings]

    @classmethod
    def build(cls, encoder: Encoder, records: Records, within: bool) -> Self:
        finder = cls(
            within,
            Effort.for_size(len(records), within),
            float(1 - np.log(_COMMON_FROM) / np.log(len(records) + 21)),
            [],
        )
        indexed = records.ids.with_row_index("row").filter(is_findable())
        for source in range(len(encoder.source_names)):
            rows = indexed.filter(source=source)["row"].to_numpy().astype(np.int64)
            finder.by_source.append(postings.build(finder._keyed(encoder, records), rows))
        return finder

    def shortlist(
        self, encoder: Encoder, queries: Records, rows: np.ndarray, everywhere: bool = False
    ) -> pl.DataFrame:
        """`left` is a row of the queries, and `right` an indexed row."""
        keyed, sources = self._keyed(encoder, queries), queries.ids["source"].to_numpy()[rows]
        found = []
        for source, listed in enumerate(self.by_source):
            asking = rows if self.within or everywhere else rows[sources != source]
            best = postings.search(
                listed, keyed, asking, self.effort.reading, self.effort.shortlist
            )
            left = asking.repeat(best.shape[1]).astype(np.int32)
            found.append(pl.DataFrame({"left": left, "right": best.ravel()}))
        return pl.concat(found).filter(pl.col("right") >= 0)

    def nearest(self, encoder: Encoder, records: Records, rows: np.ndarray) -> pl.DataFrame:
        """Each row's closest few, per source, with each pair's claim to be compared."""
        pairs = self.shortlist(encoder, records, rows).filter(pl.col("left") != pl.col("right"))
        ranked = pairs.with_columns(
            closeness=closeness(encoder, records, pairs),
            source=records.ids["source"][pairs["right"]],
        ).with_columns(
            rank=pl.col("closeness").rank("ordinal", descending=True).over("left", "source")
        )
        by_words = ranked.filter(pl.col("rank") <= self.effort.neighbours)
        by_meaning = nearest_by_meaning(records, rows, self.within)
        return pl.concat(
            [
                by_words.select("left", "right", claim=pl.col("closeness") + (pl.col("rank") == 1)),
                *(found.with_columns(claim=pl.lit(1, pl.Float32)) for found in by_meaning),
            ]
        )

    def choose(self, neighbours: pl.DataFrame, searched: int) -> pl.DataFrame:
        """Each pair once. Past the budget, the remotest go, but no record loses its nearest."""
        pairs = (
            neighbours.with_columns(ordered())
            .group_by("left", "right")
            .agg(pl.max("claim"))
            .top_k(int(self.effort.pairs_per_record * searched), by=["claim", "left", "right"])
        )
        return pairs.select("left", "right")

    def _keyed(self, encoder: Encoder, records: Records) -> Keyed:
        words, trigrams = records.pieces["words"], records.pieces["trigrams"]
        return Keyed(words, trigrams, encoder.word_rarity, self.common, self.effort.is_thorough)


def is_findable() -> pl.Expr:
    return pl.int_range(pl.len()).over("source", "twin") < _INDEXED_COPIES


def ordered() -> pl.Expr:
    """`left` and `right`, the lesser first."""
    lesser, greater = pl.min_horizontal("left", "right"), pl.max_horizontal("left", "right")
    return pl.struct(left=lesser, right=greater).struct.unnest()
