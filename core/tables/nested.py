"""JSON and JSON Lines. Nested objects become dotted columns, and lists are joined."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables import limits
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
        records, layout = _records_in(start[0], options.sheet)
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


def _records_in(document: Any, wanted: str | None) -> tuple[list[Any], Layout]:
    """A document is a list of records, an envelope round such lists, or a single record."""
    layout = Layout("json")
    if isinstance(document, list):
        return document, layout
    lists = dict(_lists_of_objects(document, "", 0))
    if not lists:
        keyed = isinstance(document, tuple) and len(document) > 1
        if keyed and all(isinstance(value, tuple) for _, value in document):
            return [(("key", key), *value) for key, value in document], layout
        return [document], layout
    name = wanted or max(lists, key=lambda path: len(lists[path]))
    if name not in lists:
        raise InputError(f"The JSON has no list named “{name}”. It has: {', '.join(lists)}.")
    notes = () if wanted else (f"The records were taken from the list “{name}”.",)
    return lists[name], replace(layout, sheet=name, sheets=tuple(lists), notes=notes)


def _lists_of_objects(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        yield distinct_names([path])[0], value
    elif isinstance(value, tuple) and depth < limits.NESTING:
        for key, inner in value:
            yield from _lists_of_objects(inner, f"{path}.{key}" if path else key, depth + 1)


def _flat(record: Any) -> dict[str, str]:
    cells: dict[str, str] = {}
    _flatten(record if isinstance(record, tuple) else (("text", record),), "", cells, 0)
    return cells


def _flatten(pairs: Iterable[tuple[str, Any]], prefix: str, cells: dict, depth: int) -> None:
    if depth > limits.NESTING:
        raise limits.too_deep()
    for key, value in pairs:
        path = prefix + key.strip()
        if isinstance(value, str) and path not in cells:
            cells[path] = value
        elif isinstance(value, tuple):
            _flatten(value, path + ".", cells, depth + 1)
        elif isinstance(value, list):
            if all(isinstance(item, str) for item in value):
                value = [LIST_SEPARATOR.join(filter(None, value))]
            _flatten(((key, item) for item in value), prefix, cells, depth + 1)
        else:
            text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
            cells[path] = LIST_SEPARATOR.join(filter(None, (cells.get(path), text)))
            if len(cells[path]) > limits.CELL_LENGTH:
                raise limits.long_cell(path)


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
