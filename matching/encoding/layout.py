"""What is compared in two records, and what makes up their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import field as default

import polars as pl

from core.values import Kind, header_words
from core.values.kinds import GEOGRAPHIC
from core.values.names import generation, without_generation
from matching.encoding import roles
from matching.encoding.fields import Field
from matching.encoding.roles import CONTACTS, NAME_PARTS, joined

_LONGEST_TEXT = 1200  # characters; what tells records apart comes early
_WORDLESS = (Kind.BOOKKEEPING, Kind.CATEGORY, Kind.QUANTITY, Kind.YEAR, *GEOGRAPHIC)


@dataclass(frozen=True)
class Comparison:
    """A column of normalised values that both records of a pair can have."""

    column: str
    kind: Kind
    label: str  # the field's name, for reasons
    is_main: bool = False
    spares: list[str] = default(default_factory=list)  # further columns; the best agreement counts


@dataclass(frozen=True)
class Layout:
    comparisons: list[Comparison]
    described_by: list[str]  # the columns that make up a record's text
    coded_by: list[str]
    named_by: list[list[str]]  # per source: the columns that say what the record is
    kinds: dict[str, Kind]

    def with_derived(self, values: pl.DataFrame, source: pl.Series) -> pl.DataFrame:
        """Add what sources spell in unlike columns: names, places, and the texts to tokenise."""
        main = pl.coalesce(
            pl.when(source == number).then(joined(columns))
            for number, columns in enumerate(self.named_by)
        )
        named = {column for columns in self.named_by for column in columns}
        people = [c for c in self._of_kind(Kind.PERSON_NAME) if c in named]
        full, given, family = (
            _first(people),
            self._first(Kind.GIVEN_NAME),
            self._first(Kind.FAMILY_NAME),
        )
        bare = without_generation(full)
        degrees = [self._first(Kind.LATITUDE), self._first(Kind.LONGITUDE)]
        return values.with_columns(
            given=pl.coalesce(without_generation(given), bare.str.extract(r"^(\S+)")),
            family=pl.coalesce(without_generation(family), bare.str.extract(r" (\S+)$")),
            generation=pl.coalesce(generation(name) for name in (full, family, given)),
            position=pl.coalesce(self._first(Kind.POSITION), pl.concat_str(degrees, separator=" ")),
            main=main.str.head(_LONGEST_TEXT),
            codes=joined(self.coded_by).str.head(_LONGEST_TEXT),
            text=joined(self.described_by).str.head(_LONGEST_TEXT),
        )

    def _of_kind(self, kind: Kind) -> list[str]:
        return [column for column, its_kind in self.kinds.items() if its_kind == kind]

    def _first(self, kind: Kind) -> pl.Expr:
        return _first(self._of_kind(kind))


def column_of(field_number: int) -> str:
    """Users' headers never become polars names, which can be patterns."""
    return f"field_{field_number}"


def plan(fields: Sequence[Field], values: pl.DataFrame, source: pl.Series, within: bool) -> Layout:
    by_column = {column_of(number): field for number, field in enumerate(fields)}
    headers = {column: header_words(field.name) for column, field in by_column.items()}
    detected = {column: field.kind for column, field in by_column.items()}
    tables = [values.filter(source == number) for number in source.unique().sort()]
    kinds, named_by = roles.assign(detected, headers, tables, within)
    named = {column for columns in named_by for column in columns}
    comparisons = [
        Comparison(column, kinds[column], field.name, column in named)
        for column, field in by_column.items()
        if (within or len(field.columns) > 1)
        and kinds[column] not in (*NAME_PARTS, *GEOGRAPHIC, *CONTACTS)
        and values[column].count() > 1
    ]
    worded = [column for column, kind in kinds.items() if kind not in _WORDLESS]
    # Short fields go first, so that a long description cannot push them past the cut.
    worded.sort(
        key=lambda column: (column not in named, roles.mean(values[column].str.len_bytes()))
    )
    codes = [column for column, kind in kinds.items() if kind is Kind.CODE]
    telling = {c: field for c, field in by_column.items() if kinds[c] is not Kind.BOOKKEEPING}
    derived = _derived_comparisons(telling, named)
    return Layout([*comparisons, *derived], worded or list(kinds), codes, named_by, kinds)


def _derived_comparisons(fields: dict[str, Field], named: set[str]) -> Iterator[Comparison]:
    full_names = [f for c, f in fields.items() if c in named and f.kind is Kind.PERSON_NAME]
    for column, kind in (("given", Kind.GIVEN_NAME), ("family", Kind.FAMILY_NAME)):
        if origins := [field for field in fields.values() if field.kind is kind] + full_names:
            yield Comparison(column, kind, origins[0].name, is_main=True)
    if origins := [field for field in fields.values() if field.kind in GEOGRAPHIC]:
        yield Comparison("position", Kind.POSITION, origins[0].name)
    for kind in CONTACTS:  # one table's mobile is often the other's phone
        if columns := [column for column, field in fields.items() if field.kind is kind][:4]:
            yield Comparison(columns[0], kind, fields[columns[0]].name, spares=columns[1:])


def _first(columns: list[str]) -> pl.Expr:
    return pl.coalesce(*columns, pl.lit(None, pl.String))
