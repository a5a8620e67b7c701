"""Which columns say what a record is, and which are only about its row."""

import re
from collections.abc import Mapping

import polars as pl

from core.values import Kind

NAME_PARTS = (Kind.GIVEN_NAME, Kind.FAMILY_NAME)
CONTACTS = (Kind.PHONE, Kind.EMAIL)

_SAMPLE = 5000  # rows
_APT_AS_NAME = {Kind.TEXT: 1, Kind.COMPANY: 1, Kind.PERSON_NAME: 1, Kind.ADDRESS: 0.4}
_IDENTIFIERS = r"\b(ean|gtin|upc|isbn|barcode|sku|mpn|model|ssn|vat|tax|passport|doi|vin)\b"
_SHORTEST_QUOTED = 5  # shorter codes turn up anywhere by chance
_MOST_SOUGHT = 100_000
_BIRTH = r"birth|dob|born|geburt|naissance|nacimiento"
_RECENT_YEARS = "2008"
_NO_AMOUNTS = r"\b(age|house|street|flat|apt|apartment|suite|floor)\b|\b(no|nr|number|unit)$"
_WORDS_OF_A_NOTE = 8


def assign(
    detected: Mapping[str, Kind], headers: Mapping[str, str], tables: list[pl.DataFrame]
) -> tuple[dict[str, Kind], list[list[str]]]:
    """Each column's kind, or BOOKKEEPING in its place, and each table's naming columns.

    The tables hold normalised values, and all have every column.
    """
    kinds = {
        column: Kind.BOOKKEEPING if _is_row_number(column, kind, headers[column], tables) else kind
        for column, kind in detected.items()
    }
    samples = [table.gather_every(1 + table.height // _SAMPLE) for table in tables]
    named_by = [_naming(sample, kinds, headers) for sample in samples]
    of_parties = [_lists_parties(*own, kinds) for own in zip(samples, named_by, strict=True)]
    for column in set(kinds).difference(*named_by):
        holders = [number for number, table in enumerate(tables) if table[column].count()]
        values = pl.concat(sample[column] for sample in samples).drop_nulls()
        is_a_partys = holders and all(of_parties[number] for number in holders)
        if is_a_partys and _is_about_dealings(kinds[column], headers[column], values):
            kinds[column] = Kind.BOOKKEEPING
    return kinds, named_by


def mean(numbers: pl.Series) -> float:
    return float(numbers.sum()) / max(1, numbers.count())


def _is_row_number(column: str, kind: Kind, header: str, tables: list[pl.DataFrame]) -> bool:
    """Codes that never repeat, or that count the rows, say nothing unless the data shows it."""
    parts = [table[column] for table in tables if table[column].count()]
    if kind not in (Kind.CODE, Kind.QUANTITY) or not parts or re.search(_IDENTIFIERS, header):
        return False
    filled = pl.concat(parts).drop_nulls()
    if len(filled) < 0.99 * sum(map(len, parts)):
        return False
    if kind is Kind.CODE and filled.is_unique().all():
        return not any(_quotes(table, filled) for table in tables if not table[column].count())
    number = pl.first().cast(pl.Int64, strict=False)
    counts_rows = (number.n_unique() == pl.len()) & (number.max() - number.min() < 2 * pl.len())
    return all(part.to_frame().select(counts_rows).item() for part in parts)


def _quotes(table: pl.DataFrame, codes: pl.Series) -> bool:
    """One catalogue's article numbers may stand in another's titles."""
    sample = table.gather_every(1 + table.height // _SAMPLE)
    text = pl.concat_str(pl.all(), ignore_nulls=True).str.replace_all(" ", "")
    telling = codes.filter(codes.str.len_bytes() >= _SHORTEST_QUOTED).head(_MOST_SOUGHT)
    quoting = sample.select(text.str.contains_any(pl.lit(telling).implode())).to_series()
    return quoting.sum() > 0.02 * min(sample.height, len(codes))


def _naming(values: pl.DataFrame, kinds: dict[str, Kind], headers: Mapping[str, str]) -> list[str]:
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
        return share_distinct * _APT_AS_NAME.get(kinds[column], 0.1) * 2 ** (is_named_so - is_long)

    return [max(filled, key=merit)] if filled else []


def _lists_parties(values: pl.DataFrame, named: list[str], kinds: dict[str, Kind]) -> bool:
    """Whether its rows are people or organisations. A seller's phone on many offers is no sign."""
    return any(kinds[column] in (*NAME_PARTS, Kind.PERSON_NAME) for column in named) or any(
        values[column].drop_nulls().n_unique() > values.height / 10
        for column, kind in kinds.items()
        if kind in (*CONTACTS, Kind.ADDRESS) and column not in named
    )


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
