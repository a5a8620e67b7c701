"""Saves a tree of dataclasses as one JSON manifest beside .npy and Parquet files."""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl

from core.errors import InputError
from matching import arrays

FORMAT = 2
Saved = TypeVar("Saved")


def save(value: object, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count()

    def described(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays.save(part, folder / (name := f"{next(numbers)}.npy"))
            return name
        if isinstance(part, pl.DataFrame):
            return {column.name: described(column) for column in part}
        if isinstance(part, pl.Series):
            if part.dtype.is_numeric():
                return [described(piece.to_numpy()) for piece in _old_and_new(part)]
            part.to_frame().write_parquet(
                folder / (name := f"{next(numbers)}.parquet"), compression="lz4"
            )
            return name
        if is_dataclass(part):
            return {field.name: described(getattr(part, field.name)) for field in fields(part)}
        if isinstance(part, tuple):
            return described(part._asdict())  # type: ignore[attr-defined]
        if isinstance(part, dict):
            return {key: described(item) for key, item in part.items()}
        return [described(item) for item in part] if isinstance(part, list) else part

    (folder / "manifest.json").write_text(json.dumps({"format": FORMAT, "value": described(value)}))


def load(kind: type[Saved], folder: Path) -> Saved:
    def built(hint: Any, part: Any) -> Any:
        if hint is np.ndarray:
            return arrays.load(folder / part)
        if hint is pl.DataFrame:
            return pl.DataFrame({name: built(pl.Series, file) for name, file in part.items()})
        if hint is pl.Series:
            if isinstance(part, list):
                return pl.concat(pl.Series(arrays.load(folder / file)) for file in part)
            return pl.read_parquet(folder / part, glob=False).to_series()
        if get_origin(hint) is list:
            return [built(get_args(hint)[0], item) for item in part]
        if get_origin(hint) is dict:
            return {key: built(get_args(hint)[1], item) for key, item in part.items()}
        if isinstance(part, dict):
            hints = get_type_hints(hint)
            return hint(**{name: built(hints[name], item) for name, item in part.items()})
        return hint(part) if issubclass(hint, Enum) else part

    manifest = json.loads((folder / "manifest.json").read_text())
    if manifest["format"] != FORMAT:
        raise InputError("These results were saved by another version. Run matching again.")
    return built(kind, manifest["value"])


def _old_and_new(column: pl.Series) -> list[pl.Series]:
    """A column that has grown since it was loaded keeps its first part's file."""
    first, *rest = column.get_chunks()
    return [first, pl.concat(rest)] if rest and arrays.file_of(first.to_numpy()) else [column]
