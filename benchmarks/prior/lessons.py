"""What the prior learns from: public sets, seen several ways, and generated tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import polars as pl

from benchmarks.entity_sets import EntitySet, as_sources
from core.synthetic import Mess, Sample, companies, people, products
from matching import NO_DECISIONS, Index, building
from matching.pairs import PAIR

_MOST_ROWS = 10_000


@dataclass(frozen=True)
class Lesson:
    name: str
    index: Index
    pairs: pl.DataFrame  # features, and a label that is null where it is unknown
    weight: float


def from_public_set(data: EntitySet) -> Iterator[Lesson]:
    name, frames, entities = data.folder.name, [s.frame for s in data.sources], data.entities()
    if entities is None:
        labelled = pl.concat([data.pairs("train"), data.pairs("valid")]).unique(PAIR, keep="first")
        lesson = _compared(name, frames, labelled, weight=0.6)
        yield replace(lesson, pairs=lesson.pairs.join(lesson.index.rows_of(labelled), PAIR, "left"))
    elif len(frames) == 1:
        kept = entities % (1 + len(entities) // _MOST_ROWS) == 0
        sample = Sample(frames[0].filter(kept), pl.Series(entities[kept]))
        yield _deduplication(name, sample, weight=1.5)
        yield _link(name, sample, one_to_one=True, weight=0.25)
        yield _link(name, sample, one_to_one=False, weight=0.2)
    else:
        yield from _views_of_link(name, frames, entities, data.pairs("test").select(PAIR).unique())


def _views_of_link(
    name: str, frames: list[pl.DataFrame], entities: np.ndarray, test: pl.DataFrame
) -> Iterator[Lesson]:
    yield _without(test, _labelled(name, frames, entities, weight=0.8))
    if len(entities) > _MOST_ROWS:
        return
    if frames[0].columns == frames[1].columns:
        yield _without(test, _labelled(name, [pl.concat(frames)], entities, weight=0.3))
    # One-to-one, and with part of each table gone, so that the nearest record is often no match.
    kept = np.random.default_rng(0).random(len(entities)) < 0.7
    sides = np.arange(len(entities)) >= frames[0].height
    kept &= pl.Series(2 * entities + sides).is_first_distinct().to_numpy()
    parts = [
        frame.filter(mask)
        for frame, mask in zip(frames, np.split(kept, [frames[0].height]), strict=True)
    ]
    key = np.where(kept, kept.cumsum() - 1, -1)
    test = test.select(left=key[test["left"]], right=key[test["right"]])
    yield _without(test, _labelled(name, parts, entities[kept], weight=0.4))


def generated() -> Iterator[Lesson]:
    for seed in range(36):
        dice = Random(seed)
        lookalikes = dice.choice([0, 0.1, 0.3, 0.4])
        mess = Mess(
            copies=dice.choice([0.1, 0.4, 0.6, 1.5, 4]),
            typos=dice.uniform(0.02, 0.25),
            blanks=dice.uniform(0, 0.25),
            restyled=dice.uniform(0.05, 0.5),
            outdated=dice.uniform(0, 0.3),
            wrong=dice.choice([0, 0, 0.005] if lookalikes else [0.02, 0.06]),
            lookalikes=lookalikes,
        )
        rows = dice.choice([60, 200, 1000, 3000])
        if seed % 6 == 4:
            sample = companies(rows, seed, mess)
        elif seed % 12 == 5:
            sample = products(rows, seed, replace(mess, typos=0.02, wrong=0, lookalikes=0.5))
        else:
            sample = people(rows, seed, mess, _some_columns(dice))
        yield _deduplication("generated", sample, weight=0.2)
        if seed % 3 == 1 and rows > 60:
            yield _link("generated", sample, one_to_one=seed % 4 != 0, weight=0.12)
    # Only large tables have many namesakes.
    yield _deduplication("generated", people(25_000, 100), weight=1.5)
    sparse = Mess(copies=6, typos=0.15, blanks=0.3, wrong=0.01, lookalikes=0.05)
    columns = ("first_name", "last_name", "birth_date", "city", "postcode", "gender", "occupation")
    yield _deduplication("generated", people(20_000, 101, sparse, columns), weight=1)


def _some_columns(dice: Random) -> tuple[str, ...]:
    names = ["full_name"] if dice.random() < 0.25 else ["first_name", "last_name"]
    odds = {"birth_date": 0.75, "email": 0.65, "phone": 0.6, "street": 0.7, "city": 0.8,
            "postcode": 0.7, "gender": 0.3, "occupation": 0.2, "member_number": 0.2}  # fmt: skip
    return (*names, *(column for column, chance in odds.items() if dice.random() < chance))


def _deduplication(name: str, sample: Sample, weight: float) -> Lesson:
    return _labelled(name, [sample.frame], sample.entity.to_numpy(), weight)


def _link(name: str, sample: Sample, one_to_one: bool, weight: float) -> Lesson:
    """Deal each entity's records into two tables. Some entities end up on one side only."""
    table = sample.frame.with_columns(_entity=sample.entity)
    turn = pl.int_range(pl.len()).over("_entity") + (pl.col("_entity") % 5 == 0)
    sides = [table.filter(turn == 0), table.filter(turn == 1 if one_to_one else turn > 0)]
    entities = pl.concat(sides)["_entity"].to_numpy()
    return _labelled(name, [side.drop("_entity") for side in sides], entities, weight)


def _labelled(name: str, frames: list[pl.DataFrame], entities: np.ndarray, weight: float) -> Lesson:
    lesson = _compared(name, frames, NO_DECISIONS, weight)
    same = entities[lesson.pairs["left"]] == entities[lesson.pairs["right"]]
    return replace(lesson, pairs=lesson.pairs.with_columns(label=same.astype(np.int8)))


def _compared(name: str, frames: list[pl.DataFrame], also: pl.DataFrame, weight: float) -> Lesson:
    index = Index.build(as_sources(frames), len(frames) == 1, prior_text="")
    found = building.find_candidates(index, np.arange(len(index.records)))
    pairs = building.including(found, index.rows_of(also))
    return Lesson(name, index, index.compare(index.records, pairs), weight)


def _without(test: pl.DataFrame, lesson: Lesson) -> Lesson:
    """A set's published test pairs teach nothing, even where the whole truth is known."""
    marked = lesson.pairs.join(lesson.index.rows_of(test).with_columns(is_test=True), PAIR, "left")
    label = pl.when(pl.col("is_test").is_null()).then("label")
    return replace(lesson, pairs=marked.with_columns(label).drop("is_test"))
