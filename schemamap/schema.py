"""Target schemas: object types, each with a tree of attributes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import InputError

TYPES = ("string", "integer", "number", "boolean", "date", "datetime")
MAX_ATTRIBUTES = 2000
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Attribute:
    path: str  # within its object type, such as "BillingAddress.City"
    type: str = "string"
    description: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def group(self) -> str:
        return self.path.rpartition(".")[0]


@dataclass(frozen=True)
class ObjectType:
    name: str
    attributes: tuple[Attribute, ...]
    description: str = ""

    def __post_init__(self) -> None:
        if "." in self.name:
            raise InputError(f"The object type's name “{self.name}” must not contain a full stop.")
        if not self.attributes:
            raise InputError(f"The object type “{self.name}” has no attributes.")
        _check_names([self.name], "object type")
        _check_names([attribute.path for attribute in self.attributes], "attribute")
        for attribute in self.attributes:
            if attribute.type not in TYPES:
                raise InputError(
                    f"The attribute “{attribute.path}” has the unknown type “{attribute.type}”. "
                    f"Use one of {', '.join(TYPES)}."
                )

    def target(self, attribute: Attribute) -> str:
        return f"{self.name}.{attribute.path}"


@dataclass(frozen=True)
class Schema:
    object_types: tuple[ObjectType, ...]

    def __post_init__(self) -> None:
        if not self.object_types:
            raise InputError("The schema has no object types.")
        _check_names([kind.name for kind in self.object_types], "object type")
        if len(self.targets) > MAX_ATTRIBUTES:
            raise InputError(f"The schema has more than {MAX_ATTRIBUTES:,} attributes.")

    @cached_property
    def targets(self) -> dict[str, Attribute]:
        """Every attribute, by its `ObjectType.path`."""
        return {kind.target(a): a for kind in self.object_types for a in kind.attributes}

    @classmethod
    def from_json(cls, document: Any) -> "Schema":
        return cls(
            tuple(
                ObjectType(
                    _text(kind, "name"),
                    tuple(map(_attribute, _objects(kind, "attributes"))),
                    _text(kind, "description"),
                )
                for kind in _objects(document, "object_types")
            )
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "object_types": [
                {
                    "name": kind.name,
                    "description": kind.description,
                    "attributes": [{"name": a.name, **vars(a)} for a in kind.attributes],
                }
                for kind in self.object_types
            ]
        }


def _check_names(names: list[str], noun: str) -> None:
    for name, count in Counter(names).items():
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"Every {noun} needs a name of 1 to {MAX_NAME_LENGTH} characters.")
        if count > 1:
            raise InputError(f"The {noun} “{name}” appears more than once.")


def _attribute(entry: dict[str, Any]) -> Attribute:
    path = _text(entry, "path") or _text(entry, "name")
    return Attribute(path, _text(entry, "type") or "string", _text(entry, "description"))


def _objects(parent: Any, key: str) -> list[dict[str, Any]]:
    found = parent.get(key) if isinstance(parent, dict) else None
    if not isinstance(found, list) or not all(isinstance(entry, dict) for entry in found):
        raise InputError(f"The schema needs a list of objects under “{key}”.")
    return found


def _text(parent: dict[str, Any], key: str) -> str:
    found = parent.get(key) or ""
    if not isinstance(found, str):
        raise InputError(f"Every “{key}” in the schema must be text.")
    return " ".join(found.replace("\0", "").split())
