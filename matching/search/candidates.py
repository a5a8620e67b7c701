"""Chooses the pairs that are worth comparing."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from matching.encoding.records import Encoder, Records
from matching.features.overlap import closeness
from matching.pairs import codes, from_codes, ordered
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
        effort = Effort.for_size(len(records), within)
        common = float(1 - np.log(_COMMON_FROM) / np.log(len(records) + 21))
        empty = cls(within, effort, common, [postings.EMPTY] * len(encoder.source_names))
        return empty.amended(encoder, records, kept=np.arange(0))

    def amended(self, encoder: Encoder, records: Records, kept: np.ndarray) -> Self:
        """For `records`: the rows `kept` of those that it knew, followed by new ones."""
        keyed, by_source = self._keyed(encoder, records), []
        for source, listed in enumerate(self.by_source):
            listed = postings.narrowed(listed, kept)
            own = np.flatnonzero(records.ids["source"] == source)
            rows = own[_first_copies(records.ids["twin"].to_numpy()[own])]
            unlisted = np.pad(listed.damping, (0, len(records) - len(kept)))[rows] == 0
            by_source.append(postings.extended(listed, keyed, rows[unlisted]))
        return replace(self, by_source=by_source)

    @property
    def findable(self) -> np.ndarray:
        """Per row: false for surplus copies, which are nobody's candidates."""
        return np.any([listed.damping > 0 for listed in self.by_source], axis=0)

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
        """Each pair once, in order. Past the budget the remotest go, but no record's nearest."""
        named = codes(neighbours.with_columns(ordered())).to_numpy()
        order = named.argsort()
        firsts = np.flatnonzero(np.diff(named[order], prepend=-1))
        claims = np.maximum.reduceat(neighbours["claim"].to_numpy()[order], firsts)
        kept = _highest(claims, int(self.effort.pairs_per_record * searched))
        return from_codes(named[order[firsts[kept]]])

    def _keyed(self, encoder: Encoder, records: Records) -> Keyed:
        words, trigrams = records.pieces["words"], records.pieces["trigrams"]
        return Keyed(words, trigrams, encoder.word_rarity, self.common, self.effort.is_thorough)


def _first_copies(twins: np.ndarray) -> np.ndarray:
    """Per row: whether it is among the first few with its values."""
    order = twins.argsort(kind="stable")
    surplus = twins[order[_INDEXED_COPIES:]] == twins[order[:-_INDEXED_COPIES]]
    first = np.ones(len(twins), bool)
    first[order[_INDEXED_COPIES:][surplus]] = False
    return first


def _highest(claims: np.ndarray, most: int) -> np.ndarray:
    """Their places, in order. Of equal claims, the later win."""
    if len(claims) <= most:
        return np.arange(len(claims))
    least = np.partition(claims, -most)[-most]
    wins = claims > least
    wins[np.flatnonzero(claims == least)[wins.sum() - most :]] = True
    return np.flatnonzero(wins)
