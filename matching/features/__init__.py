"""What the fast model sees of a pair. Features are symmetric, and NaN where a value is missing."""

import numpy as np
import polars as pl

Features = dict[str, np.ndarray]


def ends(pairs: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return pairs["left"].to_numpy().astype(np.int64), pairs["right"].to_numpy().astype(np.int64)


def either_way(name: str, one: np.ndarray, other: np.ndarray) -> Features:
    return {f"{name}_min": np.fmin(one, other), f"{name}_max": np.fmax(one, other)}


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.full(len(part), np.nan, np.float32), where=whole > 0)


def as_frame(features: Features) -> pl.DataFrame:
    return pl.DataFrame({name: column.astype(np.float32) for name, column in features.items()})
