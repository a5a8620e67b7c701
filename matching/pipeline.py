"""The whole job in one call, for notebooks and the command line."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import polars as pl

from core.progress import Progress, portion, silent
from core.tables.dataframes import Tabular
from matching.encoding.fields import cells
from matching.entities.outcome import Settings
from matching.golden import Traits, golden_records, lead_of
from matching.listed import decide_listed
from matching.pairs import PAIR
from matching.run import NO_DECISIONS, Run, Scores
from matching.tables import Tables

Effort = Literal["fast", "full"]


@dataclass(frozen=True)
class Matched:
    entities: pl.DataFrame  # source, id, entity_id
    golden: pl.DataFrame  # entity_id and the merged fields
    pairs: pl.DataFrame  # left_id, right_id, probability, match
    questions: pl.DataFrame  # left_id, right_id and both records' cells


def match(
    left: Tabular,
    right: Tabular | None = None,
    *,
    id_column: str | None = None,
    labels: Tabular | None = None,
    settings: Settings | None = None,
    effort: Effort = "fast",
    prior: str | None = None,
    progress: Progress = silent,
    warn: Callable[[str], None] = warnings.warn,
) -> Matched:
    """Deduplicate one table, or link two. `labels` has left_id, right_id and label (1 or 0)."""
    tables, decisions = _read(left, right, id_column, labels, warn)
    run, scores = _score(tables, decisions, None, effort, prior, progress, warn)
    progress(0.95, "Forming entities")
    outcome = run.resolve(scores, decisions, settings)
    handles = tables.ids["handle"]
    for conflict in outcome.conflicts:
        chain = " = ".join(handles[conflict.chain])
        warn(f"The labels say {chain}, but also that its ends differ. They stay apart.")
    entities = tables.ids.select(
        "source", "id", entity_id=outcome.clusters["cluster"].rank("dense")
    )
    return Matched(
        entities,
        _golden(run, tables, entities),
        _listed(tables, outcome.pairs),
        tables.side_by_side(outcome.questions),
    )


def match_pairs(
    left: Tabular,
    right: Tabular | None = None,
    *,
    pairs: Tabular,
    id_column: str | None = None,
    labels: Tabular | None = None,
    settings: Settings | None = None,
    effort: Effort = "fast",
    prior: str | None = None,
    progress: Progress = silent,
    warn: Callable[[str], None] = warnings.warn,
) -> pl.DataFrame:
    """Decide exactly these pairs (left_id, right_id), each by itself, in their order."""
    tables, decisions = _read(left, right, id_column, labels, warn)
    asked = tables.keyed(pairs, "The pairs")
    run, scores = _score(tables, decisions, asked, effort, prior, progress, warn)
    decided = decide_listed(run, scores, decisions, asked, (settings or Settings()).threshold)
    return _listed(tables, decided)


def _read(
    left: Tabular,
    right: Tabular | None,
    id_column: str | None,
    labels: Tabular | None,
    warn: Callable[[str], None],
) -> tuple[Tables, pl.DataFrame]:
    tables = Tables.of([left] if right is None else [left, right], id_column)
    renamed = tables.ids.filter(pl.col("handle") != pl.col("id").str.strip_chars())["handle"]
    if len(renamed):
        warn(f'{len(renamed):,} rows repeat an id. Pairs number them, as in "{renamed[0]}".')
    return tables, NO_DECISIONS if labels is None else tables.decisions(labels)


def _score(
    tables: Tables,
    decisions: pl.DataFrame,
    asked: pl.DataFrame | None,
    effort: Effort,
    prior: str | None,
    progress: Progress,
    warn: Callable[[str], None],
) -> tuple[Run, Scores]:
    also = decisions.select(PAIR) if asked is None else pl.concat([decisions.select(PAIR), asked])
    built = 0.9 if effort == "fast" else 0.1
    run = Run.build(tables.sources, also=also, prior=prior, progress=portion(progress, 0, built))
    scores = run.score(decisions)
    if effort == "full":
        from matching.softtoken.cascade import refine

        later = portion(progress, built, 0.9)
        scores = refine(run, tables.sources, scores, decisions, asked, progress=later, notify=warn)
    return run, scores


def _golden(run: Run, tables: Tables, entities: pl.DataFrame) -> pl.DataFrame:
    merged = [
        pl.concat(cells(source, field).alias(field.name) for source in tables.sources)
        for field in run.fields
    ]
    traits = {field.name: Traits(field.kind, lead_of(field, run.fields)) for field in run.fields}
    return golden_records(entities.select("entity_id", "source").hstack(merged), traits=traits)


def _listed(tables: Tables, pairs: pl.DataFrame) -> pl.DataFrame:
    return tables.named(pairs).with_columns(
        pl.col("probability").round(4), pl.col("match").cast(pl.Int8)
    )
