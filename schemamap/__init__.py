"""Column mapping. Each name is imported on first use, so that importing the package is free."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from schemamap.builtin import builtin_schema
    from schemamap.examples import Example, read_examples
    from schemamap.mapper import map_columns
    from schemamap.schema import Attribute, ObjectType, Schema
    from schemamap.schema_files import read_schema
    from schemamap.shortlist import Settings

__all__ = [
    "Attribute",
    "Example",
    "ObjectType",
    "Schema",
    "Settings",
    "builtin_schema",
    "map_columns",
    "read_examples",
    "read_schema",
]
_MODULES = ("schema", "builtin", "examples", "schema_files", "shortlist", "mapper")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"schemamap.{module}"), name, None):
                return found
    raise AttributeError(f"module 'schemamap' has no attribute {name!r}")
