from dataclasses import dataclass

import numpy as np
import polars as pl

from core.errors import InputError
from matching.entities.clustering import Rules, cluster
from matching.entities.decisions import Conflict, Decisions
from matching.entities.links import AUTO, LINKS, link_name, single_sources
from matching.entities.questions import choose_questions, doubts, open_merges
from matching.features import ends
from matching.index import Index
from matching.pairs import picked


@dataclass(frozen=True)
class Settings:
    threshold: float | None = None  # by default, entities form at even odds
    link: str = AUTO

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError("The threshold must be between 0 and 1.")
        if self.link not in LINKS:
            raise InputError(f"The link must be one of {', '.join(LINKS)}.")


@dataclass(frozen=True)
class Outcome:
    pairs: pl.DataFrame  # left, right, probability, match
    clusters: pl.DataFrame  # key, cluster (its smallest key), doubt
    questions: pl.DataFrame  # left, right, probability; the most useful first
    conflicts: list[Conflict]
    link: str


def resolve(
    index: Index, pairs: pl.DataFrame, answers: pl.DataFrame, settings: Settings
) -> Outcome:
    """Takes pairs of rows, and gives pairs of keys."""
    ids, within = index.records.ids, index.finder.within
    decisions = Decisions(answers, ids.height)
    left, right = ends(pairs)
    settled = pl.Series(decisions.implied(left, right)).fill_nan(None)
    weighed = pairs.with_columns(probability=settled.fill_null(pairs["probability"]))

    source, sources = ids["source"].to_numpy(writable=True), len(index.encoder.source_names)
    single = (
        np.zeros(sources, bool)
        if within
        else single_sources(settings.link, weighed, source, sources)
    )
    findable, neighbours = index.finder.findable, index.finder.effort.neighbours
    rules = Rules(float(settings.threshold or 0.5), source, findable, single, within, neighbours)
    clustering = cluster(weighed, decisions, rules)
    labels, merges = clustering.labels, open_merges(clustering, decisions)

    questions = picked(pairs, choose_questions(merges, decisions))
    keys = ids["key"].to_numpy()
    smallest = keys.copy()
    np.minimum.at(smallest, labels, keys)
    return Outcome(
        pairs=index.keys_of(pairs).with_columns(match=labels[left] == labels[right]),
        clusters=ids.select(
            "key", cluster=smallest[labels], doubt=doubts(merges, ids.height)[labels]
        ),
        questions=index.keys_of(questions),
        conflicts=decisions.conflicts(keys),
        link=link_name(single),
    )
