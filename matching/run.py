"""A run: candidate pairs, scored by the prior, ready to be corrected by answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from core.errors import InputError
from core.progress import Progress, portion, silent
from matching import building, reasons, scoring, store
from matching.encoding.fields import Field
from matching.entities.outcome import Outcome, Settings, resolve
from matching.features import ends
from matching.features.habits import Habits
from matching.index import Index, Spread
from matching.learning.model import Model
from matching.pairs import PAIR, lacking, picked, renumbered, touching
from matching.prior import SHIPPED
from matching.sources import Source

NO_DECISIONS = pl.DataFrame(schema={"left": pl.Int64, "right": pl.Int64, "label": pl.Int8})
_MOST_CHANGED = 0.25  # of the records
_FOLDS = 5


@dataclass(frozen=True)
class Scores:
    pairs: pl.DataFrame  # left, right, probability
    model: Model


@dataclass(frozen=True)
class Run:
    """Its methods name records by their keys. `decisions` has left, right and label (1, 0, or
    null for unsure); those about records that the run does not hold are ignored."""

    index: Index
    pairs: pl.DataFrame  # of rows: left, right, features, logit
    habits: list[Habits]  # one for each step of the prior
    changes: int = 0  # records added, replaced or removed since the last full run

    @classmethod
    def build(
        cls,
        sources: Sequence[Source],
        within: bool = False,
        also: pl.DataFrame | None = None,
        prior: str | None = None,
        progress: Progress = silent,
        spread: Spread | None = None,
    ) -> Self:
        """Deduplicate one source or link several; `within` also deduplicates linked ones."""
        building.check(list(sources))
        prior, within = prior or SHIPPED.read_text(), within or len(sources) == 1
        index = Index.build(sources, within, prior, portion(progress, 0, 0.15))
        wanted = index.rows_of(NO_DECISIONS if also is None else also)
        rows = np.arange(len(index.records))
        pairs = building.find_candidates(index, rows, portion(progress, 0.15, 0.45), spread)
        pairs = building.including(pairs, wanted)
        pairs = building.compare_candidates(index, pairs, portion(progress, 0.45, 0.8), spread)
        return cls(index, *scoring.score_all(index, pairs, portion(progress, 0.8, 1)))

    @property
    def fields(self) -> list[Field]:
        return self.index.encoder.fields

    def score(self, decisions: pl.DataFrame = NO_DECISIONS) -> Scores:
        pairs, model = self._fit(decisions)
        scored = pairs.select(PAIR).with_columns(
            probability=model.probabilities(self.index.records, pairs)
        )
        return Scores(self.index.keys_of(scored), model)

    def resolve(
        self,
        scores: Scores,
        decisions: pl.DataFrame = NO_DECISIONS,
        settings: Settings | None = None,
    ) -> Outcome:
        pairs, answers = self.index.rows_of(scores.pairs), self.index.rows_of(decisions)
        return resolve(self.index, pairs, answers, settings or Settings())

    def held_out(self, decisions: pl.DataFrame) -> pl.DataFrame:
        """The answered pairs, each with its probability under a model that did not see it."""
        answers = self.index.rows_of(decisions.select(*PAIR, "label")).drop_nulls("label")
        answered, labels = self._features_of(answers), answers["label"].to_numpy()
        fold, probability = np.arange(len(labels)) % _FOLDS, np.empty(len(labels))
        for hidden in (fold == number for number in range(_FOLDS)):
            model = Model.fit(
                self.index.records, self.pairs, answered.filter(~hidden), labels[~hidden]
            )
            probability[hidden] = model.probabilities(self.index.records, answered.filter(hidden))
        return self.index.keys_of(answers).with_columns(probability=probability)

    def explain(self, pairs: pl.DataFrame) -> list[list[reasons.Reason]]:
        rows = self.index.rows_of(pairs.select(PAIR).with_row_index("place"))
        found = reasons.explain(
            self._features_of(rows), self.index.encoder.layout.comparisons, self.habits[-1]
        )
        by_place = dict(zip(rows["place"], found, strict=True))
        return [by_place.get(place, []) for place in range(pairs.height)]

    def lookup(
        self, record: Mapping[str, str], source_name: str, model: Model, limit: int = 10
    ) -> pl.DataFrame:
        """The keys most like a record that has the columns of that source, with probabilities."""
        index, size = self.index, len(self.index.records)
        columns = [name for field in self.fields for name in field.columns.get(source_name, [])]
        frame = pl.DataFrame({name: [record.get(name, "")] for name in columns})
        probe = index.encoder.encode([Source(source_name, frame, [-1])])
        found = index.finder.shortlist(index.encoder, probe, np.arange(1), everywhere=True)["right"]
        known = touching(self.pairs, found.to_numpy(), size)
        rows = np.unique(np.concatenate([found, known["left"], known["right"]]))
        records = index.records.take(rows).followed_by(probe)
        new = pl.DataFrame({"left": rows.searchsorted(found).astype(np.int32)})
        new = new.with_columns(right=pl.lit(len(rows), pl.Int32))
        compared = index.score_alone(records, new)
        scored = scoring.score_new(index, records, compared, renumbered(known, rows), self.habits)
        matches = (
            records.ids[new["left"]]
            .select("key")
            .with_columns(probability=model.probabilities(records, scored))
        )
        return matches.sort("probability", "key", descending=[True, False]).head(limit)

    def is_worth_updating(self, changes: int) -> bool:
        """False once so many records have changed that the statistics should be learned again."""
        return self.changes + changes <= _MOST_CHANGED * len(self.index.records)

    def update(self, changed: Sequence[Source], removed: Sequence[int] | pl.Series = ()) -> Self:
        """The run with these records added, or in place of those with their keys.

        Only they are searched for and compared, under the statistics of the last full run.
        """
        if not self.index.encoder.fits(changed):
            raise InputError("The tables or their columns have changed, so a full run is needed.")
        arrived = self.index.encode(changed)
        keys = pl.concat([pl.Series(removed, dtype=pl.Int64), arrived.ids["key"]])
        is_gone = self.index.records.ids["key"].is_in(keys.implode()).to_numpy()
        kept = np.flatnonzero(~is_gone)
        index = self.index.amended(kept, arrived)
        pairs = renumbered(self.pairs, kept) if is_gone.any() else self.pairs
        run = replace(self, index=index, pairs=pairs, changes=self.changes + len(keys))

        # Copies of a record that has gone may have been linked only through it.
        orphaned = self.index.records.ids["twin"].filter(is_gone).implode()
        rows = np.flatnonzero(index.records.ids["twin"].head(len(kept)).is_in(orphaned))
        rows = np.append(rows, np.arange(len(kept), len(index.records)))
        new = lacking(pairs, building.find_candidates(index, rows)).with_columns(wanted=False)
        return replace(run, pairs=run._followed_by(building.compare_candidates(index, new)))

    def save(self, folder: Path) -> None:
        store.save(self, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return store.load(cls, folder)

    def _fit(self, decisions: pl.DataFrame) -> tuple[pl.DataFrame, Model]:
        answers = self.index.rows_of(decisions)
        pairs, answers = self._including(answers), answers.drop_nulls("label")
        answered, labels = picked(pairs, answers), answers["label"].to_numpy()
        return pairs, Model.fit(self.index.records, pairs, answered, labels)

    def _features_of(self, wanted: pl.DataFrame) -> pl.DataFrame:
        return picked(self._including(wanted), wanted)

    def _including(self, wanted: pl.DataFrame) -> pl.DataFrame:
        """The run's pairs, and any of `wanted` that were not candidates."""
        new = lacking(self.pairs, wanted)
        if new.is_empty():
            return self.pairs
        return self._followed_by(self.index.score_alone(self.index.records, new))

    def _followed_by(self, compared: pl.DataFrame) -> pl.DataFrame:
        if compared.is_empty():
            return self.pairs
        records = self.index.records
        known = touching(self.pairs, np.concatenate(ends(compared)), len(records))
        scored = scoring.score_new(self.index, records, compared, known, self.habits)
        return pl.concat([self.pairs, scored])
