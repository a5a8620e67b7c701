"""The reader's overrides as command-line options, the same for every command."""

import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from core.tables.layout import FORMATS, ReadOptions
from core.tables.reading import read_table


def add_read_arguments(parser: ArgumentParser, prefix: str = "") -> None:
    """With a prefix such as "right", add --right-sheet and the rest, for one of several files."""
    group = parser.add_argument_group(
        f"the same, for the {prefix} file alone" if prefix else "overrides for reading files"
    )
    for name, settings, text in (
        ("format", {"choices": FORMATS}, "how to read a text file"),
        ("encoding", {"metavar": "NAME"}, "such as utf-8, cp1252 or shift_jis"),
        ("separator", {"metavar": "MARK"}, "comma, semicolon, tab, pipe, or one character"),
        ("header-row", {"metavar": "N", "type": int}, "counted from 1; 0 if there is no header"),
        ("sheet", {"metavar": "NAME"}, "a workbook's sheet, or a JSON document's list"),
    ):
        flag = f"--{prefix}-{name}" if prefix else f"--{name}"
        group.add_argument(flag, help=None if prefix else text, **settings)


def read_aloud(path: Path, options: ReadOptions) -> pl.DataFrame:
    """Read a table, and tell standard error what was assumed."""
    table = read_table(path, options)
    for note in table.layout.notes:
        print(f"{path.name}: {note}", file=sys.stderr)
    return table.frame


def read_options(arguments: Mapping[str, Any], prefix: str = "") -> ReadOptions:
    names = [field.name for field in fields(ReadOptions)]
    own = {name: arguments.get(f"{prefix}_{name}") for name in names}
    return ReadOptions(**{n: arguments.get(n) if own[n] is None else own[n] for n in names})
