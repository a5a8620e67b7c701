"""Accuracy onto a schema, each system left out in turn.

python -m benchmarks.mapping.columns TABLES.jsonl SCHEMA.json
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from schemamap.attributes import Reading
from schemamap.decision import Weights, conclude
from schemamap.keys import detect_key, own_id
from schemamap.schema import Schema
from schemamap.schema_files import read_schema
from schemamap.shortlist import shortlists
from schemamap.training.attributes import ASKED_FORMS, Lesson, cases_of, fit_attributes, prepare
from schemamap.training.fitting import fit_preference
from schemamap.training.labelled import read_tables
from schemamap.words import tokens

RESPELLINGS: dict[str, Callable[[str], str]] = {
    "prefix XYZ_": "XYZ_{}".format,
    "UPPER CASE": str.upper,
    "snake_case": lambda name: "_".join(tokens(name)),
    "runtogether": lambda name: "".join(tokens(name)),
}


@dataclass
class Result:
    lesson: Lesson
    reading: Reading
    weights: dict[str, Weights]

    def probabilities(self, choices: bool = True) -> np.ndarray:
        table = self.weights["table"] | ({} if choices else {"preferred": 0})
        self.lesson.mapper.weights = {"table": table}
        return self.lesson.mapper.probabilities(self.reading)

    def marks(self, choices: bool = True) -> list[bool]:
        guesses = (
            self.lesson.mapper.targets[n] for n in self.probabilities(choices).argmax(axis=1)
        )
        return [g in right for g, right in zip(guesses, self.lesson.table.targets, strict=True)]

    def survivors(self) -> list[bool]:
        mapper = self.lesson.mapper
        lists = shortlists(self.probabilities(choices=False), mapper.real, 5)
        return [
            any(mapper.targets[n] in right for n in options)
            for options, right in zip(lists, self.lesson.table.targets, strict=True)
            if right[0]
        ]

    def finds_key(self, schema: Schema) -> bool:
        table, mapper = self.lesson.table, self.lesson.mapper
        named = zip(table.frame.columns, self.probabilities(), strict=True)
        mappings = [conclude(name, shares, mapper.targets, False) for name, shares in named]
        target = own_id(schema, self.reading.object_type)
        key = detect_key(table.frame, table.columns, mappings, target, (), mapper.settings.model)
        return bool(key) and key[0] in table.keys


def held_out(lessons: Sequence[Lesson]) -> list[Result]:
    """FLAN-T5 reads each lesson once; its weight is then fitted on the other systems' readings."""
    systems = {lesson.table.system for lesson in lessons}
    weights = {
        system: fit_attributes([x for x in lessons if x.table.system != system], choices=False)
        for system in systems
    }
    results = []
    for lesson in lessons:
        own = weights[lesson.table.system]
        results.append(Result(lesson, lesson.run(own, lesson.form in ASKED_FORMS), own))
    asked = [result for result in results if result.lesson.form in ASKED_FORMS]
    for system, own in weights.items():
        others = [result for result in asked if result.lesson.table.system != system]
        cases = cases_of([r.lesson for r in others], [r.reading for r in others], own["table"])
        own["table"] = fit_preference(cases, own["table"])
    return results


def respelled(result: Result, respell: Callable[[str], str]) -> Result:
    columns = [replace(column, name=respell(column.name)) for column in result.reading.columns]
    lesson = replace(result.lesson, reading=result.lesson.mapper.read(columns))
    return Result(lesson, lesson.run(result.weights), result.weights)


def percent(marks: Iterable[Iterable[bool]]) -> str:
    return f"{100 * np.mean([mark for each in marks for mark in each]):6.1f}"


def main(tables: str, schema_file: str) -> None:
    schema = read_schema(schema_file)
    results = held_out(prepare(read_tables(Path(tables)), schema))
    print(f"{'':28}  right  no T5  top 5   type")
    for form in dict.fromkeys(result.lesson.form for result in results):
        own = [result for result in results if result.lesson.form == form]
        print(
            f"{form:28}",
            percent(r.marks() for r in own) if form in ASKED_FORMS else " " * 6,
            percent(r.marks(choices=False) for r in own),
            percent(r.survivors() for r in own),
            percent([r.reading.object_type == r.lesson.table.object_type] for r in own),
        )
    found = [result for result in results if result.lesson.form == "as found"]
    for kind in schema.object_types:
        own = [result for result in found if result.lesson.table.object_type == kind.name]
        print(f"{kind.name:28}", percent(r.marks() for r in own))
    for name, respell in RESPELLINGS.items():
        print(f"{name:28}", percent(respelled(r, respell).marks() for r in found))
    print(f"{'first key':28}", percent([r.finds_key(schema)] for r in found if r.lesson.table.keys))

    confidence = np.concatenate([result.probabilities().max(axis=1) for result in found])
    marks = np.concatenate([result.marks() for result in found])
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 1.01)):
        band = (low <= confidence) & (confidence < high)
        claimed = f"{band.sum()} columns, mean confidence {100 * confidence[band].mean():.1f}"
        print(f"confidence from {low:<12}", percent([marks[band]]), claimed)


if __name__ == "__main__":
    main(*sys.argv[1:])
