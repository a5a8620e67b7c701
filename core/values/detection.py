"""Tells a column's kind from its values, with its header as a hint."""

import re
from dataclasses import dataclass

import polars as pl
from anyascii import anyascii

from core.values.dates import parse_dates
from core.values.kinds import Kind
from core.values.names import given_names_of_many_lands, known_given_names
from core.values.normalising import LEGAL_FORMS
from core.values.placeholders import is_placeholder
from core.values.quantities import parse_quantities
from core.values.text import fold

_SAMPLE_SIZE = 1000
_HINTS = {
    Kind.GIVEN_NAME: r"(first|given|fore|christian|f) ?(name|nm)|^(first|given)$|vorname|prenom"
    r"|voornaam|fornavn|fornamn|imie|imya",
    Kind.FAMILY_NAME: r"(last|family|sur|l) ?(name|nm)|^(last|family)$|nachname|familienname"
    r"|apellidos?|cognome|achternaam|sobrenome|efternamn|nazwisko|familiya|^nom$",
    Kind.COMPANY: r"company|business|organi[sz]ation|employer|vendor|supplier|firma|empresa",
    Kind.PHONE: r"\w*phone|tel|telefon\w*|mobile?|cell|fax|handy",
    Kind.ADDRESS: r"street|addr(ess)?|strasse|adres(se)?|direccion|indirizzo",
    Kind.POSTCODE: r"zip ?(code)?|post(al)? ?code|code postal|codigo postal|postal$|plz"
    r"|postleitzahl|indeks",
    Kind.DATE: r"\w*date|dob|born|birth\w*|\w*datum|fecha",
    Kind.LATITUDE: r"lat(itude)?",
    Kind.LONGITUDE: r"lon|lng|long(itude)?",
    Kind.QUANTITY: r"price|cost|amount|total|weight|length|width|height|size|quantity|qty|count"
    r"|age|duration|volume|revenue|salary|preis|prix|precio",
    Kind.CODE: r"id|no|nr|num|number|code|sku|mpn|model ?(no)?|isbn|ean|upc|gtin",
    Kind.BOOKKEEPING: r"created?|creation|updated?|modified|imported|added|timestamp"
    r"|last (login|seen|\w+ed)|sign ?up|joined|registered|since",
}
_STREET = (
    r"\b(st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd|boulevard|way|ct|court|pl|place|hwy"
    r"|rue|calle|via)\b|(strasse|str\.|straat|weg)\b"
)


def header_words(header: str) -> str:
    """ "Billing_firstName2" becomes "billing first name 2"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", anyascii(header))).lower()


def detect_kind(header: str, values: pl.Series) -> Kind:
    filled = values.filter(values != "")
    sample = filled.gather_every(1 + len(filled) // _SAMPLE_SIZE).to_frame("value")
    real = sample.filter(~is_placeholder(pl.col("value")))["value"]
    if real.is_empty():
        return Kind.TEXT
    column = _Column(header_words(header), real, fold(real))
    return _by_form(column) or _of_numbers(column) or _of_words(column)


@dataclass(frozen=True)
class _Column:
    header: str
    raw: pl.Series
    folded: pl.Series

    def hints(self, kind: Kind) -> bool:
        return re.search(rf"\b(?:{_HINTS[kind]})\b", self.header) is not None

    def share(self, pattern: str) -> float:
        return _share(self.folded.str.contains(pattern))

    @property
    def has_few_values(self) -> bool:
        rows = len(self.folded)
        return (
            rows >= 100
            and self.folded.unique_counts().top_k(min(15, rows // 20)).sum() > 0.9 * rows
        )


def _share(truths: pl.Series) -> float:
    return float(truths.sum()) / len(truths)


def _by_form(column: _Column) -> Kind | None:
    dates = parse_dates(column.raw)
    is_moment = _share(dates.is_not_null()) > 0.7 or column.share(r"^1\d{9}(\d{3})?$") > 0.9
    if is_moment and column.hints(Kind.BOOKKEEPING):
        return Kind.BOOKKEEPING
    if column.share(r"^(.*<)?\S+@\S+\.\S+$") > 0.6:
        return Kind.EMAIL
    if column.share(r"^\W*-?\d{1,3}\.\d{3,}[;, ]+-?\d{1,3}\.\d{3,}\W*$") > 0.8:
        return Kind.POSITION
    if _share(dates.str.contains(r"(0[1-9]|1[0-2])[0-3]\d$").fill_null(False)) > 0.7:
        return Kind.DATE
    if column.hints(Kind.POSTCODE) or column.share(r"^[a-z]{1,2}\d[a-z\d]? ?\d[a-z][a-z\d]$") > 0.7:
        return Kind.POSTCODE
    return None


def _of_numbers(column: _Column) -> Kind | None:
    if column.hints(Kind.DATE) and column.share(r"^[1-5]\d{4}([.,]\d+)?$") > 0.7:
        return Kind.DATE
    for kind in (Kind.LATITUDE, Kind.LONGITUDE):
        if column.hints(kind) and column.share(r"^-?\d{1,3}[.,]\d+$") > 0.8:
            return kind
    dialled = column.share(r"^\W*(\d\W{0,3}){7,15}((x|ext)\W*\d+)?$") > 0.7
    looks_dialled = column.share(r"^[+(]|^\d{3}\W+\d{3}\W+\d{4}\b") > 0.4
    if dialled and (column.hints(Kind.PHONE) or looks_dialled):
        return Kind.PHONE
    if column.share(r"^(1[6-9]|20)\d\d(\.0)?$") > 0.9:
        return Kind.YEAR
    if _share(parse_quantities(column.raw).is_not_null()) > 0.8:
        named_code = column.hints(Kind.CODE) and not column.hints(Kind.QUANTITY)
        long_digits = column.share(r"^\d{4,}(\.0)?$") > 0.8 and not column.hints(Kind.QUANTITY)
        if column.share(r"^\d+ [a-z]{7,}$") < 0.2:
            return Kind.CODE if named_code or long_digits else Kind.QUANTITY
    one_word = column.share(r"^\S{3,40}$")
    if one_word > (0.6 if column.hints(Kind.CODE) else 0.9) and column.share(r"\d") > 0.7:
        return Kind.TEXT if column.share(r"^(https?:|www\.)") > 0.5 else Kind.CODE
    return None


def _of_words(column: _Column) -> Kind:
    is_short = column.share(r"^\S+( \S+)?$") > 0.8
    hinted = [kind for kind in (Kind.GIVEN_NAME, Kind.FAMILY_NAME) if column.hints(kind)]
    if is_short and hinted and column.share(" ") < 0.7:
        return hinted[0]
    if column.has_few_values:
        return Kind.CATEGORY
    if column.share(r"^.{0,100}$") < 0.8:
        return Kind.TEXT
    if column.hints(Kind.ADDRESS) or min(column.share(_STREET), column.share(r"\d")) > 0.5:
        return Kind.ADDRESS
    if column.hints(Kind.COMPANY) or column.share(rf"\b({LEGAL_FORMS})\.?$") > 0.25:
        return Kind.COMPANY
    given = column.folded.str.extract(r"^(?:[^,]+, *)?(?:(?:mr|mrs|ms|dr)\W+)?([a-z]+)")
    named = _share(given.is_in(known_given_names()).fill_null(False))
    if named > 0.35 and column.share(r"^\S+( \S+){0,3}$") > 0.85:
        return Kind.PERSON_NAME if column.share(" ") > 0.5 else Kind.GIVEN_NAME
    is_name_shaped = column.share(r"^[a-z'.,-]+( [a-z'.-]+){1,3}$") > 0.8
    if is_name_shaped and _share(given.is_in(given_names_of_many_lands()).fill_null(False)) > 0.6:
        return Kind.PERSON_NAME
    is_named_so = re.search(r"\b(full|contact|person|patient) ?name\b", column.header)
    return Kind.PERSON_NAME if is_named_so else Kind.TEXT
