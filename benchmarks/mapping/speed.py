"""Mapping's speed once the models are loaded, against FLAN-T5 with every option in its prompt.

python -m benchmarks.mapping.speed TABLES.jsonl
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from schemamap import Schema, builtin_schema, map_columns
from schemamap.attributes import AttributeMapper
from schemamap.chooser import ask
from schemamap.training.labelled import read_tables

WIDE = 120
UNFILTERED = 8


def report(name: str, columns: int, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:20} {columns:7} {wall:7.2f} {cpu:7.2f} {columns / wall:10.1f}", flush=True)


def main(tables_file: str) -> None:
    tables = read_tables(Path(tables_file))
    print(f"{'':20} columns seconds   CPU s  columns/s")
    report("first, cold", tables[0].frame.width, lambda: map_columns(tables[0].frame))
    frames = [table.frame for table in tables]
    report("all tables", sum(f.width for f in frames), lambda: list(map(map_columns, frames)))

    kind = builtin_schema().object_types[0]
    alike = [table for table in tables if table.object_type == kind.name]
    cells = {c.name: (c.to_list() * 6)[:6] for table in alike for c in table.frame}
    wide = pl.DataFrame(dict(list(cells.items())[:WIDE]))
    report("one wide table", wide.width, lambda: map_columns(wide))

    mapper = AttributeMapper(Schema((kind,)))
    reading = mapper.read(alike[0].columns[:UNFILTERED])
    everything = np.flatnonzero(mapper.real).tolist()
    questions = [mapper.question(reading, row, everything) for row in range(len(reading.columns))]
    report("unfiltered prompt", len(questions), lambda: ask(questions, mapper.settings.model))


if __name__ == "__main__":
    main(*sys.argv[1:])
