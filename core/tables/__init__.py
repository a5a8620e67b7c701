"""The one reader and the one writer of tables."""

from core.tables.headers import find_column
from core.tables.layout import FORMATS, SEPARATORS, Layout, ReadOptions, Table
from core.tables.reading import read_table
from core.tables.writing import MEDIA_TYPES, unguarded, write_table

__all__ = [
    "FORMATS",
    "MEDIA_TYPES",
    "SEPARATORS",
    "Layout",
    "ReadOptions",
    "Table",
    "find_column",
    "read_table",
    "unguarded",
    "write_table",
]
