"""JSON and JSON Lines. Nested objects become dotted columns, and lists are joined."""

import json
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables import limits
from core.tables.documents import records_in
from core.tables.headers import distinct_names
from core.tables.json_values import LIST_OF_OBJECTS, json_values
from core.tables.layout import Layout, ReadOptions, Table
from core.tables.rows import grid_table

LIST_SEPARATOR = "; "
BATCH_ROWS = 2_000


def read_json(text: str, options: ReadOptions) -> Table:
    values = json_values(text)
    start = list(islice(values, 2))
    layout = Layout("jsonl")
    records: Iterable[Any] = chain(start, values)
    if LIST_OF_OBJECTS.match(text):
        layout = Layout("json")
    elif len(start) == 1 and (options.format != "jsonl" or isinstance(start[0], list)):
        records, layout = records_in(start[0], options.sheet)
        start = records[:2]
    if start and all(isinstance(row, list) for row in start):
        rows = [_row(record) for record in records]
        return grid_table(rows, max(map(len, rows)), options.header_row, layout)
    return Table(_frame(records), layout)


def flat_record(text: str) -> dict[str, str]:
    """The cells that one JSON object would have as a line of a file."""
    return _flat(next(json_values(text)))


def _row(value: Any) -> list[str]:
    cells = value if isinstance(value, list) else [value]
    return [LIST_SEPARATOR.join(_flat(cell).values()) for cell in cells]


def _flat(record: Any) -> dict[str, str]:
    cells: dict[str, str] = {}
    further: dict[str, list[str]] = {}

    def visit(pairs: Iterable[tuple[str, Any]], prefix: str, depth: int) -> None:
        if depth > limits.NESTING:
            raise limits.too_deep()
        for key, value in pairs:
            path = prefix + key.strip()
            if not isinstance(value, str):
                if isinstance(value, tuple):
                    visit(value, path + ".", depth + 1)
                    continue
                if isinstance(value, list):
                    visit(((key, item) for item in value or [""]), prefix, depth + 1)
                    continue
                value = "" if value is None else json.dumps(value)
            if path in cells:
                further.setdefault(path, []).append(value)
            else:
                cells[path] = value

    visit(record if isinstance(record, tuple) else (("text", record),), "", 0)
    for path, values in further.items():
        cells[path] = LIST_SEPARATOR.join(filter(None, (cells[path], *values)))
    return cells


def _frame(records: Iterable[Any]) -> pl.DataFrame:
    rows = (cells for cells in map(_flat, records) if any(cells.values()))
    paths: dict[str, str] = {}  # each under a plain name until all are known
    parts, height = [], 0
    while batch := list(islice(rows, BATCH_ROWS)):
        present = dict.fromkeys(chain.from_iterable(batch))
        for path in present:
            paths.setdefault(path, str(len(paths)))
        height += len(batch)
        limits.check_shape(height, len(paths))
        parts.append(pl.DataFrame({paths[p]: [row.get(p, "") for row in batch] for p in present}))
    if not parts:
        raise InputError("The JSON holds no records.")
    frame = pl.concat(parts, how="diagonal", rechunk=True).fill_null("")
    frame = frame.rename(dict(zip(paths.values(), distinct_names(paths), strict=True)))
    # `"address": null` in one record and an object in the others is no column of its own.
    parents = {path.rpartition(".")[0] for path in frame.columns} & set(frame.columns)
    return frame.drop(path for path in parents if (frame[path] == "").all())
