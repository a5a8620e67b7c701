"""Which columns may go to an LLM when nobody has chosen. Doubt counts against sending."""

import re

import polars as pl

from core.values import Kind, detect_kind, header_words
from core.values.kinds import GEOGRAPHIC

_PERSONAL_KINDS = {
    Kind.GIVEN_NAME,
    Kind.FAMILY_NAME,
    Kind.PERSON_NAME,
    Kind.EMAIL,
    Kind.PHONE,
    Kind.ADDRESS,
    Kind.POSTCODE,
    *GEOGRAPHIC,
}
_PERSONAL_HEADER = re.compile(
    r"^(name|nom|nombre|nome|naam)$|\b(birth\w*|dob|ssn|social security|passport|gender|sex"
    r"|ethnicity|religion|diagnosis|salary|patient|customer|client|buyer|contact|employee"
    r"|user ?name|password|iban|account|card number|ip)\b"
)
_THING_HEADER = re.compile(r"\b(brand|manufacturer|category|publisher|venue|genre|colou?r|type)\b")
_NAME_SHAPED = r"^\p{L}[\p{L}.'-]*,?( \p{L}[\p{L}.'-]*){1,2}$"  # in any language
_CONTACT_DETAIL = r"\w@\w+\.\w|\+\d[\d ()-]{8,}|\(?\b\d{3}[)-] ?\d{3}-\d{4}\b"
_SAMPLE_SIZE = 2000


def impersonal_columns(frame: pl.DataFrame) -> list[str]:
    """None, if the table may be about people: whatever it says is then said of someone."""
    sample = frame.gather_every(frame.height // _SAMPLE_SIZE + 1)
    if any(map(_may_identify_someone, sample)):
        return []
    return [
        column.name
        for column in sample
        if column.str.contains(_CONTACT_DETAIL).sum() <= len(column) / 100
    ]


def _may_identify_someone(column: pl.Series) -> bool:
    header, filled = header_words(column.name), column.filter(column != "").str.strip_chars()
    name_shaped = filled.str.contains(_NAME_SHAPED).sum() > len(filled) / 2
    return bool(
        detect_kind(column.name, column) in _PERSONAL_KINDS
        or _PERSONAL_HEADER.search(header)
        or (name_shaped and not _THING_HEADER.search(header))
    )
