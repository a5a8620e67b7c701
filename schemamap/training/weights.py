"""Rebuild the weights: python -m schemamap.training.weights TABLES.jsonl PAIR..."""

import argparse
import json
from pathlib import Path

from schemamap.attributes import AttributeMapper
from schemamap.builtin import builtin_schema
from schemamap.decision import WEIGHTS_FILE
from schemamap.training import attributes, onto
from schemamap.training.fitting import fit_preference
from schemamap.training.labelled import pairs_among, read_pair, read_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("pairs", type=Path, nargs="+")
    arguments = parser.parse_args()
    tables = read_tables(arguments.tables)
    builtin = AttributeMapper(builtin_schema())
    weights = builtin.weights = attributes.fit_attributes(
        attributes.prepare(tables, builtin_schema())
    )

    lessons = onto.prepare([*map(read_pair, arguments.pairs), *pairs_among(tables)], builtin)
    first = onto.fit_onto(lessons)
    asked = onto.with_preferences(lessons[: len(arguments.pairs)], first, builtin)
    weights["onto"] = fit_preference(onto.cases_of(asked, first), first)
    WEIGHTS_FILE.write_text(json.dumps({"format": 1, "stages": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main()
