"""Reads a folder of labelled entity-matching data.

One table: records.* and clusters.csv (id, cluster). Two tables: left.*, right.*, the labelled pairs
train.csv, valid.csv and test.csv (left_id, right_id, label), and maybe all matches in matches.csv.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csgraph

from core.tables import read_table
from matching import Source
from matching.features import ends
from matching.features.context import as_graph


@dataclass(frozen=True)
class EntitySet:
    folder: Path
    sources: list[Source]  # keys count up from 0 through the sources
    ids: pl.Series

    @classmethod
    def read(cls, folder: Path) -> "EntitySet":
        files = [file for name in ("records", "left", "right") for file in folder.glob(f"{name}.*")]
        frames = [read_table(file).frame for file in files]
        return cls(
            folder, as_sources([f.drop("id") for f in frames]), pl.concat(f["id"] for f in frames)
        )

    def pairs(self, name: str) -> pl.DataFrame:
        return self.keyed(read_table(self.folder / f"{name}.csv").frame)

    def keyed(self, table: pl.DataFrame) -> pl.DataFrame:
        keys = pl.int_range(len(self.ids), eager=True)
        return table.select(
            left=pl.col("left_id").replace_strict(self.ids, keys),
            right=pl.col("right_id").replace_strict(self.ids, keys),
            label=pl.col("label").cast(pl.Int8) if "label" in table else pl.lit(1, pl.Int8),
        )

    def has(self, name: str) -> bool:
        return (self.folder / f"{name}.csv").exists()

    def entities(self) -> np.ndarray | None:
        """Each record's true entity, where the truth is complete."""
        if self.has("clusters"):
            truth = read_table(self.folder / "clusters.csv").frame
            return self.ids.replace_strict(truth["id"], truth["cluster"].rank("dense")).to_numpy()
        if self.has("matches"):
            left, right = ends(self.pairs("matches"))
            graph = as_graph(len(self.ids), left, right, np.ones(len(left)))
            return csgraph.connected_components(graph)[1]
        return None


def as_sources(frames: list[pl.DataFrame]) -> list[Source]:
    starts = np.cumsum([0, *(frame.height for frame in frames)])
    return [
        Source(str(number), frame, np.arange(starts[number], starts[number + 1]))
        for number, frame in enumerate(frames)
    ]


def prior_without(folder: Path, priors: Path | None) -> str | None:
    return (priors / f"{folder.name}.json").read_text() if priors else None
