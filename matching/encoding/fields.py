"""Which columns hold the same thing, within and across sources."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel

from core.values import Kind, detect_kind, header_words
from matching.encoding.roles import NAME_PARTS
from matching.sources import Source

_SAMPLE_SIZE = 2000
_LEAST_LIKENESS = 0.45
# A table rarely holds two unrelated columns of one of these kinds.
_TELLING_KINDS = set(Kind) - {Kind.TEXT, Kind.CATEGORY, Kind.QUANTITY, Kind.CODE, Kind.BOOKKEEPING}


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    columns: dict[str, list[str]]  # by source name


@dataclass(frozen=True)
class _Column:
    source: str
    name: str
    target: str | None
    is_certain: bool  # of having that target
    header: str
    kind: Kind
    filled: np.ndarray  # of the sampled rows
    words: dict[str, float]  # a unit vector


def align(sources: Sequence[Source]) -> list[Field]:
    """Confirmed targets decide first, then the likeness of headers and values."""
    targets = {target for source in sources for target in source.fields.values()}
    columns = [
        _profile(source, name, targets) for source in sources for name in source.frame.columns
    ]
    group_of = list(range(len(columns)))
    likenesses = [
        (likeness, i, j)
        for (i, a), (j, b) in combinations(enumerate(columns), 2)
        if (likeness := _likeness(a, b)) >= _LEAST_LIKENESS
    ]
    for _, i, j in sorted(likenesses, key=lambda entry: -entry[0]):
        first, second = sorted((group_of[i], group_of[j]))
        merged = [c for c, group in zip(columns, group_of, strict=True) if group in (first, second)]
        if all(_may_share(a, b) for a, b in combinations(merged, 2)):
            group_of = [first if group == second else group for group in group_of]
    fields: list[Field] = []
    for number in dict.fromkeys(group_of):
        members = [c for c, group in zip(columns, group_of, strict=True) if group == number]
        fields.append(_field(members, taken={field.name for field in fields}))
    return fields


def _profile(source: Source, name: str, targets: set[str]) -> _Column:
    values = source.frame.get_column(name)
    # A column that another table was mapped onto is its own target.
    target = source.fields.get(name) or (name if name in targets else None)
    hint = f"{name} {target.rsplit('.', 1)[-1]}" if target else name
    sample = values.gather_every(1 + len(values) // _SAMPLE_SIZE)
    counts = Counter(
        sample.str.slice(0, 200).str.to_lowercase().str.extract_all(r"\w+").explode().drop_nulls()
    )
    length = sqrt(counts.total())
    return _Column(
        source.name,
        name,
        target,
        is_certain=target is not None and name not in source.guessed,
        header=header_words(name.rsplit(".", 1)[-1]).replace(" ", ""),
        kind=detect_kind(hint, values),
        filled=(sample != "").to_numpy(),
        words={word: sqrt(count) / length for word, count in counts.items()},
    )


def _likeness(a: _Column, b: _Column) -> float:
    if not _may_share(a, b):
        return 0
    one_target = a.target is not None and a.target == b.target
    if one_target and a.is_certain and b.is_certain:
        return np.inf
    header = Indel.normalized_similarity(a.header, b.header) if a.header and b.header else 0
    values = sum(a.words[word] * b.words[word] for word in sorted(a.words.keys() & b.words.keys()))
    if a.source == b.source:  # nested records often spell one key in several ways
        return header**2 * 0.6 if a.kind == b.kind else 0
    telling = a.kind == b.kind and a.kind in _TELLING_KINDS
    kinds = 0.45 if telling else 0.1 if a.kind == b.kind else -0.1
    return max(0.6 * header**2 + values + kinds, 0) + _LEAST_LIKENESS * one_target


def _may_share(a: _Column, b: _Column) -> bool:
    side_by_side = a.source == b.source and (a.filled & b.filled).any()
    if a.is_certain and b.is_certain:  # but two phone numbers are never parts of one
        return a.target == b.target and not (side_by_side and a.kind in (Kind.PHONE, Kind.EMAIL))
    kinds = {a.kind, b.kind}
    is_whole_and_part = Kind.PERSON_NAME in kinds and kinds & {*NAME_PARTS}
    return not (side_by_side or is_whole_and_part)


def _field(members: list[_Column], taken: set[str]) -> Field:
    columns: dict[str, list[str]] = {}
    votes: Counter[Kind] = Counter()
    for member in members:
        columns.setdefault(member.source, []).append(member.name)
        # "Text" is what is left when nothing more telling was seen.
        votes[member.kind] += int(member.filled.sum()) * (1 if member.kind is Kind.TEXT else 5)
    surest = max(members, key=lambda member: (member.is_certain, member.target is not None))
    name = surest.target or surest.name
    while name in taken or name in ("entity_id", "source"):
        name += "_"
    return Field(name, votes.most_common(1)[0][0], columns)


def cells(source: Source, field: Field) -> pl.Series:
    """The field's text as uploaded. Several columns are joined if they are parts of one value."""
    parts = [source.frame.get_column(name) for name in field.columns.get(source.name, [])]
    if not parts:
        return pl.repeat("", source.frame.height, dtype=pl.String, eager=True)
    if len(parts) == 1:
        return parts[0]
    filled = [part.replace("", None).alias(str(number)) for number, part in enumerate(parts)]
    if field.kind in (Kind.TEXT, Kind.ADDRESS, Kind.PERSON_NAME):
        return pl.select(pl.concat_str(filled, separator=" ", ignore_nulls=True)).to_series()
    return pl.select(pl.coalesce(filled).fill_null("")).to_series()
