"""GRAM's ablation: FLAN-T5 alone picks the target, given the object type, as in the paper.

python -m benchmarks.mapping.ablation TABLES.jsonl SCHEMA.json [MODEL...]

It takes every third column that has a target. No fitted weight takes part.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.pretrained import load
from schemamap.attributes import AttributeMapper, Reading
from schemamap.chooser import ask
from schemamap.evidence import value_evidence
from schemamap.schema import Schema
from schemamap.schema_files import read_schema
from schemamap.shortlist import Settings
from schemamap.training.labelled import read_tables

LEAST_FIT = 0.02


def options_left(mapper: AttributeMapper, reading: Reading, row: int, filters: str) -> list[int]:
    left = np.flatnonzero(mapper.real)
    if "NER" in filters:
        fitting = value_evidence(reading.categories, mapper.options)["fit"][row, left] >= LEAST_FIT
        left = left[fitting] if fitting.any() else left
    if "RAG" in filters:
        score = reading.evidence["familiar regression"] + reading.evidence["strange regression"]
        left = left[np.argsort(-score[row, left])[:5]]
    return sorted(left)  # in the schema's order, so that a place gives no hint


def main(tables_file: str, schema_file: str, *models: str) -> None:
    mappers = {k.name: AttributeMapper(Schema((k,))) for k in read_schema(schema_file).object_types}
    cases = []
    for table in read_tables(Path(tables_file)):
        mapper = mappers[table.object_type]
        reading = mapper.read(table.columns)
        cases += [
            (mapper, reading, n, labels) for n, labels in enumerate(table.targets) if labels[0]
        ]
    cases = cases[::3]
    default = Settings()
    trials = [(filters, default) for filters in ("none", "NER", "RAG", "NER RAG")]
    trials += [("NER RAG", replace(default, shots=shots)) for shots in (0, 2)]
    trials += [("NER RAG", replace(default, model=model)) for model in models]
    print(
        f"{len(cases)} columns\nfilters  shots model                  right  kept  CPU ms a column"
    )
    for filters, settings in trials:
        for mapper in mappers.values():
            mapper.settings = settings
        lists = [options_left(mapper, reading, row, filters) for mapper, reading, row, _ in cases]
        questions = [
            m.question(r, n, left) for (m, r, n, _), left in zip(cases, lists, strict=True)
        ]
        load(settings.model, "AutoModelForSeq2SeqLM")
        started = time.process_time()
        answers = ask(questions, settings.model)
        spent = 1000 * (time.process_time() - started) / len(cases)
        right, kept = [], []
        for (mapper, _, _, labels), left, answer in zip(cases, lists, answers, strict=True):
            right.append(mapper.targets[left[answer.argmax()]] in labels)
            kept.append(any(mapper.targets[option] in labels for option in left))
        figures = f"{100 * np.mean(right):5.1f} {100 * np.mean(kept):5.1f} {spent:6.0f}"
        print(f"{filters:8} {settings.shots:5} {settings.model:22}", figures, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
