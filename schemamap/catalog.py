"""The options that a schema offers, each with its examples and its value categories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from schemamap.builtin import Knowledge, builtin_schema, shipped_knowledge, unwanted_headers
from schemamap.examples import Example
from schemamap.headers import Headers, meaning_of
from schemamap.schema import Attribute, ObjectType

MAX_STORED_EXAMPLES = 1500  # per object type; older ones still apply to their exact header
_SAME_THING = 0.93
_SAME_KIND = 0.7
_CATEGORIES_OF_TYPE = {
    "integer": ("Integer", "Identifier"),
    "number": ("Price", "Integer", "Weight", "Coordinate"),
    "boolean": ("Boolean",),
    "date": ("Date", "Timestamp"),
    "datetime": ("Date", "Timestamp"),
}


@dataclass(frozen=True)
class Option:
    """An attribute, or the choice that a column of this object type has no target."""

    kind: ObjectType
    attribute: Attribute | None
    headers: tuple[str, ...]
    categories: tuple[str, ...] = ()

    @property
    def target(self) -> str | None:
        return self.kind.target(self.attribute) if self.attribute else None


Catalog = Callable[[ObjectType, Sequence[Example]], list[Option]]


def options_of(kind: ObjectType, examples: Sequence[Example]) -> list[Option]:
    """One option for each attribute, then the one for no target."""
    own = [
        example
        for example in examples
        if (example.target or f"{example.object_type}.").startswith(f"{kind.name}.")
    ]
    newest = {(example.header, example.shape): example for example in own[-MAX_STORED_EXAMPLES:]}
    stored: dict[str | None, list[str]] = {}
    for example in newest.values():
        stored.setdefault(example.target, []).append(example.header)

    known = {attribute: _by_path(kind, attribute) for attribute in kind.attributes}
    novel = [attribute for attribute, knowledge in known.items() if knowledge is None]
    unwanted = unwanted_headers(kind.name)
    if novel:
        names = Headers.encode([attribute.path for attribute in novel])
        known |= zip(novel, _infer(novel, names), strict=True)
        resemblance = Headers.encode(unwanted).meaning @ names.meaning.T
        unwanted = tuple(np.array(unwanted)[resemblance.max(axis=1) < 0.5].tolist())

    options = []
    for attribute, knowledge in known.items():
        knowledge = knowledge or Knowledge()
        headers = (attribute.path, *knowledge.headers, *stored.get(kind.target(attribute), []))
        options.append(Option(kind, attribute, headers, knowledge.categories))
    return [*options, Option(kind, None, ("other", *unwanted, *stored.get(None, [])))]


def _by_path(kind: ObjectType, attribute: Attribute) -> Knowledge | None:
    shipped = shipped_knowledge()
    if kind.target(attribute) in shipped:
        return shipped[kind.target(attribute)]
    namesakes = [k for target, k in shipped.items() if target.partition(".")[2] == attribute.path]
    if not namesakes:
        return None
    return Knowledge(
        tuple(dict.fromkeys(header for known in namesakes for header in known.headers)),
        tuple(dict.fromkeys(category for known in namesakes for category in known.categories)),
    )


def _infer(attributes: list[Attribute], names: Headers) -> list[Knowledge]:
    """Borrow from the built-in attribute whose examples or description are nearest."""
    shipped = list(shipped_knowledge().values())
    examples, starts, descriptions = _shipped_vectors()
    by_name = np.maximum.reduceat(names.meaning @ examples.T, starts, axis=1)
    by_description = (
        meaning_of([attribute.description for attribute in attributes]) @ descriptions.T
    )
    inferred = []
    for row, attribute in enumerate(attributes):
        likeness = np.maximum(by_name[row], by_description[row])
        alike = np.flatnonzero(likeness >= max(_SAME_KIND, likeness.max() - 0.03))
        categories = _CATEGORIES_OF_TYPE.get(attribute.type) or tuple(
            dict.fromkeys(category for index in alike for category in shipped[index].categories)
        )
        same = np.flatnonzero(by_name[row] >= _SAME_THING)
        sole_heir = len(same) == 1 and (by_name[:, same[0]] >= _SAME_THING).sum() == 1
        inferred.append(Knowledge(shipped[same[0]].headers if sole_heir else (), categories))
    return inferred


@cache
def _shipped_vectors() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shipped examples, where each attribute's begin, and the attributes' descriptions."""
    groups = [known.headers for known in shipped_knowledge().values()]
    return (
        Headers.encode([header for group in groups for header in group]).meaning,
        np.cumsum([0, *map(len, groups[:-1])]),
        meaning_of([attribute.description for attribute in builtin_schema().targets.values()]),
    )
