"""Fitting the attribute mapper's weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from schemamap.attributes import AttributeMapper, Reading
from schemamap.catalog import Catalog
from schemamap.decision import Weights, crowding, weigh
from schemamap.schema import Schema
from schemamap.shortlist import Settings
from schemamap.training.fitting import Case, fit, fit_preference
from schemamap.training.hardships import Hardships
from schemamap.training.labelled import LabelledTable

ASKED_FORMS = ("as found", "no example is a header")  # enough to fit FLAN-T5's one weight
_WEIGHT_OF_HARDSHIPS = 0.5
_ROUGH = {"familiar regression": 1, "strange regression": 1, "strange log_fit": 0.1}
_ROUGH |= {"none familiar bias": 1, "none strange bias": 1}


@dataclass
class Lesson:
    """One form of one table, read once."""

    table: LabelledTable
    form: str
    mapper: AttributeMapper
    reading: Reading

    def run(self, weights: dict[str, Weights], choices: bool = True) -> Reading:
        self.mapper.weights = weights
        reading = replace(self.reading, evidence=dict(self.reading.evidence))
        self.mapper.add_context(reading)
        if choices:
            self.mapper.add_choices(reading)
        return reading

    def case(self, reading: Reading, offset: np.ndarray, likely: np.ndarray) -> Case:
        own_type = reading.object_type or self.table.object_type
        right = [
            [
                o.target in labels and bool(o.target or o.kind.name == own_type)
                for o in self.mapper.options
            ]
            for labels in self.table.targets
        ]
        weight = 1 if self.form == "as found" else _WEIGHT_OF_HARDSHIPS
        return Case(reading.evidence, np.array(right), offset, likely, weight)


def prepare(
    tables: Sequence[LabelledTable], schema: Schema, settings: Settings | None = None
) -> list[Lesson]:
    hardships, lessons = Hardships(tables), []
    mappers: dict[Catalog, AttributeMapper] = {}
    for table in tables:
        for form, catalog, columns in hardships.forms(table):
            if catalog not in mappers:
                mappers[catalog] = AttributeMapper(schema, (), settings, catalog)
            lessons.append(Lesson(table, form, mappers[catalog], mappers[catalog].read(columns)))
    return lessons


def fit_attributes(lessons: Sequence[Lesson], choices: bool = True) -> dict[str, Weights]:
    cases = []
    for lesson in lessons:
        likely = weigh(lesson.reading.evidence, _ROUGH)
        cases.append(lesson.case(lesson.reading, np.zeros(likely.shape), likely))
    weights = {"column": fit(cases)}
    weights["table"] = weights["column"] | {"foreign": -3.0}
    readings = [lesson.run(weights, choices=False) for lesson in lessons]
    # Crowding depends on the weights, so they are fitted twice.
    for _ in range(2):
        weights["table"] = fit(cases_of(lessons, readings, weights["table"]), weights["table"])
    if choices:
        asked = [lesson for lesson in lessons if lesson.form in ASKED_FORMS]
        cases = cases_of(asked, [lesson.run(weights) for lesson in asked], weights["table"])
        weights["table"] = fit_preference(cases, weights["table"])
    return weights


def cases_of(lessons: Sequence[Lesson], readings: list[Reading], weights: Weights) -> list[Case]:
    cases = []
    for lesson, reading in zip(lessons, readings, strict=True):
        scores = lesson.mapper.scores(reading, weights)
        offset = lesson.mapper.ruled_out(reading) + crowding(scores, lesson.mapper.real)
        cases.append(lesson.case(reading, offset, scores))
    return cases
