"""The part that each field plays in matching."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import field as default

import polars as pl

from core.values import Kind, header_words
from core.values.kinds import GEOGRAPHIC
from core.values.names import generation, without_generation
from matching.encoding.fields import Field

_LONGEST_TEXT = 1200  # characters; what tells records apart comes early
_IDENTIFIERS = r"\b(ean|gtin|upc|isbn|barcode|sku|mpn|model|ssn|vat|tax|passport|doi|vin)\b"
_INTERCHANGEABLE = (Kind.PHONE, Kind.EMAIL)
_SAMPLE = 5000  # rows
_SHORTEST_QUOTED, _MOST_SOUGHT = 5, 100_000  # of codes; shorter ones turn up anywhere by chance
_RECENT_YEARS = "2008"
_APT_AS_NAME = {Kind.TEXT: 1, Kind.COMPANY: 1, Kind.PERSON_NAME: 1, Kind.ADDRESS: 0.4}
_NAME_PARTS = (Kind.GIVEN_NAME, Kind.FAMILY_NAME)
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
            pl.when(source == number).then(_joined(columns))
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
            codes=_joined(self.coded_by).str.head(_LONGEST_TEXT),
            text=_joined(self.described_by).str.head(_LONGEST_TEXT),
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
    kinds = {
        column: Kind.BOOKKEEPING if _is_row_number(field, column, values, source) else field.kind
        for column, field in by_column.items()
    }
    named_by = [_naming(values.filter(source == n), kinds, headers) for n in source.unique().sort()]
    named = {column for columns in named_by for column in columns}
    if any(kinds[column] in (*_NAME_PARTS, Kind.PERSON_NAME) for column in named):
        events = [
            c for c in kinds if kinds[c] is Kind.DATE and not _is_birth(headers[c], values[c])
        ]
        kinds |= dict.fromkeys(events, Kind.BOOKKEEPING)
    comparisons = [
        Comparison(column, kinds[column], field.name, column in named)
        for column, field in by_column.items()
        if (within or len(field.columns) > 1)
        and kinds[column] not in (*_NAME_PARTS, *GEOGRAPHIC, *_INTERCHANGEABLE)
        and values[column].count() > 1
    ]
    worded = [column for column, kind in kinds.items() if kind not in _WORDLESS]
    # Short fields go first, so that a long description cannot push them past the cut.
    worded.sort(key=lambda column: (column not in named, _mean(values[column].str.len_bytes())))
    codes = [column for column, kind in kinds.items() if kind is Kind.CODE]
    derived = _derived_comparisons(by_column, named)
    return Layout([*comparisons, *derived], worded or list(kinds), codes, named_by, kinds)


def _derived_comparisons(fields: dict[str, Field], named: set[str]) -> Iterator[Comparison]:
    full_names = [f for c, f in fields.items() if c in named and f.kind is Kind.PERSON_NAME]
    for column, kind in (("given", Kind.GIVEN_NAME), ("family", Kind.FAMILY_NAME)):
        if origins := [field for field in fields.values() if field.kind is kind] + full_names:
            yield Comparison(column, kind, origins[0].name, is_main=True)
    if origins := [field for field in fields.values() if field.kind in GEOGRAPHIC]:
        yield Comparison("position", Kind.POSITION, origins[0].name)
    for kind in _INTERCHANGEABLE:  # one table's mobile is often the other's phone
        if columns := [column for column, field in fields.items() if field.kind is kind][:4]:
            yield Comparison(columns[0], kind, fields[columns[0]].name, spares=columns[1:])


def _is_birth(header: str, dates: pl.Series) -> bool:
    """A person's other dates are of visits and orders, and differ between their records."""
    is_long_ago = (dates.str.head(4) < _RECENT_YEARS).sum() > dates.count() / 2
    return (
        is_long_ago or re.search(r"birth|dob|born|geburt|naissance|nacimiento", header) is not None
    )


def _is_row_number(field: Field, column: str, table: pl.DataFrame, source: pl.Series) -> bool:
    """Codes that never repeat, or that count the rows, say nothing unless the data shows it."""
    if field.kind not in (Kind.CODE, Kind.QUANTITY):
        return False
    has_field = source.is_in(source.filter(table[column].is_not_null()).unique().implode())
    values, source = table[column].filter(has_field), source.filter(has_field)
    filled = values.drop_nulls()
    if len(filled) <= 0.99 * len(values) or re.search(_IDENTIFIERS, header_words(field.name)):
        return False
    if field.kind is Kind.CODE and filled.is_unique().all():
        return not _are_quoted(filled, table.filter(~has_field))
    number = pl.col("value").cast(pl.Int64, strict=False)
    counts_rows = (number.n_unique() == pl.len()) & (number.max() - number.min() < 2 * pl.len())
    per_source = (
        pl.DataFrame({"value": values, "source": source}).group_by("source").agg(counts_rows)
    )
    return per_source["value"].fill_null(False).all()


def _are_quoted(codes: pl.Series, others: pl.DataFrame) -> bool:
    """One catalogue's article numbers may stand in another's titles."""
    others = others.gather_every(1 + others.height // _SAMPLE)
    text = _joined(others.columns).str.replace_all(" ", "")
    telling = codes.filter(codes.str.len_bytes() >= _SHORTEST_QUOTED).head(_MOST_SOUGHT)
    quoting = others.select(text.str.contains_any(pl.lit(telling).implode())).to_series()
    return quoting.sum() > 0.02 * min(len(quoting), len(codes))


def _naming(values: pl.DataFrame, kinds: dict[str, Kind], headers: dict[str, str]) -> list[str]:
    """A person's name parts, or else the short, well-filled text that repeats least."""
    values = values.gather_every(1 + values.height // _SAMPLE)
    filled = [column for column in kinds if values[column].count()]
    usual = [column for column in filled if values[column].count() > values.height / 3]
    parts = [[c for c in usual if kinds[c] is kind][:1] for kind in _NAME_PARTS]
    if all(parts):
        return [column for part in parts for column in part]

    def merit(column: str) -> float:
        share_distinct = values[column].drop_nulls().n_unique() / values.height
        is_long = _mean(values[column].str.len_bytes()) > 150
        is_named_so = re.search(r"\b(name|title|titel|nom|nombre)\b", headers[column]) is not None
        return share_distinct * _APT_AS_NAME.get(kinds[column], 0.1) * 2 ** (is_named_so - is_long)

    return [max(filled, key=merit)] if filled else []


def _mean(numbers: pl.Series) -> float:
    return float(numbers.sum()) / max(1, numbers.count())


def _first(columns: list[str]) -> pl.Expr:
    return pl.coalesce(*columns, pl.lit(None, pl.String))


def _joined(columns: list[str]) -> pl.Expr:
    return pl.concat_str(*columns, pl.lit(None, pl.String), separator=" ", ignore_nulls=True)
