"""The key detector: name rules, then FLAN-T5, checked against how unique the columns really are."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain, combinations

import polars as pl

from schemamap.chooser import Question, ask, quote
from schemamap.columns import SAMPLE_ROWS, Column, filled
from schemamap.decision import ColumnMapping
from schemamap.headers import lexicon
from schemamap.schema import Schema
from schemamap.validators import shape_of
from schemamap.words import header_key, without_shared_affixes

_KEY_WORDS = {"id": 3.0, "key": 3, "uuid": 3, "guid": 3, "uid": 3, "identifier": 3, "sku": 3}
_KEY_WORDS |= {"number": 2, "code": 2, "reference": 2, "email": 1.5, "username": 1.5, "isbn": 2}
_PART_WORDS = {"line", "sequence", "position", "item", "version", "date", "year", "month"}
_NEVER = {"phone", "mobile", "fax", "postal", "zip", "house", "of", "country", "currency"}
_CANDIDATES = 5
_UNIQUE_ENOUGH = 0.98  # a real key may still repeat in a few faulty rows
_TELLING_ROWS = 20


def allowed_by(rules: Sequence[str], names: Sequence[str]) -> list[str]:
    """Rules are patterns such as `*_id`, and `!parent*` to rule out. The last that matches wins."""
    kept = dict.fromkeys(names, not rules or rules[0].startswith("!"))
    for rule in rules:
        for name in names:
            if fnmatchcase(name.casefold(), rule.removeprefix("!").casefold()):
                kept[name] = not rule.startswith("!")
    return [name for name in names if kept[name]]


def own_id(schema: Schema, object_type: str) -> str:
    """The target that identifies an object of this type: its first attribute, if that is an id."""
    for kind in schema.object_types:
        if kind.name == object_type and kind.attributes[0].name.casefold().endswith("id"):
            return kind.target(kind.attributes[0])
    return ""


def detect_key(
    frame: pl.DataFrame,
    columns: Sequence[Column],
    mappings: Sequence[ColumnMapping],
    id_target: str,
    rules: Sequence[str],
    model: str,
) -> list[str]:
    """The columns of the likeliest key, or none. One that maps to `id_target` is favoured."""
    names = [column.name for column in columns]
    stems = dict(zip(names, without_shared_affixes(names, _KEY_WORDS), strict=True))
    allowed = allowed_by(rules, names)
    named_by_rule = bool(rules) and not rules[0].startswith("!")
    scores = {
        column.name: _name_score(stems[column.name], column)
        + 4 * mapping.candidates.get(id_target, 0)
        + 2 * named_by_rule
        for column, mapping in zip(columns, mappings, strict=True)
        if column.name in allowed
    }
    likely = sorted((name for name in scores if scores[name] >= 1.5), key=lambda n: -scores[n])
    sample = frame.gather_every(1 + frame.height // SAMPLE_ROWS)
    unique = [name for name in likely if _identifies(sample, [name])][:_CANDIDATES]
    preference = _preference([lexicon().phrase(stems[name]) for name in unique], model)
    for name, liking in zip(unique, preference, strict=True):
        place = 1.5 / (1 + names.index(name))
        scores[name] += 0.3 * liking + place + 2 * len(filled(sample[name])) / max(sample.height, 1)
    singles = ([name] for name in sorted(unique, key=lambda name: -scores[name]))
    parts = [name for name in allowed if _PART_WORDS.intersection(lexicon().words(stems[name]))]
    for key in chain(singles, _composites(likely[:_CANDIDATES], parts[:_CANDIDATES], names)):
        if _identifies(sample, key) and _identifies(frame, key):
            return key
    return []


def _name_score(stem: str, column: Column) -> float:
    words = lexicon().words(stem)
    if _NEVER.intersection(words) or shape_of(column.values) == "date":
        return -4
    if any(len(value) > 100 for value in column.values):
        return -4
    run_together = 1.5 * header_key(stem).endswith(("id", "key"))
    return max([run_together, *(_KEY_WORDS.get(word, 0) for word in words)])


def _preference(phrases: list[str], model: str) -> list[float]:
    if len(phrases) < 2:
        return [0.0] * len(phrases)
    text = "Which column is the primary key of the table, with a different value in every row?"
    return ask([Question(text, tuple(quote(p, 60) for p in phrases))], model)[0].tolist()


def _composites(ids: list[str], parts: list[str], names: list[str]) -> Iterator[list[str]]:
    """An id with one or two more columns, such as an order's number and a line's."""
    lines_first = sorted(parts, key=lambda name: "line" not in lexicon().words(name))
    for extra in (1, 2):
        for lead in ids:
            others = [n for n in dict.fromkeys([*lines_first[:1], *ids, *parts]) if n != lead]
            for rest in combinations(others, extra):
                yield sorted([lead, *rest], key=names.index)


def _identifies(frame: pl.DataFrame, key: list[str]) -> bool:
    """Whether rows that differ have different keys. Exact copies of a row are no objection."""
    keyed = frame.filter(pl.col(name).str.contains(r"\S") for name in key)
    if frame.height >= _TELLING_ROWS and keyed.height < _UNIQUE_ENOUGH * frame.height:
        return False
    if frame.height and not keyed.height:
        return False
    distinct = keyed.select(key).n_unique()
    return distinct == keyed.height or distinct >= _UNIQUE_ENOUGH * keyed.hash_rows().n_unique()
