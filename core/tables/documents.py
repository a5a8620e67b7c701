"""Finding the records in a JSON document. As they are parsed, objects are tuples of pairs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from core.errors import InputError
from core.tables import limits
from core.tables.headers import tidy
from core.tables.layout import Layout


def records_in(document: Any, wanted: str | None) -> tuple[list[Any], Layout]:
    """Objects, or rows with a header. `wanted` names one of several lists in an envelope."""
    if not isinstance(document, tuple):
        return document if isinstance(document, list) else [document], Layout("json")
    if records := _from_dataframe(dict(document)):
        return records, Layout("json")
    lists = dict(_lists(document, "", 0))
    keyed = len(document) > 1 and all(isinstance(value, tuple) for _, value in document)
    if not lists or (keyed and not wanted and _are_alike([value for _, value in document])):
        records = [(("key", key), *value) for key, value in document] if keyed else [document]
        return records, Layout("json")
    name = wanted or max(lists, key=lambda path: len(lists[path]))
    if name not in lists:
        raise InputError(f"The JSON has no list named “{name}”. It has: {', '.join(lists)}.")
    notes = () if wanted else (f"The records were taken from the list “{name}”.",)
    return lists[name], Layout("json", sheet=name, sheets=tuple(lists), notes=notes)


def _are_alike(objects: list[tuple]) -> bool:
    """Records share most of their plain fields, which the parts of an envelope do not."""
    plain = [{key for key, value in pairs if isinstance(value, str)} for pairs in objects]
    counts = Counter(key for keys in plain for key in keys)
    usual = sum(count for count in counts.values() if count > len(objects) / 2)
    return usual > 0.75 * counts.total()


def _from_dataframe(parts: dict[str, Any]) -> list[tuple] | None:
    """Dataframe libraries write a column at a time, or the names apart from the rows."""
    names, rows = parts.get("columns", ()), parts.get("data", ())
    if _is_list_of(names, str) and _is_list_of(rows, list):
        if {len(row) for row in rows} == {len(names)}:
            return [tuple(zip(names, row, strict=True)) for row in rows]
    elif len(parts) > 1:
        columns = [_column(part) for part in parts.values()]
        if all(columns) and len(set(map(len, columns))) == 1:
            return [tuple(zip(parts, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _column(part: Any) -> list[Any]:
    if isinstance(part, tuple) and all(key.isdecimal() for key, _ in part):
        return [cell for _, cell in part]
    return part if _is_list_of(part, str | bool | None) else []


def _is_list_of(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value and isinstance(value[0], tuple | list):
        yield tidy(path), value
    elif isinstance(value, tuple) and depth < limits.NESTING:
        for key, inner in value:
            yield from _lists(inner, f"{path}.{key}" if path else key, depth + 1)
