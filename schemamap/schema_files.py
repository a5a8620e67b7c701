"""Reading a target schema from our JSON, from JSON Schema, or from a table's header."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.tables import read_table
from schemamap.files import read_json
from schemamap.schema import MAX_ATTRIBUTES, TYPES, Attribute, ObjectType, Schema

MAX_DEPTH = 12
MAX_NODES = 20 * MAX_ATTRIBUTES


def read_schema(path: Path | str) -> Schema:
    path = Path(path)
    name = path.name.partition(".")[0] or "Record"
    if path.suffix.lower() != ".json":
        header = read_table(path).frame.columns
        return Schema((ObjectType(name, tuple(map(Attribute, header))),))
    document = read_json(path)
    if not isinstance(document, dict):
        raise InputError(f"{path.name} is neither a Matchdesk schema nor a JSON Schema.")
    if "object_types" in document:
        return Schema.from_json(document)
    nodes = list(islice(_walk(document, document, "", ()), MAX_NODES + 1))
    if len(nodes) > MAX_NODES:
        raise InputError(f"The schema has more than {MAX_ATTRIBUTES:,} attributes.")
    attributes = {node["path"]: node for node in reversed(nodes) if node}
    if not attributes:
        raise InputError(f"{path.name} has neither “object_types” nor JSON Schema “properties”.")
    kind = {
        "name": str(document.get("title") or name).replace(".", " "),
        "description": document.get("description"),
        "attributes": [attributes[p] for p in dict.fromkeys(n["path"] for n in nodes if n)],
    }
    return Schema.from_json({"object_types": [kind]})


def _walk(root: Any, node: Any, path: str, trail: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """Each node under a JSON Schema node: an attribute for a leaf, and {} for any other."""
    if len(trail) > 4 * MAX_DEPTH or path.count(".") >= MAX_DEPTH:
        raise InputError(f"The schema is nested more than {MAX_DEPTH} levels deep.")
    yield {}
    node = node if isinstance(node, dict) else {}
    if node.get("type") == "null":
        return
    note = {"description": node["description"]} if "description" in node else {}
    parts = [("", path, node["items"])] if isinstance(node.get("items"), dict) else []
    for key in ("allOf", "anyOf", "oneOf"):
        if isinstance(node.get(key), list):
            parts += [("", path, part) for part in node[key]]
    if isinstance(reference := node.get("$ref"), str):
        if reference in trail:  # a type that contains itself
            return
        parts.append((reference, path, _follow(root, reference)))
    parts = [(via, at, part | note) for via, at, part in parts if isinstance(part, dict)]
    if isinstance(node.get("properties"), dict):
        prefix = f"{path}." if path else ""
        parts += [("", prefix + name, part) for name, part in node["properties"].items()]
    for via, at, part in parts:
        yield from _walk(root, part, at, (*trail, via))
    if path and not parts:
        yield {"path": path, "type": _type(node), **note}


def _follow(root: Any, reference: str) -> Any:
    if not reference.startswith("#"):
        raise InputError(f"The schema refers to another file, {reference}. Bundle them into one.")
    try:
        for step in reference.split("/")[1:]:
            root = root[step.replace("~1", "/").replace("~0", "~")]
    except (KeyError, TypeError):
        raise InputError(f"The schema refers to {reference}, which it does not define.") from None
    return root


def _type(node: dict[str, Any]) -> str:
    declared = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    spelled = str(node.get("format")).replace("date-time", "datetime")
    return next((name for name in (spelled, *declared) if name in TYPES), "string")
