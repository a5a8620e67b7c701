"""Accuracy on some systems' tables as other systems' mappings are confirmed. FLAN-T5 is left out.

python -m benchmarks.mapping.corrections TABLES.jsonl SCHEMA.json
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.mapping.columns import Result, percent
from schemamap.attributes import AttributeMapper
from schemamap.catalog import options_of
from schemamap.examples import Example
from schemamap.schema_files import read_schema
from schemamap.training.attributes import Lesson, fit_attributes, prepare
from schemamap.training.hardships import without_shipped_examples
from schemamap.training.labelled import read_tables
from schemamap.validators import shape_of

FOLDS = 3
CONFIRMED = (0, 4, 8, 16, 99)
STARTS = {"shipped examples": options_of, "no examples": without_shipped_examples}


def main(tables_file: str, schema_file: str) -> None:
    tables, schema = read_tables(Path(tables_file)), read_schema(schema_file)
    lessons, systems = prepare(tables, schema), sorted({table.system for table in tables})
    marks = defaultdict(list)
    for fold in range(FOLDS):
        tested = systems[fold::FOLDS]
        weights = fit_attributes([x for x in lessons if x.table.system not in tested], False)
        others = [table for table in tables if table.system not in tested]
        random.Random(fold).shuffle(others)
        for count in CONFIRMED:
            examples = [
                Example(column.name, labels[0], table.object_type, shape_of(column.values))
                for table in others[:count]
                for column, labels in zip(table.columns, table.targets, strict=True)
            ]
            for start, catalog in STARTS.items():
                mapper = AttributeMapper(schema, examples, catalog=catalog)
                for table in (table for table in tables if table.system in tested):
                    lesson = Lesson(table, start, mapper, mapper.read(table.columns))
                    result = Result(lesson, lesson.run(weights, choices=False), weights)
                    marks[start, count].append(result.marks())
    print(f"{'tables confirmed':18}", *(f"{count:6}" for count in CONFIRMED[:-1]), "   all")
    for start in STARTS:
        print(f"{start:18}", *(percent(marks[start, count]) for count in CONFIRMED))


if __name__ == "__main__":
    main(*sys.argv[1:])
