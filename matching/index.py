"""Everything that a worker needs to find and compare pairs. Pairs here name rows, not keys."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from core.progress import Progress, portion, silent
from matching import store
from matching.encoding.meaning import is_worth_embedding
from matching.encoding.records import Encoder, Records
from matching.features import as_frame, ends
from matching.features.coverage import coverage_features
from matching.features.overlap import overlap_features
from matching.features.typed import field_features, kind_features
from matching.prior import Prior, predict
from matching.search.candidates import Finder
from matching.sources import Source

SEARCH, COMPARE = "search", "compare"
_WORTH_KEEPING = -6  # in a large table: the least logit of a pair seen alone
Spread = Callable[["Index", str, list[pl.DataFrame]], Iterable[pl.DataFrame]]


@dataclass(frozen=True)
class Index:
    encoder: Encoder
    records: Records
    finder: Finder
    prior_text: str

    @classmethod
    def build(
        cls, sources: Sequence[Source], within: bool, prior_text: str, progress: Progress = silent
    ) -> Self:
        encoder, records = Encoder.fit(sources, within, portion(progress, 0, 0.8))
        if is_worth_embedding(records.pieces["main"], records.ids["source"]):
            records = records.with_meaning(portion(progress, 0.6, 0.8))
        progress(0.8, "Indexing the records")
        return cls(encoder, records, Finder.build(encoder, records, within), prior_text)

    def encode(self, sources: Sequence[Source]) -> Records:
        """Later records, in the form of its own."""
        if not sources:
            return self.records.take(np.arange(0))
        records = self.encoder.encode(sources)
        return records.with_meaning(silent) if self.records.has_meaning else records

    def amended(self, kept: np.ndarray, arrived: Records) -> Self:
        """With only the rows `kept`, and then those that `arrived`."""
        records = self.records if len(kept) == len(self.records) else self.records.take(kept)
        records = records.followed_by(arrived)
        finder = self.finder.amended(self.encoder, records, kept)
        return replace(self, records=records, finder=finder)

    @property
    def prior(self) -> Prior:
        return Prior.from_text(self.prior_text)

    def work(self, step: str, chunk: pl.DataFrame) -> pl.DataFrame:
        """One share of a step. Its result does not depend on how the step was divided."""
        if step == SEARCH:
            rows = chunk["row"].to_numpy().astype(np.int64)
            return self.finder.nearest(self.encoder, self.records, rows)
        compared = self.score_alone(self.records, chunk)
        if self.finder.effort.is_thorough:
            return compared
        return compared.filter(chunk["wanted"] | (compared["logit_0"] > _WORTH_KEEPING))

    def score_alone(self, records: Records, pairs: pl.DataFrame) -> pl.DataFrame:
        compared = self.compare(records, pairs)
        return compared.with_columns(logit_0=predict(self.prior.alone, compared))

    def compare(self, records: Records, pairs: pl.DataFrame) -> pl.DataFrame:
        fields = field_features(self.encoder, records, pairs)
        features = (
            overlap_features(self.encoder, records, pairs)
            | coverage_features(self.encoder, records, pairs)
            | kind_features(self.encoder.layout.comparisons, fields, len(self.records))
            | fields
        )
        return pairs.select("left", "right").hstack(as_frame(features))

    def compare_fields(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return as_frame(field_features(self.encoder, self.records, pairs))

    def rows_of(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Pairs of keys as pairs of rows, without unknown keys or a record paired with itself."""
        keys = self.records.ids["key"].to_numpy()
        wanted = np.stack(ends(pairs))
        rows = self._by_key[keys[self._by_key].searchsorted(wanted).clip(max=len(keys) - 1)]
        usable = (keys[rows] == wanted).all(axis=0) & (rows[0] != rows[1])
        return pairs.with_columns(left=rows.min(axis=0), right=rows.max(axis=0)).filter(usable)

    @cached_property
    def _by_key(self) -> np.ndarray:
        return self.records.ids["key"].to_numpy().argsort(kind="stable").astype(np.int32)

    def keys_of(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """In a link, `left` is from the earlier source."""
        keys, source = (self.records.ids[name].to_numpy() for name in ("key", "source"))
        one, other = ends(pairs)
        in_order = source[one] <= source[other]
        return pairs.with_columns(
            left=keys[np.where(in_order, one, other)], right=keys[np.where(in_order, other, one)]
        )

    def save(self, folder: Path) -> None:
        store.save(self, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return store.load(cls, folder)
