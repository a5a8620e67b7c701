"""The object types and examples that ship with the product."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from schemamap.files import DATA
from schemamap.schema import Attribute, ObjectType, Schema

TYPE_NAMES = ("Profile", "Order", "Product", "Ticket")


@dataclass(frozen=True)
class Knowledge:
    """What is known of an attribute besides its definition."""

    headers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


@cache
def builtin_schema() -> Schema:
    return Schema(tuple(map(_object_type, TYPE_NAMES)))


@cache
def shipped_knowledge() -> dict[str, Knowledge]:
    return {
        f"{name}.{path}": Knowledge(_headers(entry), tuple(entry["categories"]))
        for name in TYPE_NAMES
        for path, entry in _type_file(name)["attributes"].items()
    }


def unwanted_headers(type_name: str) -> tuple[str, ...]:
    """Headers that tables of this type often have, and that no built-in attribute takes."""
    own = _split(_type_file(type_name)["unwanted"]) if type_name in TYPE_NAMES else []
    return (*own, *_split(_read("shared")["unwanted"]))


def _object_type(name: str) -> ObjectType:
    document = _type_file(name)
    attributes = (
        Attribute(path, entry.get("type", "string"), entry["description"])
        for path, entry in document["attributes"].items()
    )
    return ObjectType(name, tuple(attributes), document["description"])


def _headers(entry: dict[str, Any]) -> tuple[str, ...]:
    headers = _split(entry.get("headers", ""))
    for names in entry.get("lists", []):
        lists = [_split(_read("shared")[name]) for name in names.split()]
        if len(lists) == 1:
            headers += lists[0]
        else:
            # Each word of either list with the commonest of the other, not the whole product.
            qualifiers, nouns = lists
            headers += [
                f"{qualifier} {noun}"
                for i, qualifier in enumerate(qualifiers)
                for j, noun in enumerate(nouns)
                if i == 0 or j == 0 or (i < 3 and j < 4)
            ]
    return tuple(dict.fromkeys(headers))


def _split(text: str) -> list[str]:
    return [header.strip() for header in text.split(",") if header.strip()]


def _type_file(name: str) -> dict[str, Any]:
    return _read(f"types/{name.lower()}")


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
