"""Which columns say what a record is, and which are only about its row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import polars as pl

from core.values import Kind
from matching.encoding import chance

Kinds = dict[str, Kind]  # by column

NAME_PARTS = (Kind.GIVEN_NAME, Kind.FAMILY_NAME)
CONTACTS = (Kind.PHONE, Kind.EMAIL)

_SAMPLE = 5000  # rows
_APT_AS_NAME = {Kind.TEXT: 1, Kind.COMPANY: 1, Kind.PERSON_NAME: 1, Kind.ADDRESS: 0.4}
_IDENTIFIERS = r"\b(ean|gtin|upc|isbn|barcode|mpn|model|ssn|vat|tax|passport|doi|vin)\b"
_OF_A_LISTING = r"\b(stock|inventory|ratings?|reviews?|views|rank|sold|seller|listed|posted)\b"
_BIRTH = r"birth|dob|born|geburt|naissance|nacimiento"
_RECENT_YEARS = "2008"
_NO_AMOUNTS = r"\b(age|house|street|flat|apt|apartment|suite|floor)\b|\b(no|nr|number|unit)$"
_WORDS_OF_A_NOTE = 8


@dataclass(frozen=True)
class _Table:
    values: pl.DataFrame
    sample: pl.DataFrame
    named_by: list[str]
    of_people: bool
    has_contacts: bool  # each row its own, as a seller's phone on many offers is not

    @classmethod
    def of(cls, values: pl.DataFrame, kinds: Kinds, headers: Mapping[str, str]) -> "_Table":
        sample = values.gather_every(1 + values.height // _SAMPLE)
        named_by = _naming(sample, kinds, headers)
        of_people = any(kinds[column] in (*NAME_PARTS, Kind.PERSON_NAME) for column in named_by)
        has_contacts = any(
            sample[column].drop_nulls().n_unique() > sample.height / 10
            for column, kind in kinds.items()
            if kind in (*CONTACTS, Kind.ADDRESS) and column not in named_by
        )
        return cls(values, sample, named_by, of_people, has_contacts)


def assign(
    detected: Kinds, headers: Mapping[str, str], frames: list[pl.DataFrame], within: bool
) -> tuple[Kinds, list[list[str]]]:
    """Each column's kind, or BOOKKEEPING in its place, and each table's naming columns.

    There is a frame of normalised values for each table, and all have every column.
    """
    counters = [c for c, kind in detected.items() if _counts_rows(c, kind, headers[c], frames)]
    kinds = detected | dict.fromkeys(counters, Kind.BOOKKEEPING)
    tables = [_Table.of(frame, kinds, headers) for frame in frames]
    named_by = [table.named_by for table in tables]
    incidental = [
        column
        for column, kind in kinds.items()
        if kind is Kind.CODE or not any(column in named for named in named_by)
        if _is_incidental(column, headers[column], kinds, tables, within)
    ]
    return kinds | dict.fromkeys(incidental, Kind.BOOKKEEPING), named_by


def joined(columns: list[str]) -> pl.Expr:
    return pl.concat_str(*columns, pl.lit(None, pl.String), separator=" ", ignore_nulls=True)


def mean(numbers: pl.Series) -> float:
    return float(numbers.sum()) / max(1, numbers.count())


def _is_incidental(
    column: str, header: str, kinds: Kinds, tables: list[_Table], within: bool
) -> bool:
    holders, kind = [table for table in tables if table.values[column].count()], kinds[column]
    if not holders or kind is Kind.CATEGORY or _is_identifier(header, within):
        return False
    values = pl.concat(table.sample[column] for table in holders).drop_nulls()
    of_parties = all(table.of_people or table.has_contacts for table in holders)
    if of_parties and _is_about_dealings(kind, header, values):
        return True

    # Only these are put to the test. Any other may be all that tells two variants apart.
    is_remark = kind is Kind.TEXT and all(table.has_contacts for table in holders)
    is_varied = values.n_unique() > len(values) / 3
    is_suspect = is_varied and (kind is Kind.CODE or is_remark or _are_urls(values))
    if not (is_suspect or re.search(_OF_A_LISTING, header)):
        return False
    rows = pl.concat(
        table.values.select(value=column, name=joined(table.named_by), table=number)
        for number, table in enumerate(holders)
    )
    texts = joined([c for c in kinds if c != column and kinds[c] in (Kind.TEXT, Kind.CODE)])
    return not chance.goes_with_names(rows, within) and not any(
        chance.are_quoted(one.values[column], other.sample.with_columns(text=texts)["text"])
        for one, other in permutations(tables, 2)
    )


def _is_identifier(header: str, within: bool) -> bool:
    """Two records that differ in one are not the same. But each shop has SKUs of its own."""
    return bool(re.search(_IDENTIFIERS, header) or (within and re.search(r"\bsku\b", header)))


def _counts_rows(column: str, kind: Kind, header: str, frames: list[pl.DataFrame]) -> bool:
    parts = [frame[column] for frame in frames if frame[column].count()]
    if kind not in (Kind.CODE, Kind.QUANTITY) or not parts or _is_identifier(header, True):
        return False
    number = pl.first().cast(pl.Int64, strict=False)
    counts_rows = (number.n_unique() == pl.len()) & (number.max() - number.min() < 2 * pl.len())
    return all(part.to_frame().select(counts_rows).item() for part in parts)


def _naming(values: pl.DataFrame, kinds: Kinds, headers: Mapping[str, str]) -> list[str]:
    """A person's name parts, or else the short, well-filled text that repeats least."""
    filled = [column for column in kinds if values[column].count()]
    usual = [column for column in filled if values[column].count() > values.height / 3]
    parts = [[c for c in usual if kinds[c] is kind][:1] for kind in NAME_PARTS]
    if all(parts):
        return [column for part in parts for column in part]

    def merit(column: str) -> float:
        share_distinct = values[column].drop_nulls().n_unique() / values.height
        is_long = mean(values[column].str.len_bytes()) > 150
        is_named_so = re.search(r"\b(name|title|titel|nom|nombre)\b", headers[column]) is not None
        aptness = 0.1 if _are_urls(values[column]) else _APT_AS_NAME.get(kinds[column], 0.1)
        return share_distinct * aptness * 2 ** (is_named_so - is_long)

    return [max(filled, key=merit)] if filled else []


def _is_about_dealings(kind: Kind, header: str, values: pl.Series) -> bool:
    """Visits, totals, notes and account managers differ between the records of one party."""
    if kind is Kind.DATE:
        is_long_ago = (values.str.head(4) < _RECENT_YEARS).sum() > len(values) / 2
        return not (is_long_ago or re.search(_BIRTH, header))
    if kind in CONTACTS:
        return values.n_unique() < len(values) / 20
    if kind is Kind.QUANTITY:
        return not re.search(_NO_AMOUNTS, header)
    return kind is Kind.TEXT and mean(values.str.count_matches(" ")) > _WORDS_OF_A_NOTE


def _are_urls(values: pl.Series) -> bool:
    return mean(values.str.contains(r"^(https?|www)\b")) > 0.5
