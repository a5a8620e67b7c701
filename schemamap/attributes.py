"""The attribute mapper: a table's columns onto a schema."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import softmax

from core.progress import Progress, silent
from schemamap.catalog import Catalog, Option, options_of
from schemamap.categories import classify
from schemamap.chooser import Question
from schemamap.columns import VALUE_LENGTH, Column
from schemamap.context import context_evidence, detect_types
from schemamap.decision import (
    DECIDED,
    ColumnMapping,
    Evidence,
    Weights,
    conclude,
    crowding,
    shipped_weights,
    weigh,
)
from schemamap.evidence import by_situation, value_evidence
from schemamap.examples import Example, Memory
from schemamap.headers import Headers, lexicon
from schemamap.retrieval import retriever_for
from schemamap.schema import Schema
from schemamap.shortlist import Settings, about_column, answer, preferences
from schemamap.validators import shape_of
from schemamap.words import tokens, without_shared_affixes


@dataclass
class Reading:
    """A table's columns, and the evidence gathered about them so far."""

    columns: Sequence[Column]
    headers: Headers
    categories: np.ndarray
    evidence: Evidence
    object_type: str = ""


class AttributeMapper:
    """Gathers evidence in three stages: each column alone, the table, and FLAN-T5's choices."""

    def __init__(
        self,
        schema: Schema,
        examples: Sequence[Example] = (),
        settings: Settings | None = None,
        catalog: Catalog = options_of,
    ) -> None:
        self.settings = settings or Settings()
        self.weights = shipped_weights()
        self._memory = Memory(examples, schema.targets)
        self._retrievers = {
            kind.name: retriever_for(tuple(catalog(kind, examples))) for kind in schema.object_types
        }
        self.options = [option for each in self._retrievers.values() for option in each.options]
        self.targets = [option.target for option in self.options]
        self.real = np.array([target is not None for target in self.targets])
        self._meaningful = {word for target in schema.targets for word in tokens(target)}

    def map(
        self, columns: Sequence[Column], progress: Progress = silent
    ) -> tuple[list[ColumnMapping], str]:
        """Each column's mapping, and the table's main object type."""
        reading = self.read(columns)
        self.add_context(reading)
        self.add_choices(reading, progress)
        mappings = [
            conclude(columns[row].name, shares, self.targets, bool(self._recall(reading, row)))
            for row, shares in enumerate(self.probabilities(reading))
        ]
        return mappings, reading.object_type

    def read(self, columns: Sequence[Column]) -> Reading:
        names = without_shared_affixes([column.name for column in columns], self._meaningful)
        headers = Headers.encode(names)
        found = self._retrieve(headers)
        described = np.zeros(found["definition"].shape)
        # A description is read as a second header, and the better fit of the two counts.
        if rows := [row for row, column in enumerate(columns) if column.description]:
            notes = Headers.encode([columns[row].description[:VALUE_LENGTH] for row in rows])
            for name, values in self._retrieve(notes).items():
                found[name][rows] = np.maximum(found[name][rows], values)
            described[rows] = 1
        categories = classify([column.values for column in columns])
        found |= value_evidence(categories, self.options)
        evidence = by_situation(found, self.options, described)
        return Reading(columns, headers, categories, evidence)

    def add_context(self, reading: Reading) -> None:
        scores = weigh(reading.evidence, self.weights["column"])
        shares = detect_types(scores, self.options)
        familiar = self._memory.familiar_type([column.name for column in reading.columns])
        reading.object_type = familiar if familiar and familiar in shares else next(iter(shares))
        reading.evidence |= context_evidence(scores, self.options, shares, reading.object_type)

    def add_choices(self, reading: Reading, progress: Progress = silent) -> None:
        so_far, question = self.probabilities(reading), partial(self.question, reading)
        preferred = preferences(so_far, self.real, question, self.settings, progress)
        reading.evidence["preferred"] = preferred

    def probabilities(self, reading: Reading) -> np.ndarray:
        scores = self.scores(reading, self.weights["table"])
        return softmax(scores + crowding(scores, self.real), axis=1)

    def scores(self, reading: Reading, weights: Weights) -> np.ndarray:
        scores = weigh(reading.evidence, weights) + self.ruled_out(reading)
        for row in range(len(scores)):
            if example := self._recall(reading, row):
                scores[row, [target == example.target for target in self.targets]] += DECIDED
        return scores

    def ruled_out(self, reading: Reading) -> np.ndarray:
        """There is one choice of "no target": that of the table's main object type."""
        return -2 * DECIDED * (reading.evidence["foreign"] & ~self.real)

    def question(self, reading: Reading, row: int, shortlist: Sequence[int]) -> Question:
        answers = [self._answer(self.options[n], reading.headers.meaning[row]) for n in shortlist]
        return about_column(reading.headers.phrases[row], reading.columns[row], answers)

    def _retrieve(self, headers: Headers) -> Evidence:
        parts = [retriever.evidence(headers) for retriever in self._retrievers.values()]
        return {name: np.hstack([part[name] for part in parts]) for name in parts[0]}

    def _answer(self, option: Option, meaning: np.ndarray) -> str:
        assert option.attribute is not None
        retriever = self._retrievers[option.kind.name]
        shots = retriever.best_examples(meaning, option, self.settings.shots)
        return answer(lexicon().phrase(option.attribute.path), option.attribute.description, shots)

    def _recall(self, reading: Reading, row: int) -> Example | None:
        column = reading.columns[row]
        spellings = column.name, reading.headers.texts[row]
        return self._memory.recall(spellings, shape_of(column.values), reading.object_type)
