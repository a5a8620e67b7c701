"""The files of runs and fits."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from webapp import storage
from webapp.entities.lineage import Roster
from webapp.projects.models import Project
from webapp.runs.models import Fit, Matching, Run

if TYPE_CHECKING:
    import matching

# Most candidates score below this. They are kept in a file apart, which pages never read.
LIKELY = 0.02
KEEP_LOADED = 600  # seconds


def current_fit(project: Project) -> Fit | None:
    return Matching.of(project).fit


def save_run(row: Run, run: "matching.Run") -> None:
    with storage.writing(row.folder) as folder:
        folder.mkdir()
        run.save(folder / "run")


def load_run(row: Run) -> "matching.Run":
    """Raises FileNotFoundError after an erasure, and InputError for another release's format."""
    return _load_run(storage.local(row.folder) / "run")


def save_fit(fit: Fit, model: "matching.Model", pairs: pl.DataFrame, roster: Roster) -> None:
    likely = pl.col("match") | (pl.col("probability") >= LIKELY)
    with storage.writing(fit.folder) as folder:
        folder.mkdir()
        model.save(folder / "model")
        pairs.filter(likely).write_parquet(folder / "likely.parquet", compression="lz4")
        pairs.filter(~likely).write_parquet(folder / "unlikely.parquet", compression="lz4")
        roster.members.write_parquet(folder / "members.parquet", compression="lz4")
        roster.entities.write_parquet(folder / "entities.parquet", compression="lz4")


def load_roster(fit: Fit) -> Roster:
    """The entities as the fit left them. This is many times faster than asking the database."""
    folder = storage.local(fit.folder)
    return Roster(
        *(pl.read_parquet(folder / f"{part}.parquet") for part in ("members", "entities"))
    )


def load_model(fit: Fit) -> "matching.Model":
    return _load_model(storage.local(fit.folder) / "model")


def likely_pairs(fit: Fit) -> pl.LazyFrame:
    """`left` (the smaller key), `right`, `probability` and `match` of the pairs worth a look."""
    return pl.scan_parquet(storage.local(fit.folder) / "likely.parquet")


def scored_pairs(fit: Fit) -> pl.LazyFrame:
    """Every candidate pair, with the columns of `likely_pairs`."""
    unlikely = pl.scan_parquet(storage.local(fit.folder) / "unlikely.parquet")
    return pl.concat([likely_pairs(fit), unlikely])


@lru_cache(maxsize=2)
def _load_run(folder: Path) -> "matching.Run":
    import matching

    run = matching.Run.load(folder)
    threading.Thread(target=_unload_once_deleted, args=[folder]).start()
    return run


def _unload_once_deleted(folder: Path) -> None:
    """A loaded run holds on to its values after an erasure, which any process may have made."""
    main = threading.main_thread()  # a daemon thread could be cut off while it frees the run
    for _ in range(KEEP_LOADED):
        main.join(timeout=1)
        if not (main.is_alive() and folder.exists()):
            break
    _load_run.cache_clear()


@lru_cache(maxsize=4)
def _load_model(path: Path) -> "matching.Model":
    import matching

    return matching.Model.load(path)
