"""Harder forms of a labelled table, so that weights also suit systems that no example foresaw."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from schemamap.builtin import unwanted_headers
from schemamap.catalog import Catalog, Option, options_of
from schemamap.columns import Column
from schemamap.examples import Example
from schemamap.headers import lexicon
from schemamap.schema import ObjectType
from schemamap.training.labelled import LabelledTable
from schemamap.words import tokens

Form = tuple[str, Catalog, list[Column]]

_VAGUE_NAMES = ("contact", "info", "value", "details", "data", "reference", "entry")


class Hardships:
    def __init__(self, tables: Sequence[LabelledTable]) -> None:
        names = (name for table in tables for name in table.frame.columns)
        self._phrases = set(map(lexicon().phrase, names))

    def forms(self, table: LabelledTable) -> Iterator[Form]:
        columns, dice = table.columns, random.Random(" ".join(table.frame.columns))
        yield "as found", options_of, columns
        yield "headers only", options_of, [replace(column, values=()) for column in columns]
        yield "headers shortened", options_of, [_shorten(column, dice) for column in columns]
        yield "a third of headers opaque", options_of, [_hide(column, dice) for column in columns]
        yield (
            "described codes",
            options_of,
            [_describe(c, table.object_type, dice) for c in columns],
        )
        yield "no example is a header", self._unforeseen, columns
        yield "no examples", without_shipped_examples, columns

    def _unforeseen(self, kind: ObjectType, examples: Sequence[Example]) -> list[Option]:
        return [
            replace(option, headers=(option.headers[0], *filter(self._is_new, option.headers[1:])))
            for option in options_of(kind, examples)
        ]

    def _is_new(self, header: str) -> bool:
        return lexicon().phrase(header) not in self._phrases


def without_shipped_examples(kind: ObjectType, examples: Sequence[Example]) -> list[Option]:
    """As for an object type that an admin has just defined, with a third of it left untyped."""
    shipped, options = options_of(kind, ()), []
    for number, option in enumerate(options_of(kind, examples)):
        stored = option.headers[len(shipped[number].headers) :]
        own = option.headers[:1] if option.attribute else ("other", *unwanted_headers(""))
        categories = option.categories if number % 3 else ()
        options.append(replace(option, headers=(*own, *stored), categories=categories))
    return options


def _shorten(column: Column, dice: random.Random) -> Column:
    def shortened(word: str) -> str:
        consonants = word[0] + re.sub("[aeiou]", "", word[1:])
        return dice.choice([word, word[:3], word[:4], consonants[:3], consonants[:4], consonants])

    name = dice.choice(["", "_"]).join(map(shortened, tokens(column.name)))
    return replace(column, name=name.upper() or column.name)


def _hide(column: Column, dice: random.Random) -> Column:
    code = dice.choice(_VAGUE_NAMES) if dice.random() < 0.2 else opaque_name(dice)
    return replace(column, name=code) if column.values and dice.random() < 1 / 3 else column


def _describe(column: Column, object_type: str, dice: random.Random) -> Column:
    form = dice.choice(["The {} of the {}.", "Holds the {} that was recorded for this {}", "{}"])
    description = form.format(lexicon().phrase(column.name), object_type.lower())
    return replace(column, name=opaque_name(dice), description=description)


def opaque_name(dice: random.Random) -> str:
    return "".join(dice.choices("ABDEFGKLMNPRSTUVWXZ", k=dice.randint(4, 6)))
