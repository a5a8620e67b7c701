"""Labelled tables, in the files that the training and benchmark scripts take."""

import json
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from core.tables import read_table
from schemamap.columns import Column, sample_columns
from schemamap.descriptions import read_descriptions
from schemamap.pairing import Side


@dataclass(frozen=True)
class LabelledTable:
    system: str
    object_type: str
    frame: pl.DataFrame
    targets: list[list[str | None]]  # for each column, its label and then other right answers
    keys: list[str]

    @property
    def columns(self) -> list[Column]:
        return sample_columns(self.frame)


@dataclass(frozen=True)
class LabelledPair:
    name: str
    source: Side
    target: Side
    right: np.ndarray  # a row for each source column; the last column is "no target"

    @property
    def family(self) -> str:
        return self.name.partition("_")[0]


def read_tables(path: Path) -> list[LabelledTable]:
    """JSON Lines: `system`, `domain`, `keys` and `columns` (`name`, `values`, `target`, `also`)."""
    tables = []
    for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        columns = entry["columns"]
        rows = list(zip_longest(*(column["values"] for column in columns), fillvalue=""))
        frame = pl.DataFrame(rows, {c["name"]: pl.String for c in columns}, orient="row")
        targets = [[column["target"], *column.get("also", [])] for column in columns]
        tables.append(
            LabelledTable(entry["system"], entry["domain"], frame, targets, entry["keys"])
        )
    return tables


def read_pair(folder: Path) -> LabelledPair:
    """source.csv, target.csv, truth.csv and, if there is one, descriptions.csv."""
    notes = folder / "descriptions.csv"
    descriptions = read_descriptions(notes) if notes.exists() else ({}, {})
    frames = (read_table(folder / name).frame for name in ("source.csv", "target.csv"))
    source, target = map(Side.of, frames, descriptions)
    right = np.zeros((len(source.columns), len(target.columns) + 1), bool)
    for name, match in read_table(folder / "truth.csv").frame.rows():
        right[source.names.index(name), target.names.index(match)] = True
    right[:, -1] = ~right.any(axis=1)
    return LabelledPair(folder.name, source, target, right)


def pairs_among(tables: list[LabelledTable]) -> list[LabelledPair]:
    """Tables of one object type from different systems: columns with one label match."""
    pairs = []
    for number, one in enumerate(tables):
        others = tables[number + 1 :] + tables[:number]
        other = next(
            t for t in others if t.object_type == one.object_type and t.system != one.system
        )
        right = np.array(
            [[bool(a[0]) and a[0] == b[0] for b in other.targets] for a in one.targets]
        )
        # Two columns with no label may still match each other, so only labelled ones teach "none".
        none = ~right.any(axis=1) & np.array([bool(labels[0]) for labels in one.targets])
        sides = Side.of(one.frame), Side.of(other.frame)
        pairs.append(LabelledPair(f"exports_{number}", *sides, np.column_stack([right, none])))
    return pairs
