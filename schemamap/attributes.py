"""The attribute mapper: a table's columns onto a schema."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from core.progress import Progress, silent
from schemamap.catalog import Option, options_of
from schemamap.categories import VAGUE, category_mask, classify
from schemamap.chooser import Question, ask, quote
from schemamap.columns import Column
from schemamap.context import context_evidence, detect_types
from schemamap.decision import (
    IMPOSSIBLE,
    ColumnMapping,
    Weights,
    conclude,
    crowding,
    shipped_weights,
    weigh,
)
from schemamap.examples import Example, Memory
from schemamap.headers import Headers, lexicon, meaning_of
from schemamap.models import language_model
from schemamap.retrieval import Evidence, retriever_for
from schemamap.schema import Schema
from schemamap.validators import shape_of
from schemamap.words import tokens, without_shared_affixes

SHARING_COST = 2.0


@dataclass(frozen=True)
class Settings:
    model: str = field(default_factory=language_model)
    options: int = 5  # that FLAN-T5 chooses among
    shots: int = 1  # examples shown with each option
    settled: float = 0.97  # a column that retrieval is this sure of is not put to FLAN-T5


@dataclass
class Reading:
    """A table's columns, and the evidence gathered about them so far."""

    columns: Sequence[Column]
    headers: Headers
    categories: np.ndarray
    evidence: Evidence
    object_type: str = ""


class AttributeMapper:
    def __init__(
        self,
        schema: Schema,
        examples: Sequence[Example] = (),
        settings: Settings | None = None,
        weights: dict[str, Weights] | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self.weights = weights or shipped_weights()
        self._memory = Memory(examples, schema.targets)
        self._retrievers = {
            kind.name: retriever_for(tuple(options_of(kind, examples)))
            for kind in schema.object_types
        }
        self.options = [option for each in self._retrievers.values() for option in each.options]
        self.targets = [option.target for option in self.options]
        self._real = np.array([target is not None for target in self.targets])
        self._categories = np.array([category_mask(option.categories) for option in self.options])
        self._meaningful = {word for target in schema.targets for word in tokens(target)}

    def map(
        self, columns: Sequence[Column], progress: Progress = silent
    ) -> tuple[list[ColumnMapping], str]:
        """Each column's mapping, and the table's main object type."""
        reading = self.read(columns)
        self.add_context(reading)
        self.add_choices(reading, progress)
        return self.decide(reading), reading.object_type

    def read(self, columns: Sequence[Column]) -> Reading:
        names = without_shared_affixes([column.name for column in columns], self._meaningful)
        headers = Headers.encode(names)
        described = headers.meaning.copy()
        rows = [row for row, column in enumerate(columns) if column.description]
        described[rows] = meaning_of(
            [f"{headers.phrases[r]}: {columns[r].description}" for r in rows]
        )
        parts = [each.evidence(headers, described) for each in self._retrievers.values()]
        found = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}
        evidence = {name: values * self._real for name, values in found.items()}
        evidence |= {f"none_{name}": values * ~self._real for name, values in found.items()}
        evidence["none"] = np.broadcast_to(~self._real, found["name"].shape)
        categories = classify([column.values for column in columns])
        return Reading(columns, headers, categories, evidence | self._value_evidence(categories))

    def add_context(self, reading: Reading) -> None:
        scores = weigh(reading.evidence, self.weights["column"])
        shares = detect_types(scores, self.options)
        familiar = self._memory.familiar_type([column.name for column in reading.columns])
        reading.object_type = familiar if familiar in shares else next(iter(shares))
        reading.evidence |= context_evidence(scores, self.options, shares, reading.object_type)

    def add_choices(self, reading: Reading, progress: Progress = silent) -> None:
        probabilities = self.probabilities(reading, "table")
        rows = np.flatnonzero(probabilities.max(axis=1) < self.settings.settled)
        shortlists = self.shortlists(probabilities)[rows]
        questions = [self.question(reading, *pair) for pair in zip(rows, shortlists, strict=True)]
        chosen = np.zeros(probabilities.shape)
        answers = ask(questions, self.settings.model, progress)
        for row, shortlist, answer in zip(rows, shortlists, answers, strict=True):
            # Relative to the option that led, so that only FLAN-T5's preferences count.
            chosen[row, self._real] = answer.min() - answer @ softmax(answer)
            chosen[row, shortlist] = answer - answer @ softmax(answer)
        reading.evidence["chosen"] = chosen

    def shortlists(self, probabilities: np.ndarray) -> np.ndarray:
        """For each column, the options that are left after the filter and retrieval."""
        count = min(self.settings.options, int(self._real.sum()))
        return np.argsort(np.where(self._real, -probabilities, 1), axis=1, kind="stable")[:, :count]

    def decide(self, reading: Reading) -> list[ColumnMapping]:
        mappings = []
        probabilities = self.probabilities(reading, "final")
        for row, column in enumerate(reading.columns):
            best = self.options[int(probabilities[row].argmax())]
            details = {
                "object_type": best.kind.name,
                "remembered": bool(self._recall(reading, row)),
            }
            mappings.append(conclude(column.name, probabilities[row], self.targets, **details))
        return mappings

    def scores(self, reading: Reading, stage: str) -> np.ndarray:
        scores = weigh(reading.evidence, self.weights[stage]) + self.ruled_out(reading)
        for row in range(len(scores)):
            if example := self._recall(reading, row):
                scores[row, [target == example.target for target in self.targets]] += 100
        return scores

    def ruled_out(self, reading: Reading) -> np.ndarray:
        """ "No target" is one choice, so only the main object type offers it."""
        return IMPOSSIBLE * (reading.evidence["foreign"] & ~self._real)

    def probabilities(self, reading: Reading, stage: str) -> np.ndarray:
        scores = self.scores(reading, stage)
        return softmax(scores + crowding(scores, self._real, SHARING_COST), axis=1)

    def question(self, reading: Reading, row: int, shortlist: Sequence[int]) -> Question:
        column = reading.columns[row]
        text = f'A table has a column named "{quote(reading.headers.phrases[row], 80)}"'
        if column.description:
            text += f", described as {quote(column.description, 150)}"
        if column.values:
            text += f" with values such as {', '.join(quote(v, 25) for v in column.values[:3])}"
        answers = (self._answer(self.options[i], reading.headers.meaning[row]) for i in shortlist)
        return Question(f"{text}. What does this column hold?", tuple(answers))

    def _answer(self, option: Option, meaning: np.ndarray) -> str:
        retriever = self._retrievers[option.kind.name]
        shots = retriever.best_examples(
            meaning, retriever.options.index(option), self.settings.shots
        )
        name = quote(lexicon().phrase(option.target or ""), 80)
        return f"{name}, like {', '.join(quote(shot, 40) for shot in shots)}" if shots else name

    def _recall(self, reading: Reading, row: int) -> Example | None:
        column = reading.columns[row]
        spellings = column.name, reading.headers.texts[row]
        return self._memory.recall(spellings, shape_of(column.values), reading.object_type)

    def _value_evidence(self, categories: np.ndarray) -> Evidence:
        """The value-category filter. It lowers scores and removes nothing, as it may be wrong."""
        sampled = categories.any(axis=1, keepdims=True)
        typed = self._categories.any(axis=1)
        fit = categories @ self._categories.T
        telling = (categories * (1 - category_mask(VAGUE))) @ self._categories.T
        return {
            "category": sampled * typed * np.log(fit + 0.02),
            "telling_category": telling,
            "untyped": sampled * (self._real & ~typed),
            "none_sampled": sampled * ~self._real,
            "none_boolean": np.outer(categories @ category_mask(["Boolean"]), ~self._real),
            "none_vague": np.outer(categories @ category_mask(VAGUE), ~self._real),
        }
